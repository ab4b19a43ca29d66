"""Small worlds for tests."""

import numpy as np

from sarsa_tui.worlds.build import Transitions, build_world
from sarsa_tui.worlds.world import About

HOMEWORK = """
gamma = 0.9
step_reward = -1
map = '''
S..
...
..G
'''
tiles = { G = { reward = 10, terminal = true } }
learning = { eta = 0.5 }
"""
# By hand, after right, right, down, down, twice.
HOMEWORK_ANSWER = {"0,0 right": -0.975, "0,1 right": -0.975, "0,2 down": 1.275, "1,2 down": 6.75}


def values_of(world, q):
    """Those that are not 0, by the names of their state and action."""
    return {
        f"{world.state_names[world.pair_state[pair]]} {world.action_name(pair)}": q[pair]
        for pair in np.flatnonzero(q)
    }


def world_of(*rows):
    """Rows are (state, action, next, probability, reward[, noise]). The first state starts."""
    states = list(dict.fromkeys(row[column] for column in (0, 2) for row in rows))
    actions = list(dict.fromkeys(row[1] for row in rows))
    indices = [
        np.array([names.index(row[column]) for row in rows])
        for column, names in enumerate((states, actions, states))
    ]
    figures = np.array([(*row[3:], 0)[:3] for row in rows], float).T
    start = (np.arange(len(states)) == 0) * 1.0
    return build_world(Transitions(states, actions, *indices, *figures), About(), start)


def arms(*rewards, noise=0):
    """One state whose actions each end the episode."""
    return world_of(*(("s", f"a{n}", "end", 1, reward, noise) for n, reward in enumerate(rewards)))
