"""The views, in the order of their tabs. A new one is a subclass of View, and one entry here."""

from typing import Any, NamedTuple

from sarsa_tui.errors import InputError
from sarsa_tui.tui.views.base import View
from sarsa_tui.tui.views.bellman import BellmanView
from sarsa_tui.tui.views.compare import CompareView
from sarsa_tui.tui.views.lab import LabView
from sarsa_tui.tui.views.q_table import QTableView
from sarsa_tui.tui.views.stability import StabilityView
from sarsa_tui.tui.views.sweep import SweepView
from sarsa_tui.worlds.world import World

VIEWS: dict[str, type[View]] = {
    view.TITLE: view
    for view in (LabView, QTableView, StabilityView, BellmanView, SweepView, CompareView)
}


class Place(NamedTuple):
    """What to look at in a prepared moment."""

    world: World
    view: str
    page: str
    selected: dict[str, Any]  # as a Select message takes it


def find_place(world: World, name: str, state: str = "", action: str = "") -> Place:
    """`name` is a view's or a page's. Without one it is the first view."""
    known = {title: (title, "") for title in VIEWS}
    known |= {page: (title, page) for title, view in VIEWS.items() for page in view.PAGES}
    found = [it for title, it in known.items() if name.lower() in (title.lower(), "")]
    if not found:
        raise InputError(f"view must be one of {', '.join(known)}, not '{name}'")
    if action and not state:
        raise InputError(f"the action '{action}' needs a state")
    selected: dict[str, Any] = {"state": world.state(state), "follows": False} if state else {}
    if action:
        selected["pair"] = world.pair(state, action)
    return Place(world, *found[0], selected)
