"""How a sweep's figures are written, the same in tables, on the screen and in plots."""

import math

from sarsa_tui import numbers

UNSETTLED = "has not settled"
NOISY = "the shift is mostly noise or unfinished learning"


def with_error(value: float, error: float) -> str:
    figure = numbers.short(value)
    return f"{figure} ± {numbers.short(error, 1)}" if error > 0 else figure


def share(value: float) -> str:
    """Cut rather than rounded, so that only the whole reads as 100 %."""
    if not math.isfinite(value):
        return numbers.MISSING
    return f"{100 if value >= 1 else min(math.floor(100 * value + 1e-9), 99)} %"
