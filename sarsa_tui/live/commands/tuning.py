"""Changing the settings, the table and the window."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sarsa_tui.agents.policies import POLICIES
from sarsa_tui.agents.rules import RULES
from sarsa_tui.errors import InputError
from sarsa_tui.live.session import Session
from sarsa_tui.numbers import ladder, short
from sarsa_tui.settings import DECLARATIONS

_RUNGS = {"eta": ladder(-6, 0), "epsilon": [0, *ladder(-3, 0)]}
_OTHER_RUNGS = [0, *ladder(-2, 4)]


def change(session: Session, changes: Mapping[str, Any]) -> None:
    session.run.change(session.run.settings_now.changed(changes))


def _nudge(session: Session, name: str, up: bool) -> None:
    """To the next of 1, 2, 5, 10 and so on."""
    value, kind = getattr(session.run.settings_now, name), DECLARATIONS[name].kind
    rungs = [rung for rung in _RUNGS.get(name, _OTHER_RUNGS) if rung >= getattr(kind, "low", 0)]
    beyond = [rung for rung in rungs if (rung > value if up else rung < value)] or [value]
    change(session, {name: beyond[0 if up else -1]})


def nudge_eta(session: Session, up: bool) -> None:
    _nudge(session, "eta", up)


def nudge_policy(session: Session, up: bool) -> None:
    _nudge(session, session.run.settings.behaviour.parameter, up)


def next_policy(session: Session) -> str:
    change(session, {"policy": _after(session.run.settings.policy, POLICIES)})
    policy = session.run.settings.behaviour
    return f"The policy is {policy.title}: , and . change {DECLARATIONS[policy.parameter].label}."


def next_rule(session: Session) -> None:
    change(session, {"algorithm": _after(session.run.settings.algorithm, RULES)})


def stable_eta(session: Session) -> str:
    """Lower η to a round value under the measured limit."""
    if not session.has_limit:
        raise InputError("While ε decays there is no steady limit to measure.")
    if not (session.limit and session.limit.finished):
        session.wait_for("Measuring the stability limit", session.limits.worker.wait)
    limit, eta = session.limit, session.run.settings_now.eta
    assert limit
    if limit.safe_eta is None:
        return limit.sentence
    if limit.safe_eta >= eta:
        return f"η is already at or below the {short(limit.safe_eta)} that this would set."
    change(session, {"eta": limit.safe_eta})
    return limit.safe_sentence


def apply_settings(session: Session, changes: Mapping[str, Any]) -> str | None:
    old, settings = session.run.settings, session.run.settings.changed(changes)
    if (settings.seed, settings.q0) == (old.seed, old.q0):
        return session.run.change(settings)
    session.restart(session.run.world, settings)
    return "A new seed or first Q starts a new run. u brings the earlier one back."


def start_from_exact(session: Session) -> str:
    session.restart(session.run.world, replace(session.run.settings, q0="exact"))
    return "Starting from Q°, as resets now will. u brings the earlier run back."


def restart_window(session: Session) -> str:
    session.run.restart_window()
    return "The averages start afresh from this step."


def set_value(session: Session, state: str, action: str, value: float) -> None:
    pair = session.run.world.pair(state, action)
    session.timeline.keep(session.run)
    session.run.set_value(pair, value)


def _after(name: str, names: Sequence[str]) -> str:
    return names[(names.index(name) + 1) % len(names)]
