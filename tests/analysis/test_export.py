import csv
import io
import json
import os
import shlex
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import sarsa_tui
from sarsa_tui import InputError, Run, open_run
from sarsa_tui.analysis import serialise
from sarsa_tui.analysis.command_lines import command_for, command_line, windows_line
from sarsa_tui.analysis.export import curve_csv, history_csv, to_csv
from sarsa_tui.analysis.serialise import to_json
from sarsa_tui.cli import commands
from sarsa_tui.learning.saving import save
from sarsa_tui.worlds.editing import edited_world, toggle_wall
from tests.support import arms, world_of


def read(text):
    """As a spreadsheet that respects quotes does: what is not quoted must be a number."""
    text = text.removeprefix("\ufeff").replace("True", "1").replace("False", "0")
    return list(csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC))


def test_the_csv_holds_the_figures_of_the_json():
    words = ["run", "slippery-4x3", "--steps", "5000"]
    table, document = (
        CliRunner().invoke(commands, [*words, it]).stdout for it in ("--csv", "--json")
    )
    header, *rows = read(table)
    pairs = [(it, action) for it in json.loads(document)["states"] for action in it["actions"]]
    assert len(set(header)) == len(header)
    for row, (state, action) in zip(rows, pairs, strict=True):
        assert row[:2] == [state["name"], action["name"]]
        for name, value in zip(header[2:], row[2:], strict=True):
            expected = action[name] if name in action else state[name.removeprefix("state_")]
            assert value == ("" if expected is None else expected)


@pytest.mark.parametrize(
    ("name", "cell"),
    [(it, f"'{it}") for it in ("=1+1", "+A1", "-2+3", "@SUM(1)", " =1")]
    + [(it, it) for it in ("1,2", "-1", 'a"b', "x;=1", "état")],
)
def test_names_stay_text_and_negative_numbers_stay_numbers(name, cell):
    run = Run(world_of((name, name, "end", 1, -2.5)), sarsa_tui.Settings(eta=1))
    run.advance(3)
    text = sarsa_tui.to_csv(sarsa_tui.report(run))
    assert read(text)[1][:3] == [cell, cell, -2.5]
    assert text.startswith("\ufeff") != name.isascii()
    assert read(history_csv(run, 0))[0] == ["step", cell]


def test_the_curve_and_the_history_follow_their_closed_forms():
    run = Run(arms(-2), sarsa_tui.Settings(eta=0.1))
    run.advance(50)
    assert read(curve_csv(run)) == [["episode", "return"], *([n, -2] for n in range(1, 51))]
    steps, values = np.array(read(history_csv(run, 0))[1:]).T
    assert steps[-1] == 50 and len(steps) > 10
    assert values == pytest.approx(-2 * (1 - 0.9**steps))

    endless = Run(world_of(("s", "a", "s", 1, 3)))
    endless.advance(500)
    header, *rows = read(curve_csv(endless))
    assert (header, {row[1] for row in rows}) == (["step", "reward_per_step"], {3})


@pytest.mark.skipif(os.name == "nt", reason="shlex reads the quotes of a POSIX shell")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("cliff", {}),
        ("cliff", {"algorithm": "sarsa-lambda", "lam": 0.5, "omega": 2}),
        ("cliff", {"beta": 2, "epsilon": 0.3, "policy": "softmax", "q0": -1e-7, "seed": 4}),
        ("windy", {"beta": 5, "policy": "epsilon-greedy", "eta": 1 / 3, "eta_decay": 99}),
        ("it's a $map; ok.txt", {"slip": 0.25, "step_reward": -2, "start": "0,1"}),
        ("-x", {"format": "grid", "beta": 2}),
    ],
)
def test_the_command_line_reproduces_the_run(tmp_path, monkeypatch, name, options):
    monkeypatch.chdir(tmp_path)
    if name not in ("cliff", "windy"):
        (tmp_path / name).write_text("S..\n.#G\n")
    run = open_run(name, **options)
    run.advance(3000)
    sarsa_tui.save(run, "f")
    for line in map(command_line, (run, open_run("f"))):
        assert line.startswith("sarsa-tui ")
        result = CliRunner().invoke(commands, [*shlex.split(line)[1:], "--json"])
        expected = json.loads(sarsa_tui.to_json(sarsa_tui.report(run)))
        assert json.loads(result.stdout) | {"world": name} == expected


def test_no_command_is_offered_that_would_give_another_run(tmp_path):
    (path := tmp_path / "map.txt").write_text("S.G\n")
    run = open_run(path)
    run.advance(10)
    path.write_text("S..G\n")
    with pytest.raises(InputError, match="has changed"):
        command_line(run)
    run.change(replace(run.settings, eta=0.5))
    with pytest.raises(InputError, match="by hand"):
        command_line(run)


@pytest.mark.parametrize(
    ("word", "quoted"),
    [(it, it) for it in ("cliff", "--max-steps", "1e-05", r"C:\maps\a.toml", "gym:Taxi-v3")]
    + [(it, f'"{it}"') for it in ("R&D.toml", "a|b", "a^b", "(1)", "a b", "0,1", "a;b", "<", "")]
    + [(it, f'"{it}"') for it in ("it's", "@a", "#a", "{a}", "C=cliff", "-0.5", "50%.txt")]
    + [("a b\\", '"a b\\\\"')],
)
def test_on_windows_all_but_plain_words_are_quoted(word, quoted):
    assert windows_line(["run", word]) == f"run {quoted}"


@pytest.mark.parametrize("word", ["%PATH%.toml", "$map.txt", "a`b", 'a"b'])
def test_on_windows_no_command_is_offered_that_a_shell_would_alter(word):
    with pytest.raises(InputError, match="PowerShell"):
        windows_line(["run", word])


def test_a_run_is_not_a_report():
    with pytest.raises(InputError, match=r"report\(run\)"):
        sarsa_tui.to_csv(open_run("cliff"))


@pytest.mark.parametrize("write", [to_csv, to_json])
@pytest.mark.parametrize("wrong", [None, "cliff", {}])
def test_anything_but_a_report_is_refused(write, wrong):
    with pytest.raises(InputError, match="takes a report"):
        write(wrong)


@pytest.mark.parametrize(("world", "steps"), [("cliff", 0), ("cliff", 300), ("max-bias", 1e5)])
def test_json_written_by_column_holds_every_figure(monkeypatch, world, steps):
    monkeypatch.setattr(serialise, "_PAIRS_AT_A_TIME", 10)
    report = sarsa_tui.run(world, steps=steps)
    states = json.loads(to_json(report), parse_constant=pytest.fail)["states"]
    actions = [action for state in states for action in state["actions"]]
    assert [
        (it["name"], one["name"]) for it in states for one in it["actions"]
    ] == report.pair_names
    for objects, columns in ((states, report.states), (actions, report.pairs)):
        for key, column in columns.items():
            expected = [None if it != it or it == np.inf else it for it in column.tolist()]
            assert [it[key] for it in objects] == expected


def test_a_hint_does_not_name_a_world_that_has_been_edited(tmp_path):
    cliff = open_run("cliff", slip=0.1).world
    assert command_for("limit", cliff, cliff.about.settings) == "sarsa-tui limit cliff --slip 0.1"
    save(open_run(edited_world(cliff, toggle_wall(cliff.grid, (0, 1))), gamma=0.5), tmp_path / "r")
    run = open_run(tmp_path / "r")
    assert command_for("limit", run.world, run.settings) == "sarsa-tui limit WORLD --gamma 0.5"
