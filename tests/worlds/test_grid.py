import pytest
from pytest import approx

from sarsa_tui.errors import InputError
from sarsa_tui.worlds.grid import PLAIN_TILES, Grid, Tile, grid_world
from sarsa_tui.worlds.load import load_world
from sarsa_tui.worlds.world import About
from tests.worlds.support import optimal, outcomes, start_value

TILES = PLAIN_TILES | {"G": Tile(terminal=True), "C": Tile(reward=-9, cliff=True)}


def world_of(*rows, tiles=TILES, **numbers):
    return grid_world(Grid(rows, tiles, **numbers), About())


def test_russell_and_norvig():
    world = load_world("slippery-4x3")
    published = [0.812, 0.868, 0.918, 0.762, 0.660, 0.705, 0.655, 0.611, 0.388]
    assert list(optimal(world).values())[:9] == approx(published, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "value"), [("cliff", -13), ("windy", -15), ("frozen-lake", 0.542026)]
)
def test_published_start_values(name, value):
    assert start_value(load_world(name)) == approx(value, abs=1e-6)


def test_jumps():
    top_row = list(optimal(load_world("jumps-5x5")).values())[:5]
    assert top_row == approx([21.98, 24.42, 21.98, 19.42, 17.48], abs=5e-3)


def test_repeated_outcomes_add_up():
    chances = outcomes(load_world("frozen-lake"), "0,0", "left")
    assert chances == approx({("0,0", 0): 2 / 3, ("1,0", 0): 1 / 3})


def test_the_cliff_does_not_end_the_episode():
    world = load_world("cliff")
    assert outcomes(world, "3,0", "right") == {("3,0", -100): 1}
    assert not world.ends[world.outcomes(world.pair("3,0", "right"))].any()
    assert -100 + optimal(world)["3,0"] == -113


def test_a_fall_leads_to_each_start():
    assert outcomes(world_of("SCS", "..G"), "0,0", "right") == {("0,0", -9): 0.5, ("0,2", -9): 0.5}


def test_a_bump_is_a_blocked_move_whatever_the_wind_does():
    world = world_of("..", "S.", ".G", wind=(1, 0), bump_reward=-5)
    assert outcomes(world, "1,0", "down") == {("1,0", 0): 1}
    assert outcomes(world, "1,0", "left") == {("0,0", -5): 1}


def test_wind_stops_at_a_wall():
    world = world_of("..", "#.", "..", "SG", wind=(3, 0))
    assert outcomes(world, "3,0", "left") == {("2,0", 0): 1}


def test_cells_follow_the_order_of_the_states():
    world = world_of("G#.", "S..")
    assert [f"{row},{column}" for row, column in world.cells] == list(world.state_names)
    assert world.state_names[world.n_states :] == ("0,0",)


def test_noises_add_as_variances():
    world = world_of("SG", tiles=TILES | {"G": Tile(terminal=True, noise=4)}, noise=3)
    assert list(world.noise) == [3, 5, 3, 3]


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (("S.", "G"), {}, "row 1 has 1 cells"),
        (("S?",), {}, "cell 0,1"),
        (("#G",), {}, "no cell to walk on"),
        ((".CG",), {}, "no start"),
        (("SG",), {"slip": float("nan")}, "slip must be"),
        (("SG",), {"wind": (1,)}, "2 columns"),
        (("SG",), {"wind": (10**30, 0)}, "wind must be"),
        (("SJ",), {"tiles": TILES | {"J": Tile(jump="x")}}, "exactly one free cell"),
        (("SG",), {"tiles": TILES | {"G": Tile(wall=True, start=True)}}, "both wall and start"),
    ],
)
def test_faulty_grids(rows, options, cause):
    with pytest.raises(InputError, match=cause):
        world_of(*rows, **options)
