"""Forwards and backwards in time."""

from time import monotonic

from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import JUDGED, Verdict
from sarsa_tui.errors import InputError
from sarsa_tui.learning.run import ANY_STATE, Run
from sarsa_tui.live.session import Goal, Session
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World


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
    session.pursue(Goal(steps=count))


def episodes(session: Session, count: int) -> None:
    session.pursue(Goal(episodes=count))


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
    session.listener.say("Running until a flip. In a stable policy there may be none: space stops.")
    session.pursue(Goal(flip_in=ANY_STATE if state is None else state, then=announce))


def until_judged(session: Session, state: int | None = None) -> None:
    """Until this state has a verdict, or else every state that can get one."""

    def is_judged(report: Report) -> bool:
        if state is not None:
            return report.verdicts[state] in JUDGED
        return report.verdicts.among(*JUDGED).any() and report.steps_to_verdict() == 0

    def announce(_: Session) -> str:
        report = session.frame.report
        if state is None:
            return f"{sentences.describe_stability(report)} {sentences.describe_waiting(report)}"
        verdict: Verdict = report.verdicts[state]
        return f"After {report.run.steps:,} steps, {report.world.state_names[state]} is {verdict.word}."

    _check_state(session, state)
    if session.run.settings.eta_decay:
        raise InputError("While η decays there is no steady fluctuation to judge.")
    which = "every state that can be" if state is None else session.run.world.state_names[state]
    session.listener.say(f"Running until {which} is judged. Space stops.")
    session.pursue(Goal(until=is_judged, then=announce))


def back(session: Session, count: int) -> str | None:
    session.pause()
    before, session.single_steps = session.run, True
    session.run = session.timeline.back(before, count)
    return (
        "That is as far back as it goes." if _moves(session.run) > _moves(before) - count else None
    )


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
    run.drive(pair, outcome)


def reset(session: Session) -> str:
    session.replace(Run(session.run.world, session.run.settings))
    return "Reset. u brings the run back." if session.earlier_runs else "Reset."


def start_run(session: Session, world: World, settings: Settings) -> str:
    session.replace(Run(world, settings))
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


def _moves(run: Run) -> int:
    """A driven move counts even while its update waits."""
    return run.steps + (run.waiting is not None)
