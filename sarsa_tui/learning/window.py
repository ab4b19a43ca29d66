"""The window: about the latest half of the steps since it was opened, as a few blocks of sums.

Blocks double in length whenever the run does, and old ones drop out, so memory stays the same.
A closed block never changes, which lets copies of a run share it.
"""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from sarsa_tui.arrays import Floats, Ints, copied
from sarsa_tui.learning.layout import VISITS, Block
from sarsa_tui.worlds.world import World

_HISTORY_BYTES = 32 << 20


class Schedule(NamedTuple):
    """How finely a window measures. Each number is a power of two."""

    blocks: int  # in a window
    shortest_block: int
    samples: int  # in a block, at least
    longest_stride: int  # from here on samples multiply, so precision grows with the run
    kept: int  # whole tables in a block

    @classmethod
    def fitting(cls, world: World) -> Self:
        """Samples cost a few percent of the time, and the history fits its memory budget."""
        pairs = 1 << (world.n_pairs - 1).bit_length()
        blocks = 16 if pairs <= 2**13 else 8 if pairs <= 2**16 else 4
        kept = min(max(_HISTORY_BYTES // (8 * pairs * 2 * blocks), 1), 32)
        samples = 64 if pairs <= 2**10 else max(kept, 8)
        return cls(blocks, max(pairs, 64), samples, max(32 * pairs, 128), kept)


class History(NamedTuple):
    """Whole tables from evenly spread steps, for plots."""

    steps: Ints
    rewards: Floats  # all reward up to each step
    tables: Floats

    def rows(self, chosen: Any) -> "History":
        return History(self.steps[chosen], self.rewards[chosen], self.tables[chosen])


def joined(parts: tuple[History, ...], pairs: slice = slice(None)) -> History:
    return History(
        np.concatenate([part.steps for part in parts]),
        np.concatenate([part.rewards for part in parts]),
        np.concatenate([part.tables[:, pairs] for part in parts]),
    )


@dataclass(frozen=True, eq=False)
class Window:
    schedule: Schedule
    opened: int  # the step
    blocks: tuple[Block, ...]  # the last one is being filled
    earlier: tuple[History, ...] = ()  # of the blocks that have dropped out
    identity: object = field(default_factory=object)  # the same until it is opened anew

    @classmethod
    def open(cls, world: World, schedule: Schedule, cursor: Any) -> Self:
        step = int(cursor["step"])
        return cls(schedule, step, (empty_block(world, schedule, step, cursor),))

    @property
    def start(self) -> int:
        return self.blocks[0].start

    def with_next_block(self, world: World, cursor: Any) -> Self:
        last, block = self.blocks[-1], empty_block(world, self.schedule, self.opened, cursor)
        halfway = (self.opened + block.start) // 2
        dropped = sum(old.end <= halfway for old in self.blocks[:2])
        earlier = self.earlier + tuple(map(_history, self.blocks[:dropped]))
        if earlier and block.end - block.start > last.end - last.start:  # thin the history out
            spacing = (last.end - last.start) // len(last.tables)
            whole = joined(earlier)
            slots = (whole.steps - self.opened - 1) // spacing
            earlier = (whole.rows(np.diff(slots, prepend=-1) > 0),)
        return replace(self, blocks=(*self.blocks[dropped:], block), earlier=earlier)

    def history(self) -> tuple[History, ...]:
        """The parts of the history since the window was opened, oldest first."""
        return self.earlier + self.recent_history()

    def recent_history(self) -> tuple[History, ...]:
        return tuple(map(_history, self.blocks))

    def greedy_visits(self, world: World, q: Floats) -> Floats:
        """For each pair, the visits to its state while it was the greedy one."""
        total = np.add.reduce([block.greedy_visits for block in self.blocks])
        total[world.best_pair(q)] += world.state_sum(self.blocks[-1].updates[:, VISITS])
        return total

    def copy(self) -> Self:
        return replace(self, blocks=(*self.blocks[:-1], copied(self.blocks[-1])))


def _history(block: Block) -> History:
    whole = History(block.table_steps, block.table_rewards, block.tables)
    return whole.rows(slice(np.count_nonzero(block.table_steps)))


def empty_block(world: World, schedule: Schedule, opened: int, cursor: Any) -> Block:
    step, pairs, states = int(cursor["step"]), world.n_pairs, world.n_states
    octave = (1 << (step - opened).bit_length()) // 2
    length = max(octave // schedule.blocks, schedule.shortest_block)
    return Block(
        start=step,
        end=step + length,
        stride=min(length // schedule.samples, schedule.longest_stride),
        episodes_before=int(cursor["episodes"]),
        returns_before=float(cursor["finished_returns"]),
        samples=np.zeros(1, np.int64),
        updates=np.zeros((pairs, 3)),
        flips=np.zeros(states, np.int64),
        greedy_visits=np.zeros(pairs),
        moments=np.zeros((pairs, 5)),
        anchor=np.zeros(states, np.uint32),
        tables=np.zeros((schedule.kept, pairs)),
        table_steps=np.zeros(schedule.kept, np.int64),
        table_rewards=np.zeros(schedule.kept),
    )
