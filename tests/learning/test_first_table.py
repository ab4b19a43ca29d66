import numpy as np
import pandas
import pytest
from click.testing import CliRunner

import sarsa_tui
from sarsa_tui import InputError, open_run
from sarsa_tui.cli import commands
from tests.support import HOMEWORK, values_of


def test_a_table_reads_back_in_every_shape(tmp_path):
    run = open_run("slippery-4x3")
    run.advance(2000)
    (tmp_path / "q.csv").write_text(sarsa_tui.to_csv(sarsa_tui.report(run)), encoding="utf-8")
    long = run.to_pandas()
    wide = long.pivot(index="state", columns="action", values="q")  # in alphabetical order
    flat = {(state, action): q for state, action, q in long.itertuples(index=False)}
    nested = wide.to_dict("index")
    for q0 in (tmp_path / "q.csv", run.q, run.q_table(), run.q_grid(), long, wide, flat, nested):
        assert open_run("slippery-4x3", q0=q0).q.tolist() == run.q.tolist()


def test_an_array_may_have_rows_for_numbered_terminal_states():
    moves = np.array([[[1, 0, 0], [1, 0, 0], [0, 1, 0]]], float)  # state 0 is terminal
    run = open_run((moves, np.array([[0.0], [1], [1]])), q0=[[0], [10], [20]])
    assert values_of(run.world, run.q) == {"1 0": 10, "2 0": 20}


@pytest.mark.parametrize("name", ["q.csv", "./first"])
@pytest.mark.parametrize("is_typed", [False, True])
def test_a_written_world_finds_its_table_from_any_folder(tmp_path, monkeypatch, name, is_typed):
    monkeypatch.chdir(tmp_path)
    for folder, value in (("old", 7), (".", 9), ("new", 11)):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / name).write_text(f'state,action,q\n"0,1",up,{value}')
    (tmp_path / "old/w.toml").write_text(HOMEWORK.replace("eta = 0.5", f"q0 = '{name}'"))
    typed = ["--q0", name] if is_typed else []
    assert CliRunner().invoke(commands, ["convert", "old/w.toml", "new/w.toml", *typed]).output
    assert open_run("new/w.toml").q.max() == (9 if is_typed else 7)
    assert open_run("old/w.toml", q0=name).q.max() == 9
    assert str(tmp_path) not in (tmp_path / "new/w.toml").read_text()


def test_a_world_names_a_table_in_its_own_folder(tmp_path):
    (tmp_path / "w.toml").write_text(HOMEWORK.replace("eta = 0.5", "q0 = 'q.csv'"))
    (tmp_path / "q.csv").write_text("state;Up;R\n(0,1);2;-3\n2,2;0;0")
    run = open_run(tmp_path / "w.toml")
    assert values_of(run.world, run.q) == {"0,1 up": 2, "0,1 right": -3}


@pytest.mark.parametrize(
    ("q0", "message"),
    [
        ({("9,9", "up"): 1}, "no state '9,9'"),
        ({"0,3": {"up": 1}}, "is terminal"),
        ({((0, 0), "jump"): 1}, "no action 'jump'"),
        ({("0,0", "up"): 1, ((0, 0), "north"): 2}, "0,0 up has a value already"),
        ({"0,0": 1}, "a mapping must be"),
        ({("0,0", "up"): "high"}, r"Q\(0,0 up\) must be a number"),
        (np.zeros((4, 9)), r"the shape \(9, 4\) or \(3, 4, 4\) or \(36,\), not \(4, 9\)"),
        (np.full(36, np.nan), "must be finite"),
        (pandas.Series([1.0]), "a mapping must be"),
        ("exakt", "q0 must be a number .* 'exact', or a file"),
        ("nowhere.csv", "nowhere.csv: no such file"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(q0, message):
    with pytest.raises(InputError, match=message):
        open_run("slippery-4x3", q0=q0)
