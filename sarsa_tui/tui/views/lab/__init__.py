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
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.labels import has_statistics
from sarsa_tui.tui.messages import Redraw, Select
from sarsa_tui.tui.bindings import key
from sarsa_tui.tui.views.base import View
from sarsa_tui.tui.views.lab.gaps import GapTable
from sarsa_tui.tui.views.lab.history import draw_history
from sarsa_tui.tui.views.lab.layout import lay_out
from sarsa_tui.tui.views.lab.log import draw_log, draw_returns
from sarsa_tui.tui.views.lab.scale import EtaScale
from sarsa_tui.tui.views.lab.state import StatePane
from sarsa_tui.tui.views.lab.update import UpdatePane
from sarsa_tui.tui.widgets.pane import Pane
from sarsa_tui.tui.widgets.table import Table
from sarsa_tui.tui.widgets.world import WorldPane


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
        text = ""
        for sentence in (
            sentences.describe_stability(report),
            sentences.describe_cost(report),
            sentences.describe_waiting(report),
        ):
            if len(text) + len(sentence) < self.screen.size.width - 2:
                text = f"{text} {sentence}".strip()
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
        world, is_late = self.frame.world, has_statistics(self.frame)
        if not self.size or self._arranged == (
            arranged := (world, is_late, self.size, self._turns > 0)
        ):
            return
        self._arranged = arranged
        layout = lay_out(*arranged)
        for column, heights in (("#left", layout.left), ("#right", layout.right)):
            for name, rows in heights.items():
                self.query_one(f"#{name}").display = rows > 0
            self.query_one(column).display = any(heights.values())
            self.query_one(column).styles.grid_rows = (
                " ".join(str(it) for it in heights.values() if it) or None
            )
        self.query_one("#columns").styles.grid_columns = f"{layout.left_width} 1fr"
        self.query_one("#scale").display = is_late
        self.query_one("#update").set_class(layout.update == 1, "line").set_class(
            layout.update == 7, "large"
        )
        self.set_class(self.size.width < 100, "narrow")
