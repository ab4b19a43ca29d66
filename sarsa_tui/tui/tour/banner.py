"""Plays lessons in a few rows under the view. Every other key keeps working."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from sarsa_tui.learning.run import Run
from sarsa_tui.tui.commands import Command, Layer
from sarsa_tui.tui.drawing.sheet import Sheet, wrap
from sarsa_tui.tui.engine.engine import Engine
from sarsa_tui.tui.tour.lesson import BUNDLED, PAGES, Card, Lesson, read_lesson
from sarsa_tui.tui.unsaved import guard
from sarsa_tui.tui.views.bellman import Bellman

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp


class Tour(Layer):
    title = "Tour"

    def __init__(self, app: SarsaApp, lessons: Sequence[Lesson]) -> None:
        super().__init__(app)
        self._lessons = lessons
        self._places = [(n, card) for n, it in enumerate(lessons) for card in range(len(it.cards))]
        self._place, self._arranged = 0, False
        self._own_run = app.engine.run
        self.commands = [
            Command("N", "Next card", lambda _: self._turn(1), "next"),
            Command("P", "Previous card", lambda _: self._turn(-1), "back"),
            Command("T", "End the tour", lambda _: self._end(), "end"),
        ]
        app.engine.submit(partial(_set_up, self.lesson))

    @property
    def lesson(self) -> Lesson:
        return self._lessons[self._places[self._place][0]]

    @property
    def card(self) -> Card:
        return self.lesson.cards[self._places[self._place][1]]

    @property
    def came_true(self) -> bool:
        report = self.app.frame.report
        return report.world is self.lesson.world and all(
            it.holds(report) for it in self.card.expect
        )

    def rows(self, width: int) -> int:
        return min(len(wrap(self.card.text, width - 3)), 6)

    def draw(self, sheet: Sheet) -> None:
        sheet.shade("selected")
        for y in range(sheet.height):
            sheet.write(0, y, "▌", "accent")
        if self.card.expect and self.came_true:  # the hint may be another layer's
            sheet.write(0, 0, "✓", "accent bold")
        sheet.part(2, 0, sheet.width - 3).paragraph(0, self.card.text, "strong")

    def hint(self) -> str:
        lesson, card = self._places[self._place]
        where = f"Lesson {lesson + 1} of {len(self._lessons)}: {self.lesson.title}"
        dots = "●" * (card + 1) + "○" * (len(self.lesson.cards) - card - 1)
        goes_on = "N ends the tour" if self._place == len(self._places) - 1 else "N goes on"
        if self.came_true:
            return f"{where} {dots}  {'✓ ' * bool(self.card.expect)}{goes_on}"
        return f"{where} {dots}"

    def update(self) -> None:
        """A card's view and selection are set once its lesson's world is on the screen."""
        app, card, world = self.app, self.card, self.lesson.world
        if self._arranged or app.frame.world is not world:
            return
        self._arranged = True
        app.show(next(view for view in app.views if view.title == card.view))
        if card.page and isinstance(app.view, Bellman):
            app.view.page = PAGES.index(card.page)
        app.selection.colouring, app.selection.show_means = 0, card.means
        if card.action:
            app.selection.pair = world.pair(card.state, card.action)
        elif card.state:
            app.selection.select(world.state(card.state))

    def _turn(self, by: int) -> object:
        place = max(self._place + by, 0)
        if place == len(self._places):
            self._end()
        elif self._lessons[lesson := self._places[place][0]] is self.lesson:
            self._go_to(place)
        else:
            return guard(self.app, partial(self._go_to, self._places.index((lesson, 0))))
        return None

    def _go_to(self, place: int) -> None:
        before, self._place, self._arranged = self.lesson, place, False
        if self.lesson is not before:
            self.app.engine.submit(partial(_set_up, self.lesson))
        self.update()

    def _end(self) -> None:
        def offer_own_run(engine: Engine) -> str:
            engine.dropped.append(self._own_run)
            return "The tour is over. o opens a world, ? lists the keys, u returns to your run."

        self.app.remove(self)
        self.app.selection.show_means = False
        self.app.engine.submit(offer_own_run)


def _set_up(lesson: Lesson, engine: Engine) -> None:
    engine.pause()
    kept = engine.dropped.copy()  # lessons must not push the user's runs out
    engine.replace(Run(lesson.world, lesson.settings))
    engine.dropped = kept


def start_tour(app: SarsaApp, lessons: Sequence[Lesson] = ()) -> None:
    app.layers.append(Tour(app, lessons or [read_lesson(path) for path in BUNDLED]))
