"""The selected state: its actions ranked, gap against fluctuation, and the verdict."""

from collections.abc import Callable
from functools import partial

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.sentences import explain_verdict
from sarsa_tui.arrays import Floats
from sarsa_tui.numbers import fit, small
from sarsa_tui.theory.policy import policy
from sarsa_tui.theory.results import STABLE_MARGIN
from sarsa_tui.tui.drawing.sheet import Sheet, Span, bar, span_width, wrap
from sarsa_tui.tui.drawing.table import Column, draw_table, scrolled
from sarsa_tui.tui.engine.frame import Frame
from sarsa_tui.tui.focus import Focus
from sarsa_tui.tui.symbols import action_ink, action_label, state_label, verdict_span
from sarsa_tui.worlds.build import lone_state


def draw_state(sheet: Sheet, frame: Frame, focus: Focus) -> None:
    report, state = frame.report, focus.state
    verdict = verdict_span(report.verdicts[state])
    name = state_label(frame.world, state, max(sheet.width - 25, 4))
    inside = sheet.box(
        "State ", (name, "strong bold"), "  ", verdict,
        foot=_margin_spans(frame, state, sheet.width - 4), margin=int(sheet.width > 44),
    )  # fmt: skip
    sentence = explain_verdict(report, state, partial(action_label, frame.world))
    bars, actions = _bars(frame, state), int(frame.world.action_counts[state])
    below = len(bars) + bool(bars) + len(wrap(sentence, inside.width))
    rows = min(max(inside.height - below, min(5, inside.height - 4)), actions + 1)
    _draw_actions(inside.part(0, 0, height=rows), frame, focus)

    spare = inside.height - rows - below
    y = rows + (spare >= 1)
    if bars:
        bars = bars[max(-spare, 0) :]
        inside.line(y, _inequality(frame, state, inside.width))
        _draw_bars(inside.part(0, y + 1, height=len(bars)), bars)
        y += 1 + len(bars) + (spare >= 2)
    y = inside.paragraph(y, sentence, verdict[1])
    for row, spans in enumerate(_details(frame, state) if bars else [], y + 1):
        if span_width(spans) <= inside.width:
            inside.line(row, spans)


def chances(frame: Frame, state: int) -> Floats:
    """π in one state, at the current table."""
    q = frame.now.q[frame.world.pairs(state)]
    return policy(lone_state(len(q)), frame.report.run.settings_now, q)


def _draw_actions(sheet: Sheet, frame: Frame, focus: Focus) -> None:
    world, figures, q = frame.world, frame.report.pairs, frame.now.q
    pairs, pi = world.pairs(focus.state), chances(frame, focus.state)
    ranked = frame.report.ranked(focus.state)
    first = scrolled(0, ranked.index(focus.pair), len(ranked), sheet.height - 1)
    shown = ranked[first : first + sheet.height - 1]
    updated = frame.now.updates["pair"][-1:] if frame.status.close_up else ()
    wide = 6 if sheet.width < 50 else 7 if sheet.width < 70 else 11
    decimals = max(numbers.decimals_for(figures["sigma"][pairs].max()), 3) if wide > 7 else 3

    def label(pair: int) -> Span:
        return action_label(world, pair, 40), action_ink(world, pair) + " bold"

    def value(key: str, ink: str = "text") -> Callable[[int], Span]:
        return lambda pair: (fit(figures[key][pair], wide, min(decimals, 6)), ink)

    def size(key: str, ink: str = "text") -> Callable[[int], Span]:
        return lambda pair: (small(figures[key][pair], 6), ink)

    def current(pair: int) -> Span:
        return fit(
            q[pair], wide, min(decimals, 6)
        ), "accent bold reverse" if pair in updated else "text"

    def rank(pair: int) -> Span:
        return (
            f"{ranked.index(pair) + 1}",
            "strong bold underline" if pair == focus.pair else "dim",
        )

    columns = [
        Column("#", len(str(len(ranked))), rank),
        Column("", max([1, *(span_width([label(pair)]) for pair in shown)]), label, left=True),
        Column("Q", wide, current),
        Column("⟨Q⟩", wide, value("mean", "strong")),
        Column("± σ", 6, size("sigma")),
        Column("theory", 6, size("predicted_sigma", "theory"), drop=3),
        Column("Q°", wide, value("exact", "theory"), drop=4),
        Column("π", 4, lambda pair: fit(pi[pair - pairs.start], 4, 2), drop=1),
        Column("update", 6, size("update_rms"), drop=2),
    ]
    if focus.pair in shown:
        sheet.part(0, 1 + shown.index(focus.pair), height=1).shade("band")
    draw_table(sheet, columns, shown)
    sheet.part(0, 1, height=len(shown)).on_click(lambda _, y: setattr(focus, "pair", shown[y]))


def _bars(frame: Frame, state: int) -> list[tuple[str, float, str]]:
    ranking, measured = frame.report.ranking, frame.report.measured
    if ranking.second[state] < 0:
        return []
    bars = [
        ("one update", measured.update_rms[measured.best[state]], "dim"),
        ("σ of gap", ranking.gap_sigma[state], "unstable"),
        ("gap", ranking.gap[state], "stable"),
    ]
    if rival := _other_rival(frame, state):
        bars += [
            (f"σ vs {rival}", ranking.rival_sigma[state], "unstable"),
            (f"lead vs {rival}", ranking.rival_lead[state], "stable"),
        ]
    return bars


def _other_rival(frame: Frame, state: int) -> str:
    """The rival's name, if it is not the second best."""
    ranking = frame.report.ranking
    is_other = ranking.rival[state] not in (-1, ranking.second[state])
    return action_label(frame.world, int(ranking.rival[state]), 3) if is_other else ""


def _draw_bars(sheet: Sheet, bars: list[tuple[str, float, str]]) -> None:
    longest = max([1e-300, *(value for _, value, _ in bars if value > 0)])
    for y, (name, value, ink) in enumerate(bars):
        sheet.line(y, [(name.ljust(11), "dim"), small(value, 6).rjust(6), " "])
        sheet.write(18, y, bar(value / longest, sheet.width - 18), ink)


def _inequality(frame: Frame, state: int, width: int) -> list[Span]:
    """Against the rival, since a safe gap to the second best proves nothing."""
    ranking, names = frame.report.ranking, ("best − 2nd best", "best − 2nd", "gap")
    gap, sigma = ranking.gap[state], ranking.gap_sigma[state]
    if rival := _other_rival(frame, state):
        gap, sigma = ranking.rival_lead[state], ranking.rival_sigma[state]
        names = (f"best − rival {rival}", f"best − {rival}", "lead")
    holds, is_known = gap >= STABLE_MARGIN * sigma, frame.report.measured.steps and gap + sigma > 0
    answer = ("yes", "stable bold") if holds else ("no", "unstable bold")
    left, right = (small(sigma, 6), "strong bold"), (small(gap, 6), "strong bold")
    for name in names:
        spans: list[Span] = ["fluctuation ", left, f" ≪ {name} ", right, "? "]
        spans += [answer] if is_known else []
        if span_width(spans) <= width:
            return spans
    return ["fluct. ", *spans[1:]]


def _margin_spans(frame: Frame, state: int, width: int) -> list[Span]:
    figures = frame.report.states
    if frame.report.ranking.rival[state] < 0:
        return []
    measured = (numbers.margin(figures["margin"][state]), "strong bold")
    theory = (f" theory {numbers.margin(figures['predicted_margin'][state])}", "theory")
    spans: list[Span] = ["margin ", measured, (f" (want {STABLE_MARGIN:g})", "dim"), theory]
    critical = (f" · critical η {small(figures['critical_eta'][state])}", "theory")
    return [*spans, critical] if span_width([*spans, critical]) <= width else spans


def _details(frame: Frame, state: int) -> list[list[Span]]:
    figures, (second, top) = (
        frame.report.states,
        np.sort(frame.now.q[frame.world.pairs(state)])[-2:],
    )
    flips, share = (
        numbers.count(figures["flips"][state]),
        numbers.percent(figures["flip_share"][state]),
    )
    return [
        [
            ("gap now ", "dim"),
            small(top - second),
            ("  in Q° ", "dim"),
            (small(figures["exact_gap"][state]), "theory"),
        ],
        [("flips ", "dim"), flips, ("  flip share ", "dim"), share],
    ]
