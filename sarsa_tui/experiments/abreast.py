"""One report for many short runs, which would each take longer to judge than to make.

Measuring and judging treat every state by itself. So runs whose windows have the same blocks can
be laid side by side, and pass as one run on a world that has all its states several times over.
"""

import copy
from collections import defaultdict
from dataclasses import fields, replace

import numpy as np

from sarsa_tui.analysis.report import make_report
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.arrays import Floats
from sarsa_tui.learning.layout import Block
from sarsa_tui.learning.run import Run
from sarsa_tui.theory.results import Solution, Theory
from sarsa_tui.worlds.world import World

Blocks = tuple[Block, ...]


def judge_abreast(model: Run, windows: list[Blocks], theory: Theory) -> dict[str, Floats]:
    """A row for each window, though not in their order. `model` is any one of the runs."""
    alike: dict[object, list[Blocks]] = defaultdict(list)
    for index, blocks in enumerate(windows):
        # Of several solutions, each run has to find the one that it is near.
        shape = blocks[0].start, blocks[-1].start, int(blocks[-1].samples[0])
        alike[index if len(theory.solutions) > 1 else shape].append(blocks)
    groups = [_figures(model, group, theory) for group in alike.values()]
    return {name: np.concatenate([group[name] for group in groups]) for name in groups[0]}


def _figures(model: Run, windows: list[Blocks], theory: Theory) -> dict[str, Floats]:
    runs, wide = len(windows), copy.copy(model)
    wide.world = _repeated(model.world, runs)
    wide.window = replace(model.window, blocks=tuple(map(_joined, zip(*windows, strict=True))))
    wide.learner = model.learner._replace(q=np.tile(model.q, runs))
    solutions = tuple(
        Solution(*(np.tile(getattr(it, part.name), runs) for part in fields(it)))
        for it in theory.solutions
    )
    report = make_report(wide, Theory(solutions))
    measured, verdicts = report.measured, wide.world.to_pairs(report.verdicts.verdict)
    visits = measured.visits
    offset = measured.mean - (report.solution.q if report.solution else np.nan)

    def share(weights: np.ndarray, *kinds: Verdict) -> Floats:
        whole = weights.reshape(runs, -1).sum(axis=1)
        part = (weights * np.isin(verdicts, kinds)).reshape(runs, -1).sum(axis=1)
        return part / np.where(whole, whole, 1)

    stable = share(visits, Verdict.STABLE, Verdict.TIED)
    for_pairs: dict[str, np.ndarray] = {
        "visits": visits,
        "sigma": measured.sigma,
        "update_rms": measured.update_rms,
        "scale": measured.mean,
        "offset": offset,
        "offset_variance": measured.mean_error**2,
    }
    return {name: figure.reshape(runs, -1) for name, figure in for_pairs.items()} | {
        "stable_share": np.where(share(visits, Verdict.NONE), np.nan, stable),
        "settling_share": share(visits, Verdict.SETTLING),
        "settling_sigma": share(visits * measured.sigma**2, Verdict.SETTLING),
        "settling_shift": share(visits * offset**2, Verdict.SETTLING),
        "solution": np.full(runs, np.nan if report.which is None else report.which),
    }


def _repeated(world: World, times: int) -> World:
    """Only its states and pairs: a report's verdicts do not look at the outcomes."""
    first_pair = np.append(0, np.cumsum(np.tile(world.action_counts, times)))
    return replace(world, first_pair=first_pair, pair_action=np.tile(world.pair_action, times))


def _joined(blocks: Blocks) -> Block:
    first = blocks[0]
    if len(blocks) == 1:
        return first  # a large world's blocks are too big to copy for nothing
    first_pairs = np.repeat(np.arange(len(blocks)) * len(first.moments), len(first.anchor))
    return first._replace(
        updates=np.concatenate([block.updates for block in blocks]),
        flips=np.concatenate([block.flips for block in blocks]),
        moments=np.concatenate([block.moments for block in blocks]),
        anchor=np.concatenate([block.anchor for block in blocks]) + first_pairs,
        tables=np.concatenate([block.tables[:1] for block in blocks], axis=1),
    )
