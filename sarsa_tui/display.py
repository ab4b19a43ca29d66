"""The methods that make a result easy to work with in a notebook or at the prompt.

`notebook` and `plots` do the work. They know every kind of result and so lie above them all, which
is why they are imported only when a method is called.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from matplotlib.figure import Figure

    from sarsa_tui.arrays import Floats


class Displayed:
    """A result that shows as a table, and whose tables can be taken out by name."""

    def __repr__(self) -> str:
        from sarsa_tui.notebook.pages import page_of

        return page_of(self).text()

    def _repr_html_(self) -> str:
        from sarsa_tui.notebook.pages import page_of

        return page_of(self).html()

    def to_dict(self, table: str | None = None) -> dict[str, np.ndarray]:
        """One table, as a numpy array for each column. By default it is the first one listed.

        report, solve: "pairs", "states"
        run:           "pairs", "history", "updates", "returns"
        limit:         "states", "curves"
        sweep:         "points", "curves", "fits", "limits"
        replay:        "updates", "pairs"
        """
        from sarsa_tui.notebook.columns import columns_of

        return columns_of(self, table)

    def to_pandas(self, table: str | None = None) -> Any:
        """One table as a pandas DataFrame. `to_dict` lists the tables."""
        from sarsa_tui.notebook.columns import data_frame

        return data_frame(self.to_dict(table))


class HasQ(Displayed):
    def q_table(self, column: str | None = None) -> Floats:
        """Q as states × actions, with nan where a state lacks the action.

        The actions are in the order of `world.action_names`. Another column of the table "pairs",
        such as "mean" or "sigma", may be asked for instead.
        """
        from sarsa_tui.notebook.columns import q_table

        return q_table(self, column)

    def q_grid(self, column: str | None = None) -> Floats:
        """Like `q_table`, as rows × columns × actions. Walls and terminal cells are nan."""
        from sarsa_tui.notebook.columns import q_grid

        return q_grid(self, column)


class HasRun(HasQ):
    def plot(self, figure: str | None = None, state: str | None = None) -> Figure:
        """A matplotlib figure: "policy", "history", "gaps" or "curve", or by default all four.

        "history" shows the named state, or else the least stable one.
        """
        from sarsa_tui.notebook.reporting import as_report
        from sarsa_tui.plots.report import draw_report

        return draw_report(as_report(self), figure, state)
