"""The Bellman view: why the averaged table solves the Bellman equation, a page for each step."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from sarsa_tui.analysis.evidence import Overview, overview
from sarsa_tui.analysis.report import Report
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.tui.labels import pair_label
from sarsa_tui.tui.messages import Redraw
from sarsa_tui.tui.views.bellman.backup import BackupPage
from sarsa_tui.tui.views.bellman.bias import BiasPage
from sarsa_tui.tui.views.bellman.page import BellmanPage
from sarsa_tui.tui.views.bellman.policy import PolicyPage
from sarsa_tui.tui.views.bellman.residual import ResidualPage
from sarsa_tui.tui.views.bellman.shift import ShiftPage
from sarsa_tui.tui.views.bellman.updates import UpdatesPage
from sarsa_tui.tui.views.paged import PagedView
from sarsa_tui.tui.widgets.note import Note

PAGE_TYPES: dict[str, type[BellmanPage]] = {
    "Updates": UpdatesPage,
    "Backup": BackupPage,
    "Residual": ResidualPage,
    "Policy": PolicyPage,
    "Bias": BiasPage,
    "Shift": ShiftPage,
}
_QUICK_OUTCOMES = 2_000  # a larger world's overview would hold up the screen


class BellmanView(PagedView):
    TITLE = "Bellman"
    PAGES = tuple(PAGE_TYPES)
    _overview: Overview | None = None
    _is_computing = False

    def compose(self) -> ComposeResult:
        yield Horizontal(self.page_tabs(), Note(id="pair"), id="top-row")
        for title, page_type in PAGE_TYPES.items():
            yield page_type(id=title, classes="page")

    @property
    def page(self) -> BellmanPage:
        return self.get_child_by_id(self.page_title, BellmanPage)

    def show(self, frame: Frame, selection: Selection) -> None:
        report, name = frame.report, pair_label(frame.world, selection.pair, 12)
        self.query_one("#pair", Note).say(("s, a: ", "dim"), (name, "strong bold"))
        if not (self._is_computing or (self._overview and self._overview.report is report)):
            if len(report.world.reward) <= _QUICK_OUTCOMES:
                self._overview = overview(report)
            else:
                self._is_computing = True
                self.run_worker(partial(self._compute, report), thread=True)
        # In a large world the figures may lag behind the steps, but never behind the settings.
        known = self._overview
        is_valid = known and (known.report.run.epoch, known.report.world) == (
            report.run.epoch,
            report.world,
        )
        self.page.loading = not is_valid
        if known and is_valid:
            self.page.show(known, frame, selection)

    def hint(self) -> str:
        reason = "" if self.page.loading else self.page.why_missing()
        return reason or "Arrows select a state, and tab one of its actions."

    def _compute(self, report: Report) -> None:
        self._overview = overview(report)
        self._is_computing = False
        self.post_message(Redraw())
