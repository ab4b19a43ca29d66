import re

import numpy as np
import pytest

from sarsa_tui.agents.policies import POLICIES
from sarsa_tui.agents.rules import RULES
from sarsa_tui.analysis.figures import PAIR_FIGURES
from sarsa_tui.analysis.withheld import Withheld
from sarsa_tui.learning.layout import NONE
from sarsa_tui.learning.run import Run
from sarsa_tui.numbers import signed
from sarsa_tui.tui.views import bellman
from tests.theory.examples import random_world, table
from tests.tui.driver import LARGE, MEDIUM, opened
from tests.tui.reading import number, place_of, under, y_ticks

PAGES = ["Updates", "Backup", "Residual", "Policy", "Bias", "Shift"]
SOFTMAX = {"beta": 3, "gamma": 0.95, "eta": 0.03, "q0": "exact"}


async def turn_to(user, title):
    await user.press("4")
    await user.press(*">" * (PAGES.index(title) - PAGES.index(user.main.view.page_title)))


def column(user, heading):
    lines = user.lines_of(f"#{user.main.view.page_title} Table")[1:-1]
    return [number(cell) for cell in under(lines, heading) if cell]


def as_shown(values):
    return pytest.approx(list(values), rel=0.06)


def of_state(user, key):
    return PAIR_FIGURES[key].of(user.report)[user.frame.world.pairs(user.selection.state)]


async def test_pages_turn_by_key_and_by_click_and_each_pane_can_fill_the_window():
    async with opened() as user:
        await user.press("4", ">", "pagedown", "<")
        assert user.main.view.page_title == "Backup" and "Too early to say" in user.sees
        await user.press("pageup", "pageup")
        assert "Shift ⟨Q⟩ − Q°" in user.sees
        await user.click("Policy")
        for title in ("Q in state 2,0", "The policy π", "State 2,0"):
            await user.press("M")
            assert title in user.lines[2] and user.lines[-3].startswith("╰")


async def test_each_figure_stands_under_its_heading(snapshot):
    columns = {
        "Updates": ("update_mean", "update_rms", "predicted_update_rms", "sigma"),
        "Residual": ("q", "mean", "mean_error", "exact"),
        "Policy": ("sigma", "predicted_sigma", "bias_term"),
        "Shift": ("shift_curvature", "shift_lingering", "shift_path", "predicted_shift"),
    }
    async with opened(size=MEDIUM, steps=3e6, **SOFTMAX) as user:
        for page in PAGES:
            await turn_to(user, page)
            assert "\n".join(user.lines_of("BellmanView")) == snapshot(name=page)
            for key in columns.get(page, ()):
                assert column(user, PAIR_FIGURES[key].label) == as_shown(of_state(user, key))
        shifts = of_state(user, "mean") - of_state(user, "exact")
        assert column(user, "measured") == as_shown(shifts)
        for part in ("curvature", "lingering", "path"):
            (line,) = (it for it in user.lines_of("#parts") if it.startswith(f"│ {part}"))
            value = PAIR_FIGURES[f"shift_{part}"].of(user.report)[user.selection.pair]
            assert signed(value) in line and ("│█" if value > 0 else "█│") in line


async def test_the_backup_diagram_adds_up_to_the_mean():
    async with opened(size=MEDIUM, steps=2e6, eta=0.003, q0="exact") as user:
        await turn_to(user, "Backup")
        mean = user.report.measured.mean
        reached = (
            user.frame.world.pairs(user.frame.world.state(it)) for it in ("1,0", "2,0", "2,1")
        )
        values = np.concatenate([mean[pairs] for pairs in reached])
        chances = [0.85 if it == max(row) else 0.05 for row in values.reshape(3, 4) for it in row]
        terms = np.repeat([0.8, 0.1, 0.1], 4) * chances * (values - 0.04)
        assert column(user, "⟨Q⟩") == pytest.approx(values, abs=1e-4)
        assert column(user, "term") == pytest.approx(terms, abs=1e-4)
        assert f"sum {terms.sum():.4f} − ⟨Q(s,a)⟩ {mean[user.selection.pair]:.4f}" in user.sees
        assert terms.sum() == pytest.approx(mean[user.selection.pair], abs=0.002)


async def test_a_single_step_lights_up_its_branch():
    async with opened(q0="exact") as user:
        await turn_to(user, "Backup")
        world = user.frame.world
        for _ in range(10):
            await user.press("s")
            step = user.frame.now.path[-1]
            assert user.selection.pair == step["pair"]
            name = world.state_names[world.next_state[step["outcome"]]]
            assert re.search(rf"━ \d\.\d+ +\S+  {name} ", user.sees)
            taken = [] if step["next_pair"] == NONE else [world.pair_action[step["next_pair"]]]
            assert re.findall(r"━ \d\.\d+  ([↑→↓←])", user.sees) == ["↑→↓←"[it] for it in taken]


async def test_the_residual_of_the_average_lies_far_below_that_of_q():
    async with opened(size=LARGE, steps=6e6, eta=0.003, start="anywhere", q0="exact") as user:
        await turn_to(user, "Residual")
        report, lines = user.report, user.lines_of("#residuals")
        now, left = report.residual(report.run.q), report.residual(report.measured.mean)
        pairs = report.world.pairs(user.selection.state)
        assert column(user, "residual of Q") == as_shown(now[pairs])
        assert column(user, "of ⟨Q⟩") == as_shown(left[pairs])
        assert max(column(user, "Q*")) == pytest.approx(0.705, abs=1e-3)  # Russell and Norvig's
        assert "⟨Q⟩ solves the Bellman equation" in user.sees
    of_q, of_mean = (
        next(y for y, line in enumerate(lines) if label in line) for label in (" of Q ", " of ⟨Q⟩ ")
    )
    size = np.sqrt(np.average(left**2, weights=report.measured.visits))
    assert of_mean == pytest.approx(place_of(size, y_ticks(lines)), abs=1)
    assert of_q < place_of(3 * size, y_ticks(lines))


async def test_the_bias_page_has_the_terms_of_the_lecture_formula():
    async with opened("bandit", steps=1e6, beta=2, eta=0.05) as user:
        await turn_to(user, "Bias")
        await user.press("tab")
        mean, sigma = of_state(user, "mean"), of_state(user, "sigma")
        pi = np.exp(2 * mean) / np.exp(2 * mean).sum()
        slope = 2 * pi * (1 - pi)
        assert column(user, "π′·σ²") == as_shown(slope * sigma**2)
        assert column(user, "½·⟨Q⟩·π″·σ²") == as_shown(mean * slope * (1 - 2 * pi) * sigma**2)
        assert "this action is overrated" in user.sees


async def test_a_prediction_that_does_not_apply_gives_way_to_the_reason():
    async with opened(size=MEDIUM, steps=3e6) as user:
        await user.press("up", "right", "4")
        assert user.report.state_names[user.selection.state] == "1,2"
        assert (
            under(user.lines_of("#Updates Table")[1:-1], "predicted update") == ["flips here"] * 4
        )
        assert Withheld.FLIPS_HERE.reason in user.sees


@pytest.mark.parametrize(
    "options",
    [*({"algorithm": it} for it in RULES), *({"policy": it} for it in [*POLICIES][1:])],
    ids=str,
)
async def test_every_rule_and_policy_has_predictions_or_says_why_not(options):
    async with opened("bandit", steps=4e5, eta=0.005, **options) as user:
        await user.press("4", *">>>>>>")
        settings, cells = user.report.settings, user.lines_of("#Updates Table")[1:-1]
        assert "cancel out" in user.sees
        if settings.rule.has_predictions and settings.behaviour.has_predictions:
            assert column(user, "predicted update") == pytest.approx(column(user, "update"), 0.2)
        else:
            assert not re.search(r"\d", "".join(under(cells, "predicted update")))
            assert user.report.theory.prediction_note[:60] in user.sees


LONG = "[/] a name that is far too long for any column of any table"


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("world", "options"),
    [
        (table((LONG, LONG, LONG, 1e100)), {"gamma": 1}),
        (table(("a", "x", "a", 1e-307), ("a", "y", "a", 0)), {}),
        (random_world(1, actions=100), {"eta_decay": 1e3}),
    ],
    ids=["no solution", "tiny rewards", "many actions"],
)
async def test_odd_worlds_can_be_drawn(world, options):
    async with opened(Run(world, world.about.settings.changed(options)), steps=2e4) as user:
        for key in "34>>>>>":
            await user.press(key)
            assert not re.search(r"nan|#", user.sees)


async def test_a_large_world_never_shows_figures_for_earlier_settings(monkeypatch):
    monkeypatch.setattr(bellman, "_QUICK_OUTCOMES", 0)
    async with opened(steps=1e4) as user:
        await user.press("4")
        await user.until("mean update")
        user.main.view.run_worker = lambda *_, **__: None  # as if it were slow
        await user.press("[")
        assert "mean update" not in user.sees
