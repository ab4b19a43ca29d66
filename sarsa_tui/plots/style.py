"""One look for all figures: large type, and no meaning that rests on colour alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from importlib.util import find_spec
from textwrap import fill
from typing import TYPE_CHECKING, Any, ParamSpec

from sarsa_tui.errors import InputError
from sarsa_tui.numbers import count, short

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

    from sarsa_tui.arrays import Floats

# Okabe and Ito's colours, which stay apart for colour-blind eyes.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
GREY = "#666666"
_MARKERS = "osD^vP<"
_DASHES = ("-", "--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)), (0, (9, 2)), (0, (2, 1)))
_PANEL_INCHES = 6.4, 4.6  # half a slide is about this wide
_STYLE: Any = {
    "font.size": 14,
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.titlesize": "medium",
    "legend.fontsize": "small",
    "legend.frameon": False,
    "xtick.labelsize": "small",
    "ytick.labelsize": "small",
    "lines.linewidth": 1.8,
    "text.parse_math": False,  # a name such as $5 or $x$ stays as it is
    "text.usetex": False,
}

Arguments = ParamSpec("Arguments")


def require_matplotlib() -> None:
    if not find_spec("matplotlib"):
        raise InputError("a plot needs matplotlib: install sarsa-tui[plot]")


def styled(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """Applies the style while a figure is built, and leaves the user's own settings alone."""

    @wraps(draw)
    def draw_styled(*arguments: Arguments.args, **options: Arguments.kwargs) -> Figure:
        require_matplotlib()
        from matplotlib import rc_context

        with rc_context(_STYLE):
            return draw(*arguments, **options)

    return draw_styled


def new_figure(columns: float = 1, rows: float = 1) -> Figure:
    """An empty figure with room for so many panels."""
    from sarsa_tui.plots.inline import InlineFigure

    width, height = _PANEL_INCHES
    return InlineFigure(figsize=(width * columns, height * rows), layout="constrained")


def look(index: int) -> dict[str, Any]:
    """The colour, marker and dashes of one line among several."""
    index %= len(COLOURS)
    return {"color": COLOURS[index], "marker": _MARKERS[index], "linestyle": _DASHES[index]}


def log_ticks(axis: Axis, write: Callable[[float], str] = short) -> None:
    """Plain numbers on a logarithmic axis, in the place of matplotlib's mathtext."""
    from matplotlib.ticker import LogLocator, NullFormatter

    low, high = sorted(axis.get_view_interval())
    multiples = (1, 2, 5) if high < 100 * low else (1, 3) if high < 1000 * low else (1,)
    axis.set_major_locator(LogLocator(subs=multiples, numticks=6))
    axis.set_major_formatter(lambda value, _: write(value))
    axis.set_minor_formatter(NullFormatter())


def eta_axis(axes: Axes) -> None:
    """Call it after drawing, since the ticks depend on the range."""
    axes.set(xscale="log", xlabel="learning rate η")
    log_ticks(axes.xaxis)


def brief_count(value: float) -> str:
    """For a tick: 500, 2.5 k, 10 M."""
    number, _, unit = count(value).partition(" ")
    return f"{short(float(number))} {unit}" if unit else number


def clipped(name: str, length: int = 18) -> str:
    return name if len(name) <= length else name[: length - 1] + "…"


def caption(figure: Figure, title: str, details: Sequence[str]) -> None:
    """The world and its settings, above the panels."""
    words = ", ".join(it.replace(" ", "\N{NO-BREAK SPACE}") for it in details)
    text = fill(f"{clipped(title, 40)}: {words}", int(10 * figure.get_figwidth()))
    figure.suptitle(text, size="small", color="#444444")


def legend_below(axes: Axes, keys: Sequence[Artist], **options: Any) -> None:
    """Under the panel, where it can hide no data. The panel must have a (sub)figure to itself."""
    labels = [str(key.get_label()) for key in keys]
    columns = len(keys) if sum(len(label) + 6 for label in labels) < 58 else -(-len(keys) // 2)
    tight = {"columnspacing": 1.2, "handlelength": 1.6, "handletextpad": 0.5}
    axes.figure.legend(keys, labels, loc="outside lower center", ncols=columns, **tight, **options)


def fit_height(axes: Axes, values: Floats) -> None:
    low, high = values.min(), values.max()
    if high - low > 1e-9 * abs(high):
        axes.set_ylim(low - (high - low) / 15, high + (high - low) / 15)


def say_instead(axes: Axes, text: str) -> None:
    """For a panel with nothing to draw."""
    axes.set_axis_off()
    axes.text(0.5, 0.5, fill(text, 40), ha="center", va="center", transform=axes.transAxes)
