"""The latest update: the rule's formula with its numbers, as large as the pane allows."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from rich.style import Style
from textual.renderables.digits import Digits

from sarsa_tui import numbers
from sarsa_tui.agents.formula import pieces
from sarsa_tui.learning.layout import NONE
from sarsa_tui.live.frame import Frame
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting, span_width
from sarsa_tui.tui.labels import other_changes, pair_label, reward_label, state_label
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.pane import Pane

# By the formula's field. The world marks the same things in the same colours.
_INKS = dict.fromkeys(("before", "estimate"), "value")
_INKS |= {"after": "value bold", "reward": "reward", "next_value": "next"}
_TRACED = "after", "before", "reward", "next_value"  # written large where there is room


def draw_update(pane: Pane, canvas: Canvas) -> None:
    frame, update = pane.frame, _known(pane.frame)
    if canvas.height >= 3:
        title = first_fitting(canvas.width - 2, _story(frame), [("The update", "strong")])
        pane.set_titles(title, _aftermath(frame, canvas.width - 2))
        sizes = [_TRACED, ("after",), ()] if canvas.height >= 5 else [()]
        for large, detail in product(sizes, ((16, 6), (8, 4), (5, 3))):
            if _draw_blocks(canvas, frame, update, large, *detail):
                return
    for names, decimals in ((24, 6), (8, 4), (4, 2)):
        after, *rest = pieces(frame.settings.rule, update, decimals)
        if "pair" in update:
            spans = [(f"Q({pair_label(frame.world, update['pair'], names)})", "value")]
            spans += [(it.number, _INKS.get(it.field, "text")) for it in rest]
            spans += [(" = ", "text"), (after.number, _INKS["after"])]
        else:
            spans = [(it.symbol, _INKS.get(it.field, "text")) for it in (after, *rest)]
        if span_width(spans) < canvas.width:
            break
    x = canvas.line(canvas.height // 2, spans, 1) + 3
    if canvas.height < 3:
        canvas.line(0, _aftermath(frame, canvas.width - x - 1), x)


def _draw_blocks(
    canvas: Canvas,
    frame: Frame,
    update: dict[str, Any],
    large: Sequence[str],
    names: int,
    decimals: int,
) -> bool:
    """Each symbol over its number over its source. Returns whether that fitted."""
    sources, terms = _sources(frame, update, names), pieces(frame.settings.rule, update, decimals)
    blocks = []
    for field, symbol, number in terms:
        rows = (
            _in_large_digits(number) if field in large else ["", number, ""] if large else [number]
        )
        blocks.append([symbol, *rows, sources.get(field, "")])
    widths = [max(span_width([row]) for row in block) for block in blocks]
    spare = canvas.width - sum(widths)
    if spare < 0:
        return False
    gap = min(spare // len(blocks), canvas.width // 80 if large else 0)
    x, top = (spare - gap * (len(blocks) - 1)) // 2, (canvas.height - len(blocks[0])) // 2
    for term, block, width in zip(terms, blocks, widths, strict=True):
        for y, text in enumerate(block, top):
            canvas.part(x, 0, width).centre(y, (text, _INKS.get(term.field, "text")))
        x += width + gap
    return True


def _in_large_digits(text: str) -> list[str]:
    if text == "?":
        return ["╺━┓", " ┏┛", " • "]
    segments = Digits(text.strip("()").replace("−", "-")).render(Style(bold=True))
    return "".join(it.text for it in segments).splitlines()  # type: ignore[union-attr]


def _known(frame: Frame) -> dict[str, Any]:
    """The fields of the latest update, or those that are known of the coming one."""
    if len(updates := frame.latest_updates):
        return dict(zip(updates.dtype.names, updates[0].item(), strict=True))
    known: dict[str, Any] = {"eta": frame.report.run.settings_now.eta}
    if frame.settings.rule.symbols["discount"] == "γ":  # the target looks one step ahead
        known["discount"] = frame.settings.gamma
        if waiting := frame.now.waiting:
            known |= dict.fromkeys(("before", "estimate"), frame.now.q[waiting.pair])
            known |= {"pair": waiting.pair, "reward": waiting.reward}
    return known


def _sources(frame: Frame, update: dict[str, Any], width: int) -> dict[str, str]:
    """Where in the world the numbers come from."""
    world = frame.world
    if "pair" not in update:
        return {"after": "new", "before": "old", "reward": "reward", "next_value": "next value"}
    if "outcome" not in update:
        ahead = "waits for a′"
    elif world.ends[update["outcome"]]:
        ahead = "the end"
    elif frame.settings.rule.samples_next_action and update["next_pair"] != NONE:
        ahead = pair_label(world, update["next_pair"], width)
    else:
        ahead = state_label(world, world.next_state[update["outcome"]], width)
    return {"after": pair_label(world, update["pair"], width), "before": "old", "next_value": ahead}


def _story(frame: Frame) -> list[Span]:
    if not len(frame.now.path):
        return [("Each step updates the table", "strong")]
    world, (pair, outcome, reward) = frame.world, frame.now.path[["pair", "outcome", "reward"]][-1]
    here, there = (
        state_label(world, it) for it in (world.pair_state[pair], world.next_state[outcome])
    )
    chose = f"in {here} the agent chose {world.action_name(pair)}"
    text = f" · {chose}, got {reward_label(reward)} and reached {there}"
    return [(f"Step {frame.now.steps:,}", "strong"), text]


def _aftermath(frame: Frame, width: int) -> Sequence[Span]:
    """What else there is to say of the latest step: a wait, a flip, other changes."""
    world, updates = frame.world, frame.latest_updates
    if waiting := frame.now.waiting:
        text = f"Q({pair_label(world, waiting.pair)}) waits for a′"
        here = state_label(world, world.next_state[waiting.outcome])
        wordings = f"{text}, the next action in {here}", text, ""
        return first_fitting(width, *([(it, "accent bold")] for it in wordings))
    if not frame.status.single_steps:
        return []
    spans: list[Span] = []
    if len(frame.now.path) and not len(updates):
        spans.append(("this step changed no value yet", "dim"))
    if updates["flipped"].any():
        spans.append(("the greedy action flipped  ", "unstable bold"))
    if updates["next_explores"][:1].any() and frame.settings.rule.samples_next_action:
        spans.append(("a′ explores  ", "next"))
    if changes := other_changes(frame):
        spans.append((f"{len(changes):,} more changed:", "dim"))
    for pair, change in changes:
        more: list[Span] = [f"  {pair_label(world, pair)} ", (numbers.signed(change), "value")]
        if span_width([*spans, *more, " …"]) > width:
            spans.append(" …")
            break
        spans += more
    return first_fitting(width, spans, [])
