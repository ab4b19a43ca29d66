"""`run --save` keeps its run through signals, rival files, lost folders and a closed terminal."""

import json
import os
import select
import shutil
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

import sarsa_tui
from sarsa_tui import Run, open_run
from sarsa_tui.cli import commands

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals or devices")
SARSA_TUI = [sys.executable, "-m", "sarsa_tui"]


def call(line):
    return CliRunner().invoke(commands, line.split(), catch_exceptions=False)


@pytest.fixture
def meanwhile(monkeypatch, tmp_path):
    """Makes something happen once, while the run learns in an empty folder."""
    monkeypatch.chdir(tmp_path)
    advance, events = Run.advance, []

    def advance_then_act(run, *arguments):
        stopped = advance(run, *arguments)
        if run.steps and events:
            events.pop()()
        return stopped

    monkeypatch.setattr(Run, "advance", advance_then_act)
    return events.append


def send(*names):
    for name in names:
        number = getattr(signal, name)
        assert signal.getsignal(number) != signal.SIG_DFL, f"{name} would end the program"
        signal.raise_signal(number)


@posix_only
@pytest.mark.parametrize(
    ("names", "status"), [("SIGINT", 130), ("SIGTERM SIGHUP", 143), ("SIGHUP SIGHUP", 129)]
)
def test_a_signal_saves_and_prints_what_there_is(meanwhile, names, status):
    before = signal.getsignal(signal.SIGTERM)
    meanwhile(lambda: send(*names.split()))
    result = call("run cliff --steps 1e15 --json --save long")
    assert result.exit_code == status
    assert 0 < json.loads(result.stdout)["steps"] == open_run("long").steps < 1e8
    assert "Interrupted after" in result.stderr
    assert signal.getsignal(signal.SIGTERM) == before


def test_the_first_chunk_is_short_in_case_steps_are_slow(meanwhile):
    meanwhile(lambda: send("SIGINT"))
    assert json.loads(call("run cliff --steps 1e15 --json").stdout)["steps"] < 10_000


def test_a_second_ctrl_c_waits_for_the_save(meanwhile, monkeypatch):
    meanwhile(lambda: send("SIGINT"))
    monkeypatch.setattr(os, "fsync", lambda _: send("SIGINT", "SIGINT"))
    assert call("run cliff --steps 1e15 --save long").exit_code == 130
    assert open_run("long").steps > 0


@posix_only
def test_under_nohup_a_hangup_is_ignored(meanwhile):
    usual = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    meanwhile(lambda: send("SIGHUP"))
    result = call("run cliff --steps 5e6 --json")
    signal.signal(signal.SIGHUP, usual)
    assert (result.exit_code, json.loads(result.stdout)["steps"]) == (0, 5e6)


@posix_only
def test_a_closed_terminal_does_not_cost_the_run(tmp_path):
    ours, theirs = os.openpty()
    words = ["run", "cliff", "--steps", "1e15", "--save", tmp_path / "long"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        [*SARSA_TUI, *words], stdout=theirs, stderr=theirs, env=environment
    ) as job:
        try:
            shown = b""
            while b"steps" not in shown:  # the progress bar
                assert select.select([ours], [], [], 120)[0]
                shown += os.read(ours, 1000)
            os.close(ours)
            job.send_signal(signal.SIGHUP)
            job.wait(60)
        finally:
            job.kill()
            os.close(theirs)
    assert open_run(tmp_path / "long").steps > 0


@pytest.mark.parametrize("world", ["cliff", "a.sarsa"])
def test_a_file_that_appears_or_changes_meanwhile_is_kept_and_so_is_the_run(meanwhile, world):
    if world != "cliff":
        call("run cliff --steps 0 --save a.sarsa")
    meanwhile(lambda: call("run windy --steps 7 --save a.sarsa --force"))
    result = call(f"run {world} --steps 900 --save a.sarsa --json")
    assert (open_run("a.sarsa").steps, open_run("a-2.sarsa").steps) == (7, 900)
    assert "a-2.sarsa" in result.stderr
    assert (result.exit_code, json.loads(result.stdout)["steps"]) == (1, 900)


def test_force_overwrites_a_file_that_appears(meanwhile, tmp_path):
    meanwhile((tmp_path / "a").touch)
    assert call("run cliff --steps 900 --save a --force").exit_code == 0
    assert (os.listdir(), open_run("a").steps) == (["a"], 900)  # noqa: PTH208


def test_a_run_outlives_its_folder(meanwhile, tmp_path):
    (tmp_path / "out").mkdir()
    meanwhile(lambda: shutil.rmtree("out"))
    result = call("run cliff --steps 900 --save out/a.sarsa")
    assert str(tmp_path / "a.sarsa") in result.stderr
    assert open_run("a.sarsa").steps == 900


def test_a_figure_whose_name_is_taken_meanwhile_is_kept_too(meanwhile, tmp_path):
    meanwhile((tmp_path / "a.svg").touch)
    result = call("run bandit --steps 900 --plot a.svg --figure gaps")
    assert "a-2.svg" in result.stderr
    assert (tmp_path / "a.svg").read_text() == ""
    assert "<svg" in (tmp_path / "a-2.svg").read_text()


@pytest.mark.parametrize(("one", "other"), [("save", "plot"), ("save", "log"), ("log", "plot")])
def test_no_result_is_written_over_another(meanwhile, one, other):
    result = call(f"run bandit --steps 9 --{one} a.png --{other} ./a.png --force")
    assert "same file" in result.stderr


@pytest.mark.parametrize("option", ["save", "log"])
@pytest.mark.parametrize("name", ["n" * 300, "file/run", ""], ids=["long", "in a file", "empty"])
def test_a_name_that_cannot_be_written_is_refused_before_the_run(meanwhile, tmp_path, option, name):
    (tmp_path / "file").touch()
    meanwhile(lambda: pytest.fail("the run began"))
    result = call(f"run bandit --steps 900 --force --{option}={name}")
    assert "cannot write" in result.stderr


def test_a_run_can_be_saved_in_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    sarsa_tui.save(open_run("bandit", seed=3), "~/a.sarsa")
    assert open_run("~/a.sarsa").settings.seed == 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("line", ["--help", "run cliff --steps 10 --json --save kept"])
def test_a_full_stdout_gets_a_plain_message(line, tmp_path):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        result = subprocess.run(
            [*SARSA_TUI, *line.split()], stdout=full, stderr=subprocess.PIPE, cwd=tmp_path
        )
    assert result.stderr == b"Error: cannot write the output: No space left on device\n"
    assert result.returncode == 1
    assert (tmp_path / "kept").exists() == ("--save" in line)
