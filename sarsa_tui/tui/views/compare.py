"""Compare: two settings or rules on the current world, stepped together."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal

from sarsa_tui.analysis import export
from sarsa_tui.analysis.curve import learning_curve
from sarsa_tui.analysis.figures import PAIR_FIGURES, STATE_FIGURES
from sarsa_tui.analysis.measure import weighted_rms
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.route import greedy_route
from sarsa_tui.analysis.serialise import to_json
from sarsa_tui.experiments.curves import MeanCurve, curve_kind
from sarsa_tui.experiments.words import share
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.numbers import MISSING, count, counted, short, small, typed
from sarsa_tui.settings import DECLARATIONS, Settings
from sarsa_tui.tui.bindings import key
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.drawing.charts import draw_curves
from sarsa_tui.tui.drawing.columns import Column
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.themes import series
from sarsa_tui.tui.views.base import Output, View
from sarsa_tui.tui.widgets.pane import Pane
from sarsa_tui.tui.widgets.table import Table
from sarsa_tui.tui.widgets.world import WorldPane

SIDES = "AB"
_HELP = {
    "return": "The mean return of the episodes in the window, about the latest half of the steps.",
    "route": "The length of the greedy policy's way from the start, where there is no chance.",
    "stable": "The share of the window's steps that were spent in stable or tied states.",
    "flip cost": f"The sum over all states. {STATE_FIGURES['flip_cost'].help}",
    "σ": f"The root mean square over all steps. {PAIR_FIGURES['sigma'].help}",
    "steps": "Since both sides started.",
    "episodes": "Those that have ended.",
}


class CompareView(View):
    TITLE = "Compare"
    COMPARES = True
    BINDINGS = [
        key("A", "edit(0)", "Edit side A"),
        key("B", "edit(1)", "Edit side B", "edit", "A B"),
    ]
    DEFAULT_CSS = """
    CompareView {
        Horizontal { height: 3fr; }
        Table { height: 3; border: none; padding: 0 1; }
        #curves { height: 2fr; }
    }
    """
    _reports: list[Report] = []

    def compose(self) -> ComposeResult:
        yield Horizontal(*(WorldPane(id=side) for side in SIDES))
        table = Table(classes="sides")
        table.can_focus = False  # or it would take the arrows
        yield table
        yield Pane(draw_both_curves, id="curves")

    def show(self, frame: Frame, selection: Selection) -> None:
        frames = _sides(frame)
        for pane, side in zip(self.query(WorldPane), frames, strict=True):
            pane.label = f"{pane.id} {side.settings.rule.title}"
            pane.show(side, selection)
        if self._reports != (reports := [side.report for side in frames]):
            self._reports = reports
            self.query_one(Table).fill(_columns(reports), range(len(SIDES)))
            self.query_one("#curves", Pane).show(frame, selection)

    def hint(self) -> str:
        return "Space runs both, and n goes far at once. A and B edit a side; [ ] , . move both."

    def outputs(self) -> list[Output]:
        reports = dict(zip(SIDES, self._reports, strict=True))

        def json() -> str:
            return (
                "{" + ", ".join(f'"{side}": {to_json(it)}' for side, it in reports.items()) + "}\n"
            )

        def commands() -> str:
            return "".join(export.command_line(it.run) + "\n" for it in reports.values())

        return [
            Output("Both reports as CSV", "-compare.csv", partial(_joined, reports, export.to_csv)),
            Output("Both reports as JSON", "-compare.json", json),
            Output(
                "Both learning curves as CSV", "-curves.csv", partial(_joined, reports, _curve_csv)
            ),
            Output("The commands for both runs as text", "-commands.txt", commands),
        ]

    def action_edit(self, side: int) -> None:
        self.post_message(Do("edit_side", side))

    def on_table_chosen(self, message: Table.Chosen) -> None:
        self.action_edit(message.key)


def _sides(frame: Frame) -> tuple[Frame, Frame]:
    assert frame.other
    return frame, frame.other


def _columns(reports: list[Report]) -> list[Column]:
    figures = [_figures(report) for report in reports]
    names = [_name(side, *(it.settings for it in reports)) for side in range(len(SIDES))]
    columns = [Column("", lambda side: (names[side], series(side) + " bold"), left=True)]
    for drop, (title, help) in enumerate(_HELP.items()):
        texts = [it[title] for it in figures]
        if set(texts) != {MISSING} or title == "stable":
            columns.append(Column(title, texts.__getitem__, 8, drop, help=help))
    return columns


def _name(side: int, *both: Settings) -> str:
    """The side's rule, and whatever else tells it from the other."""
    own, other = both[side], both[1 - side]
    differences = [
        f"{DECLARATIONS[name].label} {typed(getattr(own, name))}"
        for name in own.in_use
        if name not in ("algorithm", "policy")
        and (name not in other.in_use or getattr(own, name) != getattr(other, name))
    ]
    return "  ".join([f"{SIDES[side]} {own.rule.title}", *differences])


@lru_cache(maxsize=2)
def _figures(report: Report) -> dict[str, str]:
    run, measured = report.run, report.measured
    route = greedy_route(report.world, run.q)
    return {
        "return": short(run.mean_return()) if run.has_episodes else MISSING,
        "route": counted(len(route), "step") if route else MISSING,
        "stable": share(report.stable_share),
        "flip cost": small(report.flip_cost),
        "σ": small(float(weighted_rms(measured.sigma, measured.visits))),
        "steps": count(run.steps),
        "episodes": count(run.episodes) if run.has_episodes else MISSING,
    }


def draw_both_curves(pane: Pane, canvas: Canvas) -> None:
    kind, curves = curve_kind(pane.frame.world, pane.frame.settings), {}
    for side, frame in zip(SIDES, _sides(pane.frame), strict=True):
        if frame.report.run.has_episodes == pane.frame.report.run.has_episodes:  # the same units
            at, mean = learning_curve(frame.report.run, canvas.width // 3)
            curves[side] = MeanCurve(at, mean, np.zeros(len(at)))
    pane.set_titles([kind.title], [(f"against the {kind.unit}", "dim")])
    draw_curves(canvas, curves)


def _curve_csv(report: Report) -> str:
    return export.curve_csv(report.run)


def _joined(reports: dict[str, Report], to_csv: Callable[[Report], str]) -> str:
    raise NotImplementedError
