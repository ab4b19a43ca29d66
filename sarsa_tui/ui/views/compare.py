"""The Compare view."""

from sarsa_tui.ui.views.base import View


class CompareView(View):
    TITLE = "Compare"
    COMPARES = True
