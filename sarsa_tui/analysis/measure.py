"""Time averages over the window, pooled from its blocks. A figure that does not exist is nan."""

from dataclasses import dataclass

import numpy as np

from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.learning import layout
from sarsa_tui.learning.layout import Block
from sarsa_tui.learning.run import Run
from sarsa_tui.worlds.world import World


@dataclass(frozen=True, eq=False)
class Measured:
    steps: int
    samples: int
    # For each pair:
    visits: Ints
    update_mean: Floats
    update_rms: Floats
    mean: Floats
    mean_error: Floats
    sigma: Floats
    halves: Floats  # two rows: the mean over the first and over the second half
    greedy_share: Floats
    weighted: Floats  # ⟨π·Q⟩, with the policy whose values the rule learns
    lead: Floats  # of the state's best action over this one
    lead_sigma: Floats
    # For each state:
    best: Ints  # the pair with the highest mean
    flips: Ints
    state_visits: Ints


def measure(run: Run) -> Measured:
    world, window = run.world, run.window
    updates = np.add.reduce([block.updates for block in window.blocks])
    visits = updates[:, layout.VISITS]
    per_update = updates / np.where(visits, visits, np.nan)[:, None]

    blocks = [block for block in window.blocks if block.samples[0]]
    samples = np.array([block.samples[0] for block in blocks])
    lengths = samples * np.array([block.stride for block in blocks])
    weights = lengths / lengths.sum() if blocks else np.ones(1)
    base = blocks[-1].tables[0] if blocks else run.q.copy()

    def averages(column: int) -> Floats:
        rows = [block.moments[:, column] / block.samples[0] for block in blocks]
        return np.array(rows) if rows else np.zeros((1, world.n_pairs))

    # Values are taken relative to one table, so that a tiny σ survives beside a huge Q.
    offsets = averages(layout.OFFSET)
    means = offsets + np.array([block.tables[0] - base for block in blocks] or 0.0)
    within = np.maximum(averages(layout.OFFSET_SQUARED) - offsets**2, 0)
    mean = weights @ means
    deviations = means - mean
    best = world.best_pair(base + mean)
    best_of_pair = world.to_pairs(best)
    lead_within = _lead_variance(
        world, blocks, weights, best, offsets, averages(layout.LEAD_SQUARED), weights @ within
    )
    lead_between = weights @ (deviations[:, best_of_pair] - deviations) ** 2
    # Even without noise, a value stalls where rounding swallows its updates.
    stall = 4 * np.spacing(np.abs(base)) / run.settings.eta
    return Measured(
        steps=run.steps - window.start,
        samples=int(samples.sum()),
        visits=visits.astype(np.int64),
        update_mean=per_update[:, layout.CHANGE],
        update_rms=np.sqrt(per_update[:, layout.CHANGE_SQUARED]),
        mean=base + mean,
        mean_error=np.maximum(batch_error(weights, deviations), stall),
        sigma=np.sqrt(weights @ (within + deviations**2)),
        halves=base + _halves(weights, means),
        greedy_share=weights @ averages(layout.GREEDY),
        weighted=weights @ averages(layout.WEIGHTED),
        lead=(base + mean)[best_of_pair] - (base + mean),
        lead_sigma=np.sqrt(lead_within + lead_between),
        best=best,
        flips=np.add.reduce([block.flips for block in window.blocks]),
        state_visits=world.state_sum(visits).astype(np.int64),
    )


def _lead_variance(
    world: World,
    blocks: list[Block],
    weights: Floats,
    best: Ints,
    offsets: Floats,
    squares: Floats,
    variance: Floats,
) -> Floats:
    """The variance of Q(best) − Q within blocks, from those that began with best as greedy."""
    best_of_pair = world.to_pairs(best)
    began_with_best = [block.anchor == best for block in blocks] or np.ones((1, len(best)))
    usable = world.to_pairs(weights[:, None] * began_with_best)
    within = np.maximum(squares - (offsets[:, best_of_pair] - offsets) ** 2, 0)
    is_best = best_of_pair == np.arange(len(variance))
    if_independent = np.where(is_best, 0, variance + variance[best_of_pair])
    total = usable.sum(axis=0)
    return np.divide((usable * within).sum(axis=0), total, out=if_independent, where=total > 0)


def batch_error(weights: Floats, deviations: Floats) -> Floats:
    """The standard error of the mean by batch means, widened where batches are correlated."""
    if len(weights) < 2:
        return np.full(deviations.shape[1], np.nan)
    parts = weights[:, None] * deviations
    squares, neighbours = (parts**2).sum(axis=0), (parts[1:] * parts[:-1]).sum(axis=0)
    # Measured against their own mean, even independent batches have a correlation of −1/n.
    rho = np.clip(neighbours / np.where(squares, squares, 1) + 1 / len(weights), 0, 0.9)
    return np.sqrt(squares / (1 - weights @ weights) * (1 + rho) / (1 - rho))


def _halves(weights: Floats, means: Floats) -> Floats:
    """The mean over each half of the window. A block across the middle counts in both."""
    early = np.clip(0.5 - (np.cumsum(weights) - weights), 0, weights)
    return 2 * np.array([early, weights - early]) @ means


def weighted_rms(values: Floats, weights: Floats | Ints) -> Floats:
    """Along the last axis. Values of weight 0 are ignored, and nan results if all have it."""
    squares = (weights * np.where(weights > 0, values, 0) ** 2).sum(axis=-1)
    total = weights.sum(axis=-1)
    return np.sqrt(squares / np.where(total > 0, total, np.nan))


def rounding(values: Floats) -> Floats:
    """Differences in these values that are smaller than this mean nothing."""
    return 1e-9 * np.abs(values)
