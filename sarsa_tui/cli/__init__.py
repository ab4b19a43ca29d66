"""The command line. Each command imports what it needs when it runs, so that help is instant."""

import errno
import gc
import io
import os
import sys
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import click

from sarsa_tui.cli.app import app, tour
from sarsa_tui.cli.interrupting import warn
from sarsa_tui.cli.limit import limit
from sarsa_tui.cli.replay import replay
from sarsa_tui.cli.run import run
from sarsa_tui.cli.solve import solve
from sarsa_tui.cli.sweep import sweep
from sarsa_tui.cli.worlds import convert, new, worlds
from sarsa_tui.errors import InputError

COMMANDS = [app, tour, run, solve, limit, sweep, replay, worlds, new, convert]
# A full disk, a quota, a limit on a file's size and a closed terminal. click handles a closed pipe.
_OUTPUT_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Anything that is not a command is for the app."""
        first = args[0] if args else ""
        if first == "help":
            args = [*args[1:2], "--help"]
        elif first not in (*self.commands, "--help", "-h", "--version"):
            args = args if self._is_mistyped_command(first) else ["app", *args]
        return super().parse_args(ctx, args)

    def _is_mistyped_command(self, word: str) -> bool:
        if word.startswith("-"):  # --replay is an option of the app
            return False
        has_swapped_letters = any(sorted(word.lower()) == sorted(it) for it in self.commands)
        is_close = has_swapped_letters or get_close_matches(word, self.commands, cutoff=0.8)
        return bool(is_close) and not Path(word).suffix and not Path(word).exists()

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Commands,
    commands=COMMANDS,
    subcommand_metavar="[COMMAND] [WORLD] [SETTINGS]",
    options_metavar="",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="sarsa-tui")
def commands() -> None:
    """Watch SARSA learn, and see when ε-greedy stays stable.

    Without a command, the app opens. WORLD is a bundled name, a file or gym:ID.
    Each command's --help lists the settings. For example:

    \b
      sarsa-tui cliff
      sarsa-tui run slippery-4x3 --steps 1e7 --eta 0.01
      sarsa-tui limit slippery-4x3
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # cp1252 has no η
    try:
        commands(prog_name="sarsa-tui")
    except OSError as error:
        if error.errno not in _OUTPUT_ERRORS or error.filename:
            raise
        warn(f"Error: cannot write the output: {error.strerror}")
        # Python flushes both streams as it exits, and would complain again.
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        sys.exit(1)
    finally:
        gc.freeze()  # or Python spends a fifth of a second on numba's objects as it exits
