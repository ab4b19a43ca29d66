"""A batch: some seeds of one point, run one after another by a thread or a worker.

The plan alone decides how seeds are batched, so results do not depend on who runs them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from sarsa_tui.analysis.curve import learning_curve
from sarsa_tui.arrays import Floats
from sarsa_tui.experiments.abreast import judge_abreast
from sarsa_tui.experiments.plan import Cell, Plan
from sarsa_tui.experiments.tally import Mean, Tally, weighted_rms
from sarsa_tui.learning.run import Run
from sarsa_tui.learning.window import Schedule
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Theory
from sarsa_tui.worlds.world import World

SHORT_RUN, FEW_SEEDS = 1 << 18, 8
_CHUNK = 1 << 22  # steps between two chances to cancel, and about the size of a batch
_CURVE_POINTS = 100

Progress = Callable[[float], bool]  # told what share of a batch is done, it says whether to go on


@dataclass(frozen=True, eq=False)
class Batch:
    cell: Cell
    settings: Settings
    seeds: range
    steps: int
    episodes: int | None
    first_table: Floats
    is_brief: bool  # one of many short runs, which are measured coarsely
    schedule: Schedule
    solutions: Theory
    curve_edges: Floats


def batches(plan: Plan, cell: Cell, theory: Theory) -> Iterator[Batch]:
    world, settings, steps = plan.world, plan.settings_at(cell), plan.steps_at(cell.eta)
    pilot = Run(world, settings)
    first_table, length = pilot.q.copy(), steps
    if plan.episodes:  # only a trial can tell how long they are
        pilot.advance(min(steps, SHORT_RUN), plan.episodes)
        length = pilot.steps
    is_brief = length < SHORT_RUN and plan.seeds > FEW_SEEDS
    # Counting a window's size as steps keeps both a batch's time and its memory small.
    upkeep = (256 if is_brief and plan.has_episodes else 2048) * world.n_pairs + 8192
    is_open_ended = plan.episodes and length == SHORT_RUN
    size = 1 if is_open_ended else max(_CHUNK // (length + upkeep), 1)
    whole = Batch(
        cell=cell,
        settings=settings,
        seeds=range(settings.seed, settings.seed + plan.seeds),
        steps=steps,
        episodes=plan.episodes,
        first_table=first_table,
        is_brief=is_brief,
        schedule=_schedule(plan, length, is_brief),
        solutions=Theory(theory.solutions),
        curve_edges=curve_edges(plan, cell),
    )
    for first in range(0, plan.seeds, size):
        yield replace(whole, seeds=whole.seeds[first : first + size])


def curve_edges(plan: Plan, cell: Cell) -> Floats:
    """The episodes, or steps, between which the learning curve is averaged."""
    last = plan.work_at(cell.eta)
    spread = np.geomspace(32, last, _CURVE_POINTS // 2)
    if last <= 1000:
        spread = np.linspace(0, last, _CURVE_POINTS + 1)
    return np.unique(np.append(0, spread.round()))


def _schedule(plan: Plan, length: int, is_brief: bool) -> Schedule:
    """Each block costs as much as 2,000 steps, so a sweep has as few as it can."""
    usual, octave = Schedule.fitting(plan.world), 1 << (length.bit_length() - 1)
    if is_brief:
        block = max(octave // 4, 16)
        return Schedule(4, block, 16, usual.longest_stride, 1 if plan.has_episodes else 16)
    if not plan.has_episodes:
        return usual  # the learning curve comes from the early blocks
    # Only blocks that will have left the window grow: the figures are those of a single run.
    return usual._replace(shortest_block=max(usual.shortest_block, octave // (4 * usual.blocks)))


def run_batch(world: World, batch: Batch, carry_on: Progress) -> Tally | None:
    """None if it was cancelled."""
    windows, totals, curves = [], [], []
    for done, seed in enumerate(batch.seeds):
        run = Run(world, replace(batch.settings, seed=seed), batch.first_table, batch.schedule)
        while (share := _share_done(run, batch)) < 1:
            if not carry_on((done + share) / len(batch.seeds)):
                return None
            episodes = batch.episodes and batch.episodes - run.episodes
            run.advance(min(batch.steps - run.steps, _CHUNK), episodes)
        blocks, late_return = run.window.blocks, run.mean_return()
        if batch.is_brief and run.episodes == batch.episodes:
            blocks = blocks[:-1] or blocks  # so that most runs' windows have the same blocks
            late_return = _curve(run, np.array([run.episodes // 2, run.episodes]))[0]
        windows.append(blocks)
        totals.append((run.steps, run.episodes, late_return))
        curves.append(_curve(run, batch.curve_edges))
    carry_on(1)
    rows = judge_abreast(run, windows, batch.solutions) | {"curve": np.array(curves)}
    rows |= zip(("steps", "episodes", "mean_return"), np.transpose(totals), strict=True)
    for name in ("sigma", "update_rms", "scale"):
        rows[name] = weighted_rms(rows[name], rows["visits"])
    return {name: Mean.of(figures) for name, figures in rows.items()}


def _share_done(run: Run, batch: Batch) -> float:
    return max(run.steps / batch.steps, run.episodes / batch.episodes if batch.episodes else 0)


def _curve(run: Run, edges: Floats) -> Floats:
    """nan where this run did not get that far."""
    times, means = learning_curve(run)
    times = np.concatenate(([0], times))
    totals = np.concatenate(([0], np.cumsum(means * (times[1:] - times[:-1]))))
    at_edges = np.interp(edges, times, totals, right=np.nan)
    return (at_edges[1:] - at_edges[:-1]) / (edges[1:] - edges[:-1])
