"""The text that `run` and `solve` print."""

import json
import re
import shlex

import pytest
from click.testing import CliRunner

from sarsa_tui.cli import commands


def call(*words):
    result = CliRunner().invoke(commands, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_run_opens_with_an_answer_that_agrees_with_its_table_and_json():
    words = "run", "slippery-4x3", "--eta", 0.1, "--steps", 2e6
    text, document = call(*words), json.loads(call(*words, "--json"))
    _, answer, table, *_ = text.split("\n\n")
    verdicts = {state["name"]: state["verdict"] for state in document["states"]}
    unstable = {name for name, verdict in verdicts.items() if verdict == "unstable"}
    assert answer.startswith(f"{9 - len(unstable)} of 9 states")
    assert "1,2" in set(re.findall(r"\d,\d", answer)) <= unstable
    assert f"Flips cost {document['flip_cost']:.2g} an episode" in answer
    assert dict(row.split()[:2] for row in table.splitlines()[1:]) == verdicts
    assert text.count("flips here") > 4 * len(unstable)  # in each of their rows, and explained


@pytest.mark.parametrize("command", [("solve",), ("run", "--steps", 100)])
def test_no_limit_is_promised_but_the_command_that_measures_it_is_offered(command):
    rule = "--algorithm", "sarsa-lambda", "--lambda", "0.5"
    text = call(*command, "bandit", "--eta", 0.3, *rule)
    assert "no theory" in text and "predicted σ" not in text
    offered = shlex.split(re.search("sarsa-tui (.*)", text)[1])
    assert offered == ["limit", "bandit", *rule]


def test_a_large_world_lists_only_a_few_states(tmp_path):
    (maze := tmp_path / "maze.txt").write_text("S" + "." * 2500 + "G\n")
    for command in (("solve",), ("run", "--steps", 100)):
        text = call(*command, maze)
        assert "2,461 more states are not listed" in text
        assert len(text.splitlines()) < 250
