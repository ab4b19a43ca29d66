"""Jobs that the Lab's engine and the Compare view's have in common."""

from dataclasses import replace
from time import monotonic

from sarsa_tui.settings import Count, parse
from sarsa_tui.tui.engine.engine import Engine, Goal, Job


def run_or_pause(engine: Engine) -> None:
    if engine.goal:
        engine.pause()
    else:
        engine.pursue(Goal(paced=True))


def shift_speed(rungs: int) -> Job:
    return lambda engine: engine.pace.shift(rungs, monotonic() if engine.goal else None)


def pursue(goal: Goal) -> Job:
    return lambda engine: engine.pursue(replace(goal))  # a copy, which is counted down


def parse_goal(text: str) -> Goal:
    number, _, unit = text.strip().lower().partition(" ")
    if "episodes".startswith(unit.strip() or "steps"):
        return Goal(episodes=parse("episodes", Count(), number))
    steps = text.lower().strip().removesuffix("steps").removesuffix("step")
    return Goal(steps=parse("steps", Count(), steps))
