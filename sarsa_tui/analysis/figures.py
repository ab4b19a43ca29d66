"""Every figure of a report, declared once. Tables, colours, help, CSV and JSON all read this."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.gaps import at_pairs, second_best
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.analysis.withheld import Withheld
from sarsa_tui.arrays import Ints
from sarsa_tui.numbers import MISSING, count, percent, small

# A Report, or for a figure that is not measured also an Exact. Both import this module.
AnyReport = Any


class Scale(Enum):
    """How to colour or plot a figure."""

    LINEAR = auto()
    LOG = auto()
    SIGNED = auto()  # around zero


@dataclass(frozen=True, eq=False)
class Figure:
    key: str  # in JSON, CSV and Python
    label: str
    help: str
    compute: Callable[[AnyReport], np.ndarray | None]  # None if no state or pair has it
    write: Callable[[Any], str] = small
    scale: Scale | None = Scale.LOG  # None for words
    withheld: Callable[[AnyReport], Ints] | None = None  # a Withheld for each state
    measured: bool = True  # if not, it needs no run
    per_pair: bool = False
    needs_visits: bool = False  # if so, it takes a visit in the window, and two samples
    compared_with: str = ""  # the key of a figure that must not look equal to it unless it is

    def of(self, report: AnyReport) -> np.ndarray:
        """For each state or pair. A missing number is nan, and a missing word None."""
        if self not in report.computed:
            report.computed[self] = self._computed(report)
        return report.computed[self]

    def _computed(self, report: AnyReport) -> np.ndarray:
        world, missing = report.world, np.array(np.nan if self.scale else None)
        values = None if self.needs_visits and report.measured.samples < 2 else self.compute(report)
        if values is None:
            return np.full(world.n_pairs if self.per_pair else world.n_states, missing)
        if self.withheld:
            hidden = self.withheld(report) != Withheld.NO
            values = np.where(world.to_pairs(hidden) if self.per_pair else hidden, missing, values)
        if self.needs_visits:
            visits = report.measured.visits if self.per_pair else report.measured.state_visits
            values = np.where(visits > 0, values, missing)
        return values

    def format(self, value: Any) -> str:
        return MISSING if value is None or value != value else self.write(value)

    def text(self, report: AnyReport, index: int) -> str:
        value = self.of(report)[index]
        if self.compared_with:
            other = STATE_FIGURES[self.compared_with].of(report)[index]
            if abs(value - other) > 0 and self.write(value) == self.write(other):
                return numbers.apart(value, other)
        return self.format(value)

    def why_missing(self, report: AnyReport, index: int) -> Withheld | None:
        """For an error bar or a prediction that is not shown; otherwise None."""
        if not self.withheld or not np.isnan(self.of(report)[index]):
            return None
        state = report.world.pair_state[index] if self.per_pair else index
        return Withheld(self.withheld(report)[state]) or Withheld.UNAVAILABLE


def _q_value(value: float) -> str:
    return numbers.fit(value, 12, 4)


def _signed(value: float) -> str:
    return small(value, 8)


def _yes_or_no(value: bool) -> str:
    return "yes" if value else "no"


def _words(codes: Ints, kinds: type[Verdict | Withheld], nothing: Verdict | Withheld) -> np.ndarray:
    return np.array([None if it is nothing else it.word for it in kinds], object)[codes]


_word = partial(Figure, write=str, scale=None)
_visited = partial(Figure, needs_visits=True)
_exact = partial(Figure, measured=False)
_predicted = partial(_exact, withheld=lambda r: r.prediction_withheld)
_pair = partial(Figure, per_pair=True)
_visited_pair = partial(_visited, per_pair=True)
_predicted_pair = partial(_predicted, per_pair=True)
_shift = partial(
    _exact, per_pair=True, write=_signed, scale=Scale.SIGNED, withheld=lambda r: r.shift_withheld
)

# fmt: off
_STATE_FIGURES = (
    _word("verdict", "verdict",
        "Stable if the best action keeps first place over 99 % of the time.",
        lambda r: _words(r.verdicts.verdict, Verdict, Verdict.NONE)),
    _word("best", "best",
        "The action with the highest ⟨Q⟩.",
        lambda r: r.action_names(r.measured.best), needs_visits=True),
    _visited("lead", "gap",
        "⟨Q⟩ of the best action less that of the next, not counting actions tied with it in Q°.",
        lambda r: r.gaps.lead, compared_with="dip"),
    _visited("dip", "fluctuation",
        "How far the best action's lead falls below the gap in the worst 1 % of the time. "
        "A state is stable just when this is smaller than the gap.",
        lambda r: r.dips, compared_with="lead"),
    _visited("off_share", "off",
        "The share of time that neither the best action nor one tied with it was greedy.",
        lambda r: r.gaps.off_share, percent, Scale.LINEAR),
    _visited("flip_share", "flip share",
        "The share of time that the best action was not greedy, flips within a tie included.",
        lambda r: r.gaps.flip_share, percent, Scale.LINEAR),
    Figure("flips", "flips",
        "How often the greedy action changed.",
        lambda r: r.measured.flips, count),
    Figure("flip_cost", "flip cost",
        "The value lost here by ranking the actions wrongly: per episode, or else per step.",
        lambda r: r.flip_costs, _signed),
    Figure("steps_to_verdict", "steps to go",
        "About how many more steps a settling state needs; 0 once it is judged.",
        lambda r: r.steps_to_verdicts, numbers.rough_count),
    _visited("margin", "margin",
        "The best action's smallest lead over another, in standard deviations of that lead.",
        lambda r: r.gaps.margin),
    _word("rival", "rival",
        "The action that sets the margin. A noisy third action often beats the second to it.",
        lambda r: r.action_names(r.gaps.rival), needs_visits=True),
    _word("misranked", "misranked",
        "Whether the state has a verdict, and Q° prefers another action to the best by ⟨Q⟩.",
        lambda r: r.misranked, write=_yes_or_no),
    Figure("value", "best Q",
        "The highest Q of the state's actions, as the table stands.",
        lambda r: r.world.state_max(r.run.q), _q_value, Scale.LINEAR),
    Figure("visits", "visits",
        "The steps taken from this state.",
        lambda r: r.measured.state_visits, count),
    _visited("distance", "distance from Q°",
        "The largest difference between ⟨Q⟩ and Q° among the state's actions.",
        lambda r: r.solution and r.world.state_max(np.abs(r.measured.mean - r.solution.q))),
    _visited("policy_distance", "policy distance",
        "How much the policy itself fluctuates: the mean of ½·Σ abs(π(Q) − π(⟨Q⟩)).",
        lambda r: r.policy_distances),
    _visited("bias_term", "bias term",
        "⟨Σ π(Q)·Q⟩ − Σ π(⟨Q⟩)·⟨Q⟩: what keeps ⟨Q⟩ from solving the Bellman equation.",
        lambda r: r.world.state_sum(r.bias_terms), _signed, Scale.SIGNED),
    _visited("gap", "top-two difference",
        "⟨Q⟩ of the best action less that of the second. It is the gap, except in a tie.",
        lambda r: at_pairs(r.measured.lead, second_best(r.world, r.measured))),
    _visited("gap_sigma", "top-two σ",
        "The standard deviation of that difference in Q.",
        lambda r: at_pairs(r.measured.lead_sigma, second_best(r.world, r.measured))),
    _word("error_withheld", "no error bars",
        "Why the state's means have no error bars.",
        lambda r: _words(r.error_withheld, Withheld, Withheld.NO)),
    _word("prediction_withheld", "no prediction",
        "Why the state has no predicted σ, update or bias term.",
        lambda r: _words(r.prediction_withheld, Withheld, Withheld.NO), measured=False),
    _word("shift_withheld", "no shift",
        "Why the state has no predicted shift.",
        lambda r: _words(r.shift_withheld, Withheld, Withheld.NO), measured=False),
    _exact("exact_value", "V°",
        "The state's value in the exact solution.",
        lambda r: r.solution and r.solution.value, _q_value, Scale.LINEAR),
    _exact("exact_gap", "gap in Q°",
        "How far the best actions of Q° lead the next one.",
        lambda r: r.solution and r.solution.gap),
    _exact("predicted_margin", "predicted margin",
        "The margin that theory gives if no ranking flips.",
        lambda r: r.prediction and r.prediction.margin),
    _word("predicted_rival", "predicted rival",
        "The action that sets the predicted margin.",
        lambda r: r.prediction and r.action_names(r.prediction.rival), measured=False),
    _exact("critical_eta", "η at margin 3",
        "The η at which the predicted margin is 3. It can be far from the stability limit.",
        lambda r: r.prediction and r.prediction.critical_eta),
    _predicted("predicted_bias_term", "predicted bias term",
        "The bias term to second order in the fluctuations.",
        lambda r: r.prediction and r.prediction.bias_term, _signed, Scale.SIGNED),
)

_PAIR_FIGURES = (
    _pair("q", "Q",
        "The value in the table as it stands.",
        lambda r: r.run.q, _q_value, Scale.LINEAR),
    _pair("visits", "visits",
        "How often the action was taken.",
        lambda r: r.measured.visits, count),
    _pair("mean", "⟨Q⟩",
        "The average of Q over the window's steps.",
        lambda r: r.measured.mean, _q_value, Scale.LINEAR),
    _visited_pair("mean_error", "error",
        "The standard error of ⟨Q⟩, once the state has settled.",
        lambda r: r.measured.mean_error, withheld=lambda r: r.error_withheld),
    _visited_pair("sigma", "σ",
        "The standard deviation of Q around ⟨Q⟩.",
        lambda r: r.measured.sigma),
    _pair("update_mean", "mean update",
        "The mean of the action's updates. It tends to zero.",
        lambda r: r.measured.update_mean, _signed, Scale.SIGNED),
    _pair("update_rms", "update",
        "The root mean square of the action's updates. At a small η it is far below σ.",
        lambda r: r.measured.update_rms),
    _visited_pair("residual", "residual",
        "The right side of the Bellman equation less the left side, at ⟨Q⟩.",
        lambda r: r.residual(r.measured.mean), _signed, Scale.SIGNED),
    _visited_pair("bias_term", "bias term",
        "⟨π·Q⟩ − π(⟨Q⟩)·⟨Q⟩: the action's part of its state's bias term.",
        lambda r: r.bias_terms, _signed, Scale.SIGNED),
    _pair("exact", "Q°",
        "The exact solution of the Bellman equation, which the rule aims at.",
        lambda r: r.solution and r.solution.q, _q_value, Scale.LINEAR, measured=False),
    _predicted_pair("predicted_sigma", "predicted σ",
        "σ to first order in η.",
        lambda r: r.prediction and r.prediction.sigma),
    _predicted_pair("predicted_update_rms", "predicted update",
        "η times the standard deviation of δ at Q°.",
        lambda r: r.prediction and r.prediction.update_rms),
    _shift("predicted_shift", "predicted shift",
        "⟨Q⟩ − Q° to first order in η: the sum of the next three.",
        lambda r: r.shift and r.shift.total),
    _shift("shift_curvature", "curvature",
        "The shift that comes from the bias terms of the states ahead.",
        lambda r: r.shift and r.shift.curvature),
    _shift("shift_lingering", "lingering",
        "The shift that arises because a low value is chosen less, and so corrected later.",
        lambda r: r.shift and r.shift.lingering),
    _shift("shift_path", "path",
        "The shift that arises because one draw decides both an update and the next pair.",
        lambda r: r.shift and r.shift.path),
)
# fmt: on

STATE_FIGURES = {figure.key: figure for figure in _STATE_FIGURES}
PAIR_FIGURES = {figure.key: figure for figure in _PAIR_FIGURES}
# The state figures that are worth colouring or sorting by.
COLOURINGS = ("verdict", "value", "lead", "dip", "off_share", "flip_cost", "visits", "distance")
