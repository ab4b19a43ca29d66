import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from sarsa_tui.worlds.formats.wildcards import ANY, WildcardTable
from tests.worlds.support import outcomes

HEAD = "discount : 0.5 values: rewards\nstates: x y z\nactions: L R # T: not this\n"
MDP = HEAD + "T: * identity\nR: * : * : * -.1\n"
POMDP = HEAD + "observations: dim lit\nT: * identity\nO: * : * 0.25 0.75\n"


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("T:R:x:x 0 T:1:0:y\n1", {("y", -0.1): 1}),
        ("T: R : x\n0 0.5\n0.5", {("y", -0.1): 0.5, ("z", -0.1): 0.5}),
        ("T: R : x : y 1 T: R : * : * 0 T: * : * : z 1 T: L identity", {("z", -0.1): 1}),
        ("T: R 0 1 0 0 0 1 1 0 0 R: R : x 1 2 3", {("y", 2): 1}),
        (
            "T: R uniform R: R 1 2 3 4 5 6 7 8 9",
            {("x", 1): 1 / 3, ("y", 2): 1 / 3, ("z", 3): 1 / 3},
        ),
        ("start: z T: R : x reset", {("z", -0.1): 1}),
        ("R: R : x : x 5 R: * : x : * : * 0", {("x", 0): 1}),
    ],
)
def test_later_statements_overwrite_earlier_ones(load, statements, expected):
    world = load(MDP + statements + " R: L : * : * 1")
    assert outcomes(world, "x", "R") == approx(expected)


@pytest.mark.parametrize(
    ("statement", "start"),
    [
        ("start: y", [0, 1, 0]),
        ("start: 2", [0, 0, 1]),
        ("start: 1 0 0", [1, 0, 0]),
        ("start: 0.2 0.3 0.5", [0.2, 0.3, 0.5]),
        ("start: uniform", [1 / 3] * 3),
        ("start: x z", [0.5, 0, 0.5]),
        ("start include: 0 y", [0.5, 0.5, 0]),
        ("start exclude: x", [0, 0.5, 0.5]),
    ],
)
def test_starts(load, statement, start):
    assert load(MDP + statement).start == approx(start)


@pytest.mark.parametrize(
    ("statements", "reward"),
    [
        ("R: * : * : * : * 3", 3),
        ("R: * : * : * : lit 4", 3),
        ("R: * : * : * 8 4", 5),
        ("R: * : * 8 4 1 1 1 1 O: L uniform", 6),
        ("R: * : * : * 8 4 OO: L : x : x 1 0", 8),
    ],
)
def test_rewards_are_averaged_over_observations(load, statements, reward):
    world = load(POMDP + statements)
    assert outcomes(world, "x", "L") == {("x", reward): 1}
    assert "visible" in world.about.assumptions[0].text


def test_costs_are_negated(load):
    world = load(MDP.replace("rewards", "cost"))
    assert set(world.reward) == {0.1}
    assert "Costs" in world.about.assumptions[0].text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MDP + "T: L : x : y 0.5", "line 4: state 'x', action 'L': probabilities sum to 1.5"),
        (MDP + "T: L : w : y 1", "line 6: 'w' is not one of the 3 states"),
        (MDP + "T: L : 3 : y 1", "line 6: '3' is not one of the 3 states"),
        (MDP + "T: L 1 0 0 0 1", "line 6: expected 9 number(s), not 5"),
        (MDP + "T: L : x : x", "line 6: expected 1 number(s), not 0"),
        (MDP + "R: L : x : x inf", "line 6: 'inf' is not a finite number"),
        (MDP + "start: 1 1 0", "start: probabilities sum to 2"),
        (MDP + "stats: 3", "line 6: unknown keyword 'stats'; did you mean"),
        (MDP + "T: L : x reset start: y", "must come before"),
        (HEAD + "T: * identity", "cut short"),
        (POMDP + "R: * : * : * 8 4 O: R : y : dim 1", "O: R : y must hold probabilities"),
        ("states: 1000000000 actions: 2", "line 1: 1,000,000,000 states"),
        ("states: 20000 actions: 2 T: * uniform R: * : * : * 1", "past the limit"),
    ],
)
def test_faulty_files(refusal, text, message):
    assert message in refusal(text)


def test_wildcards_cost_no_dense_table(load):
    text = "states: 10000 actions: 4 T: * uniform T: * : * : * 0 T: * : * : 7 1 R: * : * : * 1"
    tracemalloc.start()
    world = load(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(world.reward) == 40_000
    assert peak < 30e6  # dense, it would be 3,200e6


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.tuples(*[st.integers(ANY, 2)] * 3), st.integers(0, 2)), max_size=12))
def test_a_wildcard_table_is_a_dense_one(entries):
    table, dense = WildcardTable(3, 3, 3), np.zeros((3, 3, 3))
    for cell, value in entries:
        table.write(cell, value, 0)
        dense[tuple(slice(None) if index == ANY else index for index in cell)] = value
    np.testing.assert_array_equal(table.at(*np.indices(dense.shape)), dense)
    np.testing.assert_array_equal(table.support(), dense.nonzero())
