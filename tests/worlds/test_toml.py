from dataclasses import replace

import pytest

from sarsa_tui.errors import InputError
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.bundled import bundled_worlds
from sarsa_tui.worlds.load import load_world
from sarsa_tui.worlds.write import to_toml
from tests.worlds.support import assert_same_model

GRID = 'gamma = 0.5\nmap = "S.G"\n[tiles]\nG = { reward = 1, terminal = true }\n'
TABLE = """start = "here"
terminal = ["done"]
transitions = [ # next = "a comment"
  { state = "here", action = "go", next = "there" },
  { state = "there", action = "go", next = "done", reward = 2 },
]
"""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gama = 1\n" + GRID, "line 1: unknown key 'gama'; did you mean 'gamma'?"),
        ("discount = 1\n" + GRID, "did you mean 'gamma'?"),
        ("eta = 0.1\n" + GRID, "line 1: 'eta' belongs under [learning]"),
        ("slip = 0.1\n" + TABLE, "line 1: 'slip' goes with 'map' only"),
        (GRID + "slip = 0.1", "line 5: tile 'slip': 'slip' belongs at the top"),
        (GRID + "[learning]\nepsilom = 1", "line 6: learning: unknown key 'epsilom'; did you mean"),
        (GRID + "[learning]\neta = nan", "line 6: eta must be a number"),
        (GRID + "[learning]\nstart = '9,9'", "line 6: learning.start"),
        (GRID.replace("0.5", "1.5"), "line 1: gamma must be a number from 0 to 1"),
        (GRID.replace("0.5", "true"), "line 1: gamma must be a number"),
        (GRID.replace("terminal", "termnal"), "line 4: tile 'G': unknown key 'termnal'; did"),
        (GRID.replace("= 1", "= inf"), "line 4: tile 'G': reward must be a finite number"),
        (GRID.replace("= 1", "= 1" + "0" * 400), "finite number"),
        (GRID.replace("S.G", "S?G"), "map cell 0,1: no tile is called '?'"),
        ("slip = 2\n" + GRID, "line 1: slip must be a number from 0 to 1"),
        ("wind = [1, 0.5, 0]\n" + GRID, "line 1: each item of wind must be a whole number"),
        ("gamma = 1", "neither 'map' nor 'transitions'"),
        ("[learning]\neta = 1", "either 'map' or 'transitions'"),
        ("mapp = 'S.'", "line 1: unknown key 'mapp'; did you mean 'map'?"),
        ("map = = 1", "line 1"),
        ("map = " + "[" * 5000, "not valid TOML"),
        (
            TABLE.replace('next = "done"', 'next = "dune"'),
            "line 5: state 'dune' has no transitions",
        ),
        (TABLE.replace("reward", "rewad"), "line 5: transition 2: unknown key 'rewad'; did you"),
        (TABLE.replace("reward = 2", "probability = 0.5"), "line 5: transition 2: state 'there'"),
        (TABLE.replace(', next = "done"', ""), "line 5: transition 2: 'next' is missing"),
        (TABLE.replace('start = "here"', 'start = "hare"'), "line 1: start: there is no state"),
        (TABLE.replace('start = "here"', "start = { here = 0.5 }"), "sum to 0.5"),
        (TABLE.replace('start = "here"', 'start = "done"'), "terminal state"),
    ],
)
def test_mistakes_name_their_place_and_cause(refusal, text, message):
    assert message in refusal(text)


@pytest.mark.parametrize("drawn", ['"""\n    S . G\n    """', '["S.G"]'])
def test_ways_to_type_a_map(load, drawn):
    assert_same_model(load(GRID.replace('"S.G"', drawn)), load(GRID))


def test_a_start_with_a_reward_stays_the_start(load):
    assert list(load(GRID + "S = { reward = -1 }").start) == [1, 0]


def test_only_a_trap_cuts_episodes_and_the_file_has_the_last_word(load):
    trap = TABLE.replace('next = "done"', 'next = "there"')
    assert load(TABLE).about.settings.max_steps == 0
    assert load(trap).about.settings.max_steps == 100
    assert load(trap + "[learning]\nmax_steps = 0").about.settings.max_steps == 0
    assert load_world("jumps-5x5").about.settings.max_steps == 0


@pytest.mark.parametrize("name", [*bundled_worlds(), "gym:FrozenLake8x8-v1", "gym:Taxi"])
def test_a_written_world_loads_the_same(load, name):
    world = load_world(name)
    again = load(to_toml(world))
    assert_same_model(world, again)
    assert (again.about.settings, again.title) == (world.about.settings, world.title)
    assert (again.grid is None) == (world.grid is None)


@pytest.mark.parametrize(
    "text",
    [
        'to,from,a,p,r\n"a ""b"" \\",é\x1b,z,1,1\nend,"a ""b"" \\",y,1,1e-7\né\x1b,é\x1b,y,1,3',
        "s,a,next,r\n0,2,1,1\n1,1,0,1\n1,2,1,2",
        "states: a b c\nactions: 1\nstart: 0.2 0.8 0\nT: 0 uniform\nR: * : * : * 1",
        """map = ['\"\"\" \\S']\ntiles = { '"' = {}, '\\' = { reward = 1 }, ' ' = {} }""",
        "_ # -1\nS _ 2.5",
    ],
)
def test_awkward_worlds_are_written_faithfully(load, text):
    world = load(text)
    assert_same_model(load(to_toml(world)), world)


@pytest.mark.parametrize(
    "settings",
    [
        Settings(beta=3),
        Settings(policy="softmax"),
        Settings(policy="softmax", epsilon=1, q0="exact"),
    ],
)
def test_any_settings_are_written(load, settings):
    world = load(GRID)
    world = replace(world, about=replace(world.about, settings=settings))
    assert load(to_toml(world)).about.settings == settings


@pytest.mark.parametrize(
    ("tile", "message"), [("noise = -1", "noise of tile 'J'"), ("jump = 'S.'", "single symbol")]
)
def test_a_tile_with_a_senseless_value_is_refused(load, tile, message):
    with pytest.raises(InputError, match=message):
        load(f"map = 'S.J'\n[tiles]\nJ = {{ {tile} }}")
