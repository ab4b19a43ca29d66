"""The widget that is drawn by hand. It sends the terminal only the rows that changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from rich.segment import Segment
from textual import events, on
from textual.containers import Container
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region
from textual.scroll_view import ScrollView
from textual.strip import Strip

from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.tui.drawing.canvas import Canvas, Row
from sarsa_tui.tui.themes import Span, content, style

_REDRAWN_ON = "scroll_x", "scroll_y", "show_vertical_scrollbar", "show_horizontal_scrollbar"


class Panes(Container):
    """A container that its children cover. Painting it as well would slow every frame."""

    BLANK = True


class Pane(ScrollView, can_focus=True, inherit_bindings=False):
    """Override `draw`, or pass a function that takes its place.

    While a run is too fast to follow, the pane shows one frame in `stride`.
    """

    ALLOW_SELECT = False
    DEFAULT_CLASSES = "pane"
    DEFAULT_CSS = """
    Pane {
        background: $background;
        border: round $border-blurred;
        border-subtitle-align: left;
        scrollbar-size: 1 1;
        &:focus { border: round $border; }
    }
    """
    frame: Frame
    selection: Selection
    _is_light = False

    def __init__(
        self, draw: Callable[[Pane, Canvas], object] | None = None, stride: int = 1, **options: Any
    ) -> None:
        super().__init__(**options)
        self.auto_links = False  # or every move of the mouse would repaint the pane
        self._drawing, self._stride = draw, stride
        self._has_data, self._fast_frames = False, 0
        self._rows: list[Row] = []
        self._titles: tuple[Sequence[Span], Sequence[Span]] = ((), ())

    def show(self, frame: Frame, selection: Selection) -> None:
        is_fast = frame.status.running and not frame.status.single_steps
        is_skipped = is_fast and self._fast_frames % self._stride and selection == self.selection
        self._fast_frames = self._fast_frames + 1 if is_fast else 0
        if not is_skipped:
            self.frame, self.selection, self._has_data = frame, selection, True
            self.redraw()

    def draw(self, canvas: Canvas) -> None:
        if self._drawing:
            self._drawing(self, canvas)

    def explain(self, x: int, y: int) -> str | None:
        """The tooltip for a place, where it differs from place to place."""
        return None

    def clicked(self, x: int, y: int) -> None:
        """The place is on the canvas."""

    def set_titles(self, title: Sequence[Span], foot: Sequence[Span] = ()) -> None:
        if (title, foot) != self._titles:  # setting either repaints the whole pane
            self._titles = title, foot
            self.border_title, self.border_subtitle = content(*title), content(*foot)

    def move_view(self, x: int = 0, y: int = 0) -> None:
        """Scrolls while drawing: at once, and without asking for another drawing."""
        self.set_scroll(x, y)
        self.scroll_target_x, self.scroll_target_y = x, y

    def redraw(self) -> None:
        width, height = self.scrollable_content_region.size
        if not (self._has_data and width and height):
            return
        canvas = Canvas.blank(width, height)
        self.draw(canvas)
        if self.show_horizontal_scrollbar:
            self.horizontal_scrollbar.position = self.scroll_x
        if self.show_vertical_scrollbar:
            self.vertical_scrollbar.position = self.scroll_y
        before, self._rows = self._rows, canvas.rows
        if len(before) != height:
            self.refresh()
        elif changed := [y for y, row in enumerate(canvas.rows) if row != before[y]]:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        if not self._rows:  # the news of its size comes only after the first painting
            self.redraw()
        self._is_light = not self.app.current_theme.dark
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if y >= len(self._rows):
            return Strip.blank(self.size.width, style("text", "plain", self._is_light))
        (chars, inks, shades), segments, x = self._rows[y], [], 0
        for (ink, shade), cells in groupby(zip(inks, shades, strict=True)):
            end = x + len(list(cells))
            segments.append(Segment("".join(chars[x:end]), style(ink, shade, self._is_light)))
            x = end
        return Strip(segments, len(chars))

    def get_line_filters(self) -> list[LineFilter]:
        """No ink is an ANSI colour, so the filter for those would only take time."""
        return [it for it in super().get_line_filters() if not isinstance(it, ANSIToTruecolor)]

    def on_mount(self) -> None:
        for name in _REDRAWN_ON:
            self.watch(self, name, self.redraw, init=False)

    @on(events.Resize)
    @on(events.Show)
    def _redraw_in_place(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if self._rows and (place := event.get_content_offset(self)) is not None:
            self.clicked(*place)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._rows and type(self).explain is not Pane.explain:
            place = event.get_content_offset(self)
            text = self.explain(*place) if place is not None else None
            self.tooltip = content(text) if text else None
