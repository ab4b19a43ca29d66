"""The Bellman view."""

from sarsa_tui.ui.views.base import View


class BellmanView(View):
    TITLE = "Bellman"
