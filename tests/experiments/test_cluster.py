"""Real Dask schedulers and workers on loopback, each in a process of its own."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
from distributed import Client

import sarsa_tui
from sarsa_tui import InputError
from sarsa_tui.experiments import cluster
from sarsa_tui.experiments.sweep import Sweep, open_sweep
from tests.experiments.support import command

PACKAGE = Path(sarsa_tui.__file__).parent
ONE_POINT_THEN_ENDLESS = {"eta": [0.5, 1e-8], "seeds": 2, "steps": "1e4/eta"}

# Each prints its address. It finds the package in the given folder, or not at all.
SERVER = """
import asyncio, importlib.machinery, sys
from distributed import Scheduler, Worker

folder, *scheduler = sys.argv[1:]

class Finder:
    def find_spec(name, path, target=None):
        if name == "sarsa_tui":
            if spec := importlib.machinery.PathFinder.find_spec(name, [folder]):
                return spec
            raise ModuleNotFoundError("No module named 'sarsa_tui'", name=name)

async def serve():
    local = {"host": "127.0.0.1", "port": 0, "dashboard_address": "127.0.0.1:0", "dashboard": False}
    async with Worker(*scheduler, nthreads=1, **local) if scheduler else Scheduler(**local) as it:
        print(it.address, flush=True)
        await it.finished()

sys.meta_path.insert(0, Finder)
asyncio.run(serve())
"""

pytestmark = pytest.mark.skipif(os.name != "posix", reason="they freeze processes by a signal")


@pytest.fixture
def start(tmp_path):
    """Starts a scheduler without the package or, given one, a worker with it."""
    processes = []

    def started(scheduler=None, folder=PACKAGE.parent):
        arguments = [folder, scheduler.address] if scheduler else [tmp_path]
        process = subprocess.Popen(
            [sys.executable, "-c", SERVER, *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)},
            text=True,
        )
        processes.append(process)
        with process.stdout:
            process.address = process.stdout.readline().strip()
        return process

    yield started
    for process in processes:
        process.kill()
        process.wait()


def after_a_point(scheduler, mishap):
    """The error of a sweep to which this happens once its first point is in."""
    sweep = open_sweep("bandit", scheduler=scheduler.address, **ONE_POINT_THEN_ENDLESS)
    happened = []
    with pytest.raises(InputError) as caught:
        sweep.run(lambda: sweep.results.points and not happened and happened.append(mishap()))
    assert [point.eta for point in caught.value.results.points] == [0.5]
    return str(caught.value)


def test_a_lost_worker_costs_no_result_and_the_scheduler_needs_no_package(start):
    scheduler = start()
    doomed = start(scheduler)
    options = {"eta": "0.5,0.1,0.02,0.002", "seeds": 6, "steps": "1e5/eta"}
    sweep = open_sweep("slippery-4x3", scheduler=scheduler.address, **options)

    def replace_the_worker():
        if sweep.results.points and not sweep.results.complete and doomed.poll() is None:
            doomed.send_signal(signal.SIGSTOP)
            start(scheduler)
            doomed.kill()
            doomed.wait()

    found = sweep.run(replace_the_worker)
    assert doomed.returncode == -signal.SIGKILL
    assert found.to_json() == sarsa_tui.sweep("slippery-4x3", **options).to_json()


def test_cancelling_frees_the_worker_and_losing_it_ends_a_sweep(start, monkeypatch, caplog):
    scheduler = start()
    worker = start(scheduler)
    sweep = open_sweep("bandit", scheduler=scheduler.address, **ONE_POINT_THEN_ENDLESS)
    found = sweep.run(lambda: sweep.results.points and sweep.cancel())
    assert [point.eta for point in found.points] == [0.5]
    with Client(scheduler.address, set_as_default=False) as client:
        assert client.submit(abs, -1).result(timeout=60) == 1

    def lose_it():
        monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 2)
        worker.kill()

    assert "has no workers left" in after_a_point(scheduler, lose_it)
    assert "Every worker is gone" in caplog.text


def test_a_worker_without_the_package_or_with_other_code_is_named(start, tmp_path):
    scheduler = start()
    bare = start(scheduler, tmp_path)
    result = command("bandit --eta 0.1 --steps 1e4 --scheduler", scheduler.address)
    assert (result.exit_code, result.stdout) == (1, "")
    assert f"the worker at '{bare.address}' lacks sarsa-tui" in result.stderr
    bare.kill()

    altered = tmp_path / "altered"
    shutil.copytree(PACKAGE, altered / "sarsa_tui", ignore=shutil.ignore_patterns("__pycache__"))
    with (altered / "sarsa_tui" / "analysis" / "verdicts.py").open("a") as file:
        file.write("STABLE_FLIP_SHARE = 0.5\n")
    start(scheduler)
    latecomer = []
    message = after_a_point(scheduler, lambda: latecomer.append(start(scheduler, altered)))
    assert f"the worker at '{latecomer[0].address}' has other sarsa-tui code" in message


def test_a_scheduler_that_freezes_is_named(start, monkeypatch):
    scheduler = start()
    start(scheduler)

    def freeze():
        monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.5)
        scheduler.send_signal(signal.SIGSTOP)

    assert "has not answered for 0.5 s" in after_a_point(scheduler, freeze)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    result = command("bandit --eta 0.1 --scheduler", scheduler.address)
    assert result.exit_code == 1 and "no answer within 0.5 s" in result.stderr


def test_the_command_prints_its_finished_points_if_the_scheduler_dies(start, monkeypatch):
    scheduler, run = start(), Sweep.run
    start(scheduler)

    def run_and_kill(sweep, _):
        return run(sweep, lambda: sweep.results.points and scheduler.kill())

    monkeypatch.setattr(Sweep, "run", run_and_kill)
    line = "bandit --eta 0.5,1e-8 --seeds 2 --steps 1e4/eta --csv --scheduler"
    result = command(line, scheduler.address)
    assert (result.exit_code, len(result.stdout.splitlines())) == (1, 2)
    assert result.stderr.splitlines() == [
        "Stopped after 1 of 2 points.",
        f"Error: the scheduler at '{scheduler.address}' has gone away",
    ]


def test_a_scheduler_that_dies_while_it_has_no_workers_leaves_no_traceback(start):
    scheduler = start()
    line = [sys.executable, "-m", "sarsa_tui", "sweep", "bandit", "--eta", "0.1", "--scheduler"]
    with subprocess.Popen([*line, scheduler.address], stderr=subprocess.PIPE, text=True) as sweep:
        assert sweep.stderr.readline() == "There is no worker yet; waiting 10 s for one.\n"
        scheduler.kill()
        assert sweep.stderr.read() == (
            f"Error: the scheduler at '{scheduler.address}' has gone away\n"
        )
    assert sweep.returncode == 1


def test_a_dashboard_or_a_closed_port_is_no_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as web, socket.socket() as closed:
        Thread(target=web.handle_request, daemon=True).start()
        closed.bind(("127.0.0.1", 0))
        for address in (
            f"127.0.0.1:{web.server_port}",
            f"http://127.0.0.1:{web.server_port}/status",
            f"tcp://127.0.0.1:{closed.getsockname()[1]}",
        ):
            result = command("bandit --eta 0.1 --scheduler", address)
            assert result.exit_code == 1
            assert f"cannot reach a Dask scheduler at '{address}'" in result.stderr
            assert "not its dashboard's" in result.stderr
