"""Independent arithmetic on worlds, and writers of every format, for the tests and benchmarks."""

import io
import json
from collections import Counter

import numpy as np
from scipy.io import savemat


def optimal(world, gamma=None):
    """Each state's optimal value by its name, from plain value iteration."""
    gamma = world.about.settings.gamma if gamma is None else gamma
    value = np.zeros(len(world.state_names))
    for _ in range(20_000):
        target = world.reward + gamma * ~world.ends * value[world.next_state]
        before = value.copy()
        value[: world.n_states] = world.state_max(world.over_outcomes(target))
        if np.abs(value - before).max() < 1e-11:
            return dict(zip(world.state_names, value, strict=True))
    raise AssertionError("the values do not settle")


def start_value(world, gamma=None):
    return world.start @ list(optimal(world, gamma).values())[: world.n_states]


def outcomes(world, state, action):
    """The chance of each (next state, reward)."""
    chances = Counter()
    for outcome in range(len(world.reward))[world.outcomes(world.pair(state, action))]:
        following = world.state_names[world.next_state[outcome]]
        chances[following, world.reward[outcome]] += world.probability[outcome]
    return dict(chances)


def assert_same_model(one, other):
    assert one.state_names == other.state_names
    assert one.action_names == other.action_names
    for name in (
        "first_pair",
        "pair_action",
        "first_outcome",
        "next_state",
        "reward",
        "noise",
        "ends",
    ):
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name))
    np.testing.assert_allclose(one.probability, other.probability, rtol=1e-14)
    np.testing.assert_allclose(one.start, other.start, rtol=1e-14)


def random_rows(seed, n_states, n_actions, n_outcomes):
    """Rows of (state, action, next state, probability, reward); no pair repeats a next state."""
    random = np.random.default_rng(seed)
    state, action, turn = np.indices((n_states, n_actions, n_outcomes))
    following = (random.integers(n_states, size=(n_states, n_actions, 1)) + turn) % n_states
    chance = random.dirichlet(np.ones(n_outcomes), (n_states, n_actions))
    reward = random.normal(size=chance.shape).round(4) + 1e-5
    columns = (state, action, following, chance, reward)
    return list(zip(*(column.ravel().tolist() for column in columns), strict=True))


def dense(rows):
    n_states, n_actions = rows[-1][0] + 1, rows[-1][1] + 1
    P, R = np.zeros((2, n_actions, n_states, n_states))
    for state, action, following, chance, reward in rows:
        P[action, state, following], R[action, state, following] = chance, reward
    return P, R


def _lines(head, pattern, rows, tail=""):
    sizes = {"states": rows[-1][0] + 1, "actions": rows[-1][1] + 1}
    body = "".join(pattern.format(*row) + "\n" for row in rows)
    return (head.format(**sizes) + body + tail).encode()


def nested(rows):
    """As Gymnasium's table P."""
    table = {}
    for state, action, following, chance, reward in rows:
        outcome = (chance, following, reward, False)
        table.setdefault(state, {}).setdefault(action, []).append(outcome)
    return table


def _written(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def npz(**arrays):
    return _written(np.savez, **arrays)


def npy(array):
    return _written(np.save, array)


def mat(**arrays):
    return _written(savemat, arrays)


def _json_rows(rows):
    keys = ("state", "action", "next_state", "prob", "reward")
    listed = [dict(zip(keys, row, strict=True)) for row in rows]
    return json.dumps({"discount": 0.9, "transitions": listed}).encode()


WRITERS = {
    "csv": lambda rows: _lines("state,action,next,probability,reward\n", "{},{},{},{},{}", rows),
    "european csv": lambda rows: _lines(
        "Modell;;;;\n\nR;From;Action;To;P\n", "{4};{0};{1};{2};{3}", rows
    ).replace(b".", b","),
    "toml": lambda rows: _lines(
        "gamma = 0.9\ntransitions = [\n",
        "{{ state = {}, action = {}, next = {}, probability = {}, reward = {} }},",
        rows,
        "]\n",
    ),
    "cs747": lambda rows: _lines(
        "numStates {states}\nnumActions {actions}\nend -1\n",
        "transition {0} {1} {2} {4} {3}",
        rows,
        "mdptype continuing\ndiscount 0.9\n",
    ),
    "cassandra": lambda rows: _lines(
        "discount: 0.9\nvalues: reward\nstates: {states}\nactions: {actions}\n",
        "T: {1} : {0} : {2} {3}\nR: {1} : {0} : {2} {4}",
        rows,
    ),
    "json": _json_rows,
    "nested json": lambda rows: json.dumps(nested(rows)).encode(),
    "npz": lambda rows: npz(**dict(zip("PR", dense(rows), strict=True))),
    "mat": lambda rows: mat(**dict(zip("PR", np.moveaxis(dense(rows), 1, 3), strict=True))),
}
