"""Samples of the whole table, folded into a block's sums.

The schedule depends on the step alone, so no figure depends on how a run is cut up. Jitter keeps
it from locking on to a cycle in the world.
"""

from numpy import uint64

from sarsa_tui.learning import layout
from sarsa_tui.learning.acting import pairs_of, target_weights
from sarsa_tui.learning.compiling import inlined, inner
from sarsa_tui.learning.draws import ONE, Bits, scramble
from sarsa_tui.learning.layout import Block, Cache, Learner, Rule


@inlined
def next_sample_step(block: Block) -> Bits:
    slot = uint64(block.start + block.samples[0] * block.stride)
    return slot + (scramble(slot) & uint64(block.stride - 1)) + ONE


@inner
def take_sample(block: Block, rule: Rule, epsilon: float, learner: Learner, cache: Cache) -> None:
    q, cursor, origin, sums = learner.q, learner.cursor[0], block.tables[0], block.moments
    keep_every = (block.end - block.start) // block.stride // len(block.tables)
    kept, since_kept = divmod(block.samples[0], keep_every)
    if since_kept == 0:
        for pair in range(len(q)):
            block.tables[kept, pair] = q[pair]
        block.table_steps[kept] = cursor.step
        block.table_rewards[kept] = cursor.finished_returns + cursor.episode_return

    for state in range(len(cache.rankings)):
        ranking = cache.rankings[state]
        if block.samples[0] == 0:
            block.anchor[state] = ranking.greedy
        anchor_offset = q[block.anchor[state]] - origin[block.anchor[state]]
        top, share = q[ranking.greedy], 1 / ranking.ties
        floor, bonus, scale = target_weights(rule, epsilon, ranking, cache.weights)
        for pair in pairs_of(ranking):
            offset, is_top = q[pair] - origin[pair], 1.0 * (q[pair] == top)
            chance = floor + bonus * is_top + scale * cache.weights[pair]
            sums[pair, layout.OFFSET] += offset
            sums[pair, layout.OFFSET_SQUARED] += offset * offset
            sums[pair, layout.LEAD_SQUARED] += (anchor_offset - offset) * (anchor_offset - offset)
            sums[pair, layout.GREEDY] += is_top * share
            sums[pair, layout.WEIGHTED] += chance * q[pair]
    block.samples[0] += 1
