"""Random small worlds, written in every shape that can be read, come back as the same MDP."""

import json
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from sarsa_tui.worlds.grid import PLAIN_TILES, Grid, Tile, grid_world
from sarsa_tui.worlds.load import load_world
from sarsa_tui.worlds.world import About
from sarsa_tui.worlds.write import to_toml
from tests.worlds.support import (
    WRITERS,
    assert_same_model,
    dense,
    mat,
    nested,
    npy,
    npz,
    outcomes,
    random_rows,
)

SEEDS = range(4)
ORDERS = {"ass": (0, 1, 2), "sas": (1, 0, 2), "ssa": (1, 2, 0)}


def small_rows(seed):
    """Odd seeds have round numbers, which a reader could take for a grid or for each other."""
    random = np.random.default_rng(seed)
    n_states, n_actions = random.integers(2, 6), random.integers(1, 4)
    n_outcomes = random.integers(1, 3)
    rows = random_rows(seed, n_states, n_actions, n_outcomes)
    if seed % 2:
        chance = 1 if n_outcomes == 1 else 0.5
        rows = [(*row[:3], chance, int(random.choice([-1, 2, 3, 10]))) for row in rows]
    return rows


def assert_has_rows(world, rows):
    expected = {}
    for state, action, following, chance, reward in rows:
        expected.setdefault((str(state), str(action)), {})[str(following), reward] = chance
    assert world.n_pairs == len(expected)
    for pair, chances in expected.items():
        assert outcomes(world, *pair) == approx(chances)


def table(rows, mark=","):
    return "".join(mark.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("seed", SEEDS)
def test_models(load, seed):
    rows = small_rows(seed)
    for write in WRITERS.values():
        assert_has_rows(world := load(write(rows)), rows)
        assert_same_model(load(to_toml(world)), world)
    assert_has_rows(load_world(SimpleNamespace(unwrapped=SimpleNamespace(P=nested(rows)))), rows)


@pytest.mark.parametrize("seed", SEEDS)
def test_tables(load, tmp_path, seed):
    rows = small_rows(seed)
    named = [(f"room {s}", f"door{a}", f"room {t}", p, r) for s, a, t, p, r in rows]
    lettered = [("ABCDE"[s], "LRU"[a], "ABCDE"[t], p, r) for s, a, t, p, r in rows]
    header = ("State", "ACTION", "Next State", "Prob", "Reward")
    for mark, some in (*product(",;\t|", (rows, named)), (" ", rows)):
        heading = [("# s", "a", "s'", "T", "r") if mark == " " else header]
        for top in ([], [("Exercise 3",), ("",) * 5]):
            assert_has_rows(load(table(top + heading + some + top[1:], mark)), some)
    for mark, some in product(",;\t", (rows, named, lettered)):
        assert_has_rows(load(table(some, mark)), some)
        assert_has_rows(load(table([(*row[:3], row[4], row[3]) for row in some], mark)), some)
        (rewards := tmp_path / "r.csv").write_text(table([(*it[:3], it[4]) for it in some], mark))
        assert_has_rows(load(table([row[:4] for row in some], mark), rewards=rewards), some)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("axes", ORDERS)
def test_arrays(load, tmp_path, seed, axes):
    rows = small_rows(seed)
    P, R = (array.transpose(ORDERS[axes]) for array in dense(rows))
    options = {"axes": axes} if len(set(P.shape)) == 1 else {}
    (rewards := tmp_path / "R.npy").write_bytes(npy(R))
    assert_has_rows(load(npy(P), rewards=rewards, **options), rows)
    assert_has_rows(load_world((P, R), **options), rows)
    for content in (npz(P=P, R=R), mat(P=P, R=R), json.dumps({"P": P.tolist(), "R": R.tolist()})):
        assert_has_rows(load(content, **options), rows)


def random_map(seed):
    """Floor and walls, with the start and a goal joined along the top row and the last column."""
    random = np.random.default_rng(seed)
    cells = random.choice(list("..#"), random.integers(2, 7, size=2))
    cells[0], cells[:, -1] = ".", "."
    cells[0, 0], cells[-1, -1] = "S", "G"
    return ["".join(row) for row in cells]


def drawings(rows, symbols, marks):
    """The map in other symbols: bare, under a title and under its size."""
    cells = [[symbols[".#SG".index(symbol)] for symbol in row] for row in rows]
    for mark in marks:
        text = table(cells, mark)
        yield from (text, text.replace("\n", "\r\n") + "\r\n", f"My little world\n\n{text}")
        if len(rows[0]) > 2:
            yield f"{len(rows)}{mark or ' '}{len(rows[0])}\n{text}"


EVERY_MARK = ("", " ", ",", ";", "\t")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("symbols", "marks", "legend"),
    [
        (".#SG", EVERY_MARK, None),
        (".XAE", EVERY_MARK, None),
        (" #AB", [""], None),
        (" %P.", [""], None),
        ("0123", EVERY_MARK, None),
        ("-wag", EVERY_MARK, "w=wall,a=start,g=goal,-=floor"),
        ("1089", EVERY_MARK, "0=wall,1=floor,8=start,9=goal"),
    ],
)
def test_mazes(load, seed, symbols, marks, legend):
    inner = random_map(seed)
    edge = "#" * (len(inner[0]) + 2)
    rows = [edge, *(f"#{row}#" for row in inner), edge]
    expected = load("\n".join(rows))
    assert expected.n_states > len(inner)
    for text in drawings(rows, symbols, marks):
        assert_same_model(load(text, legend=legend), expected)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("floor", "_.0")
def test_grids_of_numbers(load, seed, floor):
    rows, reward = random_map(seed), (1, 3, -2.5, 10)[seed % 4]
    tiles = PLAIN_TILES | {"G": Tile(reward=reward, exit=True)}
    expected = grid_world(Grid(tuple(rows), tiles, slip=0.2), About())
    for text in drawings(rows, (floor, "#", "S", reward), EVERY_MARK[1:]):
        assert_same_model(load(text), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_lakes(load, seed):
    rows = random_map(seed)
    tiles = PLAIN_TILES | {"#": Tile(terminal=True), "G": Tile(reward=1, terminal=True)}
    expected = grid_world(Grid(tuple(rows), tiles, slip=2 / 3), About())
    for text in drawings(rows, "FHSG", EVERY_MARK):
        assert_same_model(load(text), expected)
