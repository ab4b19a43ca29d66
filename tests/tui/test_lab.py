"""The Lab: each value stands in its place, and everything agrees with the verdict."""

import re

import numpy as np
import pytest

from sarsa_tui.analysis.figures import STATE_FIGURES
from sarsa_tui.learning.opening import open_run
from sarsa_tui.live.publisher import frame_of
from sarsa_tui.tui.themes import THEMES
from sarsa_tui.tui.views.lab.gaps import fluctuation_bar
from tests.tui.driver import LARGE, MEDIUM, SMALL, opened
from tests.tui.worlds import chain, numbered, style_at, tooltip_at

ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}


def dots(lines):
    """The column and row of each character of a plotted line."""
    return np.array(
        [(x, y) for y, line in enumerate(lines) for x, it in enumerate(line) if "⠀" < it <= "⣿"]
    )


async def test_statistics_wait_until_they_can_mean_something():
    async with opened(size=MEDIUM) as user:
        await user.press("s")
        assert not re.search("fluct|gap|stable  |limit|Q°|⟨Q⟩", "\n".join(user.lines_of("LabView")))
        await user.run(5000)
        assert "Fluctuation against gap" in user.sees
        assert re.search(r"… in \d", user.sees)


async def test_each_row_has_its_states_ranking_figures_and_verdict():
    async with opened(size=MEDIUM, steps=2_000_000) as user:
        world, report, q = user.frame.world, user.report, user.frame.now.q
        rows = user.lines_of("#gaps")[2:-1]
        assert len(rows) == 9
        for row in rows:
            name, *ranking, dip, sign, gap = row.strip("│ ").split()[:8]
            state, is_unstable = world.state(name), "! unstable" in row
            assert ranking == [
                ARROWS[it] for it in sorted(ARROWS, key=lambda a: -q[world.pair(name, a)])
            ]
            means = np.sort(report.measured.mean[world.pairs(state)])
            assert float(gap) == pytest.approx(means[-1] - means[-2], rel=0.05)
            assert float(dip) == pytest.approx(report.dips[state], rel=0.05)
            assert (
                is_unstable
                == (report.gaps.off_share[state] >= 0.01)
                == (sign == "≥")
                == ("┃▆" in row)
            )
        assert rows[0].split()[1] == "1,2"  # the costliest comes first
        assert re.search(r"Flips cost 0\.01\d? an episode", user.sees)


@pytest.mark.parametrize("name", ["slippery-4x3", "cliff", "frozen-lake"])
def test_a_bar_is_the_fluctuation_in_units_of_the_gap(name):
    run = open_run(name)
    run.advance(3_000_000)
    report = frame_of(run).report
    judged = [
        it for it in range(run.world.n_states) if report.verdicts[it].word in ("stable", "unstable")
    ]
    assert len(judged) > 4
    for state in judged:
        before, after = "".join(it[0] for it in fluctuation_bar(report, state, 20, 10**4)).split(
            "┃"
        )
        assert bool(after) == (report.verdicts[state].word == "unstable")
        ratio = report.dips[state] / STATE_FIGURES["lead"].of(report)[state]
        assert (before + after).count("▆") == pytest.approx(min(20 * ratio, 10**4 + 19), abs=1)


async def test_the_scale_puts_eta_on_its_side_of_the_limit():
    async with opened(size=MEDIUM, steps=1_000_000, limit=True) as user:
        labels, scale = user.lines_of("#scale")
        limit = float(re.search(r"limit ([\d.]+)", labels)[1])
        assert 0.008 < limit < 0.018
        assert "state 1,2 flips first" in labels
        assert "k sets η to 0.005" in scale
        left, right = re.search("━.*╍", scale).span()  # from 0.001 to 1
        for mark, eta in (("┃", limit), ("●", 0.05)):
            assert (scale.index(mark) - left) / (right - left - 1) == pytest.approx(
                1 + np.log10(eta) / 3, abs=0.03
            )
        await user.resize(SMALL)
        assert "k sets η to 0.005" in user.sees
        await user.press("k")
        assert re.search("━●━+┃╍", user.lines_of("#scale")[1])


@pytest.mark.parametrize(
    ("algorithm", "symbol", "numbers"),
    [
        # Q(3,0 up) is 244, and the values in 2,0 are 196 to 199: up, right, down, left.
        ("sarsa", "Q(s′,a′)", "239.200 ← 244.000 + 0.1 ·[−1 + 1· 197.000 − 244.000]"),
        ("q-learning", "max Q(s′,·)", "239.400 ← 244.000 + 0.1·[−1 + 1·199.000 − 244.000]"),
        ("sarsa-lambda", "z", "239.200 ← 244.000 + 0.1·1·[−1 + 1·197.000 − 244.000]"),
    ],
)
async def test_the_update_shows_the_rules_own_formula(algorithm, symbol, numbers):
    async with opened(numbered("cliff", algorithm=algorithm)) as user:
        await user.press("d", "up")
        if algorithm != "q-learning":
            assert "Q(3,0 up) waits for a′, the next action in 2,0" in user.lines_of("#update")[-1]
            assert "1·?−" in user.lines_of("#update")[2].replace(" ", "")
            await user.press("right")
        _, symbols, values, sources, _ = user.lines_of("#update")
        assert symbol in symbols
        assert values.strip("│").replace(" ", "") == numbers.replace(" ", "")
        assert abs(sources.index("3,0 up") - values.index("239.")) < 3


async def test_a_term_has_one_colour_in_the_formula_and_in_the_grid():
    async with opened(numbered("cliff"), LARGE) as user:
        await user.press("d", "up", "right")
        for in_grid, in_formula in (("239.2", "3,0 up "), ("197", "Q(s′,a′)"), ("r −1", " r  ")):
            top = user.main.query_one("#update").region.y + 1
            y, line = next(it for it in enumerate(user.lines[top:], top) if in_formula in it[1])
            y_grid, row = next(
                it for it in enumerate(user.lines_of("#world"), 2) if in_grid in it[1]
            )
            marked = style_at(user, row.index(in_grid), y_grid)
            assert marked.reverse
            assert marked.color == style_at(user, line.index(in_formula) + 1, y).color


async def test_time_runs_to_the_right_in_both_plots():
    async with opened("cliff", LARGE, steps=20_000) as user:
        await user.press("l", "l")
        assert "Return by episode" in user.sees
        curve = dots(user.lines_of("#left-plot"))
        first, last = (curve[curve[:, 0] == end(curve[:, 0]), 1].mean() for end in (min, max))
        assert first > last + 3  # returns rise, and rows count down
        await user.press("l", "p")
        await user.enter("0.001")
        await user.press("r")
        await user.run(30_000)
        assert "Q in state 3,0" in user.sees
        curve = dots(user.lines_of("#left-plot"))
        first, last = (curve[curve[:, 0] == end(curve[:, 0]), 1].min() for end in (min, max))
        assert first < last - 3  # the start's values fall from 0


async def test_the_plot_draws_nothing_for_steps_that_are_yet_to_come():
    async with opened(size=MEDIUM, steps=100_000) as user:
        await user.press("[")
        lines = user.lines_of("#left-plot")
        assert dots(lines)[:, 0].max() <= lines[2].index("┊")


async def test_clicks_and_tooltips():
    async with opened(size=MEDIUM, steps=1_000_000) as user:
        x, y = user.find("fluct.")
        assert STATE_FIGURES["dip"].help in await tooltip_at(user, x, y)
        x, y = user.find("! unstable")
        assert "loses first place" in await tooltip_at(user, x, y)
        await user.click("2,3  ")
        assert "State 2,3" in user.lines_of("#state")[0]
        await user.click("↓ down")
        assert user.frame.world.pair_name(user.selection.pair) == "2,3 down"
        assert re.search(r"down leads to.*\n. 2,3 +−0.04 +90 %", "\n".join(user.lines_of("#state")))


async def test_a_maximised_pane_fills_the_window_and_tiny_windows_do_no_harm():
    async with opened(chain(), MEDIUM, steps=100_000) as user:
        await user.press("M")
        assert user.main.query_one("#world").region.width == 120
        await user.press("escape")
        for size in ((20, 5), (41, 12), SMALL):
            await user.resize(size)
        assert all(f" s{n} " in "".join(user.lines_of("#world")) for n in range(1, 6))


@pytest.mark.parametrize("theme", THEMES, ids=lambda it: it.name)
def test_verdicts_are_readable_on_their_shades(theme):
    def luminance(name):
        parts = np.frombuffer(bytes.fromhex(theme.variables[name][1:]), np.uint8) / 255
        return ((parts + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722] + 0.05

    for verdict in ("stable", "unstable", "tied", "settling"):
        for ink in (verdict, "text"):
            ratio = luminance(f"ink-{ink}") / luminance(f"shade-{verdict}")
            assert max(ratio, 1 / ratio) > 3.5, (ink, verdict)


@pytest.mark.parametrize(
    ("run", "steps", "size", "keys"),
    [
        (lambda: open_run("slippery-4x3"), 0, MEDIUM, "sss"),
        (lambda: open_run("slippery-4x3"), 2_000_000, MEDIUM, ""),
        (lambda: open_run("slippery-4x3"), 2_000_000, MEDIUM, "2"),
        (lambda: open_run("cliff"), 2_000_000, SMALL, ""),
        (chain, 1_000_000, MEDIUM, ""),
    ],
    ids=["update", "verdicts", "q-table", "small", "graph"],
)
async def test_snapshot(snapshot, run, steps, size, keys):
    """After a change that is meant: pytest tests/tui/test_lab.py --snapshot-update"""
    async with opened(run(), size, steps=steps) as user:
        await user.press(*keys)
        assert "\n".join(line.rstrip() for line in user.lines_of("#views")) == snapshot
