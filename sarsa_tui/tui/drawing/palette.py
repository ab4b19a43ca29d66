"""Colours, by meaning. They stay apart for colour-blind eyes and in 256 colours."""

from functools import cache

from rich.style import Style
from textual.theme import Theme

# Each name has its colour on the dark theme, then on the light one.
_INKS = {
    "text": ("#d7dae0", "#24292f"),
    "strong": ("#ffffff", "#000000"),
    "dim": ("#9298a5", "#5c6370"),
    "faint": ("#4e5462", "#b4b9c2"),
    "accent": ("#ffd75f", "#875f00"),
    "error": ("#ff8787", "#af0000"),
    "theory": ("#d7afff", "#8700af"),
    "stable": ("#5fd7d7", "#00708a"),
    "unstable": ("#ff9f5f", "#b84a00"),
    "tied": ("#afafff", "#5f5fd7"),
    "settling": ("#b2b2b2", "#6c6c6c"),
    "unvisited": ("#767c8a", "#8a8a8a"),
    "none": ("#b2b2b2", "#6c6c6c"),
    "series0": ("#5fafff", "#005fd7"),
    "series1": ("#ffd75f", "#af7800"),
    "series2": ("#5fd7af", "#00875f"),
    "series3": ("#ff87d7", "#c0308f"),
    "series4": ("#ff9f5f", "#b84a00"),
    "series5": ("#bcbcbc", "#585858"),
}
_SHADES = {
    "": ("#15161a", "#ffffff"),
    "bar": ("#22252d", "#eaebed"),
    "band": ("#2a2c32", "#eaebed"),
    "selected": ("#3e4149", "#d6d8dc"),
    "stable": ("#0f454d", "#c4eef0"),
    "unstable": ("#6b2c10", "#ffd7af"),
    "tied": ("#2e2e6b", "#d7d7ff"),
    "settling": ("#2d3038", "#e4e4e4"),
    "unvisited": ("#1d1f26", "#f4f4f4"),
    "none": ("#2d3038", "#e4e4e4"),
    "heat0": ("#1f1f3d", "#f7f7dc"),
    "heat1": ("#2a2a66", "#e4f2c4"),
    "heat2": ("#233f7d", "#c4e8c8"),
    "heat3": ("#165878", "#a3dbd0"),
    "heat4": ("#0d6d64", "#8cc8e4"),
    "heat5": ("#3d7a2a", "#8fadf0"),
}
SERIES = 6
HEAT_LEVELS = 6

THEMES = [
    Theme(
        name,
        dark=not side,
        primary=_INKS["series0"][side],
        accent=_INKS["accent"][side],
        error=_INKS["error"][side],
        foreground=_INKS["text"][side],
        background=_SHADES[""][side],
        surface=_SHADES["bar"][side],
    )
    for side, name in enumerate(("dark", "light"))
]


def series(index: int) -> str:
    return f"series{index % SERIES}"


@cache
def style(ink: str, shade: str, light: bool) -> Style:
    """An ink is a name, then any of bold, reverse, underline and italic, then maybe "on SHADE"."""
    ink, _, own_shade = ink.partition(" on ")
    (name, *attributes), shade = ink.split(), own_shade or shade
    return Style.parse(f"{' '.join(attributes)} {_INKS[name][light]} on {_SHADES[shade][light]}")
