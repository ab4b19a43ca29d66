"""Nobody waits for theory that they did not ask for, and what was left out is named."""

import json
from itertools import count

import numpy as np
import pytest
from click.testing import CliRunner
from pytest import approx

from sarsa_tui.cli import commands
from sarsa_tui.settings import Settings
from sarsa_tui.theory.compute import compute_theory
from sarsa_tui.theory.results import Part
from sarsa_tui.theory.work import Work
from sarsa_tui.worlds.bundled import bundled_worlds
from sarsa_tui.worlds.load import load_world
from tests.theory.examples import open_grid, random_world

SETTINGS = Settings(gamma=0.95)


@pytest.fixture
def spent(monkeypatch):
    """Each amount of work that is done."""
    amounts, spend = [], Work.spend
    monkeypatch.setattr(
        Work, "spend", lambda work, amount: (spend(work, amount), amounts.append(amount))
    )
    return amounts


@pytest.fixture
def tight_budget(monkeypatch):
    """Only steps earn work, so that a small world is enough to run out of it."""
    monkeypatch.setattr("sarsa_tui.theory.compute._WORK_AT_START", 0)
    monkeypatch.setattr("sarsa_tui.theory.compute._WORK_PER_OUTCOME", 0)


@pytest.mark.parametrize("name", bundled_worlds())
def test_a_bundled_world_gets_all_of_its_theory_in_the_shortest_run(name):
    world = load_world(name)
    assert compute_theory(world, world.about.settings, steps=0).left_out is None


def test_costly_predictions_are_left_out_before_they_are_begun(spent):
    theory = compute_theory(open_grid(29, step_reward=-1), Settings(gamma=1), steps=1000)
    assert (theory.left_out, theory.predictions) == (Part.PREDICTIONS, (None,))
    assert theory.solutions[0].value[0] < -56
    assert "`solve`" in theory.prediction_note
    assert sum(spent) < 3e7


def test_more_steps_get_more_theory_whatever_was_asked_before(tight_budget):
    world, jobs = open_grid(6, slip=0.2), [0, 10**4, 10**8]
    left_out = [compute_theory(world, SETTINGS, steps=n).left_out for n in jobs + jobs[::-1]]
    expected = [Part.SOLUTION, Part.PREDICTIONS, None]
    assert left_out == expected + expected[::-1]


def test_a_note_does_not_promise_predictions_that_do_not_exist(tight_budget):
    theory = compute_theory(open_grid(40), SETTINGS, steps=0)
    assert "`solve`" in theory.solution_note
    assert "limit of 4,000" in theory.prediction_note


def test_a_run_from_the_exact_values_has_asked_for_them(tight_budget):
    assert compute_theory(open_grid(6), Settings(q0="exact"), steps=0).solutions


def test_a_budget_that_ran_out_is_not_spent_again(tight_budget, spent):
    world = open_grid(6, slip=0.2)
    assert compute_theory(world, SETTINGS, steps=2000).left_out == Part.SOLUTION
    assert spent
    spent.clear()
    assert compute_theory(world, SETTINGS.changed({"eta": 0.5}), steps=2000).left_out
    assert not spent


def test_another_eta_only_rescales(spent):
    world, settings = random_world(0), Settings(policy="softmax", eta=0.01)
    (small,) = compute_theory(world, settings).predictions
    spent.clear()
    (large,) = compute_theory(world, settings.changed({"eta": 0.04, "seed": 3})).predictions
    assert not spent
    assert large.sigma == approx(2 * small.sigma)
    assert large.margin == approx(small.margin / 2)
    assert large.shift.total == approx(4 * small.shift.total)
    assert large.critical_eta == approx(small.critical_eta)


@pytest.mark.parametrize("polls", [0, 5, 60])
def test_a_cancelled_job_can_be_asked_for_again(polls):
    world, asked = open_grid(6, slip=0.2), count()
    assert compute_theory(world, SETTINGS, cancelled=lambda: next(asked) >= polls).left_out
    assert next(asked) == polls + 1
    assert np.isfinite(compute_theory(world, SETTINGS).predictions[0].sigma).all()


def test_progress_covers_both_parts_and_stays_below_its_total():
    shown = []
    compute_theory(open_grid(6, slip=0.2), SETTINGS, progress=lambda *it: shown.append(it))
    assert all(0 <= done < total for done, total, _ in shown)
    assert len({unit for *_, unit in shown}) == 2


@pytest.mark.parametrize(
    ("line", "left_out"),
    [("run --steps 9", "solution"), ("run --steps 9 --full-theory", None), ("solve", None)],
)
def test_the_commands_that_a_note_names_compute_everything(tight_budget, tmp_path, line, left_out):
    (tmp_path / "maze.txt").write_text("S..\n..G\n")
    result = CliRunner().invoke(commands, [*line.split(), str(tmp_path / "maze.txt"), "--json"])
    output = json.loads(result.stdout)
    assert output["theory_left_out"] == left_out
    assert (output["start_value"] is None) == bool(left_out)
