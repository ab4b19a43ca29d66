"""Marks and names that mean the same in every view."""

from math import isclose

import numpy as np

from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.live.frame import Frame
from sarsa_tui.numbers import short
from sarsa_tui.tui.drawing.canvas import shorten
from sarsa_tui.tui.themes import series
from sarsa_tui.worlds.moves import ARROWS
from sarsa_tui.worlds.world import World

MARKS = dict(zip(Verdict, "!…=✓· ", strict=True))  # they say without colour what the inks say


def verdict_ink(verdict: Verdict) -> str:
    return verdict.name.lower()


def verdict_span(verdict: Verdict) -> tuple[str, str]:
    return f"{MARKS[verdict]} {verdict.word}".strip(), verdict_ink(verdict)


def is_misranked(report: Report, state: int) -> bool:
    """Only a settled ranking is held against Q°."""
    is_judged = report.verdicts[state] in (Verdict.STABLE, Verdict.UNSTABLE)
    return is_judged and bool(report.misranked[state])


def action_label(world: World, pair: int, width: int = 16) -> str:
    name = world.action_name(pair)
    return ARROWS.get(name, name) if world.cells is not None else shorten(name, width)


def action_ink(world: World, pair: int) -> str:
    return series(pair - int(world.first_pair[world.pair_state[pair]]))


def state_label(world: World, state: int, width: int = 16) -> str:
    return shorten(world.state_names[state], width)


def pair_label(world: World, pair: int, width: int = 16) -> str:
    """With the action's name, since among words and symbols an arrow reads as "tends to"."""
    state = state_label(world, int(world.pair_state[pair]), width)
    return f"{state}{' ' if world.grid else ', '}{shorten(world.action_name(pair), width)}"


def reward_label(reward: float) -> str:
    return f"+{short(reward)}" if reward > 0 else short(reward)


def outcomes_by_chance(world: World, pair: int) -> list[int]:
    span = world.outcomes(pair)
    return (span.start + np.argsort(-world.probability[span], kind="stable")).tolist()


def ranked_now(frame: Frame, state: int) -> list[int]:
    """The state's pairs as the policy ranks them: by the current Q, from the highest down."""
    span = frame.world.pairs(state)
    return (span.start + np.argsort(-frame.now.q[span], kind="stable")).tolist()


def other_changes(frame: Frame) -> list[tuple[int, float]]:
    """Each pair that the latest step changed besides its first, and by how much; largest first."""
    others = frame.latest_updates[["pair", "before", "after"]][1:].tolist()
    changes = [(pair, new - old) for pair, old, new in others if not isclose(new, old)]
    return sorted(changes, key=lambda it: -abs(it[1]))


def has_limit(frame: Frame, state: int) -> bool:
    """Near a state's limit, this run and those that measured it can differ. The verdict wins."""
    if not (frame.limit and frame.limit.steps):
        return False
    bounds, verdict, eta = frame.limit.of(state), frame.report.verdicts[state], frame.settings.eta
    edge = None if bounds.is_range else bounds.stable_below
    if verdict is Verdict.UNSTABLE:
        return eta > (edge or bounds.stable_to)
    return not verdict.holds or eta < (edge or bounds.unstable_from)


def has_statistics(frame: Frame) -> bool:
    """Averages over fewer steps say nothing, so the screen leaves them out."""
    return frame.report.run.steps >= min(max(100 * frame.world.n_pairs, 1000), 100_000)
