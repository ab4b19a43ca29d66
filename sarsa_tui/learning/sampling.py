"""Samples of the whole table, folded into a block's sums.

The schedule depends on the step alone, so no figure depends on how a run is cut up. Jitter keeps
it from locking on to a cycle in the world.
"""

from numpy import uint64

from sarsa_tui.agents.bits import ONE, Index, scramble
from sarsa_tui.agents.policy import mixture
from sarsa_tui.agents.ranking import pairs_of
from sarsa_tui.agents.table import Table
from sarsa_tui.compiling import inlined, out_of_line
from sarsa_tui.learning import layout
from sarsa_tui.learning.layout import Block


@inlined
def next_sample_step(block: Block) -> Index:
    slot = uint64(block.start + block.samples[0] * block.stride)
    return slot + (scramble(slot) & uint64(block.stride - 1)) + ONE


@out_of_line
def take_sample(block: Block, table: Table, off_policy: bool, age: float) -> None:
    q, cursor = table.q, table.recorder.cursor[0]
    first_sample, sums = block.tables[0], block.moments
    keep_every = (block.end - block.start) // block.stride // len(block.tables)
    kept, since_kept = divmod(block.samples[0], keep_every)
    if since_kept == 0:
        for pair in range(len(first_sample)):
            block.tables[kept, pair] = q[pair]
        block.table_steps[kept] = cursor.step
        block.table_rewards[kept] = cursor.finished_returns + cursor.episode_return

    for state in range(len(table.rankings)):
        ranking = table.rankings[state]
        if block.samples[0] == 0:
            block.anchor[state] = ranking.greedy
        anchor_offset = q[block.anchor[state]] - first_sample[block.anchor[state]]
        top, share = q[ranking.greedy], 1 / ranking.ties
        floor, bonus, scale = 0.0, share, 0.0
        if not off_policy:
            floor, bonus, scale = mixture(table.policy, table, ranking, age)
        for pair in pairs_of(ranking):
            offset, is_top = q[pair] - first_sample[pair], 1.0 * (q[pair] == top)
            chance = floor + bonus * is_top + scale * table.weights[pair]
            sums[pair, layout.OFFSET] += offset
            sums[pair, layout.OFFSET_SQUARED] += offset * offset
            sums[pair, layout.LEAD_SQUARED] += (anchor_offset - offset) * (anchor_offset - offset)
            sums[pair, layout.GREEDY] += is_top * share
            sums[pair, layout.WEIGHTED] += chance * q[pair]
    block.samples[0] += 1
