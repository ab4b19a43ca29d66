"""Forwards and backwards in time."""

from __future__ import annotations

from copy import copy
from dataclasses import asdict
from time import monotonic
from typing import TYPE_CHECKING

from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import JUDGED, Verdict
from sarsa_tui.errors import InputError
from sarsa_tui.learning.run import ANY_STATE, Run
from sarsa_tui.live.playback import Playback
from sarsa_tui.live.session import Goal, Session
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World

if TYPE_CHECKING:
    from sarsa_tui.replaying.result import Replay


def run_or_pause(session: Session) -> None:
    if session.goal:
        session.pause()
    else:
        session.pursue(Goal(paced=True))


def pause(session: Session) -> None:
    session.pause()


def shift_speed(session: Session, rungs: int) -> None:
    session.pace.shift(rungs, monotonic() if session.goal else None)


def steps(session: Session, count: int) -> None:
    session.pursue(Goal(f"Running to step {session.run.steps + count:,}", steps=count))


def episodes(session: Session, count: int) -> None:
    session.pursue(
        Goal(f"Running to the end of episode {session.run.episodes + count:,}", episodes=count)
    )


def up_to_step(session: Session, step: int) -> None:
    if step > session.run.steps:
        steps(session, step - session.run.steps)


def until_flip(session: Session, state: int | None = None) -> None:
    def announce(_: Session) -> str:
        run, session.single_steps = session.run, True
        world, updates = run.world, run.moment().updates
        states = world.pair_state[updates["pair"][updates["flipped"] > 0]]
        flipped = int(states[-1]) if state is None else state
        session.listener.point_at(world, flipped)
        action = world.action_name(int(run.learner.leader[flipped]))
        return (
            f"Flip at step {run.steps:,}: {action} is now greedy in {world.state_names[flipped]}."
        )

    _check_state(session, state)
    label = "Running until a flip, which a stable policy may never make"
    session.pursue(Goal(label, flip_in=ANY_STATE if state is None else state, then=announce))


def until_judged(session: Session, state: int | None = None) -> None:
    """Until this state has a verdict, or else every state that can get one."""

    def is_judged(report: Report) -> bool:
        if report.verdicts.among(Verdict.NONE).any():  # no verdict will come
            return True
        if state is not None:
            return report.verdicts[state] in JUDGED
        return bool(report.verdicts.among(*JUDGED).any()) and report.steps_to_verdict() == 0

    def announce(_: Session) -> str:
        report = session.frame.report
        if state is None:
            return " ".join(sentences.answer(report))
        return f"State {which}: {sentences.explain_verdict(report, state)}"

    _check_state(session, state)
    which = "every state that can be" if state is None else session.run.world.state_names[state]
    session.pursue(Goal(f"Running until {which} is judged", until=is_judged, then=announce))


def back(session: Session, count: int) -> str | None:
    session.pause()
    before, session.single_steps = session.run, True
    if session.playback:
        session.run = session.playback.back(before, count)
    else:
        timeline = copy(session.timeline)  # going back changes it, and may be cancelled
        session.run = session.wait_for("Stepping back", lambda: timeline.back(before, count))
        session.timeline = timeline
    is_undone = session.run.epoch != before.epoch and not session.playback  # a move by hand
    is_short = session.run.steps > before.steps - count and not is_undone
    return "That is as far back as it goes." if is_short else None


def drive(session: Session, action: str | int, outcome: int | None = None) -> None:
    """Take the action of this name, or this one of the state's actions, counted from 0."""
    session.pause()
    run, world, session.single_steps = session.run, session.run.world, True
    run.advance(0)
    state = run.state
    assert state is not None
    pairs = range(*world.first_pair[state : state + 2])
    if isinstance(action, str) and len(pairs) > 1:
        pair = world.pair(world.state_names[state], action)
    else:
        pair = pairs[0 if isinstance(action, str) else action % len(pairs)]
    session.timeline.keep(run)
    session.playback = None
    run.drive(pair, outcome)


def replay(session: Session, file: str) -> None:
    """From the first table, in this world and with these settings."""
    from sarsa_tui.replaying.result import open_replay

    world, settings = session.run.world, asdict(session.run.settings)
    opened = session.wait_for(f"Reading {file}", lambda: open_replay(file, world, **settings))
    opened.start.world = world  # the very object, by which unsaved edits are known
    session.pause()
    session.replace(opened.start.copy())
    start_replay(session, opened)


def start_replay(session: Session, opened: Replay) -> None:
    session.playback = Playback(opened)


def end_replay(session: Session) -> None:
    session.playback = None


def reset(session: Session) -> str | None:
    if session.playback:
        replay(session, session.playback.file)
        return None
    session.restart(session.run.world, session.run.settings)
    return "Reset. u brings the run back." if session.earlier_runs else "Reset."


def start_run(session: Session, world: World, settings: Settings) -> str:
    session.restart(world, settings)
    return "This is a new run: space starts it. u brings the earlier one back."


def bring_back(session: Session) -> str:
    """Called again and again, it goes round all the earlier runs."""
    if not session.earlier_runs:
        return "No run has been replaced, so there is none to bring back."
    session.pause()
    earlier = session.earlier_runs.pop()
    session.earlier_runs.appendleft(session.run)
    session.switch_to(earlier)
    return "The earlier run is back. u again brings the next."


def start_lesson(session: Session, world: World, settings: Settings) -> None:
    """The user's own run is set aside, where no number of resets can push it out."""
    session.pause()
    session.set_aside = session.set_aside or session.run
    session.switch_to(Run(world, settings))


def end_lessons(session: Session) -> str:
    if session.set_aside:
        session.earlier_runs.append(session.set_aside)
    session.set_aside = None
    return "The tour is over. o opens a world, ? lists the keys, u returns to your run."


def _check_state(session: Session, state: int | None) -> None:
    if state is not None and state >= session.run.world.n_states:
        raise InputError("The world has changed: select a state again.")
