"""The evidence that ⟨Q⟩ solves the Bellman equation, for the whole world and for one pair."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sarsa_tui.analysis.measure import weighted_rms
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.learning import layout
from sarsa_tui.learning.run import Run
from sarsa_tui.learning.window import joined
from sarsa_tui.worlds.build import lone_state

_STACKED_OUTCOMES = 1 << 20  # how many are worked on at a time
_CURVE_POINTS = 48


class Residuals(NamedTuple):
    steps: Ints
    sizes: Floats


@dataclass(frozen=True, eq=False)
class Overview:
    """Figures for the whole world. A typical size is a root mean square over the window's steps."""

    report: Report
    policy: Floats  # for each pair, the π of the Bellman equation at ⟨Q⟩
    residual_now: Floats  # for each pair, that of the current Q
    by_chance: Floats  # for each pair, the residual that finitely many draws and samples leave
    shift: Floats  # for each pair, ⟨Q⟩ − Q°
    typical: dict[str, float]
    settling_share: float  # of the steps, spent in states that are still settling
    of_q: Residuals  # since the window was opened
    of_mean: Residuals  # of the mean of Q from the window's start on


def overview(report: Report) -> Overview:
    world, measured, pairs = report.world, report.measured, report.pairs
    settings = report.run.settings_now

    def residuals(steps: list[int], tables: list[Floats]) -> Residuals:
        size = _STACKED_OUTCOMES // len(world.reward) + 1
        stacks = (np.array(tables[at : at + size]) for at in range(0, len(tables), size))
        sizes = [weighted_rms(report.residual(stack), measured.visits) for stack in stacks]
        return Residuals(np.array(steps), np.concatenate(sizes))

    shift, now = measured.mean - pairs["exact"], report.residual(report.run.q)
    scatter = np.sqrt(np.maximum(measured.update_rms**2 - measured.update_mean**2, 0))
    by_chance = np.hypot(
        scatter / settings.eta / np.sqrt(np.maximum(measured.visits, 1)),
        measured.sigma / np.sqrt(max(measured.samples, 1)),
    )
    figures = {key: pairs[key] for key in ("update_mean", "update_rms", "sigma", "residual")}
    figures |= {
        "residual_now": now,
        "by_chance": by_chance,
        "policy_distance": world.to_pairs(report.states["policy_distance"]),
        # The rest count only the pairs that have an error bar, or a prediction.
        "mean_error": pairs["mean_error"],
        "shift": shift + 0 * pairs["mean_error"],
        "shift_where_predicted": shift + 0 * pairs["predicted_shift"],
        "prediction_miss": shift - pairs["predicted_shift"],
        "curvature_miss": shift - pairs["shift_curvature"],
    }
    typical = {
        key: float(weighted_rms(values, measured.visits * np.isfinite(values)))
        for key, values in figures.items()
    }
    target = settings.target
    return Overview(
        report,
        target.behaviour.probabilities(world, target, measured.mean),
        now,
        by_chance,
        shift,
        typical,
        report.share_of(measured.visits, Verdict.SETTLING),
        residuals(*_some_tables(report.run)),
        residuals(*_growing_means(report.run)),
    )


def evenly(steps: Ints, most: int) -> Ints:
    """Rows picked by their step, so that a growing plot slides along rather than flickers."""
    spacing = 1 << (int(steps[-1] - steps[0]) // max(most, 1)).bit_length()
    return np.flatnonzero(np.diff(steps // spacing, prepend=-1))


def _some_tables(run: Run) -> tuple[list[int], list[Floats]]:
    parts = run.window.history()
    steps = np.concatenate([*(part.steps for part in parts), [run.steps]])
    tables = [*(table for part in parts for table in part.tables), run.q]
    rows = np.union1d(evenly(steps, _CURVE_POINTS), [len(steps) - 1])
    return steps[rows].tolist(), [tables[row] for row in rows]


def _growing_means(run: Run) -> tuple[list[int], list[Floats]]:
    """The window's first table, then its mean up to the end of each block."""
    blocks = [block for block in run.window.blocks if block.samples[0]]
    if not blocks:
        return [run.steps], [run.q]
    lengths = np.array([[block.samples[0] * block.stride] for block in blocks])
    means = [b.tables[0] + b.moments[:, layout.OFFSET] / b.samples[0] for b in blocks]
    so_far = np.cumsum(lengths * np.array(means), axis=0) / np.cumsum(lengths, axis=0)
    return [*(block.start for block in blocks), run.steps], [blocks[0].tables[0], *so_far]


class Updates(NamedTuple):
    """The latest n updates of a pair, for growing n."""

    latest: Floats  # those that are still known singly, oldest first
    counts: Floats
    mean: Floats
    rms: Floats


def latest_updates(report: Report, pair: int) -> Updates:
    log = report.run.moment().updates
    log = log[(log["pair"] == pair) & (log["step"] >= report.run.window.start)]
    latest = log["after"] - log["before"]
    singly = np.cumsum(np.column_stack([np.ones(len(latest)), latest, latest**2])[::-1], axis=0)
    blocks = np.cumsum([block.updates[pair] for block in reversed(report.run.window.blocks)], 0)
    counts, sums, squares = np.vstack([singly, blocks[blocks[:, layout.VISITS] > len(latest)]]).T
    return Updates(latest, counts, sums / counts, np.sqrt(squares / counts))


class Branches(NamedTuple):
    """The terms of a pair's Bellman equation at ⟨Q⟩: one for each outcome and next action."""

    outcome: Ints
    next_pair: Ints  # −1 where the episode ends
    weight: Floats  # P·π
    term: Floats  # P·π·(R + γ·⟨Q⟩)


def branches(figures: Overview, pair: int) -> Branches:
    report, world = figures.report, figures.report.world
    span = world.outcomes(pair)
    states = np.where(world.ends[span], 0, world.next_state[span])
    counts = np.where(world.ends[span], 1, world.action_counts[states])
    outcome = np.repeat(np.arange(span.start, span.stop), counts)
    first_row = np.cumsum(counts) - counts
    after = np.repeat(world.first_pair[states] - first_row, counts) + np.arange(len(outcome))
    goes_on = ~world.ends[outcome]
    weight = world.probability[outcome] * np.where(goes_on, figures.policy[after], 1)
    target = world.reward[outcome] + report.settings.gamma * goes_on * report.measured.mean[after]
    return Branches(outcome, np.where(goes_on, after, -1), weight, weight * target)


class PolicyHistory(NamedTuple):
    """One state's values and policy during the window. Each array has a column for an action."""

    steps: Ints
    values: Floats
    chances: Floats  # π at each of those values
    sigma: Floats  # of π


def policy_history(report: Report, state: int) -> PolicyHistory:
    pairs = report.world.pairs(state)
    history = joined(report.run.window.recent_history(), pairs)
    chances, actions = _policy(report, history.tables), pairs.stop - pairs.start
    if report.settings.target.behaviour.is_smooth:
        sigma = chances.std(axis=0) if len(chances) else np.zeros(actions)
    else:  # π has two levels, and the share of time at the upper one is known from every sample
        on_top = report.measured.greedy_share[pairs].round(12)
        jump = np.ptp(_policy(report, np.arange(actions, dtype=float)))
        sigma = jump * np.sqrt(on_top * (1 - on_top))
    return PolicyHistory(history.steps, history.tables, chances, sigma)


def weighted_value(report: Report, pair: int, values: Floats) -> Floats:
    """π·Q of one action at each of these values, with the others held at their means."""
    pairs = report.world.pairs(int(report.world.pair_state[pair]))
    tables = np.tile(report.measured.mean[pairs], (len(values), 1))
    tables[:, pair - pairs.start] = values
    return _policy(report, tables)[:, pair - pairs.start] * values


def _policy(report: Report, values: Floats) -> Floats:
    """The π of the Bellman equation, from the values of one state."""
    target = report.run.settings_now.target
    return target.behaviour.probabilities(lone_state(values.shape[-1]), target, values)
