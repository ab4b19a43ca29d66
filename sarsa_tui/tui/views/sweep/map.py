"""The stability map: a row for each setting, a column for each η, and the measured boundary."""

from functools import partial

from textual import events

from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.experiments import words
from sarsa_tui.experiments.laws import LAWS
from sarsa_tui.experiments.results import Results
from sarsa_tui.numbers import short
from sarsa_tui.settings import Settings
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.labels import MARKS, verdict_ink
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.table import Table, scrolled

_NARROWEST_CELL = 7
_TITLE = [("Stability map", "strong"), (" · the share of steps in stable states", "dim")]
_LEGEND = [
    ("✓ stable", "stable"),
    ("  ! unstable", "unstable"),
    ("  … settling", "settling"),
    ("  ┃ measured limit", "strong"),
]


class StabilityMap(Table, can_focus=False):
    """A table whose keys are lines: in a tall pane, each row of the map takes several."""

    results: Results
    _row, _column = 2, 3  # the middle of the map that is offered at first
    _first_column, _thickness = 0, 1

    @property
    def cell(self) -> tuple[Settings, float]:
        """The selected row and η."""
        return self.results.plan.rows[self._row], sorted(self.results.plan.etas)[self._column]

    def move(self, down: int, right: int) -> None:
        self._row = min(max(self._row + down, 0), len(self.results.plan.rows) - 1)
        self._column = min(max(self._column + right, 0), len(self.results.plan.etas) - 1)

    def open_cell(self) -> None:
        plan = self.results.plan
        self.post_message(Do("start_run", plan.world, plan.settings_at(*self.cell)))

    def describe(self, row: Settings, eta: float) -> str:
        plan, point = self.results.plan, self.results.point(row, eta)
        if not point:
            return f"η {short(eta)}, {plan.label(row)}: no result yet."
        figures = [f"{law.title} {short(point.of(law)[0])}" for law in LAWS]
        if point.shift > 0 and not point.shift_resolved:
            figures[-1] += " (noise)"
        if plan.has_episodes:
            figures.append(f"return {short(point.mean_return)}")
        return f"η {short(eta)}, {plan.label(row)}: {'  '.join(figures)}"

    def draw(self, canvas: Canvas) -> None:
        rows, etas = self.results.plan.rows, sorted(self.results.plan.etas)
        self.set_titles(_TITLE, _LEGEND)
        self._thickness = thickness = max((canvas.height - 1) // len(rows), 1)

        def margin(title: str, texts: list[str]) -> Column:
            def text(line: int) -> str:
                return texts[line // thickness] if line % thickness == (thickness - 1) // 2 else ""

            return Column(title, text, max(map(len, [title, *texts])), left=True)

        names = margin(" η →", [f" {self.results.plan.label(it)}" for it in rows])
        limits = margin("limit of η", [str(self.results.boundary(it)) for it in rows])
        room = canvas.width - names.width - limits.width - 1
        across = min(max(room // _NARROWEST_CELL, 1), len(etas))
        self._first_column = first = scrolled(self._first_column, self._column, len(etas), across)
        width = room // across - 1
        cells = [
            Column(short(etas[it]).center(width), partial(self._cell, it, width), width, left=True)
            for it in range(first, first + across)
        ]
        selected = self._row * thickness + (thickness - 1) // 2
        self.draw_rows(canvas, [names, *cells, limits], range(len(rows) * thickness), selected)
        for y in range(1, canvas.height):
            if (line := self.key_at(y)) is not None:
                edge = self.results.boundary_column(rows[line // thickness])
                if edge is not None and first <= edge <= first + across:
                    canvas.write(self._placed[edge - first + 1][0] - 1, y, "┃", "strong bold")

    def _cell(self, column: int, width: int, line: int) -> Span:
        plan, (row, part) = self.results.plan, divmod(line, self._thickness)
        point = self.results.point(plan.rows[row], sorted(plan.etas)[column])
        verdict = point.judgement if point else Verdict.UNVISITED
        ink, share = verdict_ink(verdict), words.share(point.stable_share) if point else ""
        text = f"{MARKS[verdict]} {share}" if width > 7 else MARKS[verdict] + share.replace(" ", "")
        style = " reverse" if (row, column) == (self._row, self._column) else ""
        is_middle = part == (self._thickness - 1) // 2
        return (text.strip() if is_middle else "").center(width), f"{ink} bold{style} on {ink}"

    def _place_at(self, x: int, y: int) -> tuple[int, int] | None:
        """The row and column of the map."""
        line, cells, found = self.key_at(y), [it for _, it in self._placed[1:-1]], self.column_at(x)
        if line is None or found not in cells:
            return None
        return line // self._thickness, self._first_column + cells.index(found)

    def explain(self, x: int, y: int) -> str | None:
        plan, place = self.results.plan, self._place_at(x, y)
        if place is None:
            return None
        return self.describe(plan.rows[place[0]], sorted(plan.etas)[place[1]])

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if (offset := event.get_content_offset(self)) and (place := self._place_at(*offset)):
            self._row, self._column = place
            self.open_cell()
