"""The views, in the order of their tabs. A new one is a subclass of View, and one entry here."""

from pkgutil import resolve_name
from typing import Any, NamedTuple

from sarsa_tui.errors import InputError
from sarsa_tui.tui.views.base import View
from sarsa_tui.worlds.world import World

VIEWS = {
    "Lab": "lab:LabView",
    "Q-table": "q_table:QTableView",
    "Stability": "stability:StabilityView",
    "Bellman": "bellman:BellmanView",
    "Sweep": "sweep:SweepView",
    "Compare": "compare:CompareView",
}


def view_class(title: str) -> type[View]:
    """Imported only now, so that the first frame waits for one view alone."""
    return resolve_name(f"{__name__}.{VIEWS[title]}")


class Place(NamedTuple):
    """What to look at in a prepared moment."""

    world: World
    view: str
    page: str
    selected: dict[str, Any]  # as a Select message takes it


def find_place(world: World, name: str, state: str = "", action: str = "") -> Place:
    """`name` is a view's or a page's. Without one it is the first view."""
    known = {title: (title, "") for title in VIEWS}
    if name and name not in known:
        known |= {page: (title, page) for title in VIEWS for page in view_class(title).PAGES}
    found = [it for title, it in known.items() if name.lower() in (title.lower(), "")]
    if not found:
        raise InputError(f"view must be one of {', '.join(known)}, not '{name}'")
    if action and not state:
        raise InputError(f"the action '{action}' needs a state")
    selected: dict[str, Any] = {"state": world.state(state), "follows": False} if state else {}
    if action:
        selected["pair"] = world.pair(state, action)
    return Place(world, *found[0], selected)
