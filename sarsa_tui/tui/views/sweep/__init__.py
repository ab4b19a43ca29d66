"""The Sweep view: where the policy is stable, and how updates, σ and the shift shrink with η."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.widgets import ProgressBar

from sarsa_tui.errors import InputError
from sarsa_tui.experiments.plan import Plan, make_plan
from sarsa_tui.experiments.points import LAWS
from sarsa_tui.experiments.results import Results
from sarsa_tui.experiments.sweep import Sweep
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.plots.sweep import draw_sweep
from sarsa_tui.tui.bindings import key
from sarsa_tui.tui.dialogs import Field, Form
from sarsa_tui.tui.messages import Ask, Do, Redraw, Say
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.views.base import Output
from sarsa_tui.tui.views.paged import PagedView
from sarsa_tui.tui.views.sweep import plots
from sarsa_tui.tui.views.sweep.map import StabilityMap, describe_cell
from sarsa_tui.tui.widgets.note import Note
from sarsa_tui.tui.widgets.pane import Pane


class SweepView(PagedView):
    TITLE = "Sweep"
    PAGES = ("Map", "Scaling", "Curves")
    BINDINGS = [
        key("space,s", "start", "Start a sweep", "start", "space"),
        key("R", "edit", "Edit the sweep's ranges, and start", "ranges"),
        key("escape", "cancel", "Cancel the sweep", "cancel"),
        key("enter", "open", "Open the cell's first seed in the Lab"),
        key("up", "move(-1, 0)", "Select the cell above"),
        key("down", "move(1, 0)", "Select the cell below"),
        key("left", "move(0, -1)", "Select the cell to the left"),
        key("right", "move(0, 1)", "Select the cell to the right"),
    ]
    DEFAULT_CSS = """
    SweepView {
        ProgressBar { display: none; margin-left: 1; }
        Bar { width: 12; }
        &.-running ProgressBar { display: block; }
        #Curves { layout: horizontal; }
        &.-all-pages {
            Tabs { display: none; }
            #top-row Note { text-align: left; }
            #pages .page { display: block; }
            #pages #Map { height: 4fr; }
            #pages #Scaling { height: 3fr; }
            #Curves { layout: vertical; dock: right; width: 33%; }
        }
    }
    """
    sweep: Sweep | None = None
    _ranges: dict[str, str] = {}  # as last typed into the form
    _offered_for: object = None

    def compose(self) -> ComposeResult:
        self.map = StabilityMap(id="Map", classes="page pane")
        yield Horizontal(self.page_tabs(), ProgressBar(show_percentage=False), Note(), id="top-row")
        with Container(id="pages"):
            yield self.map
            with Horizontal(id="Scaling", classes="page"):
                yield from (Pane(partial(plots.draw_law, self.map, law)) for law in LAWS)
            with Container(id="Curves", classes="page"):
                yield Pane(partial(plots.draw_learning, self.map), id="learning")
                yield Pane(partial(plots.draw_against_eta, self.map), id="against-eta")

    def on_resize(self) -> None:
        is_roomy = self.size.width >= 120 and self.size.height >= 30
        self.set_class(is_roomy and self.sweep is not None, "-all-pages")

    def on_unmount(self) -> None:
        self.action_cancel()

    def show(self, frame: Frame, selection: Selection) -> None:
        if self.sweep:
            self.query_one(ProgressBar).update(
                total=self.sweep.plan.work, progress=self.sweep.work_done
            )
        if self.map.take(self.sweep.results if self.sweep else self._offer()):
            for pane in self.query(Pane):
                pane.show(frame, selection)
        self.query_one(Note).say(*self._status(self.map.results))

    def hint(self) -> str:
        if not self.sweep:
            return "Space starts this sweep on all cores; R edits its ranges first."
        if not self.sweep.plan.is_for(self.frame.world, self.frame.settings):
            return "The world or its settings have changed since this sweep. Space starts another."
        return describe_cell(self.sweep.results, *self.map.cell)

    def outputs(self) -> list[Output]:
        results = self.map.results
        return [
            Output("The sweep as CSV", "-sweep.csv", results.to_csv),
            Output("The sweep as JSON", "-sweep.json", lambda: results.to_json() + "\n"),
            Output("The sweep's plots as PNG", "-sweep.png", partial(draw_sweep, results)),
        ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Otherwise escape is the shell's, and restores a maximised pane."""
        return action != "cancel" or (self.has_class("-running") and not self.screen.maximized)

    def action_start(self) -> None:
        if self.has_class("-running"):
            self.post_message(Say("A sweep is under way. esc cancels it."))
        else:
            self._start(self._offer().plan)

    def action_edit(self) -> None:
        def accept(texts: dict[str, str]) -> None:
            ranges = {name: text for name, text in texts.items() if text}
            self._start(self._plan(ranges))
            self._ranges = ranges

        fields = {name: Field(*it) for name, it in self._offer().plan.fields().items()}
        self.post_message(Ask(Form("Sweep ranges", fields, accept).add_class("wide")))

    def action_cancel(self) -> None:
        if self.sweep:
            self.sweep.cancel()

    def action_move(self, down: int, right: int) -> None:
        self.map.move(down, right)
        self.post_message(Redraw())

    def action_open(self) -> None:
        plan = self.map.results.plan
        self.post_message(Do("start_run", plan.world, plan.settings_at(*self.map.cell)))

    def on_stability_map_opened(self) -> None:
        self.action_open()

    def _status(self, results: Results) -> list[Span]:
        plan = results.plan
        done = f"{len(results.points):,} of {plan.size:,} points"
        if self.sweep and self.has_class("-running"):
            return [("Stopping: ", "accent"), done] if self.sweep.cancelled else [done]
        if not plan.is_for(self.frame.world, self.frame.settings):
            return [("≠ Earlier sweep: ", "error bold"), plan.world.title]
        if self.sweep and not results.complete:
            return [("Stopped: ", "accent"), done]
        return [f"{plan.size:,} points", (f", each {plan.describe()}", "dim")]

    def _plan(self, ranges: dict[str, str]) -> Plan:
        limit = self.frame.limit.stable_below if self.frame.limit else None
        return make_plan(self.frame.world, self.frame.settings, limit=limit, **ranges)

    def _offer(self) -> Results:
        """The empty map of the sweep that space would start."""
        frame = self.frame
        if self._offered_for != (given := (frame.world, frame.settings, frame.limit, self._ranges)):
            self._offered_for, usual = given, self._plan({})
            try:
                kept = {name: it for name, it in self._ranges.items() if name in usual.fields()}
                self._offered = Results(self._plan(kept))
            except InputError:  # they were typed for another world
                self._offered = Results(usual)
        return self._offered

    def _start(self, plan: Plan) -> None:
        sweep = Sweep(plan)
        self.action_cancel()
        self.sweep = sweep
        self.query_one(ProgressBar).update(total=None, progress=0)
        self.on_resize()
        self._set_running(sweep, True)
        self.run_worker(partial(self._run, sweep), thread=True)

    def _run(self, sweep: Sweep) -> None:
        try:
            sweep.run(lambda: self.display and self.post_message(Redraw()))
        except InputError as error:
            self.post_message(Say(str(error), error=True))
        self.call_later(self._set_running, sweep, False)

    def _set_running(self, sweep: Sweep, is_running: bool) -> None:
        if sweep is self.sweep:
            self.set_class(is_running, "-running")
            self.refresh_bindings()
            self.post_message(Redraw())
