import pytest
from click.testing import CliRunner

from sarsa_tui.cli import commands


def help_text(*words):
    return CliRunner().invoke(commands, [*words, "--help"], terminal_width=78).stdout


def test_no_command_has_its_summary_cut_off():
    assert "..." not in help_text()


@pytest.mark.parametrize("command", ["app", "run", "solve", "limit", "sweep", "convert"])
def test_settings_and_reading_options_have_their_own_headings(command):
    text = help_text(command)
    marks = ["Options:", "--help", "Settings (", "--gamma", "Reading a world:", "--slip"]
    assert sorted(marks, key=text.rindex) == marks


@pytest.mark.parametrize("word", ["rnu", "slove", "sweeps", "RUN"])
def test_a_mistyped_command_is_not_taken_for_a_world(word):
    assert "No such command" in CliRunner().invoke(commands, [word, "cliff"]).stderr
