"""Which states of a world lead to which."""

import numpy as np

from sarsa_tui.arrays import Bools, Ints
from sarsa_tui.worlds.world import World

_MOST_FOR_PYTHON = 200_000  # edges; to search fewer takes less time than to import scipy


def reachable(world: World, sources: Bools) -> Bools:
    """For each non-terminal state, whether an episode can get there from one of the sources."""
    return _search(sources, *_edges(world))


def can_reach(world: World, targets: Bools) -> Bools:
    """For each non-terminal state, whether an episode can get from there to one of the targets."""
    tails, heads = _edges(world)
    return _search(targets, heads, tails)


def can_end(world: World) -> Bools:
    """For each non-terminal state, whether any way leads from it to the end of an episode."""
    is_last = np.zeros(world.n_states, bool)
    is_last[outcome_state(world)[world.ends]] = True
    return can_reach(world, is_last)


def has_paying_loop(world: World) -> bool:
    """Whether a positive reward can be collected again and again within one episode."""
    pays = world.reward[~world.ends] > 0
    if not pays.any():
        return False
    from scipy.sparse import csgraph, csr_array

    tails, heads = _edges(world)
    graph = csr_array((np.ones(len(tails), bool), (tails, heads)), (world.n_states,) * 2)
    _, component = csgraph.connected_components(graph, connection="strong")
    return bool((component[tails[pays]] == component[heads[pays]]).any())


def outcome_state(world: World) -> Ints:
    """The state that each outcome leaves."""
    states = np.arange(world.n_states, dtype=np.int32)  # as scipy wants them, and half the memory
    return np.repeat(states, np.diff(world.first_outcome[world.first_pair]))


def _edges(world: World) -> tuple[Ints, Ints]:
    goes_on = ~world.ends
    return outcome_state(world)[goes_on], world.next_state.astype(np.int32)[goes_on]


def _search(sources: Bools, tails: Ints, heads: Ints) -> Bools:
    """The nodes that edges lead to from the sources, which are included."""
    if sources.all() or not sources.any():
        return sources
    size, queue = len(sources), np.flatnonzero(sources).astype(np.int32)
    if len(tails) > _MOST_FOR_PYTHON:
        from scipy.sparse import csgraph, csr_array

        edges = np.append(tails, np.full_like(queue, size)), np.append(heads, queue)
        graph = csr_array((np.ones(len(edges[0]), bool), edges), (size + 1, size + 1))
        found = csgraph.breadth_first_order(graph, size, return_predecessors=False)
        return np.bincount(found)[:size] > 0  # the extra node leads to all the sources

    order = np.argsort(tails, kind="stable")
    first = np.searchsorted(tails[order], np.arange(size + 1)).tolist()
    neighbours, reached, nodes = heads[order].tolist(), sources.tolist(), queue.tolist()
    for node in nodes:
        for neighbour in neighbours[first[node] : first[node + 1]]:
            if not reached[neighbour]:
                reached[neighbour] = True
                nodes.append(neighbour)
    return np.array(reached)
