"""The Lab: the world, the selected state, and how both came to be."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from sarsa_tui.tui.commands import Command, Layer
from sarsa_tui.tui.drawing.sheet import Sheet, Span
from sarsa_tui.tui.panes.cells import EXACT_INK
from sarsa_tui.tui.panes.colouring import FIGURES, colouring
from sarsa_tui.tui.panes.grid import GridPane
from sarsa_tui.tui.panes.history import draw_history
from sarsa_tui.tui.panes.outcomes import draw_outcomes
from sarsa_tui.tui.panes.returns import draw_returns
from sarsa_tui.tui.panes.state import draw_state
from sarsa_tui.tui.panes.state_list import StateList
from sarsa_tui.tui.panes.updates import draw_last_update, draw_log

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp

_TOP_ROWS = 13  # what the state pane needs for four actions
_OUTCOME_ROWS = 6


class Lab(Layer):
    title = "Lab"

    def __init__(self, app: SarsaApp) -> None:
        super().__init__(app)
        self._grid, self._list = GridPane(), StateList()
        self._corner = 0
        self._other_zoom = False
        self.commands = [
            Command("c", "Colour by the next figure", lambda _: self._recolour(1), "colour"),
            Command("C", "Colour by the previous one", lambda _: self._recolour(-1)),
            Command("x", "Show the exact policy", self._toggle_exact),
            Command("v", "Show ⟨Q⟩ and its route, or Q", self._toggle_means),
            Command("l", "Log of updates, or returns", self._next_corner),
            Command("z", "Plot all steps, or the last", self._toggle_zoom),
        ]

    def draw(self, sheet: Sheet) -> None:
        frame, focus = self.app.frame, self.app.selection
        # Where a banner takes rows, the plot needs them more than a blur of updates does.
        body, last_update = sheet.split_y(
            sheet.height - (sheet.height >= 20 or frame.status.close_up)
        )
        draw_last_update(last_update, frame)
        top_rows = max(_TOP_ROWS, body.height * 2 // 3 + 1)
        top, bottom = body.split_y(top_rows if body.height - top_rows >= 4 else body.height)
        side = max(38, min(sheet.width * 46 // 100, 72)) if sheet.width >= 64 else 0
        world, state = top.split_x(sheet.width - side)

        # The outcomes go under the list or the state, or else take turns in the corner.
        corners = [draw_returns, draw_log]
        outcomes = partial(draw_outcomes, pair=focus.pair)
        if frame.world.grid is None and world.height >= frame.world.n_states + 3 + _OUTCOME_ROWS:
            world, below = world.split_y(frame.world.n_states + 3)
            outcomes(below, frame)
        elif state.height >= _TOP_ROWS + 4 + _OUTCOME_ROWS:
            state, below = state.split_y(-_OUTCOME_ROWS)
            outcomes(below, frame)
        elif frame.world.grid is None:
            corners.insert(0, outcomes)
        self._draw_world(world)
        draw_state(state, frame, focus)
        if bottom.height:
            draw_corner = corners[self._corner % len(corners)]
            history, corner = bottom.split_x(
                sheet.width - side * (5 - (draw_corner is draw_returns)) // 5
            )
            draw_history(history, frame, focus, frame.status.close_up != self._other_zoom)
            draw_corner(corner, frame)

    def _draw_world(self, sheet: Sheet) -> None:
        frame, focus = self.app.frame, self.app.selection
        size = (
            " {}×{}".format(*frame.world.grid.shape)
            if frame.world.grid and frame.world.n_states > 99
            else ""
        )
        title: list[Span] = ["World", (f"{size} · {FIGURES[focus.colouring].name}", "dim")]
        title += [(" · ⟨Q⟩", "accent")] * focus.show_means
        title += [(" · exact policy", "theory")] * focus.show_exact
        legend = colouring(frame.report, focus.colouring).legend(sheet.width - 4)
        if focus.show_exact and frame.world.grid:
            legend = [("↑", EXACT_INK), (" where Q° prefers another action", "theory")]
        inside = sheet.box(*title, foot=legend, margin=0)
        (self._grid if frame.world.grid else self._list).draw(inside, frame, focus)

    def _recolour(self, by: int) -> None:
        self.app.selection.colouring = (self.app.selection.colouring + by) % len(FIGURES)

    def _toggle_exact(self, app: SarsaApp) -> None:
        app.selection.show_exact ^= True

    def _toggle_means(self, app: SarsaApp) -> None:
        app.selection.show_means ^= True

    def _next_corner(self, app: SarsaApp) -> None:
        self._corner += 1

    def _toggle_zoom(self, app: SarsaApp) -> None:
        self._other_zoom ^= True
