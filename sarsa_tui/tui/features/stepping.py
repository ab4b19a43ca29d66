"""Forwards and backwards in time."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from sarsa_tui.learning.run import ANY_STATE, Run
from sarsa_tui.settings import Count, parse
from sarsa_tui.tui.commands import Command, on_engine
from sarsa_tui.tui.dialogs import Prompt
from sarsa_tui.tui.engine.engine import Engine, Goal
from sarsa_tui.tui.engine.jobs import parse_goal, pursue, run_or_pause, shift_speed
from sarsa_tui.tui.symbols import action_label, state_label

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp


def _until_flip(app: SarsaApp, in_selected_state: bool) -> None:
    def show_flip(engine: Engine) -> str:
        run = engine.run
        world, state = run.world, int(run.world.pair_state[run.moment().updates[-1]["pair"]])
        engine.close_up = True
        app.soon(lambda: app.selection.select(state) if app.selection.world is world else None)
        leader = action_label(world, int(run.learner.leader[state]))
        return f"Flip at step {run.steps:,}: {leader} is now greedy in {state_label(world, state)}."

    goal = Goal(flip_in=app.selection.state if in_selected_state else ANY_STATE, then=show_flip)
    app.notice = (
        "Running until a flip. In a stable policy there may be none: space stops.",
        "accent",
    )
    app.engine.submit(pursue(goal))


def _ask_how_far(app: SarsaApp) -> object:
    def accept(text: str) -> None:
        number, _, unit = text.strip().lower().partition(" ")
        if "back".startswith(unit.strip() or "steps"):
            return app.engine.submit(partial(_step_back, parse("steps", Count(), number)))
        return app.engine.submit(pursue(parse_goal(text)))

    explanation = "For example 5000, 1e6, 10M, 500 episodes or 1000 back."
    return app.push_screen(Prompt("How many steps?", explanation, "1e6", accept))


def _step_back(steps: int, engine: Engine) -> str | None:
    engine.pause()
    wanted, engine.close_up = engine.run.steps - steps, True
    engine.run = engine.timeline.back(engine.run, steps)
    return "That is as far back as it goes." if engine.run.steps > wanted else None


def _reset(engine: Engine) -> str:
    engine.replace(Run(engine.run.world, engine.run.settings))
    return "Reset. u brings the run back."


def _undo(engine: Engine) -> str:
    if not engine.dropped:
        return "No run has been replaced, so there is nothing to undo."
    engine.bring_back()
    return "The earlier run is back. u again brings the next."


COMMANDS = [
    Command("space", "Run or pause", on_engine(run_or_pause), "run"),
    Command("s", "One step", on_engine(pursue(Goal(steps=1))), "step"),
    Command("e", "One episode", on_engine(pursue(Goal(episodes=1)))),
    Command("n", "Many steps or episodes", _ask_how_far),
    Command("f", "Run until the next flip", partial(_until_flip, in_selected_state=False)),
    Command("F", "Run until this state flips", partial(_until_flip, in_selected_state=True)),
    Command("b", "Step back", on_engine(partial(_step_back, 1))),
    Command("B", "Step back 100", on_engine(partial(_step_back, 100))),
    Command("-", "Slower", on_engine(shift_speed(-1))),
    Command("+ =", "Faster", on_engine(shift_speed(1))),
    Command("r", "Reset", on_engine(_reset)),
    Command("u", "Bring back an earlier run", on_engine(_undo)),
]
