"""Single updates: the last one written out, and a log of the recent ones."""

from typing import Any

from sarsa_tui import numbers
from sarsa_tui.learning.layout import NONE
from sarsa_tui.numbers import fit, short
from sarsa_tui.tui.drawing.sheet import Sheet, Span, span_width
from sarsa_tui.tui.drawing.table import Column, draw_table
from sarsa_tui.tui.engine.frame import Frame
from sarsa_tui.tui.symbols import action_label, pair_label, state_label
from sarsa_tui.worlds.world import World


def draw_last_update(sheet: Sheet, frame: Frame) -> None:
    world, run = frame.world, frame.report.run
    if frame.now.steps <= run.changed_at:
        formula = "Q(s,a) ← Q(s,a) + η·[r + γ·Q(s′,a′) − Q(s,a)]"
        sheet.write(1, 0, formula, "dim")
        return
    update = frame.now.updates[-1]
    wanted = min(max(numbers.decimals_for(abs(update["after"] - update["before"])) - 1, 3), 6)
    # From the fullest wording to the shortest, until one fits.
    for names, decimals, follows in (
        (24, wanted, 2), (8, wanted, 2), (8, wanted, 1), (8, 3, 1), (4, 3, 0), (4, 1, 0)
    ):  # fmt: skip
        spans = _sum(frame, update, names, decimals)
        spans += _what_followed(world, update, names, follows > 1) if follows else []
        if span_width(spans) < sheet.width:
            sheet.line(0, spans, 1)
            return


def _sum(frame: Frame, update: Any, names: int, decimals: int) -> list[Span]:
    old, ahead, new = (fit(update[key], 9, decimals) for key in ("before", "next_value", "after"))
    eta, reward, gamma = short(update["eta"]), short(update["reward"]), frame.settings.gamma
    return [
        (f"Q({pair_label(frame.world, int(update['pair']), names)})", "strong"),
        f" ← {old} + {eta}·[{reward} + {short(gamma, 6)}·{_signed(ahead)} − {_signed(old)}] = ",
        (new, "accent bold"),
    ]


def _signed(number: str) -> str:
    return f"({number})" if number.startswith("−") else number


def _what_followed(world: World, update: Any, width: int, is_wordy: bool) -> list[Span]:
    state = state_label(world, int(world.next_state[update["outcome"]]), width)
    spans: list[Span] = [("  s′ ", "dim"), state]
    if update["next_pair"] == NONE:
        spans.append((" ends", "dim"))
    else:
        spans += [(" a′ ", "dim"), action_label(world, int(update["next_pair"]), width)]
        spans += [(" explores" if update["next_explores"] else " greedy", "dim")] * is_wordy
    return spans + [(" flip", "unstable bold")] * int(update["flipped"])


def draw_log(sheet: Sheet, frame: Frame) -> None:
    inside = sheet.box("Updates", foot=[("? a′ explores  ! flip", "dim")], margin=0)
    world, updates = frame.world, frame.now.updates[-max(inside.height - 1, 1) :]
    if not len(updates):
        return inside.notice("No steps yet.")
    rows = range(len(updates))
    here = [pair_label(world, int(update["pair"]), 10) for update in updates]
    ahead = [_next_label(world, update) for update in updates]
    errors = (updates["after"] - updates["before"]) / updates["eta"]
    marks = [" ?"[int(it["next_explores"])] + " !"[int(it["flipped"])] for it in updates]
    first = frame.now.steps - len(updates) + 1
    columns = [
        Column("step", len(f"{frame.now.steps:,}") + 3, lambda row: (f"{first + row:,}", "dim"), 1),
        Column("s a", max(span_width([it]) for it in here), here.__getitem__, left=True),
        Column("r", 6, lambda row: fit(updates["reward"][row], 6, 2)),
        Column("s′ a′", max(5, *(span_width([it]) for it in ahead)), ahead.__getitem__, left=True),
        Column("δ", 6, lambda row: fit(errors[row], 6)),
        Column("", 2, lambda row: (marks[row], "unstable bold")),
    ]
    return draw_table(inside, columns, rows)


def _next_label(world: World, update: Any) -> str:
    if update["next_pair"] == NONE:
        return state_label(world, int(world.next_state[update["outcome"]]), 10) + " end"
    return pair_label(world, int(update["next_pair"]), 10)
