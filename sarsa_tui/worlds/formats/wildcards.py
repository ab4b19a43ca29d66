"""A table that is written with wildcards, later entries overwriting earlier ones.

It keeps the entries as written and looks cells up on demand, so a wildcard costs no memory.
"""

from array import array
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.worlds.build import MAX_TRANSITIONS, check_size

ANY = -1


class WildcardTable:
    """Write all the entries first, then read. A cell that no entry covers is 0."""

    def __init__(self, *shape: int) -> None:
        self.shape = shape
        self._cells = array("i", [ANY] * len(shape))
        self._values = array("d", [0.0])
        self.positions = array("q", [0])  # where in the file each entry stands

    def write(self, cell: Sequence[int], value: float, position: int) -> None:
        """Axes that the cell leaves out are wildcards."""
        self._cells.extend((*cell, *[ANY] * (len(self.shape) - len(cell))))
        self._values.append(value)
        self.positions.append(position)
        if len(self._values) > 2 * MAX_TRANSITIONS:
            check_size(0, len(self._values))

    def write_block(
        self, corner: Sequence[int], rest: Sequence[Ints], values: Floats, position: int
    ) -> None:
        """Overwrite all that begins with `corner`: `values` at the indices `rest`, else 0."""
        check_size(0, (len(self._values) + len(values)) // 2)
        self.write(corner, 0.0, position)
        cells = np.column_stack(np.broadcast_arrays(*corner, *rest))
        self._cells.frombytes(cells.astype(np.intc).tobytes())
        self._values.frombytes(values.tobytes())
        self.positions.extend([position] * len(values))

    @cached_property
    def cells(self) -> Ints:
        return np.frombuffer(self._cells, np.intc).reshape(-1, len(self.shape))

    @cached_property
    def values(self) -> Floats:
        return np.frombuffer(self._values)

    def last_entry(self, *cell: Ints | int) -> Ints:
        """The entry that holds in each cell. An index of ANY is matched by wildcards alone."""
        last = np.zeros(np.broadcast(*cell).shape, int)
        for fixed, keys, entries in self._patterns:
            wanted = self._key(cell, fixed)
            nearest = np.searchsorted(keys, wanted, side="right") - 1
            np.maximum(last, np.where(keys[nearest] == wanted, entries[nearest], 0), out=last)
        return last

    def at(self, *cell: Ints | int) -> Floats:
        return self.values[self.last_entry(*cell)]

    def support(self) -> tuple[Ints, ...]:
        """The cells of a table of three axes that are not 0, in order."""
        first, second = np.indices(self.shape[:2]).reshape(2, -1)
        is_full = self.at(first, second, ANY) != 0
        full_rows = np.column_stack([first[is_full], second[is_full], np.full(is_full.sum(), ANY)])
        points = self.cells[(self.values != 0) & (self.cells[:, 2] != ANY)]
        cells = np.concatenate([full_rows, points])
        check_size(0, int(np.where(cells == ANY, self.shape, 1).prod(axis=1, dtype=float).sum()))
        for axis, size in enumerate(self.shape):
            is_wild = cells[:, axis] == ANY
            spelled_out = np.repeat(cells[is_wild], size, axis=0)
            spelled_out[:, axis] = np.arange(len(spelled_out)) % size
            cells = np.concatenate([cells[~is_wild], spelled_out])
        flat = np.sort(np.ravel_multi_index(tuple(cells.T), self.shape))
        found = np.unravel_index(flat[np.diff(flat, prepend=-1) != 0], self.shape)
        is_kept = self.at(*found) != 0
        return tuple(index[is_kept] for index in found)

    @cached_property
    def _patterns(self) -> list[tuple[list[int], Ints, Ints]]:
        """For each way to place wildcards: the other axes, and its entries in order of key."""
        axes = range(len(self.shape))
        codes = (self.cells != ANY) @ (1 << np.array(axes))
        patterns: list[tuple[list[int], Ints, Ints]] = []
        for code in np.flatnonzero(np.bincount(codes)):
            fixed = [axis for axis in axes if code >> axis & 1]
            entries = np.flatnonzero(codes == code)
            keys = np.broadcast_to(self._key(tuple(self.cells[entries].T), fixed), len(entries))
            order = np.argsort(keys, kind="stable")
            patterns.append((fixed, keys[order], entries[order]))
        return patterns

    def _key(self, cell: Sequence[Ints | int], fixed: list[int]) -> Ints:
        key = np.zeros(1, np.int64)
        for axis in fixed:
            key = key * (self.shape[axis] + 1) + cell[axis] + 1
        return key
