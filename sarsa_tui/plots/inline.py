"""A figure that a notebook shows without pyplot, whose global state a library should not touch."""

from matplotlib.figure import Figure

from sarsa_tui.plots.saving import picture


class InlineFigure(Figure):
    def _repr_png_(self) -> bytes:
        return picture(self, ".png", dpi=80)
