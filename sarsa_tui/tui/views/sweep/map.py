"""The stability map: a row for each setting, a column for each η, and the measured boundary."""

from textual import events
from textual.geometry import Size
from textual.message import Message

from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.experiments import words
from sarsa_tui.experiments.points import LAWS, Point
from sarsa_tui.experiments.results import Results
from sarsa_tui.numbers import short
from sarsa_tui.settings import Settings
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting
from sarsa_tui.tui.labels import MARKS, verdict_ink
from sarsa_tui.tui.widgets.pane import Pane
from sarsa_tui.tui.widgets.table import scrolled

_NARROWEST, _LIMIT_WIDTH = 8, 14
_LEGEND = [
    ("✓ all stable", "stable"),
    ("  ! not all", "unstable"),
    ("  … not settled", "settling"),
    ("  ┃ measured limit", "strong"),
]


class StabilityMap(Pane):
    """It scrolls by whole cells, under headings that stay."""

    class Opened(Message):
        """The selected cell was clicked."""

    results: Results
    _row, _column = 2, 3  # the middle of the map that is offered
    _taken: object = None
    _followed: object = None

    @property
    def cell(self) -> tuple[Settings, float]:
        plan = self.results.plan
        return plan.rows[self._row], sorted(plan.etas)[self._column]

    def take(self, results: Results) -> bool:
        """Returns whether the results or the selected cell have changed since the last call."""
        self.results = results
        self.move(0, 0)
        before, self._taken = self._taken, (results, self._row, self._column)
        return before != self._taken

    def move(self, down: int, right: int) -> None:
        self._row = min(max(self._row + down, 0), len(self.results.plan.rows) - 1)
        self._column = min(max(self._column + right, 0), len(self.results.plan.etas) - 1)

    def draw(self, canvas: Canvas) -> None:
        results, plan, etas = self.results, self.results.plan, sorted(self.results.plan.etas)
        self.set_titles(
            ["Stability map", (": the share of steps in stable states", "dim")], _LEGEND
        )
        gutter = max(len(plan.label(row)) for row in plan.rows) + 2
        area = canvas.part(gutter, 1, canvas.width - gutter - _LIMIT_WIDTH)
        width = max(
            (area.width - 1) // len(etas), _NARROWEST - 1, *(len(short(it)) + 1 for it in etas)
        )
        height = max(area.height // len(plan.rows), 1)
        rows, columns = self._in_view(
            max(area.height // height, 1), max((area.width - 1) // width, 1)
        )
        self._layout = gutter, width, height, rows, columns

        canvas.write(1, 0, "η", "dim")
        canvas.right(0, ("limit of η ", "dim"))
        for x, column in enumerate(columns):
            canvas.part(gutter + x * width + 1, 0, width - 1).centre(
                0, (short(etas[column]), "dim")
            )
        tall = height - 1 if height > 2 else height  # with room to spare, rows do not touch
        for y, index in enumerate(rows):
            row, middle = plan.rows[index], 1 + y * height + (tall - 1) // 2
            canvas.write(1, middle, plan.label(row), "strong bold" if index == self._row else "dim")
            canvas.right(middle, f"{results.boundary(row)} ")
            for x, column in enumerate(columns):
                is_selected = (index, column) == (self._row, self._column)
                _draw_cell(
                    area.part(x * width + 1, y * height, width - 1, tall),
                    results.point(row, etas[column]),
                    is_selected,
                )
            edge = results.boundary_column(row)
            if edge is not None and columns.start <= edge <= columns.stop:
                for line in range(y * height, y * height + tall):
                    area.write((edge - columns.start) * width, line, "┃", "strong bold")

    def _in_view(self, down: int, across: int) -> tuple[range, range]:
        rows, columns = len(self.results.plan.rows), len(self.results.plan.etas)
        hidden, room = (
            Size(max(columns - across, 0), max(rows - down, 0)),
            self.scrollable_content_region.size,
        )
        self.virtual_size = Size(
            *(extra and size + extra for size, extra in zip(room, hidden, strict=True))
        )
        left, top = self.scroll_offset
        if self._followed != (place := (self._row, self._column, down, across, rows, columns)):
            self._followed = place
            left, top = (
                scrolled(left, self._column, columns, across),
                scrolled(top, self._row, rows, down),
            )
            self.move_view(left, top)
        return range(rows)[top : top + down], range(columns)[left : left + across]

    def _cell_at(self, x: int, y: int) -> tuple[int, int] | None:
        gutter, width, height, rows, columns = self._layout
        row, column = rows.start + (y - 1) // height, columns.start + (x - gutter) // width
        return (row, column) if row in rows and column in columns else None

    def explain(self, x: int, y: int) -> str | None:
        plan, cell = self.results.plan, self._cell_at(x, y)
        return (
            describe_cell(self.results, plan.rows[cell[0]], sorted(plan.etas)[cell[1]])
            if cell
            else words.BOUNDARY
        )

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        if place is not None and (cell := self._cell_at(*place)):
            self._row, self._column = cell
            self.post_message(self.Opened())


def describe_cell(results: Results, row: Settings, eta: float) -> str:
    name = f"η {short(eta)}, {results.plan.label(row)}"
    if not (point := results.point(row, eta)):
        return f"{name}: no result yet."
    figures = [f"{law.title} {short(point.of(law)[0])}" for law in LAWS]
    if point.shift > 0 and not point.shift_resolved:
        figures[-1] += " (noise)"
    if results.plan.has_episodes:
        figures.append(f"return {short(point.mean_return)}")
    return f"{name}: {'  '.join(figures)}"


def _draw_cell(canvas: Canvas, point: Point | None, is_selected: bool) -> None:
    verdict = point.judgement if point else Verdict.UNVISITED
    share, mark = words.share(point.stable_share) if point else "", MARKS[verdict]
    ink = verdict_ink(verdict) + (" bold reverse" if is_selected else " bold")
    canvas.shade(verdict_ink(verdict))
    wordings = (
        [(text, ink)]
        for text in (f" {share} {mark} ".replace("  ", " "), f"{share} {mark}", share + mark)
    )
    canvas.centre((canvas.height - 1) // 2, *first_fitting(canvas.width, *wordings))
