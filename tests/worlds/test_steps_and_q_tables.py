"""Steps and Q-tables as people type them, and the names in them."""

import numpy as np
import pytest
from click.testing import CliRunner

from sarsa_tui.cli import commands
from sarsa_tui.errors import InputError
from sarsa_tui.learning.opening import open_run, open_world
from sarsa_tui.learning.transfer import carried_over
from sarsa_tui.worlds.editing import edited_world, toggle_wall
from sarsa_tui.worlds.formats.q_table import read_q_table
from sarsa_tui.worlds.formats.steps import read_steps
from sarsa_tui.worlds.load import load_world
from sarsa_tui.worlds.names import find_actions, find_states, refuse_near_twins

HEADER = "state,action,reward,next_state\n"


@pytest.fixture
def file(tmp_path):
    def file(text):
        (path := tmp_path / "typed.csv").write_text(text, encoding="utf-8", newline="")
        return path

    return file


@pytest.mark.parametrize(
    "text",
    [
        HEADER + '"0,0",right,-1.5,"0,1"\n"0,1",down,10,"1,1"\n',
        HEADER + "0,0,right,-1.5,0,1\n0,1,down,10,1,1",
        HEADER + '"0,0", right, -1.5, "0,1"\n\n,,,\n# a remark\n"0,1", down, +10, "1,1"',
        "\ufeffWeek 3\r\n\r\nS';R;A;S\r\n0,1;−1,5;right;0,0\r\n1,1;10;down;0,1\r\n",
        "t\tS_t\tA_t\tR_{t+1}\tS_{t+1}\n0\t0,0\tright\t-1.5\t0,1\n1\t0,1\tdown\t10\t1,1",
        "obs  action  reward  next_obs\n-------\n0,0  right  -1.5  0,1\n0,1  down  10  1,1",
        "|s|a|r|s'|\n|--|--|--|--|\n| 0,0 | right | -1.5 | 0,1 |\n| 0,1 | down | 10 | 1,1 |",
    ],
)
def test_spellings_of_the_same_steps(file, text):
    steps = read_steps(file(text))
    states, actions = np.array(steps.state_names), np.array(steps.action_names)
    assert list(states[steps.state]) == ["0,0", "0,1"]
    assert list(states[steps.next_state]) == ["0,1", "1,1"]
    assert (list(actions[steps.action]), list(steps.reward)) == (["right", "down"], [-1.5, 10])
    assert steps.done is steps.next_action is steps.eta is steps.episode is steps.truncated is None


def test_the_optional_columns(file):
    header = "episode,s,a,r,s',alpha,a',done,truncated\n"
    steps = read_steps(file(header + "7,x,go,1,y,0.5,go\n\n,y,go,1,,0.25,-,yes\n8,x,go,1,y,1,,0,1"))
    assert (steps.action_names, list(steps.next_action)) == (["go"], [0, -1, -1])
    assert (list(steps.done), list(steps.truncated)) == ([0, 1, 0], [0, 0, 1])
    assert (list(steps.eta), list(steps.episode)) == ([0.5, 0.25, 1], [0, 0, 1])
    assert steps.next_state[1] == -1
    assert [steps.place(row) for row in range(3)] == ["line 2", "line 4", "line 5"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("state,action,reward\nx,y,1", "line 1: no column is called 'next_state'"),
        (HEADER, "the table has no rows"),
        (HEADER + "x,y,1,z\n\nx,,1,z", "line 4: no action"),
        (HEADER + "x,y,one,z", "line 2: 'one' is not a number"),
        (HEADER + "x,y,1_0,z", "line 2: '1_0' is not a number"),
        (HEADER + 'x,y,1,"z\nx,y,1,z', "line 3: a quotation mark"),
        ("s,a,r,s',eta\nx,y,1,z,2", "line 2: eta must be from 0 to 1"),
    ],
)
def test_faulty_steps(file, text, message):
    with pytest.raises(InputError, match=f"typed.csv: {message}"):
        read_steps(file(text))


def entries(table):
    pairs = zip(table.state, table.action, table.q, strict=True)
    return {(table.state_names[s], table.action_names[a]): q for s, a, q in pairs}


@pytest.mark.parametrize(
    "text",
    [
        'state,action,q\n"0,0",up,1.5\n"0,0",down,2\n"0,1",up,0.25',
        "Start values\nQ(s,a),A,S\n1.5,up,0,0\n2,down,0,0\n0.25,up,0,1",
        "My table, week 3\nstate,up,down\n0,0,1.5,2\n0,1,0.25,",
        "state;up;down\n0,0;1,5;2\n0,1;0,25;-",
        "up down\n0,0 1.5 2\n0,1 0.25 -",
        'action,"0,0","0,1"\nup,1.5,0.25\ndown,2,',
        "| Q | up | down |\n|---|---|---|\n| 0,0 | 1.5 | 2 |\n| 0,1 | 0.25 | |",
    ],
)
def test_spellings_of_one_q_table(file, text):
    expected = {("0,0", "up"): 1.5, ("0,0", "down"): 2, ("0,1", "up"): 0.25}
    assert entries(read_q_table(file(text))) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("state,action,q\nx,a,1\nx,b,1\nx,a,2", "line 4: state 'x' has two values for 'a'"),
        ("action,q\na,1", "line 1: no column is called 'state'"),
        ("state,a,b\nx,(1.5),2\ny,1,2\nz,3,4", r"line 2: '\(1.5\)' is not a number"),
        ("1,2\n3,4", "no header"),
    ],
)
def test_faulty_q_tables(file, text, message):
    with pytest.raises(InputError, match=f"typed.csv: {message}"):
        read_q_table(file(text))


def test_an_exported_table_reads_back_in(file, load):
    world = load("s,a,to,p,r\n=x,-go,# 1,1,1\n# 1,@a,=x,1,2\n# 1,b,end,1,3")
    arguments = ["run", world.about.file, "--steps", "0", "--q0", "0.1", "--csv"]
    table = read_q_table(file(CliRunner().invoke(commands, arguments).stdout))
    assert entries(table) == dict.fromkeys([("=x", "-go"), ("# 1", "@a"), ("# 1", "b")], 0.1)


def test_q0_may_be_an_array_for_a_run_alone():
    assert list(open_run("bandit", q0=np.array([1.0, 2.0])).q) == [1, 2]
    assert list(open_run("bandit", q0=np.float32(3)).q) == [3, 3]
    with pytest.raises(InputError, match="only a run"):
        open_world("bandit", q0=[1, 2])


def test_a_table_from_a_file_survives_a_wall_on_one_of_its_states(file):
    run = open_run("cliff", q0=file('state,action,q\n"0,0",up,1\n"0,1",up,2'))
    walled = edited_world(run.world, toggle_wall(run.world.grid, (0, 0)))
    assert carried_over(run, walled).q[walled.pair("0,1", "up")] == 2


def test_names_as_people_type_them():
    world = load_world("windy-king")
    typed = ["1,2", "(1, 2)", "[1,2]", "1 2", "１,２"]
    assert list(find_states(world, [*typed, "12"])) == [world.state("1,2")] * 5 + [-1]
    typed = ["up-right", "Up Right", "UP_RIGHT", "↗", "NE", "north-east", "ur"]
    assert list(find_actions(world, [*typed, "R", "jump"])) == [1] * 7 + [2, -1]


def test_a_loose_name_that_fits_two_states_fits_none(load):
    world = load("s,a,to,p,r\nab,go,AB,1,1\nAB,go,ab,1,1")
    assert list(find_states(world, ["AB", "ab", "Ab"])) == [1, 0, -1]
    with pytest.raises(InputError, match="'Right' and 'right' may be the same"):
        refuse_near_twins(["Right", "left", "right"])
