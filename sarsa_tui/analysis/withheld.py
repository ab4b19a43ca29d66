"""Where a prediction or an error bar does not hold, and so is not shown."""

from enum import IntEnum

import numpy as np

from sarsa_tui.analysis.gaps import Gaps
from sarsa_tui.analysis.verdicts import Verdict, Verdicts, first_that_applies
from sarsa_tui.arrays import Ints


class Withheld(IntEnum):
    NO = 0
    UNAVAILABLE = 1
    UNVISITED = 2
    SETTLING = 3
    DECAYING = 4
    FLIPS_HERE = 5
    FLIPS_AHEAD = 6

    @property
    def word(self) -> str:
        return self.name.lower().replace("_", " ")

    @property
    def reason(self) -> str:
        return _REASONS[self]


_REASONS = {
    Withheld.NO: "",
    Withheld.UNAVAILABLE: "Theory has no prediction here.",
    Withheld.UNVISITED: "The agent has not been here during the window.",
    Withheld.SETTLING: "The values here have not settled yet.",
    Withheld.DECAYING: "η is decaying, so the values have no steady state.",
    Withheld.FLIPS_HERE: "The theory needs a fixed ranking, and here the ranking flips.",
    Withheld.FLIPS_AHEAD: "The theory needs a fixed ranking, and it flips in states further on.",
}


def unsettled(verdicts: Verdicts) -> Ints:
    """For each state, why it has no steady averages, if it has none."""
    cases = {
        Withheld.UNVISITED: verdicts.among(Verdict.UNVISITED),
        Withheld.DECAYING: verdicts.among(Verdict.NONE),
        Withheld.SETTLING: verdicts.among(Verdict.SETTLING),
    }
    return first_that_applies(cases, Withheld.NO, len(verdicts.verdict))


def unpredictable(verdicts: Verdicts, gaps: Gaps) -> Ints:
    reasons = unsettled(verdicts)
    return np.where((reasons == Withheld.NO) & ~gaps.holds, Withheld.FLIPS_HERE, reasons)
