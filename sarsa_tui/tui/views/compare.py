"""Two settings or rules on the current world, stepped together."""

from __future__ import annotations

from dataclasses import asdict, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.curve import learning_curve
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.route import greedy_route
from sarsa_tui.analysis.sentences import describe_settings
from sarsa_tui.experiments import words
from sarsa_tui.experiments.points import Curve
from sarsa_tui.experiments.tally import weighted_rms
from sarsa_tui.learning.run import Run
from sarsa_tui.settings import DECLARATIONS, RULE_NAMES, Settings
from sarsa_tui.tui.commands import Command, Layer
from sarsa_tui.tui.dialogs import Prompt
from sarsa_tui.tui.drawing.palette import series
from sarsa_tui.tui.drawing.sheet import Sheet, Span, span_width
from sarsa_tui.tui.engine import jobs
from sarsa_tui.tui.engine.engine import Engine, Goal, Job
from sarsa_tui.tui.engine.frame import Frame
from sarsa_tui.tui.engine.pair import PairEngine
from sarsa_tui.tui.panes.colouring import colouring
from sarsa_tui.tui.panes.curves import draw_curves
from sarsa_tui.tui.panes.grid import GridPane
from sarsa_tui.tui.panes.state_list import StateList
from sarsa_tui.tui.settings_form import settings_form
from sarsa_tui.worlds.world import World

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp

_SIDES = "AB"
_ALWAYS_SHOWN = ("eta", "epsilon", "beta", "policy", "algorithm")


class Compare(Layer):
    """A side is kept as its differences from the current settings, so [ and ] move both."""

    title = "Compare"

    def __init__(self, app: SarsaApp) -> None:
        super().__init__(app)
        self.engine: PairEngine | None = None  # made when the view is first opened
        self._differences: list[dict[str, Any] | None] = [None, None]  # None: not edited
        self._asked: tuple[World, Settings, Settings] | None = None
        self._panes = [(GridPane(), StateList()) for _ in _SIDES]

        def job(work: Job) -> Any:
            return lambda _: self._opened().submit(work)

        def ask(app: SarsaApp) -> object:
            def accept(text: str) -> None:
                self._opened().submit(jobs.pursue(jobs.parse_goal(text)))

            usual = "500 episodes" if self.frame.report.run.has_episodes else "1e5"
            explanation = "For example 5000, 1e6, 10M or 500 episodes."
            return app.push_screen(Prompt("How far, for both?", explanation, usual, accept))

        self.commands = [
            Command("space", "Run or pause both", job(jobs.run_or_pause), "run"),
            Command("s", "One step of both", job(jobs.pursue(Goal(steps=1))), "step"),
            Command("e", "One episode of both", job(jobs.pursue(Goal(episodes=1)))),
            Command("n", "Many steps or episodes", ask, "many"),
            Command("-", "Slower", job(jobs.shift_speed(-1))),
            Command("+ =", "Faster", job(jobs.shift_speed(1))),
            Command("r", "Reset both", self._reset, "reset"),
            Command("A", "Edit side A", partial(self._edit, 0), "edit"),
            Command("B", "Edit side B", partial(self._edit, 1), "edit"),
            Command("b f F u d w", "(Only in the other views)", _not_here),
        ]

    @property
    def frame(self) -> Frame:
        return self._opened().frames[0]

    def draw(self, sheet: Sheet) -> None:
        frames = self._opened().frames
        world = frames[0].world
        wanted = world.grid.shape[0] * (sheet.height // 12) if world.grid else world.n_states + 1
        top, bottom = sheet.split_y(min(max(wanted, 4) + 3, sheet.height * 3 // 5))
        for side, part in enumerate(top.split_x(sheet.width // 2)):
            self._draw_side(part, side, frames)
        has_episodes = frames[0].report.run.has_episodes
        curves = {
            f"{name} {RULE_NAMES[frame.settings.algorithm]}": _curve(frame, sheet.width // 3)
            for name, frame in zip(_SIDES, frames, strict=True)
            if frame.report.run.has_episodes == has_episodes
        }
        draw_curves(bottom, curves, has_episodes, "Press n or space.")

    def hint(self) -> str:
        if self.frame.now.steps:
            return "The return, σ and stable share are over about the latest half of the steps."
        return "space runs both; n goes far at once. A and B edit a side; [ ] , . move both."

    def close(self) -> None:
        if self.engine:
            self.engine.close()

    # The pair's engine calls these three from its threads.

    def frame_ready(self) -> None:
        self.app.soon(self._pause_if_hidden)

    def say(self, text: str, error: bool = False) -> None:
        self.app.say(text, error)

    def crash(self, error: Exception) -> None:
        self.app.crash(error)

    def _pause_if_hidden(self) -> None:
        if (
            self.engine
            and self.engine.goal
            and self.engine.goal.paced
            and self.app.view is not self
        ):
            self.engine.submit(Engine.pause)

    def _opened(self) -> PairEngine:
        """The pair's engine, told to start again if the world or a side has changed."""
        world, first, second = wanted = self._wanted()
        if not self.engine:
            # Blank runs are quick to make; the real ones may have to solve for their first table.
            blank = Run(world, first, np.zeros(world.n_pairs))
            self.engine = PairEngine(blank, blank.copy(), self)
            self.engine.start()
        engine = self.engine
        if wanted != self._asked:
            self._asked = wanted
            engine.submit(lambda _: engine.replace_both(Run(world, first), Run(world, second)))
        return engine

    def _wanted(self) -> tuple[World, Settings, Settings]:
        world, current = self.app.frame.world, self.app.frame.settings
        if self._asked and world.is_renaming_of(self._asked[0]):
            world = self._asked[0]
        elif self._asked:
            for differences in filter(None, self._differences):
                differences.pop("start", None)  # it may name a state of the old world
        rival = {"algorithm": "sarsa" if current.algorithm == "q-learning" else "q-learning"}
        first, second = self._differences
        return (
            world,
            replace(current, **first or {}),
            replace(current, **(rival if second is None else second)),
        )

    def _reset(self, app: SarsaApp) -> None:
        self._asked = None
        self._opened()

    def _edit(self, side: int, app: SarsaApp) -> object:
        def accept(settings: Settings) -> None:
            current = asdict(app.frame.settings)
            self._differences[side] = {k: v for k, v in asdict(settings).items() if v != current[k]}

        heading = f"Side {_SIDES[side]} (both start again)"
        world, *sides = self._wanted()
        return app.push_screen(settings_form(heading, world, sides[side], accept))

    def _draw_side(self, sheet: Sheet, side: int, frames: tuple[Frame, Frame]) -> None:
        frame, focus = frames[side], self.app.selection
        title: list[Span] = [
            (f"{_SIDES[side]} {RULE_NAMES[frame.settings.algorithm]}", series(side) + " bold"),
            ("  " + "  ".join(_describe(frame.settings, frames[1 - side].settings)), "dim"),
        ]
        legend = colouring(frame.report, focus.colouring).legend(sheet.width - 4)
        world, figures = sheet.box(*title, foot=legend, margin=0).split_y(-1)
        if frame.world.is_renaming_of(focus.world):
            self._panes[side][frame.world.grid is None].draw(world, frame, focus)
        shown = _figures(frame.report)
        while span_width(shown) - 2 > figures.width:
            shown = shown[:-2]
        figures.centre(0, *((text.lstrip(), ink) for text, ink in shown[:1]), *shown[1:])


def _not_here(app: SarsaApp) -> None:
    app.say("That key acts on the Lab's run. Press 1 to go there.")


def _describe(own: Settings, other: Settings) -> list[str]:
    """η and ε, and whatever else tells this side from the other."""
    return describe_settings(own)[:2] + [
        f"{declared.label} {numbers.typed(getattr(own, name))}"
        for name, declared in DECLARATIONS.items()
        if name not in _ALWAYS_SHOWN and getattr(own, name) != getattr(other, name)
    ]


@lru_cache(maxsize=2)
def _figures(report: Report) -> list[tuple[str, str]]:
    world, measured = report.world, report.measured
    if not measured.steps:
        return []
    route = greedy_route(world, report.run.q) if world.grid else None
    figures = {
        "return": numbers.short(report.run.mean_return()) * report.run.has_episodes,
        "route": f"{len(route)} steps" if route else "",
        "σ": numbers.small(float(weighted_rms(measured.sigma, measured.visits))),
        "stable": words.share(report.stable_share),
    }
    return [
        span
        for name, text in figures.items()
        for span in [(f"  {name} ", "dim"), (text, "strong")] * bool(text)
    ]


def _curve(frame: Frame, points: int) -> Curve:
    at, mean = learning_curve(frame.report.run, points)
    return Curve(at, mean, np.full(len(at), np.nan))
