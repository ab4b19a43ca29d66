"""Move sets and gusts, against the book's exercises and a plain simulation of one step."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from pytest import approx

from sarsa_tui.learning.opening import open_run
from sarsa_tui.learning.saving import save
from sarsa_tui.worlds.editing import edited_world, toggle_wall
from sarsa_tui.worlds.grid import PLAIN_TILES, Grid, Tile, grid_world, set_parameters
from sarsa_tui.worlds.load import load_world
from sarsa_tui.worlds.moves import MOVE_SETS
from sarsa_tui.worlds.world import About
from sarsa_tui.worlds.write import to_toml
from tests.worlds.support import assert_same_model, optimal, outcomes, start_value

TILES = PLAIN_TILES | {"G": Tile(terminal=True)}


def world_of(*rows, **parameters):
    return grid_world(Grid(rows, TILES, step_reward=-1, **parameters), About())


def test_the_windy_exercises():
    king = load_world("windy-king")
    with_stay = edited_world(king, set_parameters(king.grid, {"moves": "King+Stay"}))
    assert (start_value(king), start_value(with_stay)) == (-7, -7)
    assert (king.action_counts[0], with_stay.action_counts[0]) == (8, 9)
    assert start_value(load_world("windy-gusts")) == approx(-10.964609, abs=1e-6)


def test_the_random_walk():
    world = load_world("random-walk")
    values = optimal(world)
    assert [values[str(state)] for state in range(1, 20)] == approx(
        np.arange(-9, 10) / 10, abs=1e-8
    )
    assert (world.n_pairs, world.start[world.state("10")]) == (19, 1)


@pytest.mark.parametrize(("moves", "gusts"), list(product(MOVE_SETS, (False, True))))
def test_the_edge_clips_the_sum_of_move_and_wind(moves, gusts):
    wind = (0, 1, -2, 3)
    world = world_of(*["...."] * 5, moves=moves, gusts=gusts, wind=wind)
    for row, column, move in product(range(5), range(4), MOVE_SETS[moves]):
        changes = (-1, 0, 1) if gusts and wind[column] else (0,)
        expected = Counter()
        for change in changes:
            next_row = min(max(row + move.down - wind[column] - change, 0), 4)
            expected[f"{next_row},{min(max(column + move.right, 0), 3)}", -1] += 1 / len(changes)
        assert outcomes(world, f"{row},{column}", move.name) == approx(expected)


def test_a_king_slips_to_the_neighbouring_moves_and_standing_still_does_not_slip():
    world = world_of("...", "...", "...", moves="king+stay", slip=0.2)
    assert outcomes(world, "1,1", "up") == approx(
        {("0,1", -1): 0.8, ("0,0", -1): 0.1, ("0,2", -1): 0.1}
    )
    assert outcomes(world, "1,1", "stay") == {("1,1", -1): 1}


def test_a_diagonal_depends_on_its_own_cell_alone():
    world = world_of("#..", "#.#", ".#.", moves="king+stay", bump_reward=-5)
    assert outcomes(world, "1,1", "up-left") == {("1,1", -6): 1}
    assert outcomes(world, "1,1", "up-right") == {("0,2", -1): 1}
    assert outcomes(world, "1,1", "down-right") == {("2,2", -1): 1}
    assert outcomes(world, "1,1", "stay") == {("1,1", -1): 1}


def test_moves_and_gusts_survive_editing_writing_and_saving(load, tmp_path):
    gusty = load_world("windy-gusts")
    edited = edited_world(gusty, toggle_wall(gusty.grid, (0, 0)))
    for world in (edited, world_of("S.", ".G", moves="king+stay", wind=(1, 0), gusts=True)):
        assert_same_model(load(to_toml(world)), world)
        save(open_run(world), tmp_path / "run.sarsa")
        assert open_run(tmp_path / "run.sarsa").world.grid == world.grid


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('moves = "queen"', "line 1: moves must be one of four, king, king+stay, not 'queen'"),
        ("moves = 8", "line 1: moves must be text in quotes"),
        ("gusts = 1", "line 1: gusts must be true or false"),
        ("gusts = true", "no column has any"),
    ],
)
def test_mistakes(refusal, line, message):
    assert message in refusal(f'{line}\nmap = "S.."')
