import math

import pytest

from sarsa_tui import InputError
from sarsa_tui.tui.lesson import BUNDLED, read_lesson
from sarsa_tui.tui.messages import Do
from tests.tui.driver import opened

OWN = """
world = "arms.csv"
settings = { eta = 0.5 }
[[card]]
text = "Press [bold]s[/]."
expect = { figure = "steps", above = 3 }
steps = 3
"""


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
async def test_what_a_lesson_claims_comes_true(path):
    lesson = read_lesson(path)
    async with opened("bandit", limit="limit" in path.stem) as user:
        user.main.session.pace.chosen = math.inf
        user.main.post_message(Do("mode", "Tour", [lesson]))
        await user.until(lambda: user.frame.world is lesson.world)
        (tour,) = user.main.modes
        for card in lesson.cards:
            await user.until(lambda card=card: card.view == user.main.view.TITLE)
            await user.tap(*card.press.split())
            if user.main.session.goal or "space" in card.press:  # and it stays true
                await user.until(lambda: user.report.measured.steps > 5e6)
            await user.until(lambda: tour.has_come_true)
            assert card.text[:60] in user.sees and tour.size.height <= 2
            await user.tap("N")
        assert tour not in user.main.modes


async def test_the_tour_starts_from_the_help_and_gives_the_run_back():
    async with opened("windy") as user:
        await user.press("s", "?", "T")
        await user.until(lambda: "Lesson 1 of 6" in user.sees)
        await user.press("N", "N", "N", "N")
        assert "Lesson 2 of 6" in user.sees
        await user.press("P", "T", "u")
        assert (user.report.world.about.name, user.report.run.steps) == ("windy", 1)


async def test_a_lecturers_own_lesson(tmp_path):
    (tmp_path / "arms.csv").write_text("state,action,next,probability,reward\ns,a,end,1,1\n")
    (tmp_path / "mine.toml").write_text(OWN)
    async with opened(first=[Do("mode", "Tour", [read_lesson(tmp_path / "mine.toml")])]) as user:
        await user.until(lambda: user.frame.now.steps == 3)
        assert "Press [bold]s[/]." in user.sees
        assert "✓ N" not in user.sees
        await user.press("s")
        assert "✓ N ends the tour" in user.sees
        assert user.report.run.q[0] == 1 - 0.5**4


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("text", "txet", "card 1: unknown key 'txet'; did you mean 'text'"),
        ('"steps"', '"sigmaa"', "unknown figure 'sigmaa'"),
        ("above = 3", 'above = "x"', "above must be a number"),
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
