"""Small files in the shapes that people publish, with optimal values worked out by hand."""

import json
import shlex

import numpy as np
import pytest
from click.testing import CliRunner
from pytest import approx

from sarsa_tui.cli import commands
from sarsa_tui.learning.opening import open_world
from sarsa_tui.worlds.assume import still_assumed
from tests.worlds.support import mat, npy, npz, optimal, start_value

HEADER = "state,action,next_state,probability,reward\n"
HAZARD = ".....\nSCCCG\n"
LETTERS = "wwwww\nwa-gw\nwwwww\n"
TRANSITIONS = "dock,sail,port,0.5\ndock,sail,dock,0.5\n"
SAIL = {"state": "dock", "action": "sail", "next": "port", "probability": 1, "reward": 4}

# Both have the axes (state, action, next state). Here the action chooses the next state.
SQUARE = np.array([np.eye(2)] * 2)
SQUARE_R = np.array([[0, 1], [0, 3]])
# Here action 0 stays, and action 1 moves on in a circle.
CIRCLE = np.stack([np.eye(3), np.roll(np.eye(3), 1, axis=1)], axis=1)
CIRCLE_R = np.array([[2, 0], [0, 1], [3, 0]])


def said(world):
    return " ".join(map(str, world.about.assumptions))


@pytest.mark.parametrize(
    ("text", "options", "value"),
    [
        ("S 0 0 6", {"slip": 0}, 6 * 0.9**3),
        ('grid: """\n -3\n  S\n  7\n"""\ndiscount: "0.8"\nnoise: "0.0"\n', {}, 5.6),
        ("3,5\n#####\n#S.G#\n#####\n", {}, -2),
        ("My maze\n3 5\n#####\n#S.G#\n#####\n", {}, -2),
        ('["SFF",\n "HFG"]', {"slip": 0}, 0.99**2),
        ("1 1 1 1\n1 0 3 1\n1 1 1 1", {}, -1),
        ("0 1\n0 3", {"legend": "1=wall,3=goal"}, -1.5),
        (HAZARD, {"legend": "C=cliff"}, -6),
        (HAZARD, {"legend": {"C": -0.5}}, -5.5),
        (LETTERS, {"legend": "w=wall,a=start,g=goal,-=floor"}, -2),
        ("S -1 10", {"legend": "-1=-1", "slip": 0}, -1 + 10 * 0.9**2),
        ("1,1,1,1,1\n1,2,0,0,1\n1,0,1,0,1\n1,1,0,3,1\n1,1,1,1,1", {}, -4),
    ],
)
def test_start_values_of_grids(load, text, options, value):
    assert start_value(load(text, **options)) == approx(value)


@pytest.mark.parametrize(
    ("text", "value"),
    [("0,0,3\n0,0,1\n", 3 * 0.9**2), ("0,0,0,4\n0,0,0,-2\n0,0,0,0\n", 4 * 0.9**3)],
)
def test_zero_is_the_floor_of_a_grid_of_rewards(load, text, value):
    world = load(text, slip=0)
    assert optimal(world)["0,0"] == approx(value)
    assert "0 is floor" in said(world)


@pytest.mark.parametrize(
    ("text", "state", "value"),
    [
        (HEADER + '"# 1",go,b,1,2\nb,go,"# 1",1,3\n', "b", 16 / 3),
        (HEADER + "# 1,go,b,1,2\nb,go,# 1,1,3\n", "b", 16 / 3),
        ("# s a s' T r\n0 0 0 0.5 1\n0 0 1 0.5 3\n", "0", 8 / 3),
        ("s,a,next,prob,reward,terminal\ndock,sail,port,1,4,false\nport,,port,1,0,true", "dock", 4),
        ("# state, action, next state, reward\n# 0, 1, 1, 5\ndiscount: 0.5\nvalues: reward\n"
         "states: 1\nactions: 1\nT: * identity\nR: 0 : 0 : * - 1\n", "0", -2),
        (json.dumps({"discount": 0.5, "transitions": [SAIL]}), "dock", 4),
        ('{"0": {"0": [[0.5, 0.0, 1, false], [0.5, 0, 3, true]]}}', "0", 8 / 3),
    ],
)  # fmt: skip
def test_values_of_models_at_half_discount(load, text, state, value):
    assert optimal(load(text), 0.5)[state] == approx(value)


@pytest.mark.parametrize(
    ("content", "axes", "values", "words"),
    [
        (npz(P=SQUARE, R=SQUARE_R), "sas", [4, 6], ""),
        (npz(P=SQUARE, R=SQUARE_R), None, [2, 6], "as (action, state, next state); give --axes"),
        (npz(P=CIRCLE, R=CIRCLE_R), None, [4, 4, 6], "as (state, action, next state)"),
        (mat(P=CIRCLE.transpose(0, 2, 1), R=CIRCLE_R), None, [4, 4, 6], "numbered from 0"),
        (npz(P=CIRCLE, R=CIRCLE_R, p=CIRCLE / 2, r=-CIRCLE_R), None, [4, 4, 6], "left out: p, r"),
    ],
    ids=["given", "square", "state first", "matlab", "extra keys"],
)
def test_arrays_say_how_they_were_read(load, content, axes, values, words):
    world = load(content, axes=axes)
    assert list(optimal(world, 0.5).values()) == approx(values)
    assert words in said(world)


def test_a_state_pays_its_reward_on_leaving(load, tmp_path):
    (rewards := tmp_path / "rewards.csv").write_text("dock,2\nport,0\n")
    assert optimal(load(TRANSITIONS, rewards=rewards), 0.5)["dock"] == approx(8 / 3)
    rewards.write_text("dock,2\nport,12\n")
    assert optimal(load(TRANSITIONS, rewards=rewards), 0.5)["dock"] == approx(20 / 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dock,2\ndok,0", "line 2: the transitions have no 'dok'; did you mean 'dock'?"),
        ("dock,2\ndock,3", "line 2: this reward is given twice"),
    ],
)
def test_faulty_reward_files(refusal, tmp_path, text, message):
    (rewards := tmp_path / "rewards.csv").write_text(text)
    assert f"rewards.csv: {message}" in refusal(TRANSITIONS, rewards=rewards)


def test_episodes_without_loops_are_not_cut(load):
    world = load(HEADER + "s,two,m,1,0.1\nm,go,end,1,0.2\ns,one,end,1,0.3\n")
    assert world.about.settings.max_steps == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HAZARD, "--legend C=cliff"),
        (TRANSITIONS, "--rewards FILE"),
        ("etat,action,suivant,proba,gain\nquai,partir,port,1,4", "has etat, action, suivant"),
        ("discount: 0.5\ntransitions:\n  dock:\n    sail:\n      - {next: port}", "like YAML"),
        ("Width=3\nHeight=1\nExits={1={2,0,+6}}\n", "`sarsa-tui new FILE`"),
        ("2\n1\n1.5\t2.5\t\n0.0\t0.0\t\n0.5\t0.5\t\n0.0\t1.0\t\n0.5\n", "matrices of bare numbers"),
        (npy(SQUARE), "give R's file with --rewards FILE"),
        ("-0.04 -0.04 1\n-0.04 # -1", "--legend=-0.04=-0.04"),
        ('// mine\n{"transitions": []}', "not valid JSON"),
        ('{"name": 1, "name": 2}', "'name' is given twice"),
        ("dock,2\nport,0\n", "none of the known formats"),
    ],
    ids=range(11),
)
def test_a_refusal_names_the_cause_and_the_way_forward(refusal, content, message):
    assert message in refusal(content)


@pytest.mark.parametrize(("text", "value"), [(HAZARD, -6), (LETTERS, -2)])
def test_the_legend_of_a_refusal_can_be_typed_as_it_stands(refusal, tmp_path, text, value):
    advice = shlex.split(refusal(text).partition("as in ")[2])
    target = tmp_path / "out.toml"
    CliRunner().invoke(commands, ["convert", str(tmp_path / "model.txt"), str(target), *advice])
    assert start_value(open_world(target)[0]) == value


def test_a_second_plausible_reading_is_named(load):
    assert "--format grid" in said(load("0,0,1,1,0\n1,0,0,1,2\n"))
    assert "--legend 3=exit" in said(load("2 0 1\n0 0 3\n"))
    assert "--legend=-1=-1" in said(load("S -1 -1 10"))
    assert "'Up' and 'up' are" in said(load(HEADER + "x,Up,y,1,1\ny,up,z,1,1"))


WALLED_IN = 'step_reward = -1\nmap = "S#.G"\ntiles.G = { terminal = true, reward = 1 }\n'


@pytest.mark.parametrize(
    "text",
    [
        WALLED_IN,
        WALLED_IN.replace("S", ".") + 'learning.start = "0,0"',
        "S _ # 5",
        "SFHG",
        "numStates 3\nnumActions 1\nstart 0\nend 2\ntransition 0 0 0 -1 1\ntransition 1 0 2 1 1",
    ],
)
def test_a_goal_that_cannot_be_reached_is_reported(load, text):
    assert "No way leads from " in said(load(text))


def test_whether_the_goal_can_be_reached_follows_the_chosen_start(load):
    def notes(text, start):
        return [it for it in still_assumed(*open_world(load(text), start=start)) if "way" in it]

    assert notes(WALLED_IN, "0,2") == []
    assert notes(WALLED_IN.replace("S#.", ".#S"), None) == []
    assert notes(WALLED_IN.replace("S#.", ".#S"), "0,0") == [
        "No way leads from 0,0 to the goal at 0,3."
    ]
