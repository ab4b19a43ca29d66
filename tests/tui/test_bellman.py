import re

import numpy as np
import pytest

from sarsa_tui.analysis.bellman import branch, latest_updates, overview, wobble
from sarsa_tui.api import Run, open_run, report
from sarsa_tui.numbers import fit, percent, small
from sarsa_tui.theory.bias import lecture_terms
from sarsa_tui.theory.policy import policy
from sarsa_tui.tui.drawing.sheet import Sheet, wrap
from sarsa_tui.tui.engine.frame import Frame, Status
from sarsa_tui.tui.focus import Focus
from sarsa_tui.tui.views.bellman import PAGES
from sarsa_tui.tui.views.bellman.scene import Scene, signed
from tests.theory.examples import open_grid, random_world, solved, table
from tests.tui.support import LARGE, SMALL, opened

TITLES = [page.title for page in PAGES]
SOFTMAX = {"beta": 3, "gamma": 0.95, "eta": 0.03, "q0": "exact"}
sizes = pytest.mark.parametrize("size", [SMALL, LARGE])


async def turn_to(user, title):
    await user.press("4", *">" * TITLES.index(title))
    return user.report, user.app.selection.pair, user.app.selection.state


def shows(text, *cells):
    """Whether one row has these cells, in this order."""
    return re.search(r"(\s|\s.*\s)".join(map(re.escape, cells)) + r"(\s|$)", text, re.M)


def typical(result, values):
    return np.sqrt(np.average(values**2, weights=result.pairs["visits"]))


def scene_of(world, steps, pair=None, **options):
    if isinstance(world, str):
        run = open_run(world, **options)
    else:
        run = Run(world, world.about.settings.changed(options))
    run.advance(int(steps))
    result, focus = report(run), Focus(run.world)
    focus.select(int(run.world.start.argmax()))
    focus.pair = run.world.pair(*pair) if pair else focus.pair
    return Scene(Frame(result, run.moment(), Status()), overview(result), focus)


def says(scene, title):
    return PAGES[TITLES.index(title)].sentence(scene)


def drawn(scene, title, size=(80, 17)):
    sheet = Sheet.blank(*size)
    PAGES[TITLES.index(title)].draw(sheet, scene)
    return "\n".join(map("".join, sheet.page.chars))


async def test_pages_turn_by_key_and_by_click():
    async with opened() as user:
        await user.press("4", ">", "pagedown", "<")
        assert user.app.view.page == 1
        assert "Too early to tell" in user.sees
        await user.press("pageup", "pageup")
        assert user.app.view.page == len(PAGES) - 1
        await user.pilot.click(offset=(user.sees.splitlines()[2].index("Policy"), 2))
        assert user.app.view.page == TITLES.index("Policy")


@sizes
async def test_updates_page_has_the_mean_and_the_single_update(size):
    async with opened(size=size) as user:
        await user.run("1e6")
        result, pair, _ = await turn_to(user, "Updates")
        mean, rms = result.pairs["update_mean"], result.pairs["update_rms"]
        theory = result.pairs["predicted_update_rms"][pair]
        assert shows(user.sees, "2,0 ↑", signed(mean[pair]), small(rms[pair]), small(theory))
        assert shows(user.sees, "world", small(typical(result, mean)), small(typical(result, rms)))
        assert "cancel out" in user.sees


@sizes
async def test_backup_page_has_every_term_and_both_sides(size):
    async with opened(size=size, **SOFTMAX) as user:
        await user.run("1e6")
        result, pair, _ = await turn_to(user, "Backup")
        world, mean = result.world, result.pairs["mean"]
        value = Scene(user.app.frame, overview(result), user.app.selection).value
        pi = policy(world, result.settings, mean)
        for outcome in np.flatnonzero(world.outcome_pair == pair):
            for after in np.flatnonzero(world.pair_state == world.next_state[outcome]):
                target = world.reward[outcome] + 0.95 * mean[after]
                term = world.probability[outcome] * pi[after] * target
                assert shows(user.sees, fit(pi[after], 5), value(mean[after]), value(term))
        residual = result.pairs["residual"][pair]
        assert shows(user.sees, signed(residual), "their sum", value(mean[pair] + residual))
        assert shows(user.sees, "left side, ⟨Q(s,a)⟩", value(mean[pair]))


async def test_a_single_step_lights_up_its_branch():
    async with opened(q0="exact") as user:
        await turn_to(user, "Backup")
        world = user.report.world
        for _ in range(12):
            await user.press("s")
            update = user.app.frame.now.updates[-1]
            assert user.app.selection.pair == update["pair"]
            name = world.state_names[world.next_state[update["outcome"]]]
            assert re.search(f"━[○■] {name} ", user.sees)
            lit = re.findall(r"━ \d\.\d+ ● (.)", user.sees)
            taken = [] if update["restarts"] else [world.pair_action[update["next_pair"]]]
            assert lit == ["↑→↓←"[action] for action in taken]


@sizes
async def test_residual_page_has_the_average_beside_both_solutions(size):
    async with opened(size=size, eta=0.003, start="anywhere", q0="exact") as user:
        await user.run("6e6")
        result, pair, _ = await turn_to(user, "Residual")
        value = Scene(user.app.frame, overview(result), user.app.selection).value
        now, averaged = result.residual(result.run.q), result.pairs["residual"]
        assert shows(user.sees, "of Q", signed(now[pair]), small(typical(result, now)))
        assert shows(user.sees, "⟨Q⟩", signed(averaged[pair]), small(typical(result, averaged)))
        mean, error, exact = (result.pairs[key][pair] for key in ("mean", "mean_error", "exact"))
        assert shows(user.sees, "⟨Q⟩", value(mean), "±", small(error))
        assert shows(user.sees, "Q°", value(exact))
        assert re.search(r"Q\* +0\.705", user.sees)  # Russell and Norvig's value
        assert "⟨Q⟩ solves the Bellman equation" in " ".join(user.sees.split())


@sizes
async def test_policy_page_has_both_averages(size):
    async with opened(size=size, **SOFTMAX) as user:
        await user.run("1e6")
        result, pair, state = await turn_to(user, "Policy")
        value = Scene(user.app.frame, overview(result), user.app.selection).value
        mean, weighted = result.pairs["mean"], result.measured.weighted[pair]
        at_mean = (policy(result.world, result.settings, mean) * mean)[pair]
        sigma = small(result.pairs["sigma"][pair])
        assert shows(user.sees, sigma, value(weighted), value(at_mean), signed(weighted - at_mean))
        assert shows(user.sees, "all actions:", "=", signed(result.states["bias_term"][state]))


@sizes
async def test_bias_page_has_both_formulas_beside_the_measurement(size):
    async with opened("bandit", size, beta=2, eta=0.05) as user:
        await user.run("1e6")
        await user.press("tab")
        result, pair, state = await turn_to(user, "Bias")
        figures = result.pairs
        terms = lecture_terms(result.world, result.settings, figures["mean"], figures["sigma"])
        assert shows(user.sees, "½·⟨Q⟩·π″·σ²", signed(terms.bend[pair]))
        assert shows(user.sees, "π′·σ²", signed(terms.tilt[pair]))
        assert shows(user.sees, "lecture", signed(terms.bias[pair]), signed(terms.bias.sum()))
        assert shows(user.sees, "full formula", signed(result.states["predicted_bias_term"][state]))
        assert shows(user.sees, "measured", signed(result.states["bias_term"][state]))
        assert "action bad is overrated" in user.sees


@sizes
async def test_shift_page_has_the_three_parts_against_the_run(size):
    async with opened(size=size, **SOFTMAX | {"eta": 0.1}) as user:
        await user.run("5e6")
        result, pair, _ = await turn_to(user, "Shift")
        figures = result.pairs
        for part in ("curvature", "lingering", "path"):
            assert shows(user.sees, part, signed(figures[f"shift_{part}"][pair]))
        shift = figures["mean"] - figures["exact"]
        assert shows(user.sees, "predicted", signed(figures["predicted_shift"][pair]))
        assert shows(user.sees, "measured", signed(shift[pair]))
        miss = typical(result, shift - figures["predicted_shift"]) / typical(result, shift)
        assert percent(miss) in " ".join(user.sees.split())


async def test_a_large_world_never_shows_figures_for_earlier_settings(tmp_path):
    path = tmp_path / "floor.txt"
    path.write_text("S" + "." * 39 + "\n" + ("." * 40 + "\n") * 38 + "." * 39 + "G\n")
    async with opened(str(path)) as user:
        await user.run("1e5")
        await turn_to(user, "Shift")
        await user.until(lambda: "past the limit" in " ".join(re.findall(r"\w+", user.sees)))
        user.app.view.worker.close()  # as if it were slow
        await user.press("[")
        assert "Computing…" in user.sees


def test_the_sign_of_the_lecture_formula_turns_on_the_cliff():
    scene = scene_of("cliff", 3e6, ("2,0", "up"), beta=1, eta=0.05, q0="exact")
    assert "action ↑ is underrated" in says(scene, "Bias")


def test_the_curves_end_at_the_figures_of_the_report():
    scene = scene_of("slippery-4x3", 1e6)
    overall, measured = scene.overall, scene.report.measured
    assert overall.residuals.sizes[-1] == pytest.approx(overall.residual)
    assert overall.residuals_now.sizes[-1] == pytest.approx(overall.residual_now)
    updates = latest_updates(scene.report, scene.pair)
    assert updates.counts[-1] == measured.visits[scene.pair]
    assert updates.mean[-1] == pytest.approx(measured.update_mean[scene.pair])
    assert updates.rms[0] == pytest.approx(abs(updates.latest[-1]))


@pytest.mark.parametrize("algorithm", ["sarsa", "expected-sarsa", "q-learning"])
def test_the_terms_add_up_to_the_right_side_even_when_bundled(algorithm):
    world = random_world(0, states=30, actions=20, branches=40)
    scene = scene_of(world, 1e5, algorithm=algorithm)
    right = (scene.report.pairs["mean"] + scene.report.pairs["residual"])[scene.pair]
    outcomes = np.flatnonzero(world.outcome_pair == scene.pair)
    assert sum(branch(scene.report, it).terms.sum() for it in outcomes) == pytest.approx(right)
    text = drawn(scene, "Backup")
    terms = re.findall(r"[┬├╰┯┱┡┗┠].* (−?\d+\.\d+) +│$", text, re.M)
    assert "more outcomes" in text
    assert sum(float(it.replace("−", "-")) for it in terms) == pytest.approx(right, abs=0.007)


def test_a_flipping_policy_fluctuates_as_its_kept_tables_do():
    scene = scene_of("bandit", 1e6, epsilon=0.2, eta=0.3)
    state = wobble(scene.report, 0)
    assert state.chance_sigma == pytest.approx(state.chances.std(axis=0), rel=0.15)
    assert "flip the policy" in says(scene, "Policy")
    assert "across the jump" in says(scene, "Bias")


LONG = "a name that is far too long for any column of any table"
CASES = [
    ("slippery-4x3", 0, {}, "Updates", "Too early to tell"),
    ("slippery-4x3", 1, {}, "Residual", "Too early to tell"),
    ("slippery-4x3", 1e6, {"eta_decay": 1e6}, "Shift", "η is decaying"),
    ("slippery-4x3", 1e6, {"max_steps": 20}, "Shift", "episodes that are cut"),
    ("slippery-4x3", 1e6, {"eta": 0.01, "algorithm": "q-learning"}, "Residual", "Q° is the"),
    ("slippery-4x3", 1e6, {"eta": 0.01, "q0": "exact"}, "Policy", "does not move at all"),
    ("cliff", 1e6, {"epsilon": 0}, "Updates", "come to rest"),
    ("cliff", 1e6, {"algorithm": "expected-sarsa", "q0": "exact"}, "Shift", "no shift"),
    ("bandit", 1e5, {"beta": 1e12}, "Bias", "Too early to tell"),
    ("bandit", 1e6, {"beta": 6, "eta": 0.3}, "Bias", "does not apply"),
    ("two-fixed-points", 1e6, {}, "Shift", "near none"),
    (table((LONG, LONG, LONG, 1.0)), 1e4, {"gamma": 1}, "Residual", "No finite value"),
    (table((LONG, LONG, LONG, 1e100)), 1e5, {"beta": 2}, "Bias", "only one action"),
    (random_world(1, actions=100), 1e6, {"beta": 0}, "Policy", "does not move at all"),
    (table(("a", "x", "a", 1e-307), ("a", "y", "a", 0)), 1e4, {}, "Shift", "measured"),
    ("cliff", 1e4, {"epsilon": 0, "q0": 1e100, "eta": 1e-12}, "Bias", "Too early to tell"),
    (open_grid(3), 1e5, {"epsilon": 0, "q0": "exact"}, "Residual", "come to rest"),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("world", "steps", "options", "title", "words"), CASES)
def test_every_page_copes_and_says_why(world, steps, options, title, words):
    world = solved(world)[0]
    scene = scene_of(world, steps, **options)
    assert words in says(scene, title) + drawn(scene, title, (240, 33))
    for other in TITLES:
        assert len(wrap(says(scene, other), 78)) <= 2
        for size in ((40, 5), (66, 9), (140, 32)):
            drawn(scene, other, size)
        assert not re.search(r"nan|#|\d…", says(scene, other) + drawn(scene, other))
