"""Worlds of any size that nothing was tuned to."""

import numpy as np

from sarsa_tui.settings import Settings
from sarsa_tui.worlds.build import Transitions, build_world
from sarsa_tui.worlds.grid import PLAIN_TILES, Grid, Tile, grid_world
from sarsa_tui.worlds.world import About


def field(side):
    """A slippery square with scattered goals and pits."""
    cells = np.random.default_rng(side).choice(list(".+-"), (side, side), p=[0.98, 0.01, 0.01])
    tiles = PLAIN_TILES | {"+": Tile(reward=1, terminal=True), "-": Tile(reward=-1, terminal=True)}
    grid = Grid(tuple(map("".join, cells)), tiles, step_reward=-0.01, slip=0.2)
    return grid_world(grid, About(f"{side}×{side} grid", settings=Settings(gamma=0.95)))


def tangle(states, actions=6, outcomes=5):
    """Each action leads to a few states anywhere, so no cache line is near another."""
    chance, size = np.random.default_rng(states), states * actions * outcomes
    rows = Transitions(
        [str(n) for n in range(states)],
        [str(n) for n in range(actions)],
        np.arange(size) // (actions * outcomes),
        np.arange(size) // outcomes % actions,
        chance.integers(states, size=size),
        chance.dirichlet(np.ones(outcomes), states * actions).ravel(),
        chance.normal(size=size),
    )
    return build_world(rows, About(f"random, {states:,} states"))
