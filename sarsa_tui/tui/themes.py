"""Colours, by meaning. They stay apart for colour-blind eyes and in 256 colours.

An ink is a name, then any of bold, reverse, underline and italic, then maybe "on SHADE".
A shade followed by "alternate" is a little darker, to tell neighbours apart.
"""

from functools import cache

from rich.style import Style
from textual.color import Color
from textual.content import Content
from textual.theme import Theme

from sarsa_tui.errors import printable

Span = str | tuple[str, str]  # text, or text and its ink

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
    "value": ("#5fafff", "#005fd7"),
    "reward": ("#87d75f", "#00751f"),
    "next": ("#ff87d7", "#c0308f"),
    "series0": ("#5fafff", "#005fd7"),
    "series1": ("#ffd75f", "#af7800"),
    "series2": ("#5fd7af", "#00875f"),
    "series3": ("#ff87d7", "#c0308f"),
    "series4": ("#ff9f5f", "#b84a00"),
    "series5": ("#bcbcbc", "#585858"),
}
_SHADES = {
    "plain": ("#15161a", "#ffffff"),
    "bar": ("#22252d", "#eaebed"),
    "band": ("#2a2c32", "#eaebed"),
    "selected": ("#3e4149", "#d6d8dc"),
    "wall": ("#4e5462", "#9aa0ab"),
    "stable": ("#0f3d45", "#c4eef0"),
    "unstable": ("#642a10", "#ffd7af"),
    "tied": ("#2e2e6b", "#d7d7ff"),
    "settling": ("#2a2d35", "#e8e9ec"),
    "unvisited": ("#1f2128", "#f2f3f5"),
    "none": ("#2a2d35", "#e8e9ec"),
    "heat0": ("#1f1f3d", "#f7f7dc"),
    "heat1": ("#2a2a66", "#e4f2c4"),
    "heat2": ("#233f7d", "#c4e8c8"),
    "heat3": ("#165878", "#a3dbd0"),
    "heat4": ("#0d6d64", "#8cc8e4"),
    "heat5": ("#3d7a2a", "#8fadf0"),
}
SERIES = 6
HEAT_LEVELS = 6


def _theme(name: str, side: int) -> Theme:
    variables = {f"ink-{ink}": colours[side] for ink, colours in _INKS.items()}
    variables |= {f"shade-{shade}": colours[side] for shade, colours in _SHADES.items()}
    variables["border"] = variables["ink-dim"]
    variables["border-blurred"] = variables["scrollbar"] = variables["ink-faint"]
    variables["scrollbar-background"] = variables["shade-plain"]
    variables["scrollbar-corner-color"] = variables["shade-plain"]
    return Theme(
        name,
        dark=not side,
        primary=variables["ink-series0"],
        accent=variables["ink-accent"],
        error=variables["ink-error"],
        foreground=variables["ink-text"],
        background=variables["shade-plain"],
        surface=variables["shade-bar"],
        panel=variables["shade-bar"],
        variables=variables,
    )


THEMES = [_theme("dark", 0), _theme("light", 1)]


def series(index: int) -> str:
    return f"series{index % SERIES}"


@cache
def style(ink: str, shade: str, light: bool) -> Style:
    """For a Line API widget. The ink's own shade, if it has one, wins."""
    ink, _, own_shade = ink.partition(" on ")
    (name, *attributes), (shade, *is_alternate) = ink.split(), (own_shade or shade).split()
    shade = "plain" if "reverse" in attributes else shade  # it becomes the colour of the text
    colour, paper = _INKS[name][light], Color.parse(_SHADES[shade][light])
    paper = paper.darken(0.06) if is_alternate else paper
    return Style.parse(f"{' '.join(attributes)} {colour} on {paper.hex}")


def content(*spans: Span) -> Content:
    """For Textual's own widgets, titles and tooltips. The text is never read as markup."""
    parts = []
    for text, ink in ((span, "text") if isinstance(span, str) else span for span in spans):
        lines = map(printable, text.split("\n"))
        parts.append(("\n".join(lines), "$ink-" + ink.replace(" on ", " on $shade-")))
    return Content.assemble(*parts)
