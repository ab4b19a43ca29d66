"""Compare: two settings or rules on the current world, stepped together."""

from collections.abc import Callable

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal

from sarsa_tui.analysis import export
from sarsa_tui.analysis.command_lines import command_line
from sarsa_tui.analysis.curve import learning_curve
from sarsa_tui.analysis.figures import PAIR_FIGURES, STATE_FIGURES
from sarsa_tui.analysis.measure import weighted_rms
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.route import greedy_route
from sarsa_tui.analysis.serialise import to_json
from sarsa_tui.analysis.verdicts import JUDGED
from sarsa_tui.experiments.curves import MeanCurve, curve_kind
from sarsa_tui.experiments.words import share
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.numbers import MISSING, count, short, small, typed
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
# fmt: off
_FIGURES: dict[str, tuple[str, Callable[[Report], str]]] = {  # the last go first in a narrow window
    "return": ("The mean return of the episodes in the window.",
        lambda it: short(it.run.mean_return())),
    "route": ("The steps of the greedy policy's way from the start, where there is no chance.",
        lambda it: short(len(greedy_route(it.world, it.run.q) or ()) or np.nan)),
    "stable steps": ("The share of the window's steps that were spent in stable or tied states.",
        lambda it: share(it.stable_share) if it.verdicts.among(*JUDGED).any() else MISSING),
    "flip cost": (f"The sum over all states. {STATE_FIGURES['flip_cost'].help}",
        lambda it: small(it.flip_cost) if it.verdicts.among(*JUDGED).any() else MISSING),
    "σ": (f"The root mean square over all steps. {PAIR_FIGURES['sigma'].help}",
        lambda it: small(float(weighted_rms(it.measured.sigma, it.measured.visits)))),
    "steps": ("Since both sides started.", lambda it: count(it.run.steps)),
    "episodes": ("Those that have ended.", lambda it: count(it.run.episodes)),
}
# fmt: on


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
        table = Table(classes="figures")  # not a pane: it is too small to fill the window
        table.can_focus = False  # or it would take the arrows
        yield Horizontal(*(WorldPane(id=side) for side in SIDES))
        yield from (table, Pane(self._draw_curves, id="curves"))

    def show(self, frame: Frame, selection: Selection) -> None:
        frames = [frame, frame.other or frame]
        for pane, side in zip(self.query(WorldPane), frames, strict=True):
            pane.label = f"{pane.id} {side.settings.rule.title}"
            pane.show(side, selection)
        if self._reports != (reports := [side.report for side in frames]):
            self._reports = reports
            self.query_one(Table).fill(_columns(*reports), range(len(SIDES)))
            self.query_one("#curves", Pane).show(frame, selection)

    def hint(self) -> str:
        return "Space runs both sides. A and B edit one of them; [ ] , . change both."

    def outputs(self) -> list[Output]:
        sides = list(zip(SIDES, self._reports, strict=True))

        def as_csv(table: Callable[[Report], export.CsvTable]) -> Callable[[], str]:
            return lambda: export.sides_csv({side: table(it) for side, it in sides})

        def as_json() -> str:
            return "{" + ", ".join(f'"{side}": {to_json(it)}' for side, it in sides) + "}\n"

        def commands() -> str:
            return "".join(command_line(it.run) + "\n" for _, it in sides)

        curves = as_csv(lambda it: export.curve_table(it.run))
        return [
            Output("Both reports as CSV", "-compare.csv", as_csv(export.report_table)),
            Output("Both reports as JSON", "-compare.json", as_json),
            Output("Both learning curves as CSV", "-curves.csv", curves),
            Output("The commands for both runs as text", "-commands.txt", commands),
        ]

    def action_edit(self, side: int) -> None:
        self.post_message(Do("edit_side", side))

    def on_table_chosen(self, message: Table.Chosen) -> None:
        self.action_edit(message.key)

    def _draw_curves(self, pane: Pane, canvas: Canvas) -> None:
        kind, curves = curve_kind(pane.frame.world, pane.frame.settings), {}
        for side, report in zip(SIDES, self._reports, strict=True):
            if report.run.has_episodes == kind.in_episodes:  # the same units
                at, mean = learning_curve(report.run, canvas.width // 3)
                curves[side] = MeanCurve(at, mean, np.zeros(len(at)))
        pane.set_titles([(kind.title, "strong")], [(f"against the {kind.unit}", "dim")])
        draw_curves(canvas, curves)


def _columns(a: Report, b: Report) -> list[Column]:
    names = [f"A {_name(a.settings, b.settings)}", f"B {_name(b.settings, a.settings)}"]
    columns = [Column("", lambda side: (names[side], series(side) + " bold"), left=True)]
    for drop, (title, (help, write)) in enumerate(_FIGURES.items()):
        texts = [write(a), write(b)]
        if not set(texts) <= {MISSING, "0"} or title == "steps":
            columns.append(Column(f" {title}", texts.__getitem__, 7, drop, help=help))
    return columns


def _name(own: Settings, other: Settings) -> str:
    """The side's rule, and whatever else tells it from the other."""
    differences = [
        f"{DECLARATIONS[name].label} {typed(getattr(own, name))}"
        for name in own.in_use
        if name not in ("algorithm", "policy")
        and (name not in other.in_use or getattr(own, name) != getattr(other, name))
    ]
    return "  ".join([own.rule.title, *differences])
