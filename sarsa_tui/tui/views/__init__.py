"""The views. A new one is one file, and one line here."""

from sarsa_tui.tui.commands import Layer
from sarsa_tui.tui.views.bellman import Bellman
from sarsa_tui.tui.views.compare import Compare
from sarsa_tui.tui.views.lab import Lab
from sarsa_tui.tui.views.q_table import QTable
from sarsa_tui.tui.views.stability import Stability
from sarsa_tui.tui.views.sweep import SweepView

VIEWS: list[type[Layer]] = [
    Lab,
    QTable,
    Stability,
    Bellman,
    SweepView,
    Compare,
]
