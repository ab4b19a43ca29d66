"""A world that is edited and written keeps the comments and the layout of its file."""

import re
from dataclasses import replace

import numpy as np
import pytest

from sarsa_tui.settings import Settings
from sarsa_tui.worlds import editing
from sarsa_tui.worlds.bundled import TEMPLATE, bundled_worlds
from sarsa_tui.worlds.grid import set_parameters
from sarsa_tui.worlds.load import load_world
from sarsa_tui.worlds.write import to_toml
from tests.worlds.support import WRITERS, assert_same_model, random_rows

SPACED = '''# top
map = """
  S . .
  . # G
""" # after the map
slip = 0.2 # icy

[tiles.G] # the goal
reward = 1 # a coin
terminal = true

[learning] # how
alpha = 0.5 # fast
gamma = 0.8 # patient
'''
LISTED = """map = [ # rows
  "S..", # first
  '..G', # second
]
tiles = { G = { terminal = true } } # inline
"""
DOTTED = 'map = "S.G" # one row\ntiles.G.terminal = true # dotted\nlearning.eta = 1 # too'
BARE = 'map = "S.." # no tiles, no settings'
FILES = [SPACED, LISTED, DOTTED, BARE, TEMPLATE.read_text(encoding="utf-8")]
FILES += [bundled_worlds()[name].read_text(encoding="utf-8") for name in ("cliff", "jumps-5x5")]


def comments(text):
    return re.findall(r"# [a-zA-Z−]{2}.*", text)


def with_settings(world, settings):
    return replace(world, about=replace(world.about, settings=settings))


@pytest.mark.parametrize("name", bundled_worlds())
def test_an_unchanged_world_is_its_file(name):
    assert to_toml(load_world(name)) == bundled_worlds()[name].read_text(encoding="utf-8")


def test_only_what_was_edited_changes(load):
    world = load(SPACED)
    grid = set_parameters(editing.toggle_wall(world.grid, (0, 2)), {"slip": 0.3})
    world = with_settings(editing.edited_world(world, grid), Settings(eta=0.25, gamma=0.8))
    expected = SPACED.replace("S . .", "S . #").replace("0.2", "0.3").replace("0.5", "0.25")
    assert to_toml(world) == expected


@pytest.mark.parametrize("text", FILES, ids=range(len(FILES)))
@pytest.mark.parametrize("seed", range(3))
def test_random_edits_are_written_and_the_comments_stay(load, text, seed):
    random, world = np.random.default_rng(seed), load(text)
    grid = set_parameters(world.grid, {"moves": "king", "bump_reward": -seed})
    for edit in (editing.toggle_goal, lambda *it: editing.set_reward(*it, seed + 2, 0.5)):
        free = np.argwhere([[it in ".G" for it in row] for row in grid.rows]).tolist()
        grid = edit(grid, tuple(free[random.integers(len(free))]))
    settings = [Settings(beta=3), Settings(policy="softmax", epsilon=1), Settings(gamma=0.5)][seed]
    edited = with_settings(editing.edited_world(world, grid), settings)
    again = load(written := to_toml(edited))
    assert_same_model(again, edited)
    assert again.about.settings == settings
    assert comments(written) == comments(text)


def test_a_long_list_of_transitions_is_left_as_it_is(load):
    text = "# mine\n" + WRITERS["toml"](random_rows(0, 200, 2, 2)).decode()
    written = to_toml(with_settings(load(text), Settings(gamma=0.5, eta=0.3, max_steps=7)))
    assert written.startswith(text.replace("gamma = 0.9", "gamma = 0.5"))
    assert load(written).about.settings == Settings(gamma=0.5, eta=0.3, max_steps=7)
