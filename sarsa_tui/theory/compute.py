"""The way into the theory: Q° and the predictions, as far as a job can afford them."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sarsa_tui.progress import Progress
from sarsa_tui.settings import Settings
from sarsa_tui.theory.rescale import at_eta
from sarsa_tui.theory.results import Part, Theory
from sarsa_tui.theory.work import Stopped, Work
from sarsa_tui.worlds.world import World

# Each part may take about as long as the rest of the job: starting, loading and learning.
_WORK_AT_START, _WORK_PER_OUTCOME, _WORK_PER_STEP = 4e8, 400, 20

_LEFT_OUT = "left out to save time: use `solve`, or `run --full-theory`."
_MOST_KEPT, _FEWEST_KEPT, _PAIRS_KEPT = 32, 4, 10**7  # of one world's results


class _Attempt(NamedTuple):
    theory: Theory | None  # None if it was stopped
    needed: float  # the least budget that gets this far


# For each world, the least recently used first.
_attempts: WeakKeyDictionary[World, dict[tuple[Part, Settings], _Attempt]] = WeakKeyDictionary()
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
    from sarsa_tui.theory.predict import obstacle, predict_at_unit_eta
    from sarsa_tui.theory.solve import solve

    budget, key = _budget(world, steps), replace(settings, eta=1, seed=0, q0=0.0)
    # A run that starts from Q° has asked for it.
    work = Work(math.inf if settings.q0 == "exact" else budget, progress, cancelled)
    solved = _remembered(world, (Part.SOLUTION, key), work, partial(solve, world, key))
    if solved and not predictions:
        return solved

    unit = None
    if solved:
        compute = partial(predict_at_unit_eta, world, key, solved)
        work = Work(budget, progress, cancelled)
        unit = _remembered(world, (Part.PREDICTIONS, key), work, compute)
    if unit:
        return at_eta(unit, settings.eta)

    note = obstacle(world, settings) or f"The predictions were {_LEFT_OUT}"
    if not solved:
        return Theory((), (), f"Q° was {_LEFT_OUT}", note, Part.SOLUTION)
    return solved.without_predictions(note, Part.PREDICTIONS)


def _budget(world: World, steps: int | None) -> float:
    if steps is None:
        return math.inf
    return _WORK_AT_START + _WORK_PER_OUTCOME * len(world.next_state) + _WORK_PER_STEP * steps


def _remembered(
    world: World, key: tuple[Part, Settings], work: Work, compute: Callable[[Work], Theory]
) -> Theory | None:
    """The part under this key, computed at most once. None if it is cancelled or over budget.

    A remembered part that is over budget is None too, so that no result depends on earlier calls.
    """
    with _lock:
        attempts = _attempts.setdefault(world, {})
        attempt = attempts.get(key, _Attempt(None, 0))
    if not attempt.theory and attempt.needed <= work.budget:
        try:
            attempt = _Attempt(compute(work), work.needed)
        except Stopped:
            attempt = _Attempt(None, work.needed)
    with _lock:
        other = attempts.pop(key, attempt)  # another thread may have got further
        attempts[key] = other if other.theory else attempt
        if len(attempts) > min(_MOST_KEPT, _FEWEST_KEPT + _PAIRS_KEPT // world.n_pairs):
            del attempts[next(iter(attempts))]
    return attempt.theory if attempt.needed <= work.budget else None
