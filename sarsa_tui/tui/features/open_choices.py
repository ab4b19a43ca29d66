"""What the open dialog lists for the text typed so far, and how each entry is previewed."""

import os
from typing import Any, NamedTuple

from rich.text import Text

from sarsa_tui.learning.opening import open_run, open_world, saved_run_file
from sarsa_tui.tui.features.origin import describe
from sarsa_tui.worlds.bundled import bundled_worlds
from sarsa_tui.worlds.load import world_file

MOST_LISTED = 200
_LARGEST_PREVIEW = 5 * 10**6  # bytes; a larger file would hold up the previews after it
_GYM = ("FrozenLake", "FrozenLake8x8", "CliffWalking", "Taxi")


class Choice(NamedTuple):
    label: str
    source: str

    @property
    def is_folder(self) -> bool:
        return self.source.endswith((os.sep, "gym:"))


def choices(typed: str) -> list[Choice]:
    """Bundled worlds, folders and files whose names hold the text; an exact match comes first."""
    folder, part = os.path.split(typed)
    if typed.startswith("gym:"):
        found = [Choice(f"gym:{name}", f"gym:{name}") for name in _GYM]
    elif folder:
        found = _listing(folder)
    else:
        named = [Choice(name, name) for name in bundled_worlds()]
        found = [*named, Choice("gym:", "gym:"), *_listing("")]
    wanted = part.lower()
    found = [
        it
        for it in found
        if wanted in it.label.lower()
        and (it.label[0] != "." or ".." in it.label or part[:1] == ".")
    ]
    found.sort(key=lambda it: (it.label.rstrip(os.sep) != part, it.label.lower().find(wanted) > 0))
    return found[:MOST_LISTED] or [Choice(part, typed)]


def _listing(folder: str) -> list[Choice]:
    try:
        with os.scandir(world_file(folder + os.sep) if folder else os.curdir) as entries:
            names = [entry.name + os.sep * _is_folder(entry) for entry in entries]
    except (OSError, ValueError):
        names = []
    names.sort(key=lambda name: (not name.endswith(os.sep), name.lower()))
    prefix = folder and folder.rstrip(os.sep) + os.sep
    above = os.path.normpath(os.path.expanduser(prefix) + os.pardir)  # noqa: PTH111
    shadowed = () if folder else bundled_worlds()
    return [
        Choice(os.pardir + os.sep, above.rstrip(os.sep) + os.sep),
        *(Choice(it, (os.curdir + os.sep if it in shadowed else prefix) + it) for it in names),
    ]


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def preview(choice: Choice, options: dict[str, Any]) -> Text:
    """Raises an InputError if it cannot be opened."""
    if choice.is_folder:
        what = "Gymnasium's toy-text environments" if choice.source == "gym:" else "A folder"
        return Text(f"{what}: enter looks inside.")
    path = world_file(choice.source)
    try:
        size = path.stat().st_size if path else 0
    except (OSError, ValueError):
        size = 0  # opening it gives the reason
    if size > _LARGEST_PREVIEW:
        return Text(f"{size / 1e6:,.0f} MB: too large to preview. Enter opens it.")
    if saved_run_file(choice.source):
        run = open_run(choice.source, **options)
        return Text(f"A saved run, at step {run.steps:,}\n\n") + describe(run.world, run.settings)
    return describe(*open_world(choice.source, **options))
