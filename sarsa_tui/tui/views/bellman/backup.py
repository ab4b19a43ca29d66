"""Step 2: one update samples one branch of the backup diagram; the average weighs them all."""

from typing import Any, NamedTuple

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.bellman import Branch, branch
from sarsa_tui.arrays import Floats
from sarsa_tui.numbers import count, short, small
from sarsa_tui.tui.drawing.sheet import Sheet, Span, bar, shorten, span_width
from sarsa_tui.tui.symbols import action_ink, action_label, state_label
from sarsa_tui.tui.views.bellman.scene import Scene, signed

_LIT = "accent bold"
_FIXED = 56  # columns of the diagram that are not names


class Leaf(NamedTuple):
    """A row of the diagram. `pair` is None where the episode ends, or for a bundle of the rest."""

    pair: int | None
    chance: float
    term: float
    bundled: int = 0


class Layout(NamedTuple):
    """Where the columns begin."""

    trunk: int
    fork: int
    value: int
    name_width: int
    action_width: int


def sentence(scene: Scene) -> str:
    if early := scene.too_early():
        return early
    residual = scene.report.pairs["residual"][scene.pair]
    chance = scene.overall.by_chance[scene.pair]
    lead = "A step samples one branch; the average weighs them all, and "
    if scene.is_rounding(residual):
        return lead + "the two sides are equal."
    if abs(residual) <= 3 * chance:
        return lead + f"the two sides agree to {small(abs(residual))}, which is within chance."
    return lead + f"the two sides differ by {small(abs(residual))}, which is more than chance."


def draw(sheet: Sheet, scene: Scene) -> None:
    mine = np.flatnonzero(scene.frame.now.updates["pair"] == scene.pair)
    sample = scene.frame.now.updates[mine[-1]] if len(mine) else None
    age = len(scene.frame.now.updates) - 1 - mine[-1] if len(mine) else 0
    inside = sheet.box(
        "⟨Q(s,a)⟩ = Σ P·π·[R + γ·⟨Q(s′,a′)⟩]",
        (" · Q-learning's π is greedy" * (scene.report.settings.algorithm == "q-learning"), "dim"),
        foot=_sample_spans(scene, sample, age),
    )
    if inside.width < _FIXED + 8:
        return _draw_sides(inside, scene)
    twigs, rest = _twigs(scene, sample, inside.height - 3)
    needed = sum(len(leaves) + 1 for _, leaves in twigs) + bool(rest)
    airy = needed <= inside.height - 3
    height = needed + 1 if airy else needed - len(twigs) + 1
    layout = _layout(scene, twigs, inside.width)
    left = max(inside.width - layout.value - 22 - 24, 0) // 2
    inside = inside.part(left, max(inside.height - height - 2, 0) // 2, layout.value + 22 + 24)
    _draw_tree(inside, scene, layout, twigs, rest, sample, airy)
    return _draw_sides(inside.part(0, height, layout.value + 21), scene)


Twig = tuple[Branch, list[Leaf]]


def _twigs(scene: Scene, sample: Any, rows: int) -> tuple[list[Twig], Leaf | None]:
    """The likeliest branches and the sampled one. The rest are bundled, so the terms add up."""
    report, world, span = scene.report, scene.world, scene.world.outcomes(scene.pair)
    lit = -1 if sample is None else int(sample["outcome"]) - span.start
    total = span.stop - span.start
    chosen = _likeliest(world.probability[span], total if total <= rows else rows - 1, lit)
    branches = [branch(report, span.start + index) for index in chosen]
    room, wanted = rows - (len(chosen) < total), np.array([len(it.terms) for it in branches])
    each = max(n for n in range(1, max(room, 1) + 1) if n == 1 or wanted.clip(0, n).sum() <= room)
    twigs = [
        (it, _leaves(it, each, sample["next_pair"] if index == lit else -1))
        for index, it in zip(chosen, branches, strict=True)
    ]
    if len(chosen) == total:
        return twigs, None
    right_side = report.measured.mean[scene.pair] + report.pairs["residual"][scene.pair]
    chance = np.delete(world.probability[span], chosen).sum()
    term = right_side - sum(it.terms.sum() for it in branches)
    return twigs, Leaf(None, chance, term, total - len(chosen))


def _leaves(whole: Branch, rows: int, lit_pair: int) -> list[Leaf]:
    if not len(whole.pairs):
        return [Leaf(None, 1.0, whole.terms[0])]
    fits = len(whole.pairs) <= rows
    chosen = _likeliest(whole.chances, rows - (not fits), int(lit_pair) - whole.pairs[0])
    leaves = [Leaf(int(whole.pairs[n]), whole.chances[n], whole.terms[n]) for n in chosen]
    chances, terms = np.delete(whole.chances, chosen), np.delete(whole.terms, chosen)
    return leaves + [Leaf(None, chances.sum(), terms.sum(), len(terms))] * (not fits)


def _likeliest(chances: Floats, most: int, keep: int) -> list[int]:
    chosen = np.argsort(-chances, kind="stable")[: max(most, 0)].tolist()
    if chosen and 0 <= keep < len(chances) and keep not in chosen:
        chosen[-1] = keep
    return chosen


def _layout(scene: Scene, twigs: list[Twig], width: int) -> Layout:
    world, spare = scene.world, min(width - _FIXED, 60)
    actions = [it.pair for _, leaves in twigs for it in leaves if it.pair is not None]
    states = [world.state_names[world.next_state[it.outcome]] for it, _ in twigs]
    root = [world.state_names[scene.state], action_label(world, scene.pair)]
    groups = (root, states, [action_label(world, pair) for pair in actions])
    root_width, name, action = (
        min(max([3, *(span_width([text]) for text in texts)]), spare // 3) for texts in groups
    )
    trunk = root_width + 3
    fork = trunk + 21 + name
    return Layout(trunk, fork, fork + 11 + action, name, action)


def _draw_tree(
    sheet: Sheet, scene: Scene, at: Layout, twigs: list[Twig], rest: Leaf | None, sample: Any,
    airy: bool,
) -> None:  # fmt: skip
    world, y = scene.world, 1
    titles = {at.trunk + 3: "P", at.trunk + 11: "R", at.trunk + 19: "s′", at.fork + 3: "π"}
    for x, title in (titles | {0: "s, a", at.fork + 10: "a′", at.value + 6: "⟨Q⟩"}).items():
        sheet.write(x, 0, title, "dim")
    sheet.write(at.value + 17, 0, "term", "dim")
    sheet.write(at.value + 24, 0, "weight P·π" * (sheet.width >= at.value + 34), "dim")

    tops, lit_top = [], None
    for whole, leaves in twigs:
        outcome, lit_row = whole.outcome, None
        is_lit = sample is not None and sample["outcome"] == outcome
        tops.append(y)
        lit_top = y if is_lit else lit_top
        name = state_label(world, int(world.next_state[outcome]), at.name_width)
        reward = short(world.reward[outcome]) if abs(world.reward[outcome]) >= 0.01 else ""
        reward = reward if 0 < len(reward) <= 6 else small(world.reward[outcome], 6)
        parts = [(_chance(world.probability[outcome]), 8), (reward, 8)]
        x = at.trunk + 1
        for text, width in parts:
            x = _edge(sheet, x, y, text, width, is_lit)
        node = "○ " if len(whole.pairs) else "■ "
        x = sheet.write(x, y, node + name + " ", _LIT if is_lit else "strong")
        if len(whole.pairs):
            sheet.write(x, y, _rule(is_lit) * (at.fork - x), _LIT if is_lit else "dim")
        for row, leaf in enumerate(leaves, y):
            is_taken = is_lit and _is_sampled(leaf, leaves, sample)
            lit_row = row if is_taken else lit_row
            _draw_leaf(sheet.part(0, row, height=1), scene, at, leaf, is_taken)
            weight = bar(world.probability[outcome] * leaf.chance, sheet.width - at.value - 24)
            if sheet.width >= at.value + 34:
                sheet.write(at.value + 24, row, weight, _LIT if is_taken else "series0")
        if len(whole.pairs):
            _draw_fork(sheet, at.fork, list(range(y, y + len(leaves))), lit_row)
        y += len(leaves) + airy
    if rest:
        tops.append(y)
        x = _edge(sheet, at.trunk + 1, y, _chance(rest.chance), 8, False)
        sheet.write(x, y, f" {rest.bundled:,} more outcomes", "dim")
        sheet.write(at.value + 12, y, scene.value(rest.term).rjust(9))
    _draw_fork(sheet, at.trunk, tops, lit_top)
    sheet.write(0, 1, "○ " + state_label(world, scene.state, at.trunk - 3), "strong bold")
    name = shorten(action_label(world, scene.pair), at.trunk - 3)
    sheet.write(0, 2, "● " + name, action_ink(world, scene.pair) + " bold")


def _is_sampled(leaf: Leaf, leaves: list[Leaf], sample: Any) -> bool:
    is_listed = any(other.pair == sample["next_pair"] for other in leaves)
    return bool(leaf.pair == sample["next_pair"] if is_listed else leaf.pair is None)


def _draw_leaf(sheet: Sheet, scene: Scene, at: Layout, leaf: Leaf, is_lit: bool) -> None:
    if is_lit:
        sheet.part(at.fork, 0, at.value + 21 - at.fork).shade("band")
    if leaf.pair is None and not leaf.bundled:
        sheet.write(at.fork + 1, 0, "the episode ends", _LIT if is_lit else "dim")
    elif leaf.pair is None:
        x = _edge(sheet, at.fork + 1, 0, _chance(leaf.chance), 7, is_lit)
        sheet.write(x, 0, f" {leaf.bundled} actions", _LIT if is_lit else "dim")
    else:
        x = _edge(sheet, at.fork + 1, 0, _chance(leaf.chance), 7, is_lit)
        name = shorten(action_label(scene.world, leaf.pair), at.action_width)
        sheet.write(x, 0, "● " + name, action_ink(scene.world, leaf.pair) + " bold")
        sheet.write(at.value, 0, scene.value(scene.report.measured.mean[leaf.pair]).rjust(9))
    sheet.write(at.value + 12, 0, scene.value(leaf.term).rjust(9), _LIT if is_lit else "text")


def _chance(value: float) -> str:
    return small(value, 4) if 0 < value < 0.001 else numbers.fit(value, 4, 2 + (value < 0.1))


def _rule(is_lit: bool) -> str:
    return "━" if is_lit else "─"


def _edge(sheet: Sheet, x: int, y: int, text: str, width: int, is_lit: bool) -> int:
    """A line with a number on it."""
    sheet.write(x, y, _rule(is_lit) * width, _LIT if is_lit else "dim")
    sheet.write(x + 1, y, f" {text} ", _LIT if is_lit else "text")
    return x + width


def _draw_fork(sheet: Sheet, x: int, rows: list[int], lit: int | None) -> None:
    """An upright with a branch at each of these rows; heavy as far as the lit one."""
    for y in range(rows[0], rows[-1] + 1) if rows else ():
        light, passing, turning = (
            ("──━" if len(rows) == 1 else "┬┱┯") if y == rows[0]
            else "╰╰┗" if y == rows[-1]
            else "├┠┡" if y in rows
            else "│┃┃"
        )  # fmt: skip
        if lit is None or y > lit:
            sheet.write(x, y, light, "dim")
        else:
            sheet.write(x, y, turning if y == lit else passing, _LIT)


def _draw_sides(sheet: Sheet, scene: Scene) -> None:
    mean, residual = (scene.report.pairs[key][scene.pair] for key in ("mean", "residual"))
    chance = small(scene.overall.by_chance[scene.pair])
    sides = {"right side, their sum": mean + residual, "left side, ⟨Q(s,a)⟩": mean}
    for y, (name, value) in enumerate(sides.items()):
        sheet.right(y, (name + " ", "dim"), (scene.value(value).rjust(9), "strong bold"))
    y = 0 if sheet.width >= _FIXED else 2
    sheet.line(y, [("residual ", "dim"), (signed(residual), "stable bold")])
    sheet.write(0, y + 1, f"by chance ±{chance}", "dim")


def _sample_spans(scene: Scene, sample: Any, age: int) -> list[Span]:
    if sample is None:
        return [("s takes a step, and lights up the branch that it samples", "dim")]
    target = sample["reward"] + scene.report.settings.gamma * sample["next_value"]
    when = f"{count(age)} step{'s' * int(age > 1)} ago" if age else "by the last step"
    return [
        ("━━", _LIT),
        (f" sampled {when}: r = {short(sample['reward'])}, so Q moved towards ", "dim"),
        (numbers.fit(target, 9), _LIT),
    ]
