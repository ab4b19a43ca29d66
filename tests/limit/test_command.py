import json
import signal

import pytest
from click.testing import CliRunner

from sarsa_tui.cli import commands
from sarsa_tui.experiments.limit import search


def limit(*words):
    return CliRunner().invoke(commands, ["limit", *words])


def test_the_answer_comes_first():
    lines = limit("linear-track").stdout.splitlines()
    assert lines[1].startswith("Every state is stable below η ≈ 0.4")
    assert lines[1].endswith("state 0,0 flips first.")


def test_json_has_each_state_and_its_curve():
    found = json.loads(limit("max-bias", "--json", "--steps", "2e7").stdout)
    first, tied = found["states"]
    assert (found["first_state"], found["stable_below"]) == (first["name"], first["stable_below"])
    assert (first["status"], tied["status"], tied["stable_below"]) == ("measured", "no rival", None)
    for point in first["curve"]:
        assert point.keys() == {"eta", "flip_share", "flip_cost"}
        # A flip makes left, which loses 0.1, 0.9 more likely, and an episode 1.95 steps for 1.05.
        episodes = point["flip_share"] * 1.05 / 1.95
        assert point["flip_cost"] == pytest.approx(0.09 * episodes, rel=0.4, abs=1e-4)


def test_a_plot_replaces_no_file(tmp_path):
    path = tmp_path / "limit.png"
    assert limit("bandit", "--plot", str(path)).exit_code == 0
    drawn = path.read_bytes()
    assert drawn.startswith(b"\x89PNG")
    assert "--force" in limit("linear-track", "--plot", str(path)).stderr
    assert path.read_bytes() == drawn


def test_ctrl_c_prints_what_is_known(monkeypatch):
    def interrupt(*_):
        signal.raise_signal(signal.SIGINT)
        return {}

    monkeypatch.setattr(search, "wanted_runs", interrupt)  # it is asked after the first round
    result = limit("slippery-4x3", "--json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["finished"]) == (130, False)
    assert found["unstable_from"] > 0.012
