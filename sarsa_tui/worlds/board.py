"""Where each move leads on a grid, and what it pays."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sarsa_tui.arrays import Bools, Ints
from sarsa_tui.errors import InputError
from sarsa_tui.worlds.build import check_size
from sarsa_tui.worlds.moves import MOVE_SETS, Move

if TYPE_CHECKING:
    from sarsa_tui.worlds.grid import Grid

_BATCH = 4096  # cells handled at once: few enough for their outcomes to stay in cache


class Outcomes(NamedTuple):
    """Arrays with an entry for each outcome. A value that all share may be given as one number."""

    source: Any
    action: Any
    target: Any
    probability: Any
    reward: Any
    noise: Any
    ends: Any = False


class Board:
    """The map as flat arrays over its cells, row by row."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.moves = grid, MOVE_SETS[grid.moves]
        self.height, self.width = grid.shape
        text = "".join(grid.rows)
        codes = np.array([text]).view(np.uint32)
        used = np.flatnonzero(np.bincount(codes))
        tiles, tile_index = [grid.tiles[chr(code)] for code in used], np.searchsorted(used, codes)

        def layer(name: str) -> Any:
            return np.array([getattr(tile, name) for tile in tiles])[tile_index]

        self.wall, self.cliff, self.exit = layer("wall"), layer("cliff"), layer("exit")
        self.start, self.terminal = layer("start"), layer("terminal")
        self.reward, self.noise = layer("reward"), np.hypot(layer("noise"), grid.noise)
        self.is_state = ~self.wall & ~self.cliff
        self._state_at = np.cumsum(self.is_state, dtype=np.int32) - 1
        self.landing = np.array([self._landing(text, tile.jump) for tile in tiles])[tile_index]
        self.pays_on_entering = ~self.exit & (self.landing < 0)
        self.starts = np.flatnonzero(self.start)
        self.wind = np.array(grid.wind or [0] * self.width)
        self.blocked = np.pad(self.wall.reshape(grid.shape), 1, constant_values=True)

    def _landing(self, text: str, symbol: str) -> int:
        """The cell that a jump to the symbol leads to; −1 for a tile without a jump."""
        if not symbol:
            return -1
        if text.count(symbol) != 1 or not self.is_state[text.index(symbol)]:
            raise InputError(f"a jump to '{symbol}' needs exactly one free cell of that symbol")
        return text.index(symbol)

    def outcomes(self) -> Outcomes:
        """Sorted by state and action. The action after the last move is the exit."""
        cells = np.flatnonzero(self.is_state & ~self.terminal)
        if not len(cells):
            raise InputError("the map has no cell to walk on")
        batches, count = [], 0
        for first in range(0, len(cells), _BATCH):
            batch = _merged(self._after_falls(self._leaving(cells[first : first + _BATCH])))
            check_size(0, count := count + len(batch.source))
            batches.append(self._between_states(batch))
        return _joined(batches)

    def _between_states(self, outcomes: Outcomes) -> Outcomes:
        """With the numbers of states in the place of those of cells, in types that save memory."""
        source, target = self._state_at[outcomes.source], self._state_at[outcomes.target]
        return outcomes._replace(source=source, action=np.int8(outcomes.action), target=target)

    def _leaving(self, cells: Ints) -> Outcomes:
        grid, reward, noise = self.grid, self.reward, self.noise
        exits, jumpers = cells[self.exit[cells]], cells[self.landing[cells] >= 0]
        walkers = cells[self.pays_on_entering[cells]]
        parts = [Outcomes(exits, len(self.moves), exits, 1.0, reward[exits], noise[exits], True)]

        gusts = (-1, 0, 1) if grid.gusts else (0,)
        walks = {
            (move.name, gust): self._walk(walkers, move, gust)
            for move, gust in product(self.moves, gusts)
        }
        landings, jump_reward = self.landing[jumpers], grid.step_reward + reward[jumpers]
        for action, move in enumerate(self.moves):
            parts.append(Outcomes(jumpers, action, landings, 1.0, jump_reward, noise[jumpers]))
            chances = {move.name: 1 - grid.slip if move.slips else 1.0}
            chances |= {name: grid.slip / len(move.slips) for name in move.slips if grid.slip}
            for (name, chance), gust in product(chances.items(), gusts):
                walk = walks[name, gust]
                parts.append(walk._replace(action=action, probability=chance / len(gusts)))
        return _joined(parts)

    def _walk(self, cells: Ints, move: Move, gust: int) -> Outcomes:
        """The one outcome of a move that does not slip. Its action is left to the caller."""
        grid = self.grid
        target, bumps = self._target(cells, move, gust)
        enters = (target != cells) & self.pays_on_entering[target]
        reward = grid.step_reward + enters * self.reward[target] + bumps * grid.bump_reward
        noise = np.where(enters, self.noise[target], grid.noise)
        return Outcomes(cells, None, target, 1.0, reward, noise)

    def _target(self, cells: Ints, move: Move, gust: int) -> tuple[Ints, Bools]:
        """Where a move ends, and whether a wall or the edge was in its way.

        The agent steps to the neighbouring cell. The wind of the column that it left then carries
        it towards the row that move and wind add up to, as far as walls and the edge allow.
        """
        row, column = np.divmod(cells, self.width)
        wind = self.wind[column] + gust * (self.wind[column] != 0)
        bumps = self.blocked[row + move.down + 1, column + move.right + 1]
        next_row = np.clip(row + move.down, 0, self.height - 1)
        next_column = np.clip(column + move.right, 0, self.width - 1)
        hits_wall = self.blocked[next_row + 1, next_column + 1]
        # A diagonal move into a wall fails as a whole: it must not go on as a vertical one.
        last_row = row - wind + (move.down * ~hits_wall if move.right else move.down)
        row, column = np.where(hits_wall, row, next_row), np.where(hits_wall, column, next_column)
        for _ in range(min(np.abs(last_row - row).max(initial=0), self.height)):
            way = np.sign(last_row - row)
            row = row + way * ~self.blocked[row + way + 1, column + 1]
        return row * self.width + column, bumps

    def _after_falls(self, outcomes: Outcomes) -> Outcomes:
        """Each outcome that lands on a cliff becomes one outcome for each start."""
        falls, starts = self.cliff[outcomes.target], self.starts
        if not falls.any():
            return outcomes
        if not len(starts):
            raise InputError("a cliff leads back to the start, but the map has no start")
        check_size(0, int(falls.sum()) * len(starts))
        fallen = Outcomes(*(np.repeat(column[falls], len(starts)) for column in outcomes))
        fallen = fallen._replace(
            target=np.tile(starts, falls.sum()), probability=fallen.probability / len(starts)
        )
        return _joined([Outcomes(*(column[~falls] for column in outcomes)), fallen])


def _joined(parts: list[Outcomes]) -> Outcomes:
    columns = zip(*(np.broadcast_arrays(*part) for part in parts), strict=True)
    return Outcomes(*map(np.concatenate, columns))


def _merged(outcomes: Outcomes) -> Outcomes:
    """Sorted, with equal outcomes added up, such as two ways to bump into one corner."""
    keys = (outcomes.noise, outcomes.reward, outcomes.target, outcomes.action, outcomes.source)
    order = np.lexsort(keys)
    is_new = np.ones(len(order), bool)
    is_new[1:] = np.any([np.diff(key[order]) != 0 for key in keys], axis=0)
    probability = np.bincount(np.cumsum(is_new) - 1, outcomes.probability[order])
    firsts = order[is_new]
    return Outcomes(*(column[firsts] for column in outcomes))._replace(probability=probability)
