"""The Stability view."""

from sarsa_tui.ui.views.base import View


class StabilityView(View):
    TITLE = "Stability"
