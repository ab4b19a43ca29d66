"""Plays lessons in a few rows under the view. Every other key keeps working."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult

from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.tui.bindings import key
from sarsa_tui.tui.lesson import Card, Lesson, bundled_lessons
from sarsa_tui.tui.messages import Do, Redraw, Select
from sarsa_tui.tui.modes.base import Mode
from sarsa_tui.tui.widgets.note import Note


class Tour(Mode):
    DEFAULT_CSS = """
    Tour { height: auto; border-left: outer $ink-accent; background: $shade-selected; }
    Tour Note { height: auto; max-height: 6; padding: 0 1; }
    """
    TITLE = "Tour"
    BINDINGS = [
        key("N", "turn(1)", "Next card", "next"),
        key("P", "turn(-1)", "Previous card", "previous"),
        key("T", "end", "End the tour", "end"),
    ]

    def __init__(self, lessons: Sequence[Lesson] = ()) -> None:
        super().__init__()
        self._lessons = lessons or bundled_lessons()
        self._places = [
            (n, card) for n, it in enumerate(self._lessons) for card in range(len(it.cards))
        ]
        self._place, self._is_arranged = 0, False
        self._text = Note()

    @property
    def lesson(self) -> Lesson:
        return self._lessons[self._places[self._place][0]]

    @property
    def card(self) -> Card:
        return self.lesson.cards[self._places[self._place][1]]

    @property
    def has_come_true(self) -> bool:
        report, claims = self.frame.report, self.card.expect
        return report.world is self.lesson.world and all(it.holds(self.frame) for it in claims)

    def compose(self) -> ComposeResult:
        yield self._text

    def begin(self) -> None:
        self.post_message(Do("start_lesson", self.lesson.world, self.lesson.settings))

    def show(self, frame: Frame, selection: Selection) -> None:
        """A card's moment is set up once its lesson's world is on the screen."""
        card = self.card
        done = " Done." if card.expect and self.has_come_true else ""
        self._text.say((card.text, "strong"), (done, "stable bold"))
        if not self._is_arranged and frame.world is self.lesson.world:
            self._is_arranged = True
            self.post_message(Select(colouring="verdict", show_means=card.means))
            self.post_message(Do("arrange", card.place(frame.world)))
            self.post_message(Do("up_to_step", card.steps))

    def hint(self) -> str:
        lesson, card = self._places[self._place]
        dots = "●" * (card + 1) + "○" * (len(self.lesson.cards) - card - 1)
        where = f"Lesson {lesson + 1} of {len(self._lessons)}: {self.lesson.title} {dots}"
        if not self.has_come_true:
            return where
        goes_on = "N ends the tour" if self._place == len(self._places) - 1 else "N goes on"
        return f"{where}  ✓ {goes_on}" if self.card.expect else f"{where}  {goes_on}"

    def action_turn(self, by: int) -> None:
        place = max(self._place + by, 0)
        if place == len(self._places):
            self.action_end()
        elif self._lessons[lesson := self._places[place][0]] is self.lesson:
            self._go_to(place)
        else:
            self.post_message(Do("guard", partial(self._go_to, self._places.index((lesson, 0)))))

    def action_end(self) -> None:
        self.post_message(Select(show_means=False))
        self.post_message(Do("end_lessons"))
        super().action_end()

    def _go_to(self, place: int) -> None:
        before, self._place, self._is_arranged = self.lesson, place, False
        if self.lesson is not before:
            self.begin()
        self.post_message(Redraw())
