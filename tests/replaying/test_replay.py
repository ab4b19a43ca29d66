import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import sarsa_tui
from sarsa_tui import InputError, open_run, replay
from sarsa_tui.agents.rules import RULES
from tests.cli.test_commands import call
from tests.support import HOMEWORK, HOMEWORK_ANSWER, values_of

HEADER = "state;action;reward;next_state"
EPISODE = ["0,0;right;-1;0,1", "0,1;right;-1;0,2", "0,2;down;-1;1,2", "1,2;down;9;2,2"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "homework.toml").write_text(HOMEWORK)
    return tmp_path


def written(*lines, name="steps.csv"):
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return name


def values(result):
    return values_of(result.world, result.q)


@pytest.mark.parametrize("options", [{"world": "homework.toml"}, {"eta": 0.5, "gamma": 0.9}])
def test_the_homework_comes_out(options):
    assert values(replay(written(HEADER, *EPISODE * 2), **options)) == approx(HOMEWORK_ANSWER)


def test_the_command_prints_each_update_and_then_the_table():
    line = f"replay {written(HEADER, *EPISODE * 2)} --world homework.toml"
    text = call(line).stdout
    assert re.search(r"7  Q\(0,2 down\) +← −0.5 \+ 0.5·\[−1 \+ 0.9·4.5 − \(−0.5\)\] += 1.275", text)
    assert re.search(r"\n0,2 +0 +0 +1.275 +0\n", text)
    found = json.loads(call(line, "--json").stdout)
    expected = {"state": "0,2", "action": "down", "target": 3.05, "delta": 3.55, "before": -0.5}
    assert found["updates"][6] == approx(expected | {"after": 1.275, "step": 7, "reward": -1})
    assert found["states"][0]["actions"][1] == {"name": "right", "q": approx(-0.975)}
    again = open_run("homework.toml", q0=written(call(line, "--csv").stdout, name="q.csv"))
    assert values(again) == approx(HOMEWORK_ANSWER)


def test_steps_may_be_typed_as_people_type_them():
    rows = [
        "(0, 0)\tR\t−1\t(0, 1)",
        "",
        "(0,1)\teast\t-1.0\t0 2",
        "0,2\t↓\t-1\t1,2",
        "1,2\tDown\t9\t",
    ]
    name = written("Exercise 3", "S\tA\tR\tS'", *rows * 2)
    assert values(replay(name, world="homework.toml")) == approx(HOMEWORK_ANSWER)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["0,0;right;-1;1,0"], "line 2: 0,0 right cannot lead to 1,0 for −1; it can lead to 0,1"),
        ([*EPISODE[:3], "1,2;down;10;2,2"], "line 5: 1,2 down cannot lead to 2,2 for 10; .* for 9"),
        (["0,0;right;-1;"], "line 2: 0,0 right cannot lead to an end"),
        ([EPISODE[0], "7,7;right;-1;0,1"], "line 3: homework.toml has no state '7,7'"),
        (["2,2;right;-1;0,1"], "line 2: state '2,2' of homework.toml is terminal"),
        (["0,0;jump;-1;0,1"], "line 2: state '0,0' has no action 'jump'"),
        (EPISODE[:2], "line 3: the update needs the next action in 0,2, but no row follows"),
        (EPISODE[:1] + EPISODE, "line 2: .* in 0,1, but the next row starts elsewhere"),
    ],
)
def test_a_step_that_does_not_fit_is_refused_by_its_line(rows, message):
    with pytest.raises(InputError, match=f"^steps.csv: {message}"):
        replay(written(HEADER, *rows), world="homework.toml")


def test_only_a_rule_that_uses_the_next_action_needs_one():
    name, table = written(HEADER + ";done", "A;go;1;B;no"), {"B": {"go": 2, "stay": 6}}
    with pytest.raises(InputError, match="line 2: the update needs the next action in B"):
        replay(name)
    settings = {"q0": table, "eta": 0.5, "gamma": 0.5, "epsilon": 0.5}
    assert values(replay(name, algorithm="q-learning", **settings))["A go"] == 2
    assert values(replay(name, algorithm="expected-sarsa", **settings))["A go"] == 1.75
    assert values(replay(written(HEADER + ";a'", "A;go;1;B;go"), **settings))["A go"] == 1


def test_an_eta_column_holds_unless_eta_is_given():
    name = written(HEADER + ";alpha", "A;go;8;;1", "A;go;0;;0.25")
    assert (replay(name).q[0], replay(name, eta=0.5).q[0]) == (6, 2)


@pytest.mark.parametrize("algorithm", RULES)
@pytest.mark.parametrize(
    "line",
    ["slippery-4x3 --steps 5001 --max-steps 9", "max-bias --steps 700 --eta-decay 300 --seed 3"],
)
def test_replaying_a_runs_log_gives_its_table_exactly(algorithm, line):
    run = call(f"run {line} --algorithm {algorithm} --log log.csv --json")
    command = shlex.split(run.stderr.partition(": sarsa-tui ")[2])
    tables = (
        [action["q"] for state in json.loads(it.stdout)["states"] for action in state["actions"]]
        for it in (run, call("", *command, "--json"))
    )
    assert next(tables) == next(tables)


def test_a_log_tells_what_each_step_changed():
    run = open_run("homework.toml", algorithm="n-step-sarsa", n_step=2)
    for action in ("right", "right", "down", "down"):
        run.advance(0)
        run.drive(run.world.pair(run.world.state_names[run.state], action))
    sarsa_tui.save_log(run, "log.csv")
    assert Path("log.csv").read_text().splitlines()[1:] == [
        '1,"0,0","right",-1.0,"0,1","right",0,0,0.5,0,"","","","","",""',
        '2,"0,1","right",-1.0,"0,2","down",0,0,0.5,1,"0,0","right",-1.9,-1.9,0.0,-0.95',
        '3,"0,2","down",-1.0,"1,2","down",0,0,0.5,1,"0,1","right",-1.9,-1.9,0.0,-0.95',
        '4,"1,2","down",9.0,"2,2","",1,0,0.5,2,"0,2","down",7.1,7.1,0.0,3.55',
    ]


def test_a_log_says_whether_it_gives_the_table():
    run = open_run("cliff")
    run.advance(20)
    run.change(eta=0.7)
    run.drive(run.world.pairs(run.state).start)
    run.advance(20)
    note = sarsa_tui.save_log(run, "log.csv")
    assert note == "This gives the same table: sarsa-tui replay log.csv --world cliff"
    assert replay("log.csv", world="cliff").q.tolist() == run.q.tolist()
    run.advance(5000)
    assert "latest 2,048 steps" in sarsa_tui.save_log(run, "log.csv")


def test_every_update_is_listed_however_many_traces_there_are():
    ring = [f"{n % 300};on;1;{(n + 1) % 300};on" for n in range(900)]
    result = replay(
        written(HEADER + ";next_action", *ring), algorithm="sarsa-lambda", lam=1, gamma=1
    )
    steps = result.to_dict()["step"]
    assert np.bincount(steps)[1:].tolist() == [min(n, 300) for n in range(1, 901)]
