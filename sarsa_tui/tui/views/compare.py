"""The Compare view."""

from sarsa_tui.tui.views.base import View


class CompareView(View):
    TITLE = "Compare"
    COMPARES = True
