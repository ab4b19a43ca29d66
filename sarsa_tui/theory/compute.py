"""The way into the theory: Q° and the predictions, as far as a job can afford them."""

import math
from collections.abc import Callable
from dataclasses import replace
from threading import Lock
from weakref import WeakKeyDictionary

from sarsa_tui.settings import Settings
from sarsa_tui.theory.rescale import at_eta
from sarsa_tui.theory.results import Part, Theory
from sarsa_tui.theory.work import Progress, Stopped, Work
from sarsa_tui.worlds.world import World

# Each part may take about as long as the rest of the job: starting, loading and learning.
_WORK_AT_START, _WORK_PER_OUTCOME, _WORK_PER_STEP = 4e8, 800, 20

_LEFT_OUT = "left out to save time: `solve` computes them, and so does `run --full-theory`."
_REMEMBERED = 16  # results for each world

# For each world, oldest first: (part, settings) → its result, and the budget that it needs.
_known: WeakKeyDictionary[World, dict[tuple[Part, Settings], tuple[Theory, float]]]
_known = WeakKeyDictionary()
_lock = Lock()


def compute_theory(
    world: World,
    settings: Settings,
    *,
    steps: int | None = None,
    predictions: bool = True,
    progress: Progress | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> Theory:
    """`steps` is the size of the job that the theory goes with. Without it there is no budget.

    Results are remembered, so asking again with another η costs only a rescaling.
    """
    # scipy loads here, so that the first frame does not wait for it.
    from sarsa_tui.theory.predict import predict_at_unit_eta
    from sarsa_tui.theory.solve import solve

    budget = _budget(world, steps)
    key = replace(settings, eta=1, seed=0, q0=0.0)

    def part(which: Part, compute: Callable[[Work], Theory]) -> Theory:
        return _remembered(world, (which, key), Work(budget, progress, cancelled), compute)

    try:
        solved = part(Part.SOLUTION, lambda work: solve(world, key, work))
    except Stopped:
        note = f"Q° and the predictions were {_LEFT_OUT}"
        return Theory(solution_note=note, prediction_note=note, left_out=Part.SOLUTION)
    if not predictions:
        return solved
    try:
        unit = part(Part.PREDICTIONS, lambda work: predict_at_unit_eta(world, key, solved, work))
    except Stopped:
        return replace(
            solved,
            predictions=(None,) * len(solved.solutions),
            prediction_note=f"The predictions were {_LEFT_OUT}",
            left_out=Part.PREDICTIONS,
        )
    return at_eta(unit, settings.eta)


def _budget(world: World, steps: int | None) -> float:
    if steps is None:
        return math.inf
    return _WORK_AT_START + _WORK_PER_OUTCOME * len(world.next_state) + _WORK_PER_STEP * steps


def _remembered(
    world: World, key: tuple[Part, Settings], work: Work, compute: Callable[[Work], Theory]
) -> Theory:
    with _lock:
        results = _known.setdefault(world, {})
        known = results.get(key)
    theory, needed = known or (compute(work), work.needed)
    with _lock:
        results.pop(key, None)
        results[key] = theory, needed
        if len(results) > _REMEMBERED:
            del results[next(iter(results))]
    if needed > work.budget:  # even if it is known: a result must not depend on earlier calls
        raise Stopped
    return theory
