"""Tables for spreadsheets, and the command line that reproduces a run."""

import csv
import io
import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from sarsa_tui.agents.rules import RULES, rule_named
from sarsa_tui.analysis.curve import learning_curve
from sarsa_tui.analysis.exact import Exact, require_report
from sarsa_tui.analysis.serialise import cells
from sarsa_tui.errors import InputError
from sarsa_tui.learning.opening import open_world
from sarsa_tui.learning.run import Run
from sarsa_tui.learning.transfer import chosen_settings, is_same_model
from sarsa_tui.numbers import typed
from sarsa_tui.settings import Settings, flags_of, selected_policies
from sarsa_tui.worlds.world import World

Table = tuple[Sequence[str], Iterable[Iterable[Any]]]  # a header and rows

_FORMULA = re.compile(r"(?!-\d+(\.\d+)?$)\s*[=+\-@]")
_PLAIN_WORD = re.compile(r"(--)?[\w.][\w.:/\\-]*", re.ASCII)
_EXPANDED_IN_QUOTES = re.compile(r'["“”„`$]|%.*%')


def to_csv(report: Exact) -> str:
    require_report(report, "to_csv")
    return csv_text(*report_table(report))


def curve_csv(run: Run) -> str:
    return csv_text(*curve_table(run))


def sides_csv(tables: Mapping[str, Table]) -> str:
    """Like tables as one, whose first column tells which side of a comparison a row is from."""
    header, _ = next(iter(tables.values()))
    joined = ((side, *row) for side, (_, table) in tables.items() for row in table)
    return csv_text(("side", *header), joined)


def report_table(report: Exact) -> Table:
    """A row for each pair: its own figures, then those of its state."""
    world, states = report.world, list(zip(*map(cells, report.states.values()), strict=True))
    pairs = zip(report.pair_names, *map(cells, report.pairs.values()), strict=True)
    table = (
        (*names, *own, *states[state])
        for state, (names, *own) in zip(world.pair_state.tolist(), pairs, strict=True)
    )
    shared = (f"state_{name}" if name in report.pairs else name for name in report.states)
    return ("state", "action", *report.pairs, *shared), table


def curve_table(run: Run) -> Table:
    """Each value is the mean since the row before."""
    header = ("episode", "return") if run.has_episodes else ("step", "reward_per_step")
    times, means = learning_curve(run)
    return header, zip(map(int, times), means.tolist(), strict=True)


def history_csv(run: Run, state: int) -> str:
    """The state's Q-values at the steps that the window has kept, and as they are now."""
    pairs = run.world.pairs(state)
    steps, tables = run.q_history(pairs)
    table = zip(steps.tolist(), tables.tolist(), strict=True)
    names = map(run.world.action_name, range(pairs.start, pairs.stop))
    return csv_text(("step", *names), ((step, *values) for step, values in table))


def csv_text(header: Sequence[str], table: Iterable[Iterable[Any]]) -> str:
    """Text is quoted, and an apostrophe keeps a spreadsheet from taking it for a formula."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    as_text = cache(lambda cell: f"'{cell}" if _FORMULA.match(cell) else cell)
    for part in ([header], table):
        writer.writerows([as_text(it) if isinstance(it, str) else it for it in row] for row in part)
    text = buffer.getvalue()
    return text if text.isascii() else "\ufeff" + text  # or Excel would not take it for UTF-8


def command_line(run: Run) -> str:
    """Raises an InputError with the reason if there is none. It reads the world again to see."""
    about = run.world.about
    if run.by_hand:
        raise InputError("this run was changed by hand")
    try:
        world, _ = open_world(about.name, **dict(about.options))
    except InputError:
        raise InputError(f"{about.name} can no longer be opened") from None
    if not is_same_model(world, run.world):
        raise InputError(f"the world was edited, or {about.name} has changed")
    return _quoted(_words("run", world, run.settings, "--steps", str(run.steps)))


def command_for(command: str, world: World, settings: Settings, before: Sequence[str] = ()) -> str:
    """A hint at another command with the same world and settings. Nothing is read again."""
    try:
        words = _words(command, world, settings)
        return _quoted([*words[:2], *before, *words[2:]])
    except InputError:
        return " ".join(["sarsa-tui", command, *before, "WORLD"])


def _words(command: str, world: World, settings: Settings, *more: str) -> list[str]:
    about = world.about
    options = dict(about.options) | chosen_settings(world, settings)
    if options.keys() & {name for rule in RULES for name in rule_named(rule).parameters}:
        options["algorithm"] = settings.algorithm  # or another rule's parameter would be refused
    selected = selected_policies(options)  # giving a policy's parameter selects that policy
    if selected == [settings.policy]:
        options.pop("policy", None)
    elif selected:
        options["policy"] = settings.policy
    name = os.curdir + os.sep + about.name if about.name.startswith("-") else about.name
    words = ["sarsa-tui", command, name, *more]
    for option, value in options.items():
        words += [flags_of(option)[0], typed(value)]
    return words


def _quoted(words: Sequence[str]) -> str:
    return windows_line(words) if os.name == "nt" else shlex.join(words)


def windows_line(words: Sequence[str]) -> str:
    """Quoted so that cmd and PowerShell both pass the words on as they are."""
    if expanded := _EXPANDED_IN_QUOTES.search(" ".join(words)):
        raise InputError(f"no quoting of '{expanded[0][0]}' suits both cmd and PowerShell")
    return " ".join(
        # Backslashes before the closing quote are doubled, or they would escape it.
        word if _PLAIN_WORD.fullmatch(word) else '"' + re.sub(r"(\\+)$", r"\1\1", word) + '"'
        for word in words
    )
