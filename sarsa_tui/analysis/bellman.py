"""The evidence that ⟨Q⟩ solves the Bellman equation, for the whole world and for one pair."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import STABLE_FLIP_SHARE, Verdict
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.learning import layout
from sarsa_tui.learning.run import Run
from sarsa_tui.learning.window import joined
from sarsa_tui.theory.bias import lecture_terms
from sarsa_tui.theory.policy import is_smooth, target_policy
from sarsa_tui.worlds.build import lone_state

_STACKED_OUTCOMES = 1 << 20  # how many are worked on at a time
_CURVE_POINTS = 48


class Curve(NamedTuple):
    steps: Ints
    sizes: Floats


@dataclass(frozen=True, eq=False)
class Overview:
    """Figures for the whole world. Each size is a root mean square over the window's steps."""

    report: Report
    now: Floats  # for each pair, the residual of the current Q
    by_chance: Floats  # for each pair, the residual that finitely many draws and samples leave
    settling_share: float  # of the steps, spent in states that are still settling
    flipping_share: float
    update_mean: float
    update_rms: float
    sigma: float
    residual_now: float
    residual: float
    residual_by_chance: float
    residuals_now: Curve  # of Q, since the window was opened
    residuals: Curve  # of the mean of Q from the window's start on
    policy_distance: float
    bias_term: float
    shift: float
    shift_error: float
    shift_miss: float  # measured less predicted
    curvature_miss: float


def overview(report: Report) -> Overview:
    world, measured, pairs = report.world, report.measured, report.pairs
    seen = np.flatnonzero(measured.visits)
    share = measured.visits[seen] / max(measured.steps, 1)
    state = world.pair_state[seen]

    def typical(values: Floats) -> float:
        return float(_rms(values[seen], share)) if len(seen) else np.nan

    def residuals(steps: list[int], tables: list[Floats]) -> Curve:
        size = _STACKED_OUTCOMES // len(world.reward) + 1
        stacks = (np.array(tables[at : at + size]) for at in range(0, len(tables), size))
        sizes = [_rms(report.residual(stack)[:, seen], share) for stack in stacks]
        return Curve(np.array(steps), np.concatenate(sizes))

    shift = measured.mean - pairs["exact"]
    now = report.residual(report.run.q)
    scatter = np.sqrt(np.maximum(measured.update_rms**2 - measured.update_mean**2, 0))
    by_chance = np.hypot(
        scatter / report.run.settings_now.eta / np.sqrt(np.maximum(measured.visits, 1)),
        measured.sigma / np.sqrt(max(measured.samples, 1)),
    )
    return Overview(
        report=report,
        now=now,
        by_chance=by_chance,
        settling_share=float(share @ (report.verdicts.verdict[state] == Verdict.SETTLING)),
        flipping_share=float(share @ (report.ranking.flip_share[state] >= STABLE_FLIP_SHARE)),
        update_mean=typical(measured.update_mean),
        update_rms=typical(measured.update_rms),
        sigma=typical(measured.sigma),
        residual_now=typical(now),
        residual=typical(pairs["residual"]),
        residual_by_chance=typical(by_chance),
        residuals_now=residuals(*_some_tables(report.run)),
        residuals=residuals(*_growing_means(report.run)),
        policy_distance=typical(world.to_pairs(report.states["policy_distance"])),
        bias_term=typical(world.to_pairs(report.states["bias_term"])),
        shift=typical(shift),
        shift_error=typical(measured.mean_error),
        shift_miss=typical(shift - pairs["predicted_shift"]),
        curvature_miss=typical(shift - pairs["shift_curvature"]),
    )


def _rms(values: Floats, share: Floats) -> Floats:
    return np.sqrt(values**2 @ share)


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
    trace = report.run.moment().updates
    trace = trace[max(len(trace) - report.measured.steps, 0) :]
    latest = (trace["after"] - trace["before"])[trace["pair"] == pair]
    singly = np.cumsum(np.column_stack([np.ones(len(latest)), latest, latest**2])[::-1], axis=0)
    blocks = np.cumsum([block.updates[pair] for block in reversed(report.run.window.blocks)], 0)
    counts, sums, squares = np.vstack([singly, blocks[blocks[:, layout.VISITS] > len(latest)]]).T
    return Updates(latest, counts, sums / counts, np.sqrt(squares / counts))


class Branch(NamedTuple):
    """One outcome of a pair in the Bellman equation at ⟨Q⟩."""

    outcome: int
    pairs: Ints  # the actions that can follow; none if the episode ends
    chances: Floats
    terms: Floats  # P·π·(R + γ·⟨Q⟩) for each, or P·R alone


def branch(report: Report, outcome: int) -> Branch:
    world, settings = report.world, report.run.settings_now
    chance, reward = world.probability[outcome], world.reward[outcome]
    if world.ends[outcome]:
        return Branch(outcome, np.zeros(0, int), np.zeros(0), np.array([chance * reward]))
    pairs = world.pairs(int(world.next_state[outcome]))
    values = report.measured.mean[pairs]
    pi = evaluated_policy(report, values)
    terms = chance * pi * (reward + settings.gamma * values)
    return Branch(outcome, np.arange(pairs.start, pairs.stop), pi, terms)


class Wobble(NamedTuple):
    """One state's values and policy during the window. Each array has a column for an action."""

    steps: Ints
    tables: Floats
    chances: Floats  # π at each of those tables
    chance_at_mean: Floats
    chance_sigma: Floats
    at_mean: Floats  # π(⟨Q⟩)·⟨Q⟩
    bias: Floats  # ⟨π·Q⟩ less that, as measured
    first_order: Floats  # the rest are the terms of the lecture formula
    bend: Floats
    tilt: Floats


def wobble(report: Report, state: int) -> Wobble:
    measured, settings, pairs = report.measured, report.run.settings_now, report.world.pairs(state)
    mean, history = measured.mean[pairs], joined(report.run.window.recent_history(), pairs)
    chances = evaluated_policy(report, history.tables)
    if is_smooth(settings):
        spread = chances.std(axis=0) if len(chances) else np.zeros(len(mean))
    else:  # π has two levels, and the share of time at the upper one is known from every sample
        on_top = measured.greedy_share[pairs].round(12)
        step = np.ptp(evaluated_policy(report, np.arange(len(mean), dtype=float)))
        spread = step * np.sqrt(on_top * (1 - on_top))
    terms = lecture_terms(lone_state(len(mean)), settings, mean, measured.sigma[pairs])
    return Wobble(
        history.steps, history.tables, chances, evaluated_policy(report, mean), spread,
        terms.at_mean, report.pairs["bias_term"][pairs], terms.first_order, terms.bend, terms.tilt,
    )  # fmt: skip


def weighted_value(report: Report, pair: int, values: Floats) -> Floats:
    """π·Q of one action at each of these values, with the others held at their means."""
    pairs = report.world.pairs(int(report.world.pair_state[pair]))
    tables = np.tile(report.measured.mean[pairs], (len(values), 1))
    tables[:, pair - pairs.start] = values
    return evaluated_policy(report, tables)[:, pair - pairs.start] * values


def evaluated_policy(report: Report, values: Floats) -> Floats:
    """The π of the Bellman equation, from the values of one state."""
    return target_policy(lone_state(values.shape[-1]), report.run.settings_now, values)
