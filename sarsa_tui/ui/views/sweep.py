"""The Sweep view."""

from sarsa_tui.ui.views.base import View


class SweepView(View):
    TITLE = "Sweep"
