"""Command lines for the user to copy, such as the one that reproduces a run."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace

from sarsa_tui.agents.rules import RULES, rule_named
from sarsa_tui.errors import InputError
from sarsa_tui.learning.opening import open_world
from sarsa_tui.learning.run import Run
from sarsa_tui.learning.transfer import chosen_settings, is_same_model
from sarsa_tui.numbers import typed
from sarsa_tui.settings import Settings, flags_of, selected_policies
from sarsa_tui.worlds.world import World

_PLAIN_WORD = re.compile(r"(--)?[\w.][\w.:/\\-]*", re.ASCII)
_EXPANDED_IN_QUOTES = re.compile(r'["“”„`$]|%.*%')


def command_line(run: Run) -> str:
    """The command that repeats this run. If none does, an InputError says why.

    The world is read again, to check that it has not changed.
    """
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
    """A hint at another command with the same world and settings. Nothing is read again.

    It says WORLD where the world has no name that would open it.
    """
    if not world.about.reopens:
        world = replace(world, about=replace(world.about, name="WORLD", options=()))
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
