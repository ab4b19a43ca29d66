import pytest
from textual.widgets import Tooltip

from sarsa_tui import InputError, load_world, open_run
from sarsa_tui.tui.app import SarsaApp
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.shell.keys import all_keys
from sarsa_tui.tui.views import find_place
from tests.tui.driver import MEDIUM, User, opened

RELEASED_KEYS = {
    "Step": "space - + s e n f F b B d r u",
    "Change": "[ ] , . p k m a 0 w",
    "Look": "1 2 3 4 5 6 ↑ ↓ ← → tab g L",
    "Files": "o i E S X",
    "General": "T : ? q",
    "Lab view": "c C x v l z",
    "Q-table view": "t /",
    "Bellman view": "< >",
    "Tour": "N P T",
}


def test_every_released_key_is_still_declared():
    for heading, keys in RELEASED_KEYS.items():
        assert set(keys.split()) <= {key for key, _ in all_keys()[heading]}, heading


async def test_the_footer_names_the_main_keys_wherever_they_work():
    async with opened(size=MEDIUM) as user:
        for view in "12346":  # a sweep has no single steps
            await user.press(view)
            for text in ("s step", "e episode", "space run", "- + speed", "r reset", "o open"):
                await user.until(lambda text=text: text in user.lines[-1], 10)
        await user.press("1")
        await user.resize((80, 24))
        await user.until(lambda: user.lines[-1].rstrip().endswith("? help  q quit"), 10)


async def test_tabs_settings_and_the_footer_can_be_clicked():
    async with opened(size=MEDIUM) as user:
        await user.click("2 Q-table")
        assert user.main.view.TITLE == "Q-table"
        await user.click("s step")
        assert user.frame.now.steps == 1
        await user.pilot.hover(offset=user.find("γ 1"))
        await user.until(lambda: user.app.screen.query_one(Tooltip).display)
        await user.until("Discount.")
        await user.click("γ 1")
        await user.enter("0.97")
        assert "γ 0.97" in user.lines[0] and user.frame.now.steps == 1


async def test_each_pane_fills_the_window_in_turn():
    async with opened(size=MEDIUM, steps=20_000) as user:
        await user.press("g")
        before, titles = user.sees, []
        await user.press("M")
        while user.main.maximized:
            assert user.main.maximized.region.size == (120, 32)
            assert "Slippery" in user.lines[0] and "s step" in user.lines[-1]
            titles.append(user.lines[2])
            await user.press("M")
        assert len(set(titles)) == len(titles) >= 4 and user.sees == before
        await user.press("M", "escape")
        assert user.sees == before


async def test_space_runs_and_pauses_at_the_chosen_speed():
    async with opened() as user:
        await user.press("-", "-", "-")
        assert "‖ 1/s" in user.lines[0]
        await user.press(*"+" * 10)
        assert "flat out" in user.lines[0]
        await user.tap("space")
        await user.until(lambda: user.frame.now.steps > 1e6)
        assert "▶" in user.lines[0]
        await user.press("space")
        assert user.frame.now.steps == user.report.run.steps == user.main.session.run.steps


async def test_single_steps_and_flips_select_what_they_changed():
    async with opened() as user:
        for _ in range(4):
            await user.press("s")
            assert user.selection.pair == user.frame.now.updates[-1]["pair"]
        await user.press("up", "up", "right")
        await user.run("1e4")
        chosen = user.selection.state
        await user.press("F")
        assert user.frame.world.pair_state[user.frame.now.updates[-1]["pair"]] == chosen


async def test_a_long_run_selects_the_least_stable_state_unless_one_was_chosen():
    async with opened() as user:
        await user.run("2e6")
        assert user.selection.state == user.frame.world.state("1,2")
        await user.press("up")
        await user.run("1e5")
        assert user.selection.state == user.frame.world.state("0,2")


async def test_the_distance_prompt():
    async with opened() as user:
        await user.run("30 episodes")
        steps = user.frame.now.steps
        assert user.frame.now.episodes == 30
        await user.run("20 back")
        assert user.frame.now.steps == steps - 20
        await user.run("lots")
        assert "must be a whole number" in user.sees


async def test_keys_pressed_before_the_loop_is_ready_are_kept():
    app = SarsaApp(open_run("cliff"), measures_limit=False)
    start, app.main.session.start = app.main.session.start, lambda: None
    async with app.run_test() as pilot:
        user = User(pilot)
        await user.tap("s", "[", "s", "[", "s")
        start()
        await user.settle()
        assert (user.report.run.steps, user.report.settings.eta) == (3, 0.02)


async def test_the_form_names_a_bad_value_and_the_header_shows_the_rules_own():
    async with opened(size=MEDIUM) as user:
        await user.press("p")
        await user.enter("inf")
        assert "eta must be a number" in user.sees
        await user.press("escape", ":")
        await user.enter("rule SARSA(λ)")
        await user.until("SARSA(λ)  η 0.05  ε 0.2  γ 1  λ 0.9")
        await user.click("λ 0.9")
        await user.enter("0.5")
        assert user.report.settings.lam == 0.5


async def test_a_value_is_typed_into_the_table():
    async with opened() as user:
        await user.press("2", "V")
        pair = user.selection.pair
        await user.enter("-2.5")
        assert user.frame.now.q.tolist() == [-2.5 * (it == pair) for it in range(36)]


@pytest.mark.parametrize("words", ["alpha", "learning rate"])
async def test_the_palette_finds_eta_by_its_other_names(words):
    async with opened() as user:
        await user.tap(":", *words)
        await user.until(lambda: "Set η" in user.sees and "One step" not in user.sees)
        assert "Lower η" in user.sees and "Set γ" not in user.sees


@pytest.mark.parametrize("keys", [["pagedown", "escape", "r"], [*"reset", "enter", "enter"]])
async def test_the_palette_survives_haste(keys):
    async with opened(steps=5) as user:
        await user.tap(":", *keys)
        await user.until(lambda: user.frame.now.steps == 0)
        assert user.app.screen is user.main


async def test_help_opens_with_the_first_keys_and_goes_on_to_all():
    async with opened() as user:
        await user.press("?")
        await user.until("Start here")
        assert user.find("Start here")[1] < user.find("Learn, faster")[1] < 5
        assert "Step back 100" not in user.sees
        await user.press("pagedown")
        await user.until("Step back 100")


async def test_a_prepared_moment():
    run = open_run("cliff")
    first = [Do("arrange", find_place(run.world, "residual", "2,3", "left")), Do("steps", 5000)]
    async with opened(run, first=first) as user:
        await user.until("step 5,000")
        assert user.main.view.TITLE == "Bellman" and "esidual" in user.sees
        assert user.selection.pair == run.world.pair("2,3", "left")


@pytest.mark.parametrize(
    ("names", "cause"),
    [(["Lap"], "one of Lab, "), (["", "9,9"], "no state"), (["", "", "up"], "needs a state")],
)
def test_a_moment_that_cannot_be_shown_is_refused(names, cause):
    with pytest.raises(InputError, match=cause):
        find_place(load_world("cliff"), *names)
