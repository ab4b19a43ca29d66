"""The Lab: at first the world and the update; later also each state's fluctuation and gap."""

from functools import lru_cache, partial

from textual.app import ComposeResult

from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.figures import COLOURINGS
from sarsa_tui.analysis.report import Report
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.tui.bindings import key
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.labels import has_statistics
from sarsa_tui.tui.messages import Redraw, Select
from sarsa_tui.tui.views.base import View
from sarsa_tui.tui.views.lab.gaps import GapTable
from sarsa_tui.tui.views.lab.layout import lay_out
from sarsa_tui.tui.views.lab.log import draw_log
from sarsa_tui.tui.views.lab.plots import draw_history, draw_returns
from sarsa_tui.tui.views.lab.scale import EtaScale
from sarsa_tui.tui.views.lab.state import StatePane
from sarsa_tui.tui.views.lab.update import draw_update
from sarsa_tui.tui.widgets.pane import Pane, Panes
from sarsa_tui.tui.widgets.world import WorldPane


class LabView(View):
    TITLE = "Lab"
    BLANK = True  # as for Panes
    DEFAULT_CSS = """
    LabView {
        #columns { layout: horizontal; }
        #right Pane, #left-plot { padding: 0 1; }
        &.narrow #right Pane, &.narrow #left-plot { padding: 0; }
        #scale, #update.line { border: none; }
    }
    """
    BINDINGS = [
        key("c", "colour(1)", "Colour by the next figure"),
        key("C", "colour(-1)", "Colour by the previous figure"),
        key("x", "switch('show_exact')", "Show Q°'s best action where the greedy one differs"),
        key("v", "switch('show_means')", "Show ⟨Q⟩ and its route in the place of Q"),
        key("l", "next_plot", "Show the log of updates, the returns or Q over time"),
        key("z", "zoom", "Plot the last steps, or all of them"),
    ]
    _turns = 0  # of the plots
    _other_zoom = False
    _arranged: object = None
    _main_plot = ""  # the id of the larger one

    def compose(self) -> ComposeResult:
        with Panes(id="columns"):
            with Panes(id="left"):
                yield WorldPane(id="world")
                yield Pane(self._draw_plot, id="left-plot", stride=3)
            with Panes(id="right"):
                yield GapTable(id="gaps", stride=3)
                yield StatePane(id="state", stride=3)
                yield Pane(self._draw_plot, id="right-plot", stride=3)
        yield EtaScale(id="scale", stride=3)
        yield Pane(draw_update, id="update", stride=3)

    def show(self, frame: Frame, selection: Selection) -> None:
        self._arrange()
        for pane in self.query(Pane):
            pane.show(frame, selection)

    def hint(self) -> str:
        if not has_statistics(self.frame):
            return (
                "Verdicts appear as the steps add up: space runs." if self.frame.now.steps else ""
            )
        frame = getattr(self.query_one(GapTable), "frame", self.frame)  # it may skip some
        return _answer(frame.report, self.screen.size.width - 2)

    def on_resize(self) -> None:
        self._arrange()

    def action_colour(self, by: int) -> None:
        index = COLOURINGS.index(self.selection.colouring) + by
        self.post_message(Select(colouring=COLOURINGS[index % len(COLOURINGS)]))

    def action_switch(self, name: str) -> None:
        self.post_message(Select(**{name: not getattr(self.selection, name)}))

    def action_next_plot(self) -> None:
        self._turns = (self._turns + 1) % 3
        self.post_message(Redraw())

    def action_zoom(self) -> None:
        self._other_zoom = not self._other_zoom
        self.post_message(Redraw())

    def _draw_plot(self, pane: Pane, canvas: Canvas) -> None:
        history = partial(draw_history, other_zoom=self._other_zoom)
        late, early = (history, draw_log, draw_returns), (draw_log, draw_returns, history)
        plots = late if has_statistics(self.frame) else early
        plots[self._turns if pane.id == self._main_plot else self._turns - 1](pane, canvas)

    def _arrange(self) -> None:
        size = self.size or self.app.size - (0, 4)  # a guess, which saves the first frame a layout
        arranged = self.frame.world, has_statistics(self.frame), size, self._turns > 0
        if self._arranged == arranged:
            return
        self._arranged = arranged
        left_width, heights = lay_out(*arranged)
        for name, rows in heights.items():
            pane = self.query_one(f"#{name}")
            pane.display, pane.styles.height = rows > 0, rows
        self._main_plot = max("left-plot", "right-plot", key=heights.__getitem__)
        self.query_one("#left").styles.width = left_width
        self.query_one("#update").set_class(heights["update"] == 1, "line")
        self.set_class(size.width < 100, "narrow")


@lru_cache(maxsize=1)
def _answer(report: Report, width: int) -> str:
    """As much of it as fits. The cost is shown nowhere else, so it is the last to go."""
    stability, waiting = sentences.describe_stability(report), sentences.describe_waiting(report)
    cost = sentences.describe_cost(report)
    choices = [stability, waiting, cost], [stability, cost], [cost], [waiting], [stability]
    texts = (" ".join(filter(None, it)) for it in choices)
    return next((it for it in texts if 0 < len(it) <= width), cost)
