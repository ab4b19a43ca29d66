import pytest

from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.verdicts import Verdict
from tests.tui.driver import LARGE, SMALL, opened
from tests.tui.reading import is_dots, place_of, places, x_ticks, y_ticks


async def select(user, name):
    user.main.select(user.selection.with_state(user.frame, user.frame.world.state(name)))
    await user.settle()


def diagonal(line):
    return [x for x, char in enumerate(line) if is_dots(char)]


@pytest.mark.parametrize(("world", "size"), [("slippery-4x3", SMALL), ("four-rooms", LARGE)])
async def test_the_line_is_where_gap_equals_fluctuation_and_parts_the_verdicts(world, size):
    async with opened(world, size, steps=4e6, q0="exact") as user:
        await user.press("3")
        lines = user.lines_of("Scatter")
    across, down = x_ticks(lines), y_ticks(lines)
    crossings = [(value, diagonal(lines[y])) for value, y in down.items() if diagonal(lines[y])]
    assert len(crossings) > 1
    for value, columns in crossings:
        assert min(columns) - 2 <= place_of(value, across) <= max(columns) + 2
    for mark, is_left in (("✓", True), ("!", False)):
        points = [(x, y) for x, y in places(lines[:-1], mark) if diagonal(lines[y])]
        assert points
        assert all((x < diagonal(lines[y])[0]) == is_left for x, y in points)


async def test_a_state_stands_at_its_gap_and_fluctuation_and_can_be_clicked():
    async with opened(size=LARGE, steps=2e6) as user:
        await user.press("3")
        lines, report, state = user.lines_of("Scatter"), user.report, user.frame.world.state("1,2")
        ((x, y),) = [(x, y) for x, y in places(lines, "!") if lines[y][x:].startswith("! 1,2")]
        assert x == pytest.approx(place_of(report.dips[state], x_ticks(lines)), abs=2)
        assert y == pytest.approx(place_of(report.gaps.lead[state], y_ticks(lines)), abs=1)
        await user.click("! 1,2")
        assert f"State 1,2: {sentences.explain_verdict(report, state)}" in user.sees
        assert sentences.describe_cost(report) in user.sees


async def test_the_fluctuation_reaches_past_zero_just_in_unstable_states(snapshot):
    async with opened(steps=2e6) as user:
        await user.press("3")
        assert "\n".join(user.lines_of("StabilityView")) == snapshot
        seen = set()
        for state, name in enumerate(user.report.state_names):
            await select(user, name)
            *_, bar, labels, foot = user.lines_of("#leads")
            seen.add(verdict := user.report.verdicts[state])
            if verdict in (Verdict.STABLE, Verdict.UNSTABLE):
                assert (bar.index("━") > labels.index("0")) == verdict.holds
                assert bar.index("●") > labels.index("0")
                assert sentences.compare_gap(user.report, state) in foot
        assert {Verdict.STABLE, Verdict.UNSTABLE} <= seen


async def test_the_flips_cross_one_percent_at_the_measured_limit():
    async with opened("bandit", LARGE, steps=1e6, limit=True) as user:
        await user.press("3")
        lines, limit = user.lines_of("#flips"), user.frame.limit
        assert limit.sentence in user.sees and f"limit: {limit.brief}" in lines[-1]
        now = user.report.settings.eta, 100 * user.report.gaps.off_share[0]
    across, down = x_ticks(lines), y_ticks(lines)
    edge, level = place_of(limit.stable_below, across), down[1]
    assert sum(map(is_dots, lines[level])) > 40
    assert places(lines, "✓") and all(x <= edge + 1 and y >= level for x, y in places(lines, "✓"))
    assert places(lines, "!") and all(x >= edge - 1 and y <= level for x, y in places(lines, "!"))
    expected = place_of(now[0], across), place_of(now[1], down)
    assert places(lines, "●") == [pytest.approx(expected, abs=1.5)]
