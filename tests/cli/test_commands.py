import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner
from pytest import approx

import sarsa_tui
from sarsa_tui.cli import commands
from sarsa_tui.worlds.bundled import bundled_worlds

STATE_KEYS = """name ranking gap gap_sigma margin rival flips flip_share policy_distance verdict
    bias_term exact_value predicted_margin critical_eta predicted_bias_term actions"""
ACTION_KEYS = """name q visits mean mean_error sigma update_mean update_rms residual exact
    predicted_sigma predicted_shift"""


def call(line, *more):
    return CliRunner().invoke(commands, [*line.split(), *map(str, more)], catch_exceptions=False)


def strict_json(line):
    return json.loads(call(line).stdout, parse_constant=pytest.fail)


def python(code, **more):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=120, **more)


@pytest.mark.parametrize("steps", ["0", "1", "10k"])
def test_run_gives_strict_json_with_the_promised_keys(steps):
    report = strict_json(f"run slippery-4x3 --alpha 0.1 --steps {steps} --json")
    assert report.keys() >= {"world", "settings", "steps", "episodes", "window_steps", "states"}
    assert report["settings"]["eta"] == 0.1
    assert report["states"][0].keys() >= set(STATE_KEYS.split())
    assert report["states"][0]["actions"][0].keys() >= set(ACTION_KEYS.split())


def test_the_command_line_and_the_api_agree():
    report = sarsa_tui.run("cliff", episodes=300, seed=4)
    assert call("run cliff --episodes 300 --seed 4 --json").stdout.strip() == sarsa_tui.to_json(
        report
    )
    table = call("run cliff --episodes 300 --seed 4").stdout
    assert f"{report.run.steps:,} steps, 300 episodes" in table


def test_solve_gives_the_published_values():
    states = strict_json("solve slippery-4x3 --epsilon 0 --json")["states"]
    published = [0.812, 0.868, 0.918, 0.762, 0.660, 0.705, 0.655, 0.611, 0.388]
    assert [state["exact_value"] for state in states] == approx(published, abs=5e-4)
    assert "−113.000000" in call("solve cliff --epsilon 0").stdout


def test_solve_lists_every_stable_solution():
    assert "Solution 2 of 2" in call("solve two-fixed-points").stdout
    assert len(strict_json("solve two-fixed-points --json")["other_solutions"]) == 1


def test_no_finite_value_is_said_and_not_drawn_as_nan():
    for line in ("solve jumps-5x5 --gamma 1", "run jumps-5x5 --gamma 1 --steps 1e5"):
        text = call(line).stdout
        assert "No finite value" in text
        assert "nan" not in text


@pytest.mark.parametrize("command", ["solve", "run --steps 10", "sweep --eta 0.5 --steps 1e3"])
def test_a_discount_that_is_given_is_not_called_assumed(command, tmp_path):
    table = tmp_path / "arm.csv"
    table.write_text("state,action,next,probability,reward\ns,a,end,1,1\n")
    assert "No discount" in call(command, table).stdout
    assert "No discount" not in call(f"{command} --gamma 0.5", table).stdout


def test_worlds_lists_every_bundled_world():
    assert len(call("worlds").stdout.splitlines()) == 1 + len(bundled_worlds())


def test_convert_writes_the_same_mdp_and_overwrites_only_when_told(tmp_path):
    source, target = tmp_path / "maze.txt", tmp_path / "maze.toml"
    source.write_text("#####\n#S G#\n#####\n")
    assert call("convert --gamma 0.5", source, target).exit_code == 0
    expected = sarsa_tui.solve(source, gamma=0.5).pairs["exact"]
    assert sarsa_tui.solve(target).pairs["exact"] == approx(expected)
    assert "exists" in call("convert cliff", target).stderr
    assert call("convert --force cliff", target).exit_code == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run cliff --steps 10 --eta nan", "--eta must be a number"),
        ("run cliff --steps -1", "--steps must be a whole number"),
        ("run cliff", "--steps N or --episodes N"),
        ("run clif --steps 1", "did you mean 'cliff'"),
        ("run jumps-5x5 --episodes 1", "has no episodes"),
        ("solve cliff --beta 1 --epsilon 0.1", "give one of them"),
        ("solve cliff --start 9,9", "no state '9,9'"),
        ("run jumps-5x5 --gamma 1 --q0 exact --steps 1", "cannot start from Q°"),
        ("cliff", "sarsa-tui run"),
        ("runn cliff", "No such command"),
        ("convert cliff cliff.csv", "must end in .toml"),
    ],
)
def test_bad_input_gets_its_cause(line, cause):
    result = call(line)
    assert result.exit_code != 0
    assert cause in result.stderr
    assert not result.stdout


@pytest.mark.parametrize("command", ["--help", "worlds"])
def test_quick_commands_import_nothing_heavy(command):
    result = python(
        "import sys; from sarsa_tui.cli import commands\n"
        f"commands(['{command}'], standalone_mode=False)\n"
        "sys.exit(bool({'numba', 'scipy', 'textual'} & set(sys.modules)))",
        env=os.environ | {"PYTHONUTF8": "1"},
    )
    assert result.returncode == 0


def test_the_first_frame_needs_neither_numba_nor_scipy():
    result = python(
        "import sys, sarsa_tui; from sarsa_tui.tui.app import SarsaApp\n"
        "SarsaApp(sarsa_tui.open_run('cliff'))\n"
        "sys.exit(bool({'numba', 'scipy'} & set(sys.modules)))"
    )
    assert result.returncode == 0


def test_output_survives_a_cp1252_console():
    code = "import sys; from sarsa_tui.cli import main; sys.argv[1:] = ['solve', 'bandit']; main()"
    assert "η" in python(code, env=os.environ | {"PYTHONIOENCODING": "cp1252"}).stdout.decode()
