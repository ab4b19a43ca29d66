"""The Sweep view: where the policy is stable, and how updates, σ and the shift shrink with η."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal

from sarsa_tui.errors import InputError
from sarsa_tui.experiments.laws import LAWS
from sarsa_tui.experiments.plan import Plan, make_plan
from sarsa_tui.experiments.results import Results
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.selection import Selection
from sarsa_tui.tui.bindings import key
from sarsa_tui.tui.dialogs import Field, Form
from sarsa_tui.tui.drawing.canvas import bar
from sarsa_tui.tui.messages import Ask, Redraw, Say
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.views.base import Output
from sarsa_tui.tui.views.paged import PagedView
from sarsa_tui.tui.views.sweep import plots
from sarsa_tui.tui.views.sweep.map import StabilityMap
from sarsa_tui.tui.widgets.pane import Pane

if TYPE_CHECKING:
    from sarsa_tui.experiments.sweep import Sweep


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
    SweepView.-all-pages {
        Tabs { display: none; }
        #Map, #Scaling, #Curves { display: block; }
    }
    """
    sweep: Sweep | None = None
    _ranges: dict[str, str] = {}  # as last typed into the form
    _shown: object = None

    @property
    def is_sweeping(self) -> bool:
        return bool(self.sweep) and not self._worker.is_finished

    def compose(self) -> ComposeResult:
        self.map = map = StabilityMap(id="Map", classes="page pane")
        yield from (*super().compose(), map)
        laws = (Pane(partial(plots.draw_law, map, it)).with_tooltip(plots.LAW_HELP) for it in LAWS)
        yield Horizontal(*laws, id="Scaling", classes="page")
        with Horizontal(id="Curves", classes="page"):
            yield Pane(partial(plots.draw_over_time, map), id="over-time")
            yield Pane(partial(plots.draw_against_eta, map), id="against-eta")

    def on_resize(self) -> None:
        is_roomy = self.size.width >= 120 and self.size.height >= 30
        self.set_class(is_roomy and self.sweep is not None, "-all-pages")

    def on_unmount(self) -> None:
        self.action_cancel()

    def show(self, frame: Frame, selection: Selection) -> None:
        self.map.results = results = self.sweep.results if self.sweep else self._offer()
        self.map.move(0, 0)
        self.status.say(*self._status(results))
        if self._shown != (shown := (results, self.map.cell)):
            self._shown = shown
            for pane in self.query(Pane):
                pane.show(frame, selection)

    def hint(self) -> str:
        if not self.sweep:
            return "Space starts this sweep on all cores; R edits its ranges first."
        if not self.sweep.plan.is_for(self.frame.world, self.frame.settings):
            return "The world or its settings have changed since this sweep. Space starts another."
        return self.map.describe(*self.map.cell)

    def outputs(self) -> list[Output]:
        results = self.map.results
        return [
            Output("The sweep as CSV", "-sweep.csv", results.to_csv),
            Output("The sweep as JSON", "-sweep.json", lambda: results.to_json() + "\n"),
            Output("The sweep's plots (PNG, SVG or PDF)", "-sweep.png", results.plot),
        ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While there is nothing to cancel, escape keeps its usual meaning."""
        return action != "cancel" or (self.is_sweeping and not self.screen.maximized)

    def action_start(self) -> None:
        if self.is_sweeping:
            self.post_message(Say("A sweep is under way. esc cancels it."))
        else:
            self._start(self._offer().plan)

    def action_edit(self) -> None:
        def accept(texts: dict[str, str]) -> None:
            if texts["algorithm"] == self.frame.settings.algorithm:
                texts["algorithm"] = ""  # so that a λ or an n selects its own rule
            self._start(self._plan(texts))
            self._ranges = texts

        fields = {name: Field(*it) for name, it in self._offer().plan.fields().items()}
        self.post_message(Ask(Form("Sweep ranges", fields, accept).add_class("wide")))

    def action_cancel(self) -> None:
        if self.sweep:
            self.sweep.cancel()

    def action_move(self, down: int, right: int) -> None:
        self.map.move(down, right)
        self.post_message(Redraw())

    def action_open(self) -> None:
        self.map.open_cell()

    def _status(self, results: Results) -> list[Span]:
        plan, done = results.plan, f"{len(results.points):,} of {results.plan.size:,} points"
        if self.sweep and self.is_sweeping:
            progress = bar(self.sweep.work_done / plan.work, 16).ljust(16, "░")
            return [(progress, "accent"), f" {done}"]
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
        usual = self._plan({})
        kept = {name: text for name, text in self._ranges.items() if name in usual.fields()}
        try:
            return Results(self._plan(kept))
        except InputError:  # the ranges were typed for another world
            return Results(usual)

    def _start(self, plan: Plan) -> None:
        from sarsa_tui.experiments.sweep import Sweep  # only now, for a quicker launch

        def run() -> None:
            try:
                sweep.run(lambda: self.display and self.post_message(Redraw()))
            except InputError as error:
                self.post_message(Say(str(error), error=True))

        sweep = Sweep(plan)
        self.action_cancel()
        self.sweep, self._worker = sweep, self.run_worker(run, thread=True)
        if plan.is_about_curve:
            self.open_page("Curves")

    def on_worker_state_changed(self) -> None:
        self.on_resize()
        self.refresh_bindings()
        self.post_message(Redraw())
