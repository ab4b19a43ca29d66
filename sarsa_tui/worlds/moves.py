"""The moves that an agent can make on a grid, and the sets of them that a grid can choose."""

from typing import NamedTuple


class Move(NamedTuple):
    name: str
    down: int
    right: int
    arrow: str
    slips: tuple[str, ...] = ()  # the moves that a slip turns it into, with equal chances


_CLOCKWISE = (
    Move("up", -1, 0, "↑"),
    Move("up-right", -1, 1, "↗"),
    Move("right", 0, 1, "→"),
    Move("down-right", 1, 1, "↘"),
    Move("down", 1, 0, "↓"),
    Move("down-left", 1, -1, "↙"),
    Move("left", 0, -1, "←"),
    Move("up-left", -1, -1, "↖"),
)
_STAY = Move("stay", 0, 0, "•")


def _slipping_to_neighbours(circle: tuple[Move, ...]) -> tuple[Move, ...]:
    return tuple(
        move._replace(slips=(circle[index - 1].name, circle[(index + 1) % len(circle)].name))
        for index, move in enumerate(circle)
    )


MOVE_SETS = {
    "four": _slipping_to_neighbours(_CLOCKWISE[::2]),
    "king": _slipping_to_neighbours(_CLOCKWISE),
    "king+stay": (*_slipping_to_neighbours(_CLOCKWISE), _STAY),
}

EXIT = "exit"  # the only action of an exit cell
MOVES = {move.name: move for moves in MOVE_SETS.values() for move in moves}
ARROWS = {name: move.arrow for name, move in MOVES.items()} | {EXIT: "×"}
DIRECTIONS = {move.name: (move.down, move.right) for move in MOVE_SETS["four"]}
