"""The Q-table view."""

from sarsa_tui.ui.views.base import View


class QTableView(View):
    TITLE = "Q-table"
