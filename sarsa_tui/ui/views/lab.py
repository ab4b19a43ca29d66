"""The Lab view."""

from sarsa_tui.ui.views.base import View


class LabView(View):
    TITLE = "Lab"
