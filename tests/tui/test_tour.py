import math
from functools import partial

import pytest

from sarsa_tui import InputError
from sarsa_tui.tui.tour.banner import start_tour
from sarsa_tui.tui.tour.lesson import BUNDLED, read_lesson
from tests.tui.support import opened

OWN = """
world = "arms.csv"
settings = { eta = 0.5 }
[[card]]
text = "Press [bold]s[/]."
expect = { figure = "steps", above = 0 }
"""


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
async def test_what_a_lesson_claims_comes_true(path):
    lesson = read_lesson(path)
    async with opened() as user:
        app = user.app
        app.engine.pace.chosen = math.inf
        start_tour(app, [lesson])
        tour = app.layers[-1]
        await user.settle()
        for card in lesson.cards:
            assert tour.rows(80) <= 2
            assert app.view.title == card.view
            await user.tap(*card.press.split())
            if app.engine.goal or "space" in card.press:  # and it stays true
                await user.until(partial(lambda it: it.report.measured.steps > 1e7, user))
            await user.until(lambda: tour.came_true, seconds=20)
            assert card.text[:60] in user.sees
            await user.tap("N")
        assert tour not in app.layers


async def test_the_tour_starts_from_the_help_and_gives_the_run_back():
    async with opened("windy") as user:
        await user.press("s", "?", "T")
        await user.until(lambda: "Lesson 1 of 6" in user.sees)
        await user.press("N", "N", "N")
        assert "Lesson 2 of 6" in user.sees
        await user.press("P", "T", "u")
        assert (user.report.world.about.name, user.report.run.steps) == ("windy", 1)


async def test_a_lecturers_own_lesson(tmp_path):
    (tmp_path / "arms.csv").write_text("state,action,next,probability,reward\ns,a,end,1,1\n")
    (tmp_path / "mine.toml").write_text(OWN)
    async with opened() as user:
        start_tour(user.app, [read_lesson(tmp_path / "mine.toml")])
        await user.settle()
        assert "Press [bold]s[/]." in user.sees
        assert "✓ N" not in user.sees
        await user.press("s")
        assert "✓ N ends the tour" in user.sees
        assert user.report.run.q[0] == 0.5


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("text", "txet", "card 1: unknown key 'txet'; did you mean 'text'"),
        ('"steps"', '"sigmaa"', "unknown figure 'sigmaa'"),
        ("above = 0", 'above = "x"', "above must be a number"),
        ("eta = 0.5", "eta = 5", "eta must be"),
        ("[[card]]", '[[card]]\nview = "Lap"', "view must be one of"),
        ("[[card]]", '[[card]]\nstate = "x"', "no state 'x'"),
        ("[[card]]", "[card]", "at least one"),
        ("[[card]]", "[[card", "line 4"),
    ],
)
def test_a_broken_lesson_names_the_cause(tmp_path, right, wrong, cause):
    path = tmp_path / "mine.toml"
    path.write_text(OWN.replace("arms.csv", "bandit").replace(right, wrong))
    with pytest.raises(InputError, match=f"mine.toml.*{cause}"):
        read_lesson(path)
