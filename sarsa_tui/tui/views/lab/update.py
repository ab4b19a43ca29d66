"""The latest update: the rule's formula with its numbers, as large as the pane allows."""

import re
from string import Formatter
from typing import Any, NamedTuple

from rich.style import Style
from textual.renderables.digits import Digits

from sarsa_tui import numbers
from sarsa_tui.learning.layout import NONE
from sarsa_tui.live.frame import Frame
from sarsa_tui.tui.drawing.canvas import Canvas, first_fitting, span_width
from sarsa_tui.tui.labels import pair_label, reward_label, state_label
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.pane import Pane

# As in the world, where the same colours mark the same things.
_INKS = {
    "after": "value bold",
    "before": "value",
    "estimate": "value",
    "reward": "reward",
    "next_value": "next",
}
_LARGE_EXTRAS = {"←": ["", "◀━━", ""], "?": ["╺━┓", " ┏┛", " • "]}
_LARGE_SIGNS = str.maketrans({"−": "-", "·": "x", "[": "(", "]": ")", " ": ""})


class Term(NamedTuple):
    symbol: str
    number: str
    source: str  # where in the world the number comes from
    ink: str


class UpdatePane(Pane):
    def draw(self, canvas: Canvas) -> None:
        if canvas.height < 3:
            return self._draw_line(canvas)
        self.set_titles(
            first_fitting(canvas.width - 2, _story(self.frame), [("The update", "strong")]),
            _aftermath(self.frame, canvas.width - 2),
        )
        for is_large in (True, False) if canvas.height >= 5 else (False,):
            for names, decimals in ((16, 6), (8, 4), (0, 3)):
                terms = _terms(self.frame, names, decimals)
                blocks = [_block(term, is_large) for term in terms]
                if sum(len(block[0]) for block in blocks) <= canvas.width:
                    return _draw_blocks(canvas, terms, blocks)
        return self._draw_line(canvas.part(0, canvas.height // 2))

    def _draw_line(self, canvas: Canvas) -> None:
        wordings = []
        for names, decimals in ((24, 6), (8, 6), (8, 3), (4, 2)):
            after, _, *terms = _terms(self.frame, names, decimals)
            spans: list[Span] = [
                (f"Q({after.source})" if after.source else after.symbol, "value"),
                " ← ",
            ]
            spans += [(term.number if after.source else term.symbol, term.ink) for term in terms]
            spans += [" = ", (after.number, after.ink)] if after.source else []
            wordings += [
                [*spans, "   ", *_aftermath(self.frame, canvas.width - span_width(spans) - 4)],
                spans,
            ]
        canvas.line(0, first_fitting(canvas.width - 1, *wordings), 1)


def _draw_blocks(canvas: Canvas, terms: list[Term], blocks: list[list[str]]) -> None:
    spare = canvas.width - sum(len(block[0]) for block in blocks)
    gap = min(spare // len(blocks), 1) if len(blocks[0]) > 3 else 0
    x, top = (spare - gap * (len(blocks) - 1)) // 2, (canvas.height - len(blocks[0])) // 2
    for term, block in zip(terms, blocks, strict=True):
        for y, text in enumerate(block, top):
            canvas.write(x, y, text, term.ink)
        x += len(block[0]) + gap


def _block(term: Term, is_large: bool) -> list[str]:
    """The symbol over the number over its source, all of one width."""
    rows = [term.number]
    if is_large and term.number.strip() in _LARGE_EXTRAS:
        rows = _LARGE_EXTRAS[term.number.strip()]
    elif is_large:
        segments = Digits(term.number.translate(_LARGE_SIGNS)).render(Style(bold=True))
        rows = "".join(it.text for it in segments).splitlines()  # type: ignore[union-attr]
    rows = [term.symbol, *rows, term.source]
    width = max(span_width([row]) for row in rows)
    return [row.center(width - span_width([row]) + len(row)) for row in rows]


def _terms(frame: Frame, name_width: int, most_decimals: int) -> list[Term]:
    """The new value, an arrow, then the formula piece by piece. What is not known yet is a ?."""
    rule, known = frame.settings.rule, _known(frame)
    change = abs(known["after"] - known["before"]) if "after" in known else 0
    decimals = min(max(numbers.decimals_for(change) - 1, 3), most_decimals)
    sources = _sources(frame, known, name_width or 4)
    terms = []
    for text, field, _, _ in Formatter().parse("{after} ← " + rule.formula):
        terms += [Term(sign, sign, "", "dim") for sign in re.findall(r" ?\S ?", text)]
        if field:
            value = known.get(field)
            if value is None:
                number = "?"
            elif field in ("after", "before", "estimate", "next_value"):
                number = numbers.fit(value, 10, decimals) if value else "0"
            else:
                number = numbers.short(value, 4)
            if number.startswith("−") and text.rstrip().endswith(("·", "−", "+")):
                number = f"({number})"
            symbol = rule.symbols["before" if field == "after" else field]
            source = sources.get(field, "") if name_width or field == "after" else ""
            terms.append(Term(symbol, number, source, _INKS.get(field, "text")))
    return terms


def _known(frame: Frame) -> dict[str, Any]:
    if len(frame.latest_updates):
        update = frame.latest_updates[0]
        return dict(zip(update.dtype.names, update.item(), strict=True))
    known: dict[str, Any] = {
        "eta": frame.report.run.settings_now.eta,
        "discount": frame.settings.gamma,
    }
    if waiting := frame.now.waiting:
        value = frame.now.q[waiting.pair]
        known |= {
            "pair": waiting.pair,
            "reward": waiting.reward,
            "before": value,
            "estimate": value,
        }
    return known


def _sources(frame: Frame, known: dict[str, Any], width: int) -> dict[str, str]:
    if "pair" not in known:
        return {"after": "", "before": "old value", "reward": "reward", "next_value": "next value"}
    world, sources = (
        frame.world,
        {"after": pair_label(frame.world, known["pair"], width), "before": "before"},
    )
    if "outcome" not in known:
        return sources | {"next_value": "waits"}
    if known["next_pair"] != NONE and frame.settings.rule.samples_next_action:
        return sources | {"next_value": pair_label(world, known["next_pair"], width)}
    is_end = world.ends[known["outcome"]] or frame.settings.rule.samples_next_action
    return sources | {
        "next_value": "the end"
        if is_end
        else state_label(world, int(world.next_state[known["outcome"]]), width)
    }


def _story(frame: Frame) -> list[Span]:
    if not len(frame.now.path):
        return [("Each step updates the table", "strong")]
    world, step = frame.world, frame.now.path[-1]
    pair, reached = int(step["pair"]), int(world.next_state[step["outcome"]])
    return [
        (f"Step {frame.now.steps:,}", "strong"),
        (" · in ", "dim"),
        state_label(world, int(world.pair_state[pair])),
        (" the agent chose ", "dim"),
        world.action_name(pair),
        (", got ", "dim"),
        reward_label(step["reward"]),
        (" and reached ", "dim"),
        state_label(world, reached),
    ]


def _aftermath(frame: Frame, width: int) -> list[Span]:
    """What else there is to say of the latest step: a wait, other changes, a flip."""
    world, updates = frame.world, frame.latest_updates
    if waiting := frame.now.waiting:
        here = state_label(world, int(world.next_state[waiting.outcome]))
        texts = (
            f"Q({pair_label(world, waiting.pair)}) waits for the next action a′ in {here}",
            f"waiting for a′ in {here}",
        )
        return list(first_fitting(width, *([(text, "accent bold")] for text in texts)))
    if not len(updates):
        return [("this step changed no value yet", "dim")] if len(frame.now.path) else []
    spans: list[Span] = []
    if updates["flipped"].any():
        spans.append(("the greedy action flipped  ", "unstable bold"))
    if updates[0]["next_explores"] and frame.settings.rule.samples_next_action:
        spans.append(("a′ explores  ", "next"))
    if len(updates) > 1:
        spans.append((f"{len(updates) - 1:,} more changed:", "dim"))
    for update in updates[1:]:
        change = numbers.signed(update["after"] - update["before"])
        more: list[Span] = [f"  {pair_label(world, int(update['pair']))} ", (change, "value")]
        if span_width([*spans, *more, " …"]) > width:
            return [*spans, " …"]
        spans += more
    return spans
