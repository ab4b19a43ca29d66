"""The evidence that ⟨Q⟩ solves the Bellman equation, for the whole world and for one pair."""

from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sarsa_tui.analysis.figures import PAIR_FIGURES
from sarsa_tui.analysis.measure import batch_error, weighted_rms
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.learning import layout
from sarsa_tui.learning.window import joined
from sarsa_tui.theory.bias import LectureTerms, lecture_terms
from sarsa_tui.worlds.build import lone_state


@dataclass(frozen=True, eq=False)
class Evidence:
    """What takes a pass over the whole world. The functions below add what concerns one state."""

    report: Report
    # For each pair:
    policy: Floats  # the π of the Bellman equation at ⟨Q⟩
    residual_now: Floats  # of the current Q
    by_chance: Floats  # the residual of ⟨Q⟩ that chance alone would leave
    shift: Floats  # ⟨Q⟩ − Q°
    # For the whole world, as a root mean square over the window's steps:
    typical: dict[str, float]
    steps: Ints  # some of the window's, from its start to now
    residuals_of_q: Floats  # at each of those
    residuals_of_mean: Floats  # of the mean of Q up to each of those
    settling_share: float  # of the steps, spent in states that are still settling


def gather_evidence(report: Report) -> Evidence:
    world, measured, settings = report.world, report.measured, report.run.settings_now
    figures = {key: PAIR_FIGURES[key].of(report) for key in ("residual", "mean_error")}
    exact, predicted, curvature = (
        PAIR_FIGURES[key].of(report) for key in ("exact", "predicted_shift", "shift_curvature")
    )
    shift = measured.mean - exact
    blocks = [block for block in report.run.window.blocks if block.samples[0]]
    lengths = np.array([block.samples[0] * block.stride for block in blocks])
    tables = [*(block.tables[0] for block in blocks), report.run.q]
    means = [it.tables[0] + it.moments[:, layout.OFFSET] / it.samples[0] for it in blocks]
    means_so_far = map(np.divide, accumulate(map(np.multiply, means, lengths)), lengths.cumsum())
    # The scatter from block to block tells what chance does, whatever the rule.
    scatter = np.reshape([report.residual(mean) for mean in means], (-1, world.n_pairs))
    weights = lengths / lengths.sum()
    by_chance = batch_error(weights, scatter - weights @ scatter)
    figures |= {
        "by_chance": by_chance,
        "shift": np.where(np.isnan(figures["mean_error"]), np.nan, shift),
        "shift_where_predicted": np.where(np.isnan(predicted), np.nan, shift),
        "prediction_miss": shift - predicted,
        "curvature_miss": shift - curvature,
    }

    def typical(values: Floats) -> float:
        """Pairs that lack the figure are left out."""
        return float(weighted_rms(values, measured.visits * np.isfinite(values)))

    return Evidence(
        report,
        settings.target.behaviour.probabilities(world, settings.target, measured.mean),
        report.residual(report.run.q),
        by_chance,
        shift,
        {key: typical(values) for key, values in figures.items()},
        np.array([*(block.start for block in blocks), report.run.steps]),
        np.array([typical(report.residual(table)) for table in tables]),
        np.array([typical(report.residual(table)) for table in (tables[0], *means_so_far)]),
        report.share_of(measured.visits, Verdict.SETTLING),
    )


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
    next_pair: Ints  # NONE where the episode ends
    weight: Floats  # P·π
    term: Floats  # P·π·(R + γ·⟨Q⟩)


def branches(evidence: Evidence, pair: int) -> Branches:
    report, world = evidence.report, evidence.report.world
    span = world.outcomes(pair)
    states = np.where(world.ends[span], 0, world.next_state[span])
    counts = np.where(world.ends[span], 1, world.action_counts[states])
    outcome = np.repeat(np.arange(span.start, span.stop), counts)
    first_row = np.cumsum(counts) - counts
    after = np.repeat(world.first_pair[states] - first_row, counts) + np.arange(len(outcome))
    goes_on = ~world.ends[outcome]
    weight = world.probability[outcome] * np.where(goes_on, evidence.policy[after], 1)
    target = world.reward[outcome] + report.settings.gamma * goes_on * report.measured.mean[after]
    return Branches(outcome, np.where(goes_on, after, layout.NONE), weight, weight * target)


class PolicyHistory(NamedTuple):
    """One state's policy during the window, with a column for each action."""

    steps: Ints
    chances: Floats  # π at each of those steps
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
    return PolicyHistory(history.steps, chances, sigma)


def expansion(report: Report, state: int) -> LectureTerms:
    """The terms of the lecture formula, for each of the state's actions."""
    pairs, measured = report.world.pairs(state), report.measured
    mean, sigma = measured.mean[pairs], measured.sigma[pairs]
    return lecture_terms(lone_state(len(mean)), report.run.settings_now, mean, sigma)


def sharpness(report: Report) -> float:
    """A smooth policy bends over a change in Q of about 1/sharpness. It is 0 for any other."""
    target = report.run.settings_now.target
    return getattr(target, target.behaviour.parameter) if target.behaviour.is_smooth else 0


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
