"""The views, in the order of their tabs. A new one is a subclass of View, and one entry here."""

from sarsa_tui.tui.views.base import View
from sarsa_tui.tui.views.bellman import BellmanView
from sarsa_tui.tui.views.compare import CompareView
from sarsa_tui.tui.views.lab import LabView
from sarsa_tui.tui.views.q_table import QTableView
from sarsa_tui.tui.views.stability import StabilityView
from sarsa_tui.tui.views.sweep import SweepView

VIEWS: dict[str, type[View]] = {
    view.TITLE: view
    for view in (LabView, QTableView, StabilityView, BellmanView, SweepView, CompareView)
}
