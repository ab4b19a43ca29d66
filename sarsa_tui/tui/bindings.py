"""Declaring keys. A binding's tooltip is its text in the help, the palette and the manual."""

from textual.binding import Binding


def key(
    keys: str, action: str, help: str, footer: str = "", shown_as: str | None = None
) -> Binding:
    """With a word for the footer, it appears there if there is room."""
    return Binding(keys, action, footer, show=bool(footer), key_display=shown_as, tooltip=help)
