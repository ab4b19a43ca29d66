import numpy as np
import pytest
from rich.color import ColorSystem
from textual.widgets import OptionList

from sarsa_tui import numbers
from sarsa_tui.numbers import fit, small
from sarsa_tui.tui.drawing.palette import style
from sarsa_tui.tui.drawing.sheet import Sheet
from sarsa_tui.tui.panes.colouring import FIGURES
from tests.support import world_of
from tests.tui.support import LARGE, SMALL, opened


@pytest.fixture(params=[(SMALL, ""), (LARGE, ""), (SMALL, "1")], ids=["small", "large", "NO_COLOR"])
def size(request, monkeypatch):
    if request.param[1]:
        monkeypatch.setenv("NO_COLOR", "1")
    return request.param[0]


def line_with(user, *texts):
    return [line for line in user.sees.splitlines() if all(text in line for text in texts)]


def place_of(user, text):
    rows = enumerate(user.sees.splitlines())
    return next((line.index(text), y) for y, line in rows if text in line)


async def test_the_lab_shows_the_report(size):
    async with opened(size=size) as user:
        await user.run("1e6")
        await user.press("right", "right", "up")
        report, state = user.report, user.app.selection.state
        assert report.world.state_names[state] == "1,2"
        for pair in range(*report.world.pairs(state).indices(99)):
            q, mean, sigma = (report.pairs[key][pair] for key in ("q", "mean", "sigma"))
            assert line_with(user, fit(q, 6), fit(mean, 6), small(sigma, 6))
        gap, sigma, margin = (report.states[key][state] for key in ("gap", "gap_sigma", "margin"))
        assert line_with(user, "fluctuation", small(sigma), "≪", small(gap), "no")
        assert f"margin {numbers.margin(margin)}" in user.sees
        assert numbers.percent(report.states["flip_share"][state]) in user.sees
        assert f"mean {numbers.short(report.summary['mean_return'])}" in user.sees
        assert "unstable" in user.reads


async def test_every_colouring_has_its_legend(size):
    async with opened(size=size) as user:
        await user.run("1e5")
        for figure in FIGURES[1:]:
            await user.press("c")
            values = figure.values(user.report)
            assert f"World · {figure.name}" in user.sees
            assert f"⣿  {numbers.short(values.max(), 2)}" in user.sees
        await user.press("c", "C", "c", "z", "L")
        assert "last 200 steps" in user.sees
        assert not user.app.current_theme.dark


async def test_the_exact_policy_shows_where_it_differs():
    async with opened("cliff", size=LARGE, eta=0.5) as user:
        await user.run("1e5")
        await user.press("x")
        report = user.report
        agrees = report.solution.best[report.world.best_pair(report.run.q)]
        inks = [ink for row in user.app.surface._page.inks[3:24] for ink in row]
        assert 0 < inks.count("theory bold reverse") == (~agrees).sum() < report.world.n_states


async def test_clicks_and_keys_select(size):
    async with opened(size=size) as user:
        selection, (x, y) = user.app.selection, place_of(user, "+1")
        await user.pilot.click(offset=(x - (10 if size == SMALL else 18), y))
        assert "State 0,2" in user.sees
        await user.press("left", "down", "tab", "tab", "shift+tab")
        assert selection.pair == user.report.world.pair("2,1", "right")  # up was first
        await user.press("g")
        assert selection.pair == user.app.frame.now.pair
        await user.pilot.click(offset=place_of(user, "Q-table"))
        assert user.app.view.title == "Q-table"


async def test_the_q_table_sorts_filters_and_shares_the_selection(size):
    async with opened(size=size) as user:
        await user.run("1e6")
        await user.press("2", "t")
        report, state = user.report, user.app.selection.state
        assert state == report.states["flip_share"].argmax()
        best = report.measured.best[state]
        figures = [fit(report.pairs[key][best], 5) for key in ("q", "mean")]
        figures += [
            numbers.margin(report.states["margin"][state]),
            numbers.count(report.states["flips"][state]),
        ]
        assert line_with(user, "▸", report.world.state_names[state], "unstable", *figures[2:])
        assert line_with(user, "▸", *(text[:4] for text in figures[:2]))
        await user.press("/")
        await user.enter("0,")
        assert "3 states with '0,'" in user.sees
        await user.press("home", "pagedown", "pageup", "end", "up", "down", "1")
        assert "State 0," in user.sees


async def test_the_stability_view_shows_every_state_and_the_leads(size):
    async with opened(size=size) as user:
        await user.run("4e6")
        await user.press("right", "right", "up", "3")
        ranking, state = user.report.ranking, user.app.selection.state
        assert (
            f"lead {small(ranking.rival_lead[state])} ± {small(ranking.rival_sigma[state])}"
            in user.sees
        )
        below = float(line_with(user, "below zero")[0].split("zero:")[1].split("%")[0]) / 100
        assert below == pytest.approx(ranking.flip_share[state], abs=0.04)
        await user.pilot.click(offset=place_of(user, "✓"))
        assert user.report.states["verdict"][user.app.selection.state] == "stable"


async def test_help_and_palette_list_the_commands(size):
    async with opened(size=size) as user:
        await user.press("?")
        assert "Colour by the next figure" in user.reads
        await user.press("escape", ":", *"One step")
        found = user.app.screen.query_one(OptionList)
        await user.until(
            lambda: str(getattr(found.highlighted_option, "prompt", "")) == "One step\ns"
        )
        await user.pilot.press("enter")
        await user.until(lambda: user.report.run.steps == 1)
        await user.pilot.press("q")
        assert user.app.return_code == 0


async def test_names_stay_text_in_every_view():
    names = ["[/]", "q[s,a]", "\x1b[31mred", "状態", "a[/"]
    rows = [(s, a, names[n - 1], 1, n, 1) for n, s in enumerate(names) for a in names]
    async with opened(world_of(*rows), size=LARGE) as user:
        await user.run(5000)
        assert all(name in user.sees for name in ("[/]", "q[s,a]", "\\x1b[31mred", "状態"))
        for key in "123456":
            await user.press(key)
            assert "\x1b" not in user.reads


async def test_a_world_without_a_grid_lists_states_and_outcomes():
    async with opened("two-fixed-points") as user:
        assert line_with(user, "0.66", "0.122")
        await user.press("tab")
        assert line_with(user, "0.99", "0.033")


async def test_a_large_grid_scrolls_to_the_selection(tmp_path):
    path = tmp_path / "field.txt"
    path.write_text("\n".join(["S" + "." * 79, *["." * 80] * 58, "." * 79 + "G"]))
    async with opened(path) as user:
        world = user.report.world
        user.app.selection.select(world.state("59,77"))
        await user.press("right")
        assert "State 59,78" in user.sees
        assert np.array_equal(user.app.view._grid._first, [60 - 11, 80 - 20])


async def test_the_inequality_is_held_against_a_noisy_third_action(size):
    rows = ("s", "a", "end", 1, 1), ("s", "b", "end", 1, 0.9), ("s", "c", "end", 1, 0, 5)
    async with opened(world_of(*rows), size=size, epsilon=1) as user:
        await user.run("1e6")
        ranking = user.report.ranking
        assert line_with(
            user, small(ranking.rival_sigma[0]), "≪", small(ranking.rival_lead[0]), "no"
        )
        assert line_with(user, "σ vs c")


def test_a_sheet_never_holds_a_control_character():
    sheet = Sheet.blank(8, 1)
    sheet.write(0, 0, "a\x1b[31m\x9b")
    assert "".join(sheet.page.chars[0]) == "a?[31m? "


@pytest.mark.parametrize("light", [False, True])
def test_shades_keep_their_meaning_in_256_colours(light):
    def number(shade):
        return style("text", shade, light).bgcolor.downgrade(ColorSystem.EIGHT_BIT).number

    assert all(number(it) >= 231 for it in ("", "bar", "band", "selected", "settling", "unvisited"))
    assert len({number(it) for it in ("stable", "unstable", "tied", "settling", "unvisited")}) == 5
