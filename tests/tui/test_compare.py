import csv
import json

import pytest
from textual.widgets import Input

import sarsa_tui
from sarsa_tui.numbers import short
from tests.tui.driver import MEDIUM, opened
from tests.tui.reading import under

RULES = ("sarsa", "q-learning")


def runs(user):
    return [frame.report.run for frame in (user.frame, user.frame.other)]


async def test_each_side_has_the_numbers_of_its_own_run(snapshot):
    expected = [sarsa_tui.run("cliff", eta=0.5, episodes=500, algorithm=it) for it in RULES]
    async with opened("cliff", MEDIUM, eta=0.5) as user:
        await user.press("6")
        await user.run("500 episodes")
        assert "\n".join(user.lines_of("CompareView")) == snapshot
        table = user.lines_of("CompareView Table")
        assert table[1].startswith(" A SARSA") and table[2].startswith(" B Q-learning")
        assert under(table, "return") == [short(it.run.mean_return()) for it in expected]
        assert under(table, "route")[1] == "13"  # along the edge
        assert "A SARSA" in user.lines_of("#A")[0] and "B Q-learning" in user.lines_of("#B")[0]
        assert user.lines_of("#A")[1:-1] != user.lines_of("#B")[1:-1]
        assert user.main.session.frame.now.steps == 0


async def test_the_sides_keep_in_step():
    async with opened("cliff") as user:
        await user.press("6", "s", "s")
        assert [it.steps for it in runs(user)] == [2, 2]
        await user.press("e")
        assert [it.episodes for it in runs(user)] == [1, 1]
        await user.run("60000 episodes")  # many chunks, and one side needs more of them
        assert [it.episodes for it in runs(user)] == [60_001, 60_001]
        await user.press("r")
        assert [it.steps for it in runs(user)] == [0, 0]


async def test_x_exports_the_two_runs_on_the_screen(folder):
    async with opened("cliff") as user:
        await user.press("6")
        await user.run(3000)
        for label in ("reports as CSV", "reports as JSON", "curves as CSV", "both runs as text"):
            await user.press("X")
            await user.click(label)
    written = {path.name: path.read_text(encoding="utf-8-sig") for path in folder.iterdir()}
    assert written["cliff-commands.txt"].splitlines() == [
        "sarsa-tui run cliff --steps 3000",
        "sarsa-tui run cliff --steps 3000 --algorithm q-learning",
    ]
    pairs, curves = (
        list(csv.DictReader(written[name].splitlines()))
        for name in ("cliff-compare.csv", "cliff-curves.csv")
    )
    for side, rule in zip("AB", RULES, strict=True):
        expected = sarsa_tui.run("cliff", steps=3000, algorithm=rule).run
        assert [float(it["q"]) for it in pairs if it["side"] == side] == expected.q.tolist()
        returns = [float(it["return"]) for it in curves if it["side"] == side]
        assert returns == pytest.approx(expected.returns()[1])
        assert json.loads(written["cliff-compare.json"])[side]["episodes"] == expected.episodes


async def test_a_side_can_be_edited_and_follows_the_other_settings():
    async with opened("max-bias") as user:
        await user.press("6", "s", "B")
        fields = {it.name: it for it in user.app.screen.query(Input)}
        fields["algorithm"].value, fields["q0"].value = "expected-sarsa", "1"
        await user.press("enter", "[")
        first, second = runs(user)
        assert first.settings == user.main.session.frame.settings and first.settings.eta == 0.05
        assert second.settings == first.settings.changed({"algorithm": "expected-sarsa", "q0": 1})
        assert (first.steps, second.q.min()) == (0, 1)
        assert "B Expected SARSA  first Q 1" in user.sees


async def test_leaving_the_view_pauses_the_pair_and_keeps_it():
    async with opened() as user:
        await user.press("6", "s")
        await user.tap("space", "1")
        await user.press("6")
        assert not user.frame.status.running
        assert runs(user)[0].steps == runs(user)[1].steps > 0
