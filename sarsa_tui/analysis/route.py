"""The way that a table's greedy policy takes through a world without chance."""

from sarsa_tui.arrays import Floats
from sarsa_tui.worlds.world import World

_LONGEST = 1000


def greedy_route(world: World, q: Floats) -> list[int] | None:
    """Its pairs, from the one start to an end. None if it meets chance, a tie or a loop."""
    state, route = int(world.start.argmax()), dict[int, None]()
    while world.start[state] == 1 or route:
        values = q[world.pairs(state)].tolist()
        pair = int(world.first_pair[state]) + values.index(max(values))
        outcomes = world.outcomes(pair)
        is_certain = outcomes.stop - outcomes.start == values.count(max(values)) == 1
        if not is_certain or pair in route or len(route) == _LONGEST:
            break
        route[pair] = None
        if world.ends[outcomes.start]:
            return list(route)
        state = int(world.next_state[outcomes.start])
    return None
