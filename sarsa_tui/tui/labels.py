"""Marks and names that mean the same in every view."""

from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import Verdict
from sarsa_tui.live.frame import Frame
from sarsa_tui.tui.drawing.canvas import shorten
from sarsa_tui.tui.themes import series
from sarsa_tui.worlds.moves import ARROWS
from sarsa_tui.worlds.world import World

MARKS = dict(zip(Verdict, "!…=✓· ", strict=True))


def verdict_ink(verdict: Verdict) -> str:
    return verdict.name.lower()


def verdict_span(verdict: Verdict) -> tuple[str, str]:
    return f"{MARKS[verdict]} {verdict.word}".strip(), verdict_ink(verdict)


def marked_verdict(report: Report, state: int) -> tuple[str, str]:
    text, ink = verdict_span(report.verdicts[state])
    return f"{text} ≠" if is_misranked(report, state) else text, ink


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


def signed(text: str) -> str:
    """A written number, with a plus sign unless it has a minus."""
    return text if text.startswith("−") else f"+{text}"


def has_statistics(frame: Frame) -> bool:
    """Averages over fewer steps say nothing, so the screen leaves them out."""
    return frame.report.run.steps >= 1000
