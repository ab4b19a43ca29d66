"""The Bellman view: why the averaged table solves the Bellman equation, a page for each step."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from sarsa_tui.analysis.bellman import Overview, overview
from sarsa_tui.analysis.report import Report
from sarsa_tui.tui.commands import Command, Layer
from sarsa_tui.tui.drawing.sheet import Sheet, Span, span_width
from sarsa_tui.tui.engine.worker import LatestOnly
from sarsa_tui.tui.symbols import pair_label
from sarsa_tui.tui.views.bellman import backup, bias, policy, residual, shift, updates
from sarsa_tui.tui.views.bellman.scene import Scene

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp

_QUICK_OUTCOMES = 2_000  # a larger world's figures would hold up the screen


class Page(NamedTuple):
    title: str
    sentence: Callable[[Scene], str]
    draw: Callable[[Sheet, Scene], None]


PAGES = [
    Page("Updates", updates.sentence, updates.draw),
    Page("Backup", backup.sentence, backup.draw),
    Page("Residual", residual.sentence, residual.draw),
    Page("Policy", policy.sentence, policy.draw),
    Page("Bias", bias.sentence, bias.draw),
    Page("Shift", shift.sentence, shift.draw),
]


class Bellman(Layer):
    title = "Bellman"

    def __init__(self, app: SarsaApp) -> None:
        super().__init__(app)
        self.page = 0
        self._overview: Overview | None = None
        self._asked: Report | None = None
        self._steps = app.frame.now.steps
        self.commands = [
            Command("< pageup", "Previous page", lambda _: self._open(self.page - 1), "page"),
            Command("> pagedown", "Next page", lambda _: self._open(self.page + 1), "page"),
        ]

    @cached_property
    def worker(self) -> LatestOnly:
        return LatestOnly("bellman", self.app.crash)

    def draw(self, sheet: Sheet) -> None:
        self._draw_names(sheet.part(0, 0, height=1))
        if not (figures := self._figures()):
            return sheet.part(0, 1).notice("Computing…")
        scene, page = Scene(self.app.frame, figures, self.app.selection), PAGES[self.page]
        gap = int(sheet.height > 26)
        headline, body = sheet.part(0, 1 + gap).split_y(2)
        headline.part(1, 0, sheet.width - 2).paragraph(0, page.sentence(scene), "strong bold")
        return page.draw(body, scene)

    def update(self) -> None:
        """On the backup diagram, a single step selects its pair, so that its branch shows."""
        frame, before = self.app.frame, self._steps
        self._steps = frame.now.steps
        is_watched = self.app.view is self and PAGES[self.page].draw is backup.draw
        is_single = abs(self._steps - before) == 1 and not frame.status.running
        if is_watched and is_single and self._steps:
            self.app.selection.pair = int(frame.now.updates["pair"][-1])

    def close(self) -> None:
        if "worker" in vars(self):
            self.worker.close()

    def _open(self, page: int, *_: int) -> None:
        self.page = page % len(PAGES)

    def _figures(self) -> Overview | None:
        """In a large world they may lag behind the frame, but never behind the settings."""
        report = self.app.frame.report
        if report is not self._asked:
            self._asked = report
            if len(report.world.reward) <= _QUICK_OUTCOMES:
                self._overview = overview(report)
            else:
                self.worker.request(partial(self._compute, report))
        known = self._overview
        return known if known and known.report.run.epoch == report.run.epoch else None

    def _compute(self, report: Report) -> None:
        self.app.soon(partial(self._accept, overview(report)))

    def _accept(self, figures: Overview) -> None:
        if figures.report.world is self.app.frame.world:
            self._overview = figures

    def _draw_names(self, sheet: Sheet) -> None:
        x = 1
        for index, page in enumerate(PAGES):
            if index == self.page or sheet.width >= 64:
                ink = "accent bold reverse" if index == self.page else "dim"
                sheet.part(x, 0, len(page.title) + 2).on_click(partial(self._open, index))
                x = sheet.write(x, 0, f" {page.title} ", ink)
                x = sheet.write(x, 0, "›" * (index < len(PAGES) - 1), "faint")
        room, focus = sheet.part(x + 1, 0), self.app.selection
        name: Span = (pair_label(focus.world, focus.pair, room.width // 2 - 2) + " ", "strong bold")
        for keys in ("arrows and tab select  ", "arrows, tab  ", ""):
            if span_width([keys, name]) <= room.width:
                break
        room.right(0, (keys, "dim"), name)
