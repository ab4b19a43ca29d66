import json

from click.testing import CliRunner

from sarsa_tui.cli import commands


def command(line, *more):
    return CliRunner().invoke(commands, ["sweep", *line.split(), *map(str, more)])


def printed(line):
    """What the command line gives as JSON."""
    result = command(line, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)
