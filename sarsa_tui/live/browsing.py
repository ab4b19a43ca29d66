"""What the open dialog lists for the text typed so far, and how each entry is previewed."""

import os
from typing import Any

from sarsa_tui.learning.opening import open_run, open_world, saved_run_file
from sarsa_tui.live.describe import describe
from sarsa_tui.worlds.bundled import bundled_worlds
from sarsa_tui.worlds.load import world_file

MOST_LISTED = 200
_LARGEST_PREVIEW = 5 * 10**6  # bytes; a larger file would hold up the previews after it
_GYM = ("FrozenLake", "FrozenLake8x8", "CliffWalking", "Taxi")


def typed_path(text: str) -> str:
    """A file that is dropped on a terminal comes in quotes."""
    return os.path.expanduser(text.strip().strip("'\""))  # noqa: PTH111 (Path's may raise)


def is_folder(source: str) -> bool:
    return source.endswith((os.sep, "gym:"))


def sources_for(typed: str) -> list[tuple[str, str]]:
    """Labels and sources of the worlds, folders and files that hold the text, the best first."""
    folder, part = os.path.split(typed)
    if typed.startswith("gym:"):
        found = [(f"gym:{name}", f"gym:{name}") for name in _GYM]
    else:
        named = [] if folder else [*sorted(bundled_worlds()), "gym:"]
        found = [*((name, name) for name in named), *_listing(folder, named)]
    wanted = part.lower()
    found = [it for it in found if wanted in it[0].lower() and not _is_hidden(it[0], part)]
    found.sort(key=lambda it: (it[0].rstrip(os.sep) != part, it[0].lower().find(wanted) > 0))
    return found[:MOST_LISTED] or [(part, typed)]


def _is_hidden(name: str, typed: str) -> bool:
    return name.startswith(".") and not name.startswith("..") and not typed.startswith(".")


def _listing(folder: str, shadowing: list[str]) -> list[tuple[str, str]]:
    """A file that is named like a bundled world is opened as ./name."""
    prefix = folder and folder.rstrip(os.sep) + os.sep
    try:
        _, folders, files = next(os.walk(prefix or os.curdir))
    except (StopIteration, ValueError):
        folders = files = []
    names = [*(it + os.sep for it in sorted(folders, key=str.lower)), *sorted(files, key=str.lower)]
    return [
        (os.pardir + os.sep, os.path.normpath(prefix + os.pardir).rstrip(os.sep) + os.sep),
        *((it, (os.curdir + os.sep if it in shadowing else prefix) + it) for it in names),
    ]


def preview(source: str, options: dict[str, Any]) -> list[str]:
    """Lines of text, a heading first. Raises an InputError if it cannot be opened."""
    if is_folder(source):
        what = "Gymnasium's toy-text environments" if source == "gym:" else "A folder"
        return [what, "Enter looks inside."]
    path = world_file(source)
    try:
        size = path.stat().st_size if path else 0
    except (OSError, ValueError):
        size = 0  # opening it gives the reason
    if size > _LARGEST_PREVIEW:
        return [f"{size / 1e6:,.0f} MB", "It is too large to preview. Enter opens it."]
    if saved_run_file(source):
        run = open_run(source, **options)
        return [f"A saved run, at step {run.steps:,}", *describe(run.world, run.settings)]
    return describe(*open_world(source, **options))
