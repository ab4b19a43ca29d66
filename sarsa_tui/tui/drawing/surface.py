"""The widget that shows a sheet. It sends the terminal only the rows that changed."""

from collections.abc import Callable
from itertools import groupby

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from sarsa_tui.tui.drawing.palette import style
from sarsa_tui.tui.drawing.sheet import Page, Sheet

Row = tuple[list[str], list[str], list[str]]


class Surface(Widget):
    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[Sheet], None]) -> None:
        super().__init__()
        self._draw = draw
        self._page: Page = Sheet.blank(0, 0).page
        self._rows: list[Row] = []
        self._light = False

    @property
    def text(self) -> str:
        return "\n".join("".join(chars).rstrip() for chars in self._page.chars)

    def redraw(self) -> None:
        sheet = Sheet.blank(*self.size)
        self._draw(sheet)
        page, before, light = sheet.page, self._rows, not self.app.current_theme.dark
        self._page, self._rows = page, list(zip(page.chars, page.inks, page.shades, strict=True))
        if len(before) != len(self._rows) or light != self._light:
            self._light = light
            self.refresh()
        elif changed := [y for y, row in enumerate(self._rows) if row != before[y]]:
            self.refresh(*(Region(0, y, sheet.width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        if y >= len(self._rows):
            return Strip.blank(self.size.width, style("text", "", self._light))
        (chars, inks, shades), segments, x = self._rows[y], [], 0
        for (ink, shade), cells in groupby(zip(inks, shades, strict=True)):
            end = x + len(list(cells))
            segments.append(Segment("".join(chars[x:end]), style(ink, shade, self._light)))
            x = end
        return Strip(segments, len(chars))

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        for sheet, react in reversed(self._page.targets):
            x, y = event.x - sheet.left, event.y - sheet.top
            if 0 <= x < sheet.width and 0 <= y < sheet.height:
                react(x, y)
                self.redraw()
                return
