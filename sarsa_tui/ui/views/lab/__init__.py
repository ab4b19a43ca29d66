"""The Lab: at first the world and the update; later also each state's fluctuation and gap."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import Grid
from textual.geometry import Size

from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.figures import COLOURINGS
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.ui.drawing.canvas import Canvas
from sarsa_tui.ui.labels import has_statistics
from sarsa_tui.ui.messages import Redraw, Select
from sarsa_tui.ui.shell.keys import key
from sarsa_tui.ui.views.base import View
from sarsa_tui.ui.views.lab.gaps import GapTable
from sarsa_tui.ui.views.lab.history import draw_history
from sarsa_tui.ui.views.lab.log import draw_log, draw_returns
from sarsa_tui.ui.views.lab.scale import EtaScale
from sarsa_tui.ui.views.lab.state import StatePane
from sarsa_tui.ui.views.lab.update import UpdatePane
from sarsa_tui.ui.widgets.pane import Pane
from sarsa_tui.ui.widgets.table import Table
from sarsa_tui.ui.widgets.world import WorldPane, size_needed

_LOWEST_PLOT = 7
_NARROWEST_SIDE = 36


class LabView(View):
    TITLE = "Lab"
    DEFAULT_CSS = """
    LabView {
        #columns { grid-size: 2 1; }
        #left, #right { grid-size: 1; }
        #state, #gaps, #corner { padding: 0 1; }
        #scale { height: 2; border: none; }
        #update { height: 5; }
        #update.large { height: 7; }
        #update.line { height: 1; border: none; }
        &.narrow #state, &.narrow #gaps { padding: 0; }
    }
    """
    BINDINGS = [
        key("c", "colour(1)", "Colour by the next figure"),
        key("C", "colour(-1)", "Colour by the previous figure"),
        key(
            "x", "toggle_field('show_exact')", "Show Q°'s best action where the greedy one differs"
        ),
        key("v", "toggle_field('show_means')", "Show ⟨Q⟩ and its route in the place of Q"),
        key("l", "next_plot", "Show the log of updates, the returns or Q over time"),
        key("z", "zoom", "Plot the last steps, or all of them"),
    ]
    _turns = 0  # of the plots
    _other_zoom = False
    _arranged: object = None

    def compose(self) -> ComposeResult:
        with Grid(id="columns"):
            with Grid(id="left"):
                yield WorldPane(id="world")
                yield Pane(partial(self._draw_plot, 0), id="plot")
            with Grid(id="right"):
                yield GapTable(id="gaps")
                yield StatePane(id="state")
                yield Pane(partial(self._draw_plot, -1), id="corner")
        yield EtaScale(id="scale")
        yield UpdatePane(id="update")

    def show(self, frame: Frame, selection: Selection) -> None:
        self._arrange()
        for pane in self.query(Pane):
            pane.show(frame, selection)

    def hint(self) -> str:
        if not has_statistics(self.frame):
            return "Press s for one step, or space to run. Verdicts appear as the steps add up."
        report = self.frame.report
        text = sentences.describe_stability(report)
        for more in (sentences.describe_cost(report), sentences.describe_waiting(report)):
            if more and len(text) + len(more) < self.screen.size.width - 2:
                text = f"{text} {more}"
        return text

    def on_resize(self) -> None:
        self._arrange()

    @on(Table.Chosen)
    def _select_state(self, message: Table.Chosen) -> None:
        self.post_message(Select(state=message.key))

    def action_colour(self, by: int) -> None:
        index = COLOURINGS.index(self.selection.colouring) + by
        self.post_message(Select(colouring=COLOURINGS[index % len(COLOURINGS)]))

    def action_toggle_field(self, name: str) -> None:
        self.post_message(Select(**{name: not getattr(self.selection, name)}))

    def action_next_plot(self) -> None:
        self._turns = (self._turns + 1) % 3
        self.post_message(Redraw())

    def action_zoom(self) -> None:
        self._other_zoom = not self._other_zoom
        self.post_message(Redraw())

    def _draw_plot(self, offset: int, pane: Pane, canvas: Canvas) -> None:
        history = partial(
            draw_history, latest_only=self.frame.status.single_steps != self._other_zoom
        )
        is_alone = not self.query_one("#plot" if offset else "#corner").display
        if has_statistics(self.frame):
            plots = [history, draw_log, draw_returns]
        else:
            plots = (
                [draw_log, draw_returns, history] if is_alone else [history, draw_returns, draw_log]
            )
        plots[self._turns + (0 if is_alone else offset)](pane, canvas)

    def _arrange(self) -> None:
        """The world takes the room that its shape can fill, and the other panes share the rest."""
        world, is_late, (width, height) = self.frame.world, has_statistics(self.frame), self.size
        if not width or self._arranged == (
            arranged := (world, is_late, self.size, self._turns > 0)
        ):
            return
        self._arranged = arranged
        update = (1 if height < 44 else 5) if is_late else (5 if height < 28 else 7)
        body = height - update - (2 if is_late else 0)
        tallest = body - _LOWEST_PLOT if self._turns or (is_late and body >= 24) else body
        left = size_needed(world, Size(width // 2 if is_late else width, tallest)).width
        if (
            not is_late
            and size_needed(world, Size(width - _NARROWEST_SIDE, tallest)).height * 5
            >= size_needed(world, Size(width, tallest)).height * 4 + 4
        ):
            left = min(left, width - _NARROWEST_SIDE)
        left = max(left, width * 2 // 5) if width - left >= _NARROWEST_SIDE else width
        top = size_needed(world, Size(left, tallest)).height
        state = min(int(world.action_counts.max()), 10) + (7 if is_late else 8)
        gaps = min(world.n_states + 3, max(body - state, body * 2 // 3)) if is_late else 0
        state += 4 if is_late and body - gaps - state >= 4 + _LOWEST_PLOT else 0
        self._stack("#left", {"#world": top}, "#plot", body)
        self._stack("#right", {"#gaps": gaps, "#state": state}, "#corner", body)
        self.query_one("#columns").styles.grid_columns = f"{left} 1fr"
        self.query_one("#right").display = left < width
        if left == width:
            self.query_one("#corner").display = False
        self.query_one("#scale").display = is_late
        self.query_one("#update").set_class(update == 1, "line").set_class(update == 7, "large")
        self.set_class(width < 100, "narrow")

    def _stack(self, column: str, heights: dict[str, int], plot: str, room: int) -> None:
        """The plot gets what the others leave, if that is enough. Otherwise the last one does."""
        heights[plot] = _LOWEST_PLOT if room - sum(heights.values()) >= _LOWEST_PLOT else 0
        for pane, rows in heights.items():
            self.query_one(pane).display = rows > 0
        fixed = [str(rows) for rows in heights.values() if rows][:-1]
        self.query_one(column).styles.grid_rows = " ".join([*fixed, "1fr"])
