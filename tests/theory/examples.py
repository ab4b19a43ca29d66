"""Small worlds for the theory tests."""

import numpy as np

from sarsa_tui.theory.compute import compute_theory
from sarsa_tui.worlds.build import Transitions, build_world
from sarsa_tui.worlds.grid import PLAIN_TILES, Grid, Tile, grid_world
from sarsa_tui.worlds.load import load_world
from sarsa_tui.worlds.world import About


def table(*rows):
    """Rows of state, action, next state, reward and perhaps a chance. The first state starts."""
    state, action, after, reward, chance = zip(*((*row, 1.0)[:5] for row in rows), strict=True)
    states, actions = list(dict.fromkeys(state + after)), list(dict.fromkeys(action))
    transitions = Transitions(
        states,
        actions,
        np.array([states.index(name) for name in state]),
        np.array([actions.index(name) for name in action]),
        np.array([states.index(name) for name in after]),
        np.array(chance, float),
        np.array(reward, float),
    )
    return build_world(transitions, About(), start=np.eye(len(states))[0])


def grid(*rows, **options):
    tiles = PLAIN_TILES | {"+": Tile(reward=1, terminal=True)}
    tiles["-"] = Tile(reward=-1, terminal=True)
    return grid_world(Grid(rows, tiles, **options), About())


def open_grid(side, **options):
    """From one corner to the opposite one."""
    floor = "." * (side - 1)
    return grid("S" + floor, *[floor + "."] * (side - 2), floor + "+", **options)


def scattered_grid(side, **options):
    """With walls, goals and pits at random."""
    cells = np.random.default_rng(0).choice(list(".#+-"), (side, side), p=[0.8, 0.18, 0.01, 0.01])
    cells[0, :2] = "S", "+"
    return grid(*map("".join, cells), **options)


def winding_maze(side, **options):
    """One way leads from each cell to the goal. It is dug by a random depth-first search."""
    rng, cells, path = np.random.default_rng(0), np.full((side | 1,) * 2, "#"), [(0, 0)]
    cells[0, 0] = "S"
    while path:
        row, column = path[-1]
        near = [(row, column + 2), (row + 2, column), (row, column - 2), (row - 2, column)]
        undug = [it for it in near if min(it) >= 0 and max(it) <= side and cells[it] == "#"]
        if not undug:
            path.pop()
            continue
        path.append(after := undug[rng.integers(len(undug))])
        cells[after] = cells[(row + after[0]) // 2, (column + after[1]) // 2] = "."
    cells[-1, -1] = "+"
    return grid(*map("".join, cells), **options)


def random_world(seed, states=5, actions=3, branches=3, ending=0.15):
    rng = np.random.default_rng(seed)
    row = np.arange(states * actions * branches)
    transitions = Transitions(
        [str(state) for state in range(states)],
        [str(action) for action in range(actions)],
        state=row // (actions * branches),
        action=row // branches % actions,
        next_state=rng.integers(states, size=len(row)),
        probability=rng.dirichlet(np.ones(branches), states * actions).ravel(),
        reward=rng.normal(size=len(row)),
        noise=rng.random(len(row)),
        ends=rng.random(len(row)) < ending,
    )
    return build_world(transitions, About())


def solved(world, **changes):
    """The world, which may be given by name, its settings and its theory."""
    world = load_world(world) if isinstance(world, str) else world
    settings = world.about.settings.changed(changes)
    return world, settings, compute_theory(world, settings, predictions=False)


def predicted(world, **changes):
    world, settings, _ = solved(world, **changes)
    return world, settings, compute_theory(world, settings)
