"""The Sweep view: where the policy is stable, and how the fluctuations shrink with η."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING

from sarsa_tui.errors import InputError
from sarsa_tui.experiments.plan import Cell, Plan, make_plan
from sarsa_tui.experiments.results import Results
from sarsa_tui.experiments.sweep import Sweep
from sarsa_tui.learning.run import Run
from sarsa_tui.numbers import short
from sarsa_tui.settings import Settings
from sarsa_tui.theory.results import Theory
from sarsa_tui.tui.commands import Command, Layer
from sarsa_tui.tui.drawing.sheet import Sheet, Span, bar
from sarsa_tui.tui.engine.engine import Engine
from sarsa_tui.tui.unsaved import guard
from sarsa_tui.tui.views.sweep.form import ranges_form
from sarsa_tui.tui.views.sweep.map import StabilityMap, describe_cell
from sarsa_tui.tui.views.sweep.plots import draw_learning, draw_scaling
from sarsa_tui.worlds.grid import MOVES

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp

_PAGES = ("Map", "Scaling", "Curves")
_ALL_AT_ONCE = (120, 30)


class SweepView(Layer):
    title = "Sweep"

    def __init__(self, app: SarsaApp) -> None:
        super().__init__(app)
        self.job: Sweep | None = None
        self.running = False
        self._ranges: dict[str, str] = {}  # as typed into the form
        self._page, self._map = 0, StabilityMap()
        self.commands = [
            Command("space s", "Start a sweep", lambda _: self._start(self._offer()), "start"),
            Command("R", "Edit the sweep's ranges", self._edit, "ranges"),
            Command("escape", "Cancel the sweep", lambda _: self.close(), "cancel"),
            Command("< pageup", "Previous page", lambda _: self._turn(-1), "page"),
            Command("> pagedown", "Next page", lambda _: self._turn(1), "page"),
            Command("enter", "Open the cell in the Lab", lambda _: self._open(), "to Lab"),
            *(Command(way, f"Select a cell: {way}", partial(self._move, way)) for way in MOVES),
        ]

    @property
    def results(self) -> Results:
        """Before the first sweep, the empty map of the one on offer."""
        return self.job.results if self.job else Results(self._offer())

    def draw(self, sheet: Sheet) -> None:
        results = self.results
        cell = self._map.selected(results.plan)
        status, body = sheet.split_y(1)
        if not self.job:
            self._map.draw(body, results, self._open)
        elif sheet.width >= _ALL_AT_ONCE[0] and sheet.height >= _ALL_AT_ONCE[1]:
            top, bottom = body.split_y(body.height * 11 // 20)
            left, right = top.split_x(max(sheet.width * 11 // 20, 80))
            self._map.draw(left, results, self._open)
            draw_learning(right, results, cell)
            draw_scaling(bottom, results, cell)
        else:
            status, tabs = status.split_x(-sum(len(name) + 2 for name in _PAGES))
            self._draw_tabs(tabs)
            if self._page == 0:
                self._map.draw(body, results, self._open)
            else:
                (draw_scaling if self._page == 1 else draw_learning)(body, results, cell)
        status.line(0, self._status(results), 1)

    def hint(self) -> str:
        if not self.job:
            return "Space starts this sweep on all cores; R edits its ranges first."
        if self._is_stale(self.job.plan):
            return "The world or its settings have changed since this sweep. Space starts another."
        return describe_cell(self.job.results, self._map.selected(self.job.plan))

    def close(self) -> None:
        if self.job:
            self.job.cancel()

    def _status(self, results: Results) -> list[Span]:
        plan, job = results.plan, self.job
        done = f"{len(results.finished):,} of {len(plan.cells):,} points"
        if job and self.running:
            left = "stopping" if job.cancelled else _time_left(job.seconds_left)
            filled = bar(job.work_done / plan.work, 16).ljust(16)
            return [(filled, "accent on band"), f" {done}", (f" · {left}", "dim")]
        if self._is_stale(plan):
            origin = f"{plan.world.title}, γ {short(plan.settings.gamma, 6)}"
            return [("≠ Earlier sweep: ", "error bold"), origin]
        if job and not results.complete:
            return [("Stopped: ", "accent"), done]
        return [f"{len(plan.cells):,} points", (f", each {plan.describe()}", "dim")]

    def _draw_tabs(self, sheet: Sheet) -> None:
        x = 0
        for page, name in enumerate(_PAGES):
            sheet.part(x, 0).on_click(lambda *_, page=page: self._turn(page - self._page))
            x = sheet.write(x, 0, f" {name} ", "accent reverse" if page == self._page else "dim")

    def _is_stale(self, plan: Plan) -> bool:
        frame = self.app.frame
        is_same = frame.world.is_renaming_of(plan.world)
        return not is_same or _unswept(frame.settings) != _unswept(plan.settings)

    def _offer(self) -> Plan:
        unused = "epsilon" if self.app.frame.settings.softmax else "beta"
        try:
            return self._plan({name: it for name, it in self._ranges.items() if name != unused})
        except InputError:  # they were typed for another world
            return self._plan({})

    def _plan(self, ranges: dict[str, str]) -> Plan:
        frame = self.app.frame
        theory = frame.report.theory or Theory()
        return make_plan(frame.world, frame.settings, theory=theory, **ranges)

    def _edit(self, app: SarsaApp) -> object:
        def accept(ranges: dict[str, str]) -> None:
            self._start(self._plan(ranges), replacing=True)
            self._ranges = ranges

        return app.push_screen(ranges_form(self._offer(), accept))

    def _start(self, plan: Plan, replacing: bool = False) -> None:
        if self.running and not replacing:
            return self.app.say("A sweep is under way. esc cancels it.")
        job = Sweep(plan)
        self.close()
        self.job, self.running = job, True
        return Thread(target=self._run, args=(job,), name="sweep", daemon=True).start()

    def _run(self, job: Sweep) -> None:
        app = self.app
        try:
            job.run(lambda: app.soon(lambda: None) if app.view is self else None)
        except InputError as error:
            app.say(str(error), error=True)
        except Exception as error:
            app.crash(error)
        app.soon(lambda: setattr(self, "running", self.running and self.job is not job))

    def _turn(self, by: int) -> None:
        self._page = (self._page + by) % len(_PAGES) if self.job else 0

    def _move(self, way: str, app: SarsaApp) -> None:
        self._map.move(self.results.plan, *MOVES[way])

    def _open(self) -> object:
        app, plan = self.app, self.results.plan

        def go() -> None:
            app.engine.submit(partial(_open_in_lab, plan, self._map.selected(plan)))
            app.show(app.views[0])

        if plan.world is not app.frame.world:
            return guard(app, go)
        go()
        return None


def _open_in_lab(plan: Plan, cell: Cell, engine: Engine) -> str:
    engine.replace(Run(plan.world, plan.settings_at(cell)))
    return "This is that cell's first seed: space runs it. u brings the earlier run back."


def _unswept(settings: Settings) -> Settings:
    return replace(settings, eta=1, epsilon=0, beta=0, algorithm="sarsa")


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return "starting"
    size, unit = (3600, "h") if seconds > 7200 else (60, "min") if seconds > 120 else (1, "s")
    return f"{math.ceil(seconds / size):,} {unit} left"
