"""A command whose --help sorts its many options under headings."""

import click

from sarsa_tui.settings import DECLARATIONS
from sarsa_tui.worlds.options import READING

_SETTINGS = "Settings (by default, those that the world suggests)"
_HEADINGS = dict.fromkeys(DECLARATIONS, _SETTINGS) | dict.fromkeys(READING, "Reading a world")
_FLAG_WIDTH = 20  # a longer flag gets a line to itself


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                sections.setdefault(_HEADINGS.get(parameter.name or "", "Options"), []).append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=_FLAG_WIDTH)
