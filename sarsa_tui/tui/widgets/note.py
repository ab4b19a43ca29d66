"""A few sentences in several inks."""

from textual.widgets import Static

from sarsa_tui.tui.themes import Span, content


class Note(Static):
    _spans: tuple[Span, ...] = ()

    def say(self, *spans: Span) -> None:
        """The screen is laid out again only if the note's height follows its text."""
        if spans != self._spans:
            self._spans = spans
            self.update(content(*spans), layout=self.styles.is_auto_height)
