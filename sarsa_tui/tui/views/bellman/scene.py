"""What every page is drawn from, and the small pieces that they share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.bellman import Overview, Wobble, wobble
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.sentences import explain_verdict, forecast
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.tui.drawing.sheet import Sheet, Span, span_width
from sarsa_tui.tui.drawing.table import Column, draw_table, scrolled
from sarsa_tui.tui.engine.frame import Frame
from sarsa_tui.tui.focus import Focus
from sarsa_tui.tui.symbols import action_ink, action_label, pair_label, state_label
from sarsa_tui.worlds.world import World

NO_STEPS = "Too early to tell: there are no steps to average yet."
DECAYING = "η is decaying, so the updates themselves die out and nothing fluctuates steadily."
ROOMY = 25  # rows from which a page has room for more
_NAME = 12  # cells for a name within a sentence


@dataclass(frozen=True)
class Scene:
    frame: Frame
    overall: Overview
    focus: Focus

    @property
    def report(self) -> Report:
        return self.overall.report

    @property
    def world(self) -> World:
        return self.report.world

    @property
    def pair(self) -> int:
        return self.focus.pair

    @property
    def state(self) -> int:
        return self.focus.state

    @property
    def action(self) -> int:
        """The selected pair's place within its state."""
        return self.pair - self.world.pairs(self.state).start

    @cached_property
    def wobble(self) -> Wobble:
        return wobble(self.report, self.state)

    @property
    def pair_name(self) -> str:
        return pair_label(self.world, self.pair, _NAME)

    @property
    def state_name(self) -> str:
        return state_label(self.world, self.state, _NAME)

    def action_name(self, pair: int) -> str:
        return action_label(self.world, pair, _NAME)

    def action_span(self, pair: int) -> tuple[str, str]:
        return self.action_name(pair), action_ink(self.world, pair) + " bold"

    def value(self, value: float, width: int = 9) -> str:
        """A Q, with the decimals that the error of the selected ⟨Q⟩ deserves."""
        decimals = numbers.decimals_for(self.report.measured.mean_error[self.pair])
        return numbers.fit(value, width, min(max(decimals, 3), 6))

    def is_rounding(self, size: float) -> bool:
        """Whether a change of the selected Q is too small to be told from none."""
        return abs(size) <= 1e-12 * abs(self.report.measured.mean[self.pair])

    def too_early(self) -> str:
        """Why the selected pair's averages say nothing yet; empty once they do."""
        verdict = self.report.verdicts[self.state]
        if not self.report.measured.steps:
            return NO_STEPS
        if not self.report.measured.visits[self.pair]:
            return f"Nothing to tell yet: {self.pair_name} was not tried during the window."
        figures = self.report.pairs
        has_arrived = self.is_rounding(figures["mean"][self.pair] - figures["exact"][self.pair])
        if verdict is Verdict.SETTLING and not has_arrived:
            reason = explain_verdict(self.report, self.state, self.action_name)
            return f"Too early to tell in state {self.state_name}:{reason.partition(':')[2]}"
        return DECAYING if verdict is Verdict.NONE else ""

    def world_too_early(self) -> str:
        if not self.report.measured.steps:
            return NO_STEPS
        if self.overall.settling_share > 0.25:
            share = numbers.percent(self.overall.settling_share)
            return f"Too early to tell: {share} of the steps are in states that are still settling."
        return DECAYING if self.report.settings.eta_decay else ""

    def why_no_theory(self) -> str:
        """For a missing Q° or prediction of the selected pair."""
        report = self.report
        if report.theory and report.solution and np.isnan(report.solution.q[self.pair]):
            return report.theory.solution_note
        if report.prediction and not report.prediction.occupancy[self.pair]:
            return "No prediction: the settled policy never takes this pair."
        return forecast(report)


def signed(value: float, width: int = 8) -> str:
    return "+" * bool(value > 0) + numbers.small(value, width - bool(value > 0))


def times(ratio: float) -> str:
    return f"{float(f'{ratio:.2g}'):,.0f}"


def draw_figures(sheet: Sheet, titles: Sequence[str], rows: Sequence[Sequence[Span]]) -> None:
    """A table whose rows are a name, then a cell for each title but the first."""
    columns = [
        Column(
            title,
            max(span_width([title]), 8, *(span_width([row[index]]) for row in rows)),
            [row[index] for row in rows].__getitem__,
            left=not index,
        )
        for index, title in enumerate(titles)
    ]
    draw_table(sheet, columns, range(len(rows)))


def draw_bars(sheet: Sheet, bars: Sequence[tuple[str, float, str, str]]) -> None:
    """Each has a name, a value of either sign, an ink, and a remark that shows if there is room."""
    sizes = np.nan_to_num([0, *(value for _, value, _, _ in bars)])
    indent = max(len(name) for name, *_ in bars) + 1
    area, pitch = sheet.part(indent + 9, 0), max((sheet.height + 1) // len(bars), 1)
    places = (sizes - sizes.min()) / (np.ptp(sizes) or 1) * (area.width - 1)
    zero, *ends = places.round().astype(int).tolist()
    for index, (name, value, ink, remark) in enumerate(bars):
        y, end = index * pitch + max(pitch - 2, 0) // 2, ends[index]
        sheet.line(y, [(name.ljust(indent), ink), (signed(value).rjust(8), ink)])
        area.write(min(end, zero + 1), y, "█" * abs(end - zero), ink)
        area.write(zero, y, "│", "dim")
        if pitch > 1:
            sheet.write(2, y + 1, remark, "dim")


def draw_actions(sheet: Sheet, scene: Scene, columns: Sequence[Column]) -> None:
    """A row for each action of the selected state, scrolled to the selected one."""
    pairs, room = scene.world.pairs(scene.state), max(sheet.height - 1, 0)
    first = pairs.start + scrolled(0, scene.action, pairs.stop - pairs.start, room)
    shown = range(first, min(first + room, pairs.stop))
    width = max([1, *(span_width([scene.action_name(pair)]) for pair in shown)])
    mark = Column("", 1, lambda pair: ("▸" * (pair == scene.pair), "strong"))
    if scene.pair in shown:
        sheet.part(0, 1 + shown.index(scene.pair), height=1).shade("band")
    draw_table(sheet, [mark, Column("", width, scene.action_span, left=True), *columns], shown)
    rows = sheet.part(0, 1, height=len(shown))
    rows.on_click(lambda _, y: setattr(scene.focus, "pair", shown[y]))


def action_rows(scene: Scene, most: int) -> int:
    """The height of a box around `draw_actions`."""
    return min(int(scene.world.action_counts[scene.state]), most) + 3


def column(
    title: str, values: np.ndarray, write: Callable[[float], str], ink: str = "text",
    first: int = 0, drop: int = 0,
) -> Column:  # fmt: skip
    """Of values for the pairs from `first` on."""
    return Column(title, 9, lambda pair: (write(values[pair - first]), ink), drop)
