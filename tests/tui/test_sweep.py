import re

import pytest
from textual.widgets import Input

import sarsa_tui
from sarsa_tui.experiments.laws import LAWS
from sarsa_tui.numbers import short
from tests.tui.driver import MEDIUM, opened
from tests.tui.reading import place_of, places, x_ticks, y_ticks

RANGES = {"eta": "0.4, 0.2, 0.01", "epsilon": "0.2, 0.5", "seeds": "2", "steps": "2e5"}


async def start(user, **ranges):
    await user.press("5", "R")
    fields = {it.name: it for it in user.app.screen.query(Input)}
    for name, text in ranges.items():
        fields[name].value = text
    await user.press("enter")


async def sweep(user, **ranges):
    await start(user, **ranges)
    await user.until(lambda: not user.main.view.is_sweeping)
    await user.settle()
    return user.main.view.sweep.results


async def test_each_cell_has_its_verdict_and_the_line_stands_at_the_limit():
    expected = sarsa_tui.sweep("bandit", **RANGES)
    async with opened("bandit") as user:
        await sweep(user, **RANGES)
        header, *lines = user.lines_of("#Map")[1:]
        for row in expected.plan.rows:
            (line,) = (it for it in lines if f"ε {row.epsilon} " in it)
            columns = [header.index(f" {eta} ") + 3 for eta in (0.01, 0.2, 0.4)]
            cells = [line[x - 6 : x + 6].strip() for x in columns]
            assert cells == ["✓ 100 %", "! 0 %", "! 0 %"]
            assert columns[0] < line.index("┃") < columns[1]
            assert 0.01 < expected.boundary(row).bounds.stable_below < 0.2
            assert line.rstrip(" │").endswith(str(expected.boundary(row)))
        await user.press("left")
        point = expected.point(row, 0.2)
        assert (
            f"η 0.2, ε 0.5: update {short(point.update_rms)}  σ {short(point.sigma)}" in user.sees
        )


async def test_the_plots_show_the_selected_row(snapshot):
    async with opened("bandit", MEDIUM) as user:
        results = await sweep(user, **RANGES)
        row, lines = results.plan.rows[1], user.lines_of("#Scaling Pane")
        assert f"slope {results.fit(row, LAWS[0])}" in lines[-1] and "ε 0.5" in lines[0]
        assert "\n".join(user.lines_of("SweepView")) == snapshot
        assert "A η 0.01  B η 0.2  C η 0.4" in user.sees
    marks = sorted(places(lines, "●") + places(lines, "⊕"))
    for mark, point in zip(marks, results.along(row), strict=True):
        expected = place_of(point.eta, x_ticks(lines)), place_of(point.update_rms, y_ticks(lines))
        assert mark == pytest.approx(expected, abs=1.5)


async def test_the_form_sweeps_a_rules_own_setting_and_chooses_the_curve():
    async with opened("random-walk") as user:
        results = await sweep(
            user, eta="0.1, 0.4", epsilon="", n_step="1, 4", steps="", episodes="10", curve="error"
        )
        assert [row.n_step for row in results.plan.rows] == [1, 4]
        assert "RMS error of Q" in user.sees and re.search("A n 1 +B n 4", user.sees)


async def test_the_form_has_the_current_policys_setting_and_refuses_bad_ranges():
    async with opened("bandit", omega=2) as user:
        await start(user, steps="1e17")
        assert "the limit is" in user.sees and user.main.view.sweep is None
        await user.press("escape")
        await sweep(user, eta="0.1", omega="1, 3", steps="1000")
        assert "ω 1" in user.sees and "ω 3" in user.sees


async def test_cancelling_keeps_the_finished_points_and_x_exports_them(folder):
    async with opened("bandit") as user:
        await start(user, eta="0.5, 1e-8", epsilon="0.2", seeds="2", steps="1e4/η")
        await user.until("1 of 2 points")
        await user.press("s")
        await user.until("under way")
        await user.press("escape")
        await user.until("Stopped: 1 of 2 points")
        await user.press("X", "enter")
    expected = sarsa_tui.sweep("bandit", eta=0.5, seeds=2, steps="1e4/eta")
    assert (folder / "bandit-sweep.csv").read_text(encoding="utf-8") == expected.to_csv()


async def test_a_cell_opens_in_the_lab_by_key_or_click():
    async with opened() as user:
        await user.press("5")
        etas = sorted(user.main.view.map.results.plan.etas)
        await user.press("right", "up", "enter")
        assert user.main.view.TITLE == "Lab"
        assert (user.report.settings.eta, user.report.settings.epsilon) == (etas[4], 0.1)
        await user.press("5")
        await user.pilot.click(offset=(user.find(f" {etas[1]} ")[0] + 2, user.find("ε 0.5")[1]))
        await user.settle()
        assert (user.report.settings.eta, user.report.settings.epsilon) == (etas[1], 0.5)


async def test_results_are_marked_once_their_settings_are_gone():
    async with opened("bandit") as user:
        await sweep(user, eta="0.1", steps="100")
        await user.press("[", ".")
        assert "Earlier sweep" not in user.sees
        await user.press("m")
        assert "Earlier sweep: Two-armed bandit" in user.sees


async def test_a_large_map_scrolls_with_the_selection():
    etas, levels = (", ".join(str(it / 100) for it in range(first, 21)) for first in (11, 1))
    async with opened("bandit") as user:
        await sweep(user, eta=etas, epsilon=levels, steps="10", seeds="1")
        user.main.view.map.move(16, 15)
        await user.press("down", "right")
        header, *_, last, _ = user.lines_of("#Map")[1:]
        assert " 0.2 " in header and " 0.11 " not in header and "ε 0.2 " in last
