"""What would end Python itself, or hang it, runs in a process of its own."""

import copy
import os
import pickle
import subprocess
import sys

import pytest

from sarsa_tui import open_run
from sarsa_tui.learning import loop

THREADS = """
import sarsa_tui, threading
shared, alone = sarsa_tui.open_run("cliff"), sarsa_tui.open_run("cliff")
def work():
    for _ in range(100):
        shared.advance(5000)
threads = [threading.Thread(target=work) for _ in range(3)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
alone.advance(1_500_000)
assert shared.q.tobytes() == alone.q.tobytes()
"""
SMALL_KERNEL = """
import sarsa_tui
from sarsa_tui.learning.draws import model_of
model_of(sarsa_tui.load_world("bandit"), "world")
"""


def python(code, **environment):
    line = [sys.executable, "-c", code]
    subprocess.run(line, env=os.environ | environment, check=True, timeout=300)


def test_an_interrupted_run_has_a_log_of_its_latest_steps(monkeypatch):
    run, advance = open_run("cliff"), loop.advance

    def interrupted_once(*arguments):
        stopped = advance(*arguments)
        if run.steps > 50_000:
            monkeypatch.undo()
            raise KeyboardInterrupt
        return stopped

    monkeypatch.setattr(loop, "advance", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        run.advance(1e9)
    unbroken = open_run("cliff")
    unbroken.advance(run.steps)
    assert run.moment().path.tolist() == unbroken.moment().path.tolist()


def test_threads_take_turns_on_one_run():
    python(THREADS)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda run: pickle.loads(pickle.dumps(run))]
)
def test_every_kind_of_copy_goes_on_by_itself(duplicate):
    run = open_run("cliff", algorithm="sarsa-lambda")
    run.advance(100)
    twin = duplicate(run)
    twin.advance(1000)
    assert run.steps == 100
    run.advance(1000)
    assert run.q.tobytes() == twin.q.tobytes()


def test_a_broken_cache_file_is_compiled_again(tmp_path):
    python(SMALL_KERNEL, NUMBA_CACHE_DIR=str(tmp_path))
    for suffix, kept in ((".nbi", 0), (".nbc", 100)):
        (path,) = tmp_path.rglob(f"*{suffix}")
        path.write_bytes(path.read_bytes()[:kept])
        python(SMALL_KERNEL, NUMBA_CACHE_DIR=str(tmp_path))
        assert path.stat().st_size > kept
