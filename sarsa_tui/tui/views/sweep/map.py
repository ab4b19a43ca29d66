"""The stability map: a row for each ε, a column for each η, and theory's boundary between cells."""

from collections.abc import Callable
from functools import partial

from sarsa_tui import numbers
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.experiments import words
from sarsa_tui.experiments.plan import Cell, Plan
from sarsa_tui.experiments.points import LAWS, Point
from sarsa_tui.experiments.results import Results
from sarsa_tui.tui.drawing.sheet import Sheet, Span, span_width
from sarsa_tui.tui.drawing.table import scrolled
from sarsa_tui.tui.symbols import MARKS, verdict_ink

_NARROWEST, _CRITICAL_WIDTH = 7, 11
_LEGEND: list[Span] = [
    ("✓ all stable", "stable"),
    ("  ! not all", "unstable"),
    ("  … not settled", "settling"),
    ("  ┃ theory: stable on its left", "theory"),
]


class StabilityMap:
    """Remembers its selected cell, and how far it is scrolled."""

    def __init__(self) -> None:
        self._row, self._column = 2, 3  # the middle of the map that is offered
        self._top = self._left = 0

    def selected(self, plan: Plan) -> Cell:
        self.move(plan, 0, 0)
        return Cell(plan.lines[self._row], sorted(plan.etas)[self._column])

    def move(self, plan: Plan, down: int, right: int) -> None:
        self._row = min(max(self._row + down, 0), len(plan.lines) - 1)
        self._column = min(max(self._column + right, 0), len(plan.etas) - 1)

    def draw(self, sheet: Sheet, results: Results, choose: Callable[[], object]) -> None:
        plan, etas = results.plan, sorted(results.plan.etas)
        title = "Stability map", (" · share of steps in stable states", "dim")
        inside = sheet.box(*title, foot=_LEGEND, margin=0).split_x(-1)[0]
        gutter = max(len(plan.label(line)) for line in plan.lines) + 2
        area = inside.part(gutter, 1, inside.width - gutter - _CRITICAL_WIDTH)
        narrowest = max(_NARROWEST, *(len(numbers.short(eta)) + 1 for eta in etas))
        width = min(max((area.width - 1) // len(etas), narrowest), 16)
        height = min(max((area.height + 1) // len(plan.lines), 1), 4)
        across = max((area.width - 1) // width, 1)
        down = max((area.height + (height > 1)) // height, 1)
        self._left = scrolled(self._left, self._column, len(etas), across)
        self._top = scrolled(self._top, self._row, len(plan.lines), down)
        columns = range(self._left, min(self._left + across, len(etas)))
        rows = range(self._top, min(self._top + down, len(plan.lines)))

        end, tall = gutter + len(columns) * width + 1, max(height - 1, 1)
        more = "←" * (columns.start > 0) + "→" * (columns.stop < len(etas))
        more += "↑" * (rows.start > 0) + "↓" * (rows.stop < len(plan.lines))
        inside.line(0, [(" η ", "dim"), (more, "accent")])
        inside.part(end, 0, _CRITICAL_WIDTH).right(0, ("critical η", "theory"))
        for x, column in enumerate(columns):
            heading = inside.part(gutter + x * width + 1, 0, width - 1)
            heading.centre(0, (numbers.short(etas[column]), "dim"))
        edges = []
        for y, row in enumerate(rows):
            line, middle = plan.lines[row], y * height + 1 + (tall - 1) // 2
            inside.write(1, middle, plan.label(line), "strong" if row == self._row else "dim")
            critical = numbers.small(results.critical_eta(line))
            inside.part(end, 0, _CRITICAL_WIDTH).right(middle, (critical, "theory"))
            for x, column in enumerate(columns):
                cell = area.part(x * width + 1, y * height, width - 1, tall)
                point = results.finished.get(Cell(line, etas[column]))
                _draw_cell(cell, point, (row, column) == (self._row, self._column))
                cell.on_click(partial(self._click, row, column, choose))
            stable = results.stable_etas(line)
            in_view = stable is not None and columns.start <= stable <= columns.stop
            edges.append(((stable or 0) - columns.start) * width if in_view else None)
        _draw_boundary(area, edges, height)

    def _click(self, row: int, column: int, choose: Callable[[], object], *_: int) -> None:
        self._row, self._column = row, column
        choose()


def describe_cell(results: Results, cell: Cell) -> str:
    name = f"η {numbers.short(cell.eta)}, {results.plan.label(cell.line)}"
    if not (point := results.finished.get(cell)):
        return f"{name}: no result yet."
    figures = [f"{law.title} {numbers.short(point.of(law)[0])}" for law in LAWS]
    figures[-1] += "~" * (point.shift > 0 and not point.shift_resolved)
    figures += [f"return {numbers.short(point.mean_return)}"] * results.plan.has_episodes
    return f"{name}: {'  '.join(figures)}"


def _verdict(point: Point) -> Verdict:
    if not point.settled:
        return Verdict.SETTLING
    if point.stable_share + point.settling_share < 1 - 1e-12:
        return Verdict.UNSTABLE
    return Verdict.SETTLING if point.settling_share else Verdict.STABLE


def _draw_cell(sheet: Sheet, point: Point | None, is_selected: bool) -> None:
    verdict = _verdict(point) if point else Verdict.UNVISITED
    sheet.shade(verdict_ink(verdict))
    ink = " bold reverse" * is_selected
    spans: list[Span] = [(words.share(point.stable_share), "strong" + ink)] if point else []
    spans.append((MARKS[verdict] if point else " · ", verdict_ink(verdict) + ink))
    if point and span_width(spans) < sheet.width:
        spans.insert(1, (" ", "strong" + ink))
    sheet.centre((sheet.height - 1) // 2, *spans)
    if point and sheet.height > 1 and point.stable_share > 0:
        # The share again, as a length.
        filled = round(point.stable_share * sheet.width)
        sheet.write(0, sheet.height - 1, "▁" * filled, "stable")


def _draw_boundary(sheet: Sheet, edges: list[int | None], height: int) -> None:
    for row, (x, below) in enumerate(zip(edges, [*edges[1:], None], strict=True)):
        if x is None:
            continue
        for y in range(max(height - 1, 1)):
            sheet.write(x, row * height + y, "┃", "theory bold")
        if height > 1 and below is not None:
            corners = "┗┓" if below > x else "┏┛"
            joint = "┃" if below == x else ("━" * (abs(below - x) - 1)).join(corners)
            sheet.write(min(x, below), (row + 1) * height - 1, joint, "theory bold")
