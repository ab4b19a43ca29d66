"""How numbers are written, the same on every screen and in every table."""

import math

MISSING = "–"


def short(value: float, digits: int = 3) -> str:
    """This many significant digits, with no trailing zeros: 0.05, −120, 1.5e−7."""
    if not math.isfinite(value):
        return _not_finite(value)
    text = f"{value + 0.0:.{digits}g}"
    if 1 <= abs(value) < 1e6 and "e" in text:
        text = f"{value:.0f}"
    return _typeset(text)


def fit(value: float, width: int, decimals: int = 3) -> str:
    """As many of these decimals as fit the width. If even a power of ten is too wide, ###."""
    if not math.isfinite(value):
        return _not_finite(value)
    for places in range(decimals, -1, -1):
        text = f"{value:z.{places}f}"
        if len(text) > width and places:
            text = text.replace("0.", ".", 1) if abs(float(text)) < 1 else text
        if len(text) <= width:
            return _typeset(text)
    powers = (_typeset(f"{value:.{places}e}") for places in (2, 1, 0))
    return next((text for text in powers if len(text) <= width), "#" * width)


def small(value: float, width: int = 7) -> str:
    """Two significant digits, for sizes that span many powers of ten."""
    text = _typeset(f"{value:#.2g}") if 1e-3 <= abs(value) < 9.9 else short(value, 2)
    if len(text) > width and abs(value) < 1:
        powers = (_typeset(f"{value:.{places}e}") for places in (1, 0))
        return next((text for text in powers if len(text) <= width), "≈0")
    return text if len(text) <= width else fit(value, width)


def apart(value: float, other: float) -> str:
    """With enough digits to differ from the other value, up to six."""
    digits = next((n for n in (3, 4, 5) if f"{value:.{n}g}" != f"{other:.{n}g}"), 6)
    return _typeset(f"{value:#.{digits}g}".rstrip("."))


def signed(value: float) -> str:
    """With a plus sign above zero. Two significant digits, or up to four if they are all it has."""
    is_round = 0.001 <= abs(value) < 100 and math.isclose(value, round(value, 3), rel_tol=1e-12)
    return ("+" if value > 0 else "") + (short(value, 4) if is_round else small(value))


def chance(value: float) -> str:
    """A probability, in five characters or so."""
    return fit(value, 5) if value >= 0.001 or value == 0 else short(value, 1)


def ladder(lowest: int, highest: int) -> list[float]:
    """1, 2, 5, 10 … from one power of ten to another."""
    steps = [float(f"{step}e{power}") for power in range(lowest, highest) for step in (1, 2, 5)]
    return [*steps, 10.0**highest]


def typed(value: object) -> str:
    """In full, as one would type it."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def decimals_for(size: float) -> int:
    """Enough decimals to show differences of about this size."""
    if not 0 < size < math.inf:
        return 3
    return min(max(1 - math.floor(math.log10(size)), 1), 12)


def count(value: float) -> str:
    """9,999, then 12.4 k, 1.90 M, 10.0 G."""
    if value < 10_000:
        return f"{value:,.0f}"
    power = min(int(math.log10(float(f"{value:.3g}"))) // 3, 6)
    return f"{value / 1000**power:#.3g}".rstrip(".") + " " + " kMGTPE"[power]


def rough_count(value: float) -> str:
    """Two significant digits, for an estimate: 340, 12 k, 1.9 M."""
    rounded = float(f"{value:.2g}")
    if rounded < 10_000:
        return f"{rounded:,.0f}"
    power = min(int(math.log10(rounded)) // 3, 6)
    return f"{short(rounded / 1000**power, 2)} {' kMGTPE'[power]}"


def counted(number: int, thing: str) -> str:
    return f"1 {thing}" if number == 1 else f"{number:,} {thing}s"


def percent(share: float) -> str:
    if not math.isfinite(share):
        return MISSING
    return "<0.1 %" if 0 < share < 0.001 else f"{short(100 * share, 3 if share > 0.99 else 2)} %"


def _not_finite(value: float) -> str:
    return MISSING if math.isnan(value) else "∞" if value > 0 else "−∞"


def _typeset(text: str) -> str:
    for long, brief in (("e+0", "e"), ("e+", "e"), ("e-0", "e-")):
        text = text.replace(long, brief)
    return text.replace("-", "−")
