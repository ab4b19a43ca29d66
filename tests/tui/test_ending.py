"""The real process, in a pseudo-terminal."""

import os
import signal
import sys
from contextlib import contextmanager
from itertools import accumulate
from threading import Timer

import pytest

import sarsa_tui

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

APP = """
import os, signal, sarsa_tui
from sarsa_tui.tui.app import SarsaApp
from sarsa_tui.tui.launch import launch

def fail(*_):
    raise RuntimeError("on purpose")

run = sarsa_tui.open_run("cliff")
run.advance(123)
app = SarsaApp(run, measures_limit=False)
app.main.session.start = lambda start=app.main.session.start: (start(), {ending})
launch(app)
"""


@contextmanager
def in_terminal(*arguments):
    """The process is ended if it takes very long, so that a test fails and does not hang."""
    from tests.benchmarks import terminal

    with terminal.in_terminal(*arguments) as (process, output):
        (timer := Timer(120, process.kill)).start()
        try:
            yield process, output
        finally:
            timer.cancel()


def shows(output, text):
    return any(text.encode() in written for written in accumulate(output))


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("app.main.call_later(fail)", 1),
        ("app.main.session.submit(fail)", 1),
        ("os.kill(os.getpid(), signal.SIGTERM)", 128 + signal.SIGTERM),
    ],
)
def test_whatever_ends_the_app_the_run_is_saved(folder, ending, status):
    with in_terminal("-c", APP.format(ending=ending)) as (process, output):
        said = b"".join(output).decode(errors="replace")
        assert process.wait() == status
    assert f"The run is saved as {folder / 'cliff-rescued.sarsa'}" in said
    assert status > 1 or "on purpose" in said
    assert sarsa_tui.open_run("cliff-rescued.sarsa").steps == 123


def test_the_command_line_opens_a_replay_at_a_prepared_moment(folder):
    (folder / "steps.csv").write_text("state,action,reward,next_state\nA,go,1,B\nB,go,2,G\n")
    arguments = "--replay", "steps.csv", "--steps", "1", "--view", "q-table"
    with in_terminal("-m", "sarsa_tui", *arguments) as (process, output):
        assert shows(output, "2 states")
        process.stdin.write(b"g")  # any key clears the first message
        assert shows(output, "Replaying steps.csv: step 1 of 2")


def test_ctrl_z_gives_the_terminal_back_and_stops_the_process(folder):
    script = APP.format(ending="app.simulate_key('ctrl+z')")
    with in_terminal("-c", script) as (process, output):
        assert shows(output, "\x1b[?1049l")  # leaves the app's screen
        assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
        process.send_signal(signal.SIGCONT)
        assert shows(output, "Cliff walking")
