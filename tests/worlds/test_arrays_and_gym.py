import io
import sys
import zipfile
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from pytest import approx
from scipy import sparse

from sarsa_tui.errors import InputError
from sarsa_tui.worlds.grid import grid_world
from sarsa_tui.worlds.load import load_world
from tests.worlds.support import assert_same_model, npz, optimal, start_value

# pymdptoolbox's forest example, whose documentation gives the values at γ = 0.9.
P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
R = np.array([[0, 0], [0, 1], [4, 2]])
FOREST = approx({"0": 26.244, "1": 29.484, "2": 33.484})
FULL_R = np.broadcast_to(R.T[:, :, None], P.shape)


@pytest.mark.parametrize(
    "arrays",
    [
        (P, R),
        (P.tolist(), R.tolist()),
        (P, FULL_R),
        ([sparse.csr_matrix(matrix) for matrix in P], R),
        ([sparse.coo_array(matrix) for matrix in P], [sparse.csr_array(part) for part in FULL_R]),
    ],
)
def test_arrays(arrays):
    assert optimal(load_world(arrays)) == FOREST


def test_a_reward_for_each_state():
    assert list(load_world((P, [1, 2, 3])).mean_reward) == approx([1, 1, 2, 2, 3, 3])


def test_npz(load):
    assert optimal(load(npz(P=P, R=R))) == FOREST
    world = load(npz(p=P, r=R, discount=0.5, start=2))
    assert (world.about.settings.gamma, list(world.start)) == (0.5, [0, 0, 1])


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def header_only(shape):
    file = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (npz(P=P.astype(object), R=R), "pickled objects are never loaded"),
        (npz(P=P), "needs arrays called P and R"),
        (npz(P=np.ones((2, 3, 4)), R=R), "but its shape is (2, 3, 4)"),
        (npz(P=P, R=R.T), "R must have the shape"),
        (npz(P=P / 2, R=R), "entry [0, 0, 0]: state '0', action '0': probabilities sum to 0.5"),
        (npz(P=P, R=R, gamma=2), "gamma must be"),
        (npz(P=P, R=R)[:300], "not a readable .npz"),
        (zipped(P=header_only((4, 10**9, 10**9)), R=header_only((1,))), "outside the limits"),
        (zipped(P=header_only((4, 10**5, 10**5)), R=header_only((1,))), "past the limit"),
        (zipped(P=header_only((10**15, 0, 0)), R=header_only((1,))), "outside the limits"),
        (zipped(P=header_only((1, 2, 2)), R=header_only((10**8,))), "larger than P"),
        (zipped(**{"[Content_Types].xml": ""}), "save the table as CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faulty_npz(refusal, content, message):
    assert message in refusal(content)


@pytest.mark.parametrize("arrays", [(1, 2), ([[1], [1, 2]], R), (P, None), ([], []), (P * 1j, R)])
def test_faulty_arrays(arrays):
    with pytest.raises(InputError, match=r"^arrays: [PR] must"):
        load_world(arrays)


@pytest.mark.parametrize(
    ("name", "value", "is_grid"),
    [("CliffWalking", -13, True), ("Taxi", 7.93, False), ("FrozenLake-v1", 0.542026, True)],
)
def test_gymnasium(name, value, is_grid):
    world = load_world(f"gym:{name}")
    assert start_value(world) == approx(value, abs=1e-6)
    assert (world.grid is not None) == is_grid


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("FrozenLake-v1", {"is_slippery": False}),
        ("FrozenLake-v1", {"desc": ["SFS", "FHG"]}),
        ("CliffWalking-v1", {"is_slippery": True}),
    ],
)
def test_a_drawn_environment_is_its_table(name, options):
    env = gymnasium.make(name, **options).unwrapped
    world = load_world(env)
    plain = SimpleNamespace(P=env.P, initial_state_distrib=env.initial_state_distrib)
    table = load_world(SimpleNamespace(unwrapped=plain))
    assert start_value(world, 0.9) == approx(start_value(table, 0.9))
    assert_same_model(world, grid_world(world.grid, world.about))


def test_an_altered_table_is_not_drawn():
    env = gymnasium.make("FrozenLake-v1")
    env.unwrapped.P[4][0] = [(1.0, 15, 7.0, True)]
    world = load_world(env)
    assert world.grid is None
    assert optimal(world)["4"] == approx(7)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("this:Taxi-v4", "no such toy-text"),
        ("CartPole-v1", "no such toy-text"),
        ("FrozenLake-v0", "did you mean 'FrozenLake-v1'"),
        ("Blackjack-v1", "as a table"),
    ],
)
def test_other_environments_are_refused(name, message):
    with pytest.raises(InputError, match=f"^gym:{name}: .*{message}"):
        load_world(f"gym:{name}")
    assert "this" not in sys.modules


def test_without_gymnasium(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(InputError, match=r"pip install"):
        load_world("gym:Taxi")
