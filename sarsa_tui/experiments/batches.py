"""A batch: some seeds of one point, run one after another by a thread or a worker.

The plan alone decides how seeds are batched, so results do not depend on who runs them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from sarsa_tui.analysis.measure import weighted_rms
from sarsa_tui.analysis.report import make_report
from sarsa_tui.arrays import Floats
from sarsa_tui.experiments.curve_reader import CurveReader, probe_for
from sarsa_tui.experiments.judging import verdict_figures
from sarsa_tui.experiments.means import Mean, Means, merged
from sarsa_tui.experiments.plan import Plan
from sarsa_tui.learning.pacing import call_sizes
from sarsa_tui.learning.repeats import Probe, Repeats, repeat_runs
from sarsa_tui.learning.run import Run
from sarsa_tui.learning.window import Schedule, empty_block
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Theory
from sarsa_tui.worlds.world import World

# A point with more than FEW_SEEDS short runs repeats them in compiled code. Judging a run takes as
# long as a million steps, so then only the first few get verdicts.
SHORT_RUN, FEW_SEEDS = 1 << 18, 8
_BATCH_STEPS = 1 << 22

Progress = Callable[[float], bool]  # told what share of a batch is done, it says whether to go on
Reached = Callable[[float], None]  # told which seed is under way; it raises if cancelled


class _Cancelled(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Batch:
    settings: Settings  # with the point's first seed
    seeds: range
    steps: int
    episodes: int | None
    first_table: Floats
    theory: Theory
    probe: Probe
    schedule: Schedule
    usual_length: int  # of a run, in steps
    is_repeated: bool


def batches(plan: Plan, settings: Settings, theory: Theory) -> Iterator[Batch]:
    world, steps = plan.world, plan.steps_at(settings.eta)
    pilot = Run(world, settings, schedule=_one_block(SHORT_RUN))
    first_table, length = pilot.q.copy(), steps
    if plan.episodes:  # only a trial can tell how long they are
        pilot.advance(min(steps, SHORT_RUN), plan.episodes)
        length = pilot.steps
    # Of several solutions, only a report can tell which one a run is near.
    is_repeated = length < SHORT_RUN and plan.seeds > FEW_SEEDS and len(theory.solutions) < 2
    probe = probe_for(plan.curve, plan.work_at(settings.eta), theory)
    # Counting a run's statistics as steps keeps both a batch's time and its memory small.
    overhead = 32 * world.n_pairs + 4 * len(probe.edges)
    if not is_repeated:
        overhead = 10**6 + 2048 * world.n_pairs
    is_open_ended = plan.episodes and length == SHORT_RUN
    size = 1 if is_open_ended else max(_BATCH_STEPS // (length + overhead), 1)
    whole = Batch(
        settings=settings,
        seeds=range(settings.seed, settings.seed + plan.seeds),
        steps=steps,
        episodes=plan.episodes,
        first_table=first_table,
        theory=theory,
        probe=probe,
        schedule=_schedule(plan, length),
        usual_length=length,
        is_repeated=is_repeated,
    )
    for first in range(0, plan.seeds, size):
        yield replace(whole, seeds=whole.seeds[first : first + size])


def _schedule(plan: Plan, length: int) -> Schedule:
    """Each block costs as much as some thousand steps, so a sweep has as few as it can."""
    usual, octave = Schedule.fitting(plan.world), 1 << (length.bit_length() - 1)
    # Only blocks that will have left the window grow: the figures are those of a single run.
    return usual._replace(shortest_block=max(usual.shortest_block, octave // (4 * usual.blocks)))


def run_batch(world: World, batch: Batch, progress: Progress) -> Means | None:
    """None if it was cancelled."""

    def reached(seed: float) -> None:
        if not progress(max(seed - batch.seeds.start, 0) / len(batch.seeds)):
            raise _Cancelled

    try:
        return reduce(merged, _means_in_parts(world, batch, reached))
    except _Cancelled:
        return None


def _means_in_parts(world: World, batch: Batch, reached: Reached) -> Iterator[Means]:
    seeds = batch.seeds
    if batch.is_repeated and seeds.start == batch.settings.seed:
        yield _first_verdicts(world, batch, lambda _: reached(seeds.start))
    while seeds:
        means = _repeated_runs(world, batch, seeds, reached) if batch.is_repeated else None
        means = means or _single_run(world, batch, seeds.start, reached)
        seeds = seeds[means["steps"].seeds :]
        yield means
    reached(seeds.stop)


def _first_verdicts(world: World, batch: Batch, reached: Reached) -> Means:
    means: Means = {}
    for seed in range(batch.seeds.start, batch.seeds.start + FEW_SEEDS):
        run, _ = _learn(world, batch, seed, reached, reads_curve=False)
        means = merged(means, verdict_figures(make_report(run, batch.theory)))
        if means["settling_share"].seeds == 2 and means["settling_share"].value == 1:
            break  # these runs are too short for any verdict
    return means


def _repeated_runs(world: World, batch: Batch, seeds: range, reached: Reached) -> Means | None:
    """Of the first of these seeds; None if the very first one's run is not short after all."""
    found, curve = repeat_runs(
        world, batch.settings, batch.first_table, seeds, batch.steps, batch.episodes,
        batch.usual_length, batch.probe, reached,
    )  # fmt: skip
    solutions = batch.theory.solutions
    exact = solutions[0].q if solutions else np.nan
    return _means(found, exact) | {"curve": curve} if len(found.steps) else None


def _single_run(world: World, batch: Batch, seed: int, reached: Reached) -> Means:
    run, reader = _learn(world, batch, seed, reached, reads_curve=True)
    report = make_report(run, batch.theory)
    measured = report.measured
    totals = run.steps, run.episodes, run.mean_return()
    for_pairs = measured.visits, measured.mean, measured.sigma, measured.update_rms
    found = Repeats._make(np.array([figure], float) for figure in (*totals, *for_pairs))
    exact = report.solution.q if report.solution else np.nan
    return _means(found, exact) | verdict_figures(report) | {"curve": reader.sums()}


def _learn(
    world: World, batch: Batch, seed: int, reached: Reached, reads_curve: bool
) -> tuple[Run, CurveReader]:
    run = Run(world, replace(batch.settings, seed=seed), batch.first_table, batch.schedule)
    if not batch.episodes:
        _skip_early_blocks(run, batch.steps)
    reader = CurveReader(run, batch.probe, batch.theory)
    advance = reader.advance if reads_curve else run.advance
    sizes = call_sizes(1 << 17)
    while (share := max(run.steps / batch.steps, run.episodes / (batch.episodes or np.inf))) < 1:
        reached(seed + share)
        episodes = batch.episodes and batch.episodes - run.episodes
        advance(min(batch.steps - run.steps, next(sizes)), episodes)
    return run, reader


def _skip_early_blocks(run: Run, steps: int) -> None:
    """One long block stands for all that will have left the window before the run ends."""
    length = (1 << (steps - 1).bit_length()) // 4
    if length > run.window.schedule.shortest_block:
        block = empty_block(run.world, _one_block(length), 0, run.learner.cursor[0])
        run.window = replace(run.window, blocks=(block,))


def _one_block(steps: int) -> Schedule:
    return Schedule(blocks=1, shortest_block=steps, samples=1, longest_stride=steps, kept=1)


def _means(found: Repeats, exact: Any) -> Means:
    rows = {
        "steps": found.steps,
        "episodes": found.episodes,
        "mean_return": found.mean_return,
        "sigma": weighted_rms(found.sigma, found.visits),
        "update_rms": weighted_rms(found.update_rms, found.visits),
        "visits": found.visits,
        "offset": found.mean - exact,
        "scale": weighted_rms(found.mean[:1], found.visits[:1]),  # to tell what is only rounding
    }
    return {name: Mean.of(figures) for name, figures in rows.items()}
