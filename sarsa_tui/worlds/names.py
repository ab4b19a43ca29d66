"""Matching the names that people type to the states and actions of a world."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NoReturn
from unicodedata import normalize

import numpy as np

from sarsa_tui.arrays import Ints
from sarsa_tui.errors import InputError
from sarsa_tui.worlds.moves import ARROWS
from sarsa_tui.worlds.world import World

_COMPASS = {"up": "north", "right": "east", "down": "south", "left": "west"}


def find_states(world: World, names: Sequence[str]) -> Ints:
    """Indices into `world.state_names`, terminal states included; −1 for an unknown name."""
    return _find(names, world.state_index, {})


def find_actions(world: World, names: Sequence[str]) -> Ints:
    """Indices into `world.action_names`; −1 for an unknown name."""
    exact = {name: index for index, name in enumerate(world.action_names)}
    moves = exact.items() if world.grid else ()
    return _find(names, exact, {it: index for name, index in moves for it in _nicknames(name)})


def find_pairs(world: World, states: Ints, actions: Ints) -> Ints:
    """−1 where the state or the action is −1, or the state lacks the action."""
    width = len(world.action_names)
    wanted = np.where(actions >= 0, states * width + actions, -1)
    keys = world.pair_state * width + world.pair_action  # in rising order
    places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)


def refuse_pair(world: World, state: int, typed_state: str, typed_action: str) -> NoReturn:
    """Says why `find_pairs` found none. `state` is what `find_states` gave."""
    name = world.state_names[state] if state >= 0 else typed_state
    world.state(name)  # refuses an unknown or a terminal state
    raise InputError(f"state '{name}' has no action '{typed_action}'")


def refuse_near_twins(names: Sequence[str]) -> None:
    """Refuses 'Right' beside 'right': without a world, they could be one name or two."""
    if twins := twins_by(_plain, names):
        raise InputError(f"'{twins[0]}' and '{twins[1]}' may be the same; spell them alike")


def twins_by(simplified: Callable[[str], str], names: Sequence[str]) -> tuple[str, str] | None:
    """The first two names that differ, but are equal once they are simplified."""
    seen: dict[str, str] = {}
    for name in names:
        if (twin := seen.setdefault(simplified(name), name)) != name:
            return twin, name
    return None


def _find(names: Sequence[str], exact: Mapping[str, int], nicknames: Mapping[str, int]) -> Ints:
    if all(name in exact for name in names):
        return np.array([exact[name] for name in names], int)
    plain = {name: _plain(name) for name in exact}
    uses = Counter(plain.values())
    loose = {**nicknames, **{it: exact[name] for name, it in plain.items() if uses[it] == 1}}
    return np.array([exact.get(name, loose.get(_plain(name), -1)) for name in names], int)


def _plain(name: str) -> str:
    """'(0, 1)' is '0,1', and 'Up-Right' is 'upright'."""
    name = re.sub(r"(?<=\d)\s+(?=\d)", ",", normalize("NFKC", name).casefold())
    return re.sub(r"[\s()\[\]]|(?<=[^\W\d])[-_](?=[^\W\d])", "", name)


def _nicknames(move: str) -> list[str]:
    """For up-right: ↗, northeast, ne and ur."""
    ways = move.split("-")
    if not _COMPASS.keys() >= set(ways):
        return [ARROWS[move]]
    compass = [_COMPASS[way] for way in ways]
    initials = ("".join(word[0] for word in words) for words in (ways, compass))
    return [ARROWS[move], "".join(compass), *initials]
