"""The Bellman view: why the averaged table solves the Bellman equation, a page for each step."""

from functools import partial

from textual.app import ComposeResult

from sarsa_tui.analysis.evidence import Evidence, gather_evidence
from sarsa_tui.analysis.report import Report
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.tui.labels import pair_label
from sarsa_tui.tui.messages import Redraw
from sarsa_tui.tui.views.bellman.averaging import Backup, Residual, Updates
from sarsa_tui.tui.views.bellman.moving_policy import Bias, Policy, Shift
from sarsa_tui.tui.views.bellman.page import BellmanPage
from sarsa_tui.tui.views.paged import PagedView

_PAGES = {page.__name__: page for page in (Updates, Backup, Residual, Policy, Bias, Shift)}
_QUICK_OUTCOMES = 2_000  # a larger world's evidence would hold up the screen


class BellmanView(PagedView):
    TITLE = "Bellman"
    PAGES = tuple(_PAGES)
    _evidence: Evidence | None = None
    _is_gathering = False

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield from (page(id=title, classes="page") for title, page in _PAGES.items())

    @property
    def page(self) -> BellmanPage:
        return self.get_child_by_id(self.page_title, BellmanPage)

    def show(self, frame: Frame, selection: Selection) -> None:
        report = frame.report
        self.status.say(("s, a: ", "dim"), (pair_label(frame.world, selection.pair), "strong bold"))
        if not (self._is_gathering or (self._evidence and self._evidence.report is report)):
            if len(frame.world.reward) <= _QUICK_OUTCOMES:
                self._evidence = gather_evidence(report)
            else:
                self._is_gathering = True
                self.run_worker(partial(self._gather, report), thread=True)
        # In a large world the evidence may lag behind the steps, but never behind the settings.
        known = self._evidence
        self.page.loading = not (known and known.report.run.epoch == report.run.epoch)
        if known and not self.page.loading:
            self.page.show(known, frame, selection)

    def hint(self) -> str:
        return self.page.hint or "Arrows select a state, and tab one of its actions."

    def _gather(self, report: Report) -> None:
        self._evidence, self._is_gathering = gather_evidence(report), False
        self.post_message(Redraw())
