"""The Sweep view."""

from sarsa_tui.tui.views.base import View


class SweepView(View):
    TITLE = "Sweep"
