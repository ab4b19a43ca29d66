"""A real Dask cluster on loopback, with its workers in processes of their own."""

import socket
import time

import pytest
from distributed import Client, LocalCluster

import sarsa_tui
from sarsa_tui.experiments import cluster
from sarsa_tui.experiments.sweep import open_sweep
from tests.experiments.support import command


def local_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


@pytest.fixture(scope="module")
def local():
    with local_cluster(2) as started:
        yield started


def test_a_lost_worker_costs_no_result(local, monkeypatch):
    monkeypatch.setattr("sarsa_tui.experiments.sweep._NEWS_SECONDS", 0.005)  # to catch it at work
    options = {"eta": "0.5,0.1,0.02,0.01", "seeds": 6, "steps": "1e5/eta"}
    sweep, lost = open_sweep("slippery-4x3", scheduler=local.scheduler_address, **options), []

    def lose_a_worker():
        for nanny in local.workers.values():
            worker = local.scheduler.workers.get(nanny.worker_address)
            if sweep.results.points and not lost and worker and worker.processing:
                lost.append(worker.address)
                local.sync(nanny.process.process.kill)

    found = sweep.run(lose_a_worker)
    assert lost and lost[0] not in local.scheduler.workers
    assert found.to_json() == sarsa_tui.sweep("slippery-4x3", **options).to_json()


def test_cancelling_frees_the_workers(local):
    options = {"eta": [0.5, 1e-8], "seeds": 2, "steps": "1e4/eta"}
    sweep = open_sweep("bandit", scheduler=local.scheduler_address, **options)
    with Client(local, set_as_default=False) as client:

        def busy():
            return any(client.run(lambda dask_worker: dask_worker.state.executing_count).values())

        found = sweep.run(lambda: sweep.results.points and busy() and sweep.cancel())
        assert [point.eta for point in found.points] == [0.5]
        deadline = time.monotonic() + 60
        while busy():
            assert time.monotonic() < deadline


def test_a_scheduler_that_is_away_or_has_no_workers_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        result = command("bandit --scheduler", address)
        assert "unknown address scheme" in command("bandit --scheduler", "x" + address).stderr
    assert result.exit_code == 1
    assert f"cannot reach a Dask scheduler at '{address}'" in result.stderr

    monkeypatch.undo()
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.2)
    with local_cluster(0) as idle:
        assert "has no workers" in command("bandit --scheduler", idle.scheduler_address).stderr
