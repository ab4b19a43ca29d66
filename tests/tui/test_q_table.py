"""The Q-table view, and the table widget under it."""

import re

import pytest
from textual import events

from sarsa_tui.learning.run import Run
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.drawing.columns import Column, draw_table
from tests.support import world_of
from tests.tui.driver import LARGE, MEDIUM, opened
from tests.tui.worlds import field, tooltip_at


def column(user, title):
    """The texts under a heading that is aligned to the right."""
    _, header, *rows, _ = user.lines_of("PairTable")
    end = header.index(f" {title} ") + len(title) + 1
    return [re.search(r"\S*$", row[:end])[0].replace("−", "-") for row in rows]


async def test_each_figure_stands_under_its_heading():
    async with opened(size=LARGE, steps=1_000_000) as user:
        await user.press("2")
        report = user.report
        tables = {"Q": report.run.q, "⟨Q⟩": report.measured.mean, "Q°": report.solution.q}
        for title, table in tables.items():
            assert list(map(float, column(user, title))) == pytest.approx(table, abs=6e-5)
        assert list(map(float, column(user, "σ"))) == pytest.approx(report.measured.sigma, rel=0.06)
        assert list(map(float, column(user, "gap")[::4])) == pytest.approx(
            report.gaps.lead, rel=0.06
        )
        firsts = [pair for pair, rank in enumerate(column(user, "#")) if rank == "1"]
        assert firsts == report.world.best_pair(report.run.q).tolist()
        assert "flip" in await tooltip_at(user, *user.find("flips here"))


async def test_sorting_and_filtering():
    async with opened(size=LARGE, steps=1_000_000) as user:
        await user.press("2")
        await user.pilot.click(offset=(user.lines[3].index(" gap ") + 2, 3))
        await user.settle()
        gaps = list(map(float, column(user, "gap")[::4]))
        assert gaps == sorted(gaps)
        await user.press("t")
        costs = list(map(float, column(user, "flip cost")[::4]))
        assert costs == sorted(costs, reverse=True)
        await user.tap("/")
        await user.enter("1,")
        assert "2 states with '1,'" in user.sees


async def test_a_typed_value_goes_into_the_selected_row():
    async with opened(size=MEDIUM) as user:
        await user.press("2", "home", "down", "enter")
        await user.enter("-2.5")
        assert user.frame.now.q[user.frame.world.pair("0,0", "right")] == -2.5
        assert column(user, "Q")[:3] == ["0.0000", "-2.5000", "0.0000"]


async def test_the_wheel_scrolls_and_end_reaches_the_last_state(tmp_path):
    async with opened(field(tmp_path, 6)) as user:
        await user.press("2", "home")
        table = user.main.query_one("PairTable")
        for _ in range(4):
            table.post_message(events.MouseScrollDown(table, 1, 1, 0, 0, 0, False, False, False))
        await user.until(lambda: "0,0 " not in "".join(user.lines_of("PairTable")))
        await user.press("end")
        assert "5,4" in user.sees


async def test_names_stay_text_and_long_ones_leave_room_for_the_numbers():
    rows = [("[/]a[b", "[red]", "漢字" * 40, 1, 1), ("漢字" * 40, "x" * 90, "end", 1, 1)]
    async with opened(Run(world_of(*rows)), steps=5000) as user:
        for view in "12":
            await user.press(view)
            assert "[/]a[b" in user.sees
            assert {strip.cell_length for strip in user.strips} == {80}
        assert re.search(r"xxx… +1 +1\.0000", user.sees)


def test_a_narrow_table_drops_columns_rather_than_digits():
    columns = [
        Column("a", lambda _: "1.2345"),
        Column("b", lambda _: "22", drop=2),
        Column("c", lambda _: "333", drop=1),
    ]
    for width, row in ((13, "1.2345 22 333"), (12, "1.2345   333"), (9, "1.2345")):
        canvas = Canvas.blank(width, 2)
        draw_table(canvas, columns, [0])
        assert "".join(canvas.rows[1].chars).rstrip() == row


async def test_a_key_that_comes_before_the_first_drawing_is_not_lost():
    async with opened() as user:
        with user.app.batch_update():  # nothing is laid out meanwhile
            await user.tap("2", "end")
        user.app.screen.refresh(layout=True)  # the end of a batch does not wake the screen
        await user.settle()
        assert user.selection.pair == user.frame.world.n_pairs - 1
