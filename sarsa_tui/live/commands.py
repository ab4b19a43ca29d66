"""What can be done to a session, by name. Each runs on its thread, and may return a message."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from time import monotonic
from typing import Any, TypeVar

from sarsa_tui.learning.run import Run
from sarsa_tui.live.session import Goal, Job, Session
from sarsa_tui.numbers import ladder
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World

Command = TypeVar("Command", bound=Callable[..., str | None])
COMMANDS: dict[str, Callable[..., str | None]] = {}

_LADDERS = {"eta": ladder(-6, 0), "epsilon": [0, *ladder(-3, 0)], "beta": [0, *ladder(-2, 4)]}


def job(name: str, *arguments: Any) -> Job:
    return lambda session: COMMANDS[name](session, *arguments)


def command(function: Command) -> Command:
    COMMANDS[function.__name__] = function
    return function


@command
def run_or_pause(session: Session) -> None:
    if session.goal:
        session.pause()
    else:
        session.pursue(Goal(paced=True))


@command
def pause(session: Session) -> None:
    session.pause()


@command
def shift_speed(session: Session, rungs: int) -> None:
    session.pace.shift(rungs, monotonic() if session.goal else None)


@command
def steps(session: Session, count: int) -> None:
    session.pursue(Goal(steps=count))


@command
def episodes(session: Session, count: int) -> None:
    session.pursue(Goal(episodes=count))


@command
def back(session: Session, count: int) -> str | None:
    session.pause()
    wanted, session.single_steps = session.run.steps - count, True
    session.run = session.timeline.back(session.run, count)
    return "That is as far back as it goes." if session.run.steps > wanted else None


@command
def reset(session: Session) -> str:
    session.replace(Run(session.run.world, session.run.settings))
    return "Reset. u brings the run back." if session.earlier_runs else "Reset."


@command
def start_run(session: Session, world: World, settings: Settings) -> str:
    session.replace(Run(world, settings))
    return "A new run: space starts it. u brings the earlier one back."


@command
def change(session: Session, changes: Mapping[str, Any]) -> None:
    session.run.change(session.run.settings_now.changed(changes))


@command
def nudge(session: Session, name: str, up: bool) -> None:
    """To the next of 1, 2, 5, 10 and so on."""
    value = getattr(session.run.settings_now, name)
    beyond = [rung for rung in _LADDERS[name] if (rung > value if up else rung < value)] or [value]
    change(session, {name: beyond[0 if up else -1]})


@command
def apply_settings(session: Session, settings: Settings) -> str | None:
    old = session.run.settings
    if replace(old, seed=settings.seed, q0=settings.q0) == old:
        session.run.change(settings)
        return None
    session.replace(Run(session.run.world, settings))
    return "A new seed or first Q starts a new run. u brings the earlier one back."
