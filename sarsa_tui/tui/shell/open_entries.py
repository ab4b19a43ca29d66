"""What the open dialog lists for the text typed so far, and how each entry is previewed."""

import os
from typing import Any, NamedTuple

from sarsa_tui.learning.opening import open_run, open_world, saved_run_file
from sarsa_tui.live.describe import describe
from sarsa_tui.worlds.bundled import bundled_worlds
from sarsa_tui.worlds.load import world_file

MOST_LISTED = 200
_LARGEST_PREVIEW = 5 * 10**6  # bytes; a larger file would hold up the previews after it
_GYM = ("FrozenLake", "FrozenLake8x8", "CliffWalking", "Taxi")


class Entry(NamedTuple):
    label: str
    source: str

    @property
    def is_folder(self) -> bool:
        return self.source.endswith((os.sep, "gym:"))


def entries_for(typed: str) -> list[Entry]:
    """Bundled worlds, folders and files whose names hold the text; an exact match comes first."""
    folder, part = os.path.split(typed)
    if typed.startswith("gym:"):
        found = [Entry(f"gym:{name}", f"gym:{name}") for name in _GYM]
    elif folder:
        found = _listing(folder)
    else:
        named = [Entry(name, name) for name in bundled_worlds()]
        found = [*named, Entry("gym:", "gym:"), *_listing("")]
    wanted = part.lower()
    found = [
        it
        for it in found
        if wanted in it.label.lower()
        and (it.label[0] != "." or ".." in it.label or part[:1] == ".")
    ]
    found.sort(key=lambda it: (it.label.rstrip(os.sep) != part, it.label.lower().find(wanted) > 0))
    return found[:MOST_LISTED] or [Entry(part, typed)]


def _listing(folder: str) -> list[Entry]:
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
        Entry(os.pardir + os.sep, above.rstrip(os.sep) + os.sep),
        *(Entry(it, (os.curdir + os.sep if it in shadowed else prefix) + it) for it in names),
    ]


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def preview(entry: Entry, options: dict[str, Any]) -> list[str]:
    """Lines of text, a heading first. Raises an InputError if it cannot be opened."""
    if entry.is_folder:
        what = "Gymnasium's toy-text environments" if entry.source == "gym:" else "A folder"
        return [what, "Enter looks inside."]
    path = world_file(entry.source)
    try:
        size = path.stat().st_size if path else 0
    except (OSError, ValueError):
        size = 0  # opening it gives the reason
    if size > _LARGEST_PREVIEW:
        return [f"{size / 1e6:,.0f} MB", "It is too large to preview. Enter opens it."]
    if saved_run_file(entry.source):
        run = open_run(entry.source, **options)
        return [f"A saved run, at step {run.steps:,}", *describe(run.world, run.settings)]
    return describe(*open_world(entry.source, **options))
