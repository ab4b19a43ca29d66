"""The backup diagram s → a → s′ → a′, with the sampled branch lit."""

from typing import Any, NamedTuple

from sarsa_tui.numbers import fit, short, small
from sarsa_tui.tui.drawing.sheet import Sheet, bar, shorten, span_width
from sarsa_tui.tui.symbols import action_ink, action_label, state_label
from sarsa_tui.tui.views.bellman.scene import Scene
from sarsa_tui.tui.views.bellman.twigs import Leaf, Twig, choose_twigs

LIT = "accent bold"
_FIXED = 58  # columns that are not names
NARROWEST = _FIXED + 9


class Layout(NamedTuple):
    """Where the columns begin."""

    trunk: int
    fork: int
    value: int
    name_width: int
    action_width: int


def draw_diagram(sheet: Sheet, scene: Scene, sample: Any) -> Sheet:
    """Returns two rows below the diagram, which end where its column of terms does."""
    rows = sheet.height - 3
    twigs, rest = choose_twigs(scene, sample, rows)
    needed = sum(len(leaves) for _, leaves in twigs) + bool(rest)
    airy = needed + len(twigs) <= rows
    height = 1 + needed + airy * len(twigs)
    at = _layout(scene, twigs, sheet.width)
    width = at.value + 50
    sheet = sheet.part((sheet.width - width) // 2, (rows + 1 - height) // 2, width)
    _draw_tree(sheet, scene, at, twigs, rest, sample, airy)
    return sheet.part(0, height, at.value + 21)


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
    fork = trunk + 22 + name
    return Layout(trunk, fork, fork + 12 + action, name, action)


def _draw_tree(
    sheet: Sheet, scene: Scene, at: Layout, twigs: list[Twig], rest: Leaf | None, sample: Any,
    airy: bool,
) -> None:  # fmt: skip
    world, y = scene.world, 1
    titles = {at.trunk + 3: "P", at.trunk + 11: "R", at.trunk + 20: "s′", at.fork + 3: "π"}
    for x, title in (titles | {0: "s, a", at.fork + 11: "a′", at.value + 6: "⟨Q⟩"}).items():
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
        reward = short(world.reward[outcome])
        reward = reward if len(reward) <= 6 else small(world.reward[outcome], 6)
        x = _edge(sheet, at.trunk + 1, y, _chance(world.probability[outcome]), 8, is_lit)
        x = _edge(sheet, x, y, reward, 9, is_lit)
        node = "○ " if len(whole.pairs) else "■ "
        x = sheet.write(x, y, node + name + " ", LIT if is_lit else "strong")
        if len(whole.pairs):
            sheet.write(x, y, _rule(is_lit) * (at.fork - x), LIT if is_lit else "dim")
        for row, leaf in enumerate(leaves, y):
            is_taken = is_lit and _is_sampled(leaf, leaves, sample)
            lit_row = row if is_taken else lit_row
            _draw_leaf(sheet.part(0, row, height=1), scene, at, leaf, is_taken)
            weight = bar(world.probability[outcome] * leaf.chance, sheet.width - at.value - 24)
            if sheet.width >= at.value + 34:
                sheet.write(at.value + 24, row, weight, LIT if is_taken else "series0")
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
        sheet.write(at.fork + 1, 0, "the episode ends", LIT if is_lit else "dim")
    elif leaf.pair is None:
        x = _edge(sheet, at.fork + 1, 0, _chance(leaf.chance), 8, is_lit)
        sheet.write(x, 0, f" {leaf.bundled} actions", LIT if is_lit else "dim")
    else:
        x = _edge(sheet, at.fork + 1, 0, _chance(leaf.chance), 8, is_lit)
        name = shorten(action_label(scene.world, leaf.pair), at.action_width)
        sheet.write(x, 0, "● " + name, action_ink(scene.world, leaf.pair) + " bold")
        sheet.write(at.value, 0, scene.value(scene.report.measured.mean[leaf.pair]).rjust(9))
    sheet.write(at.value + 12, 0, scene.value(leaf.term).rjust(9), LIT if is_lit else "text")


def _chance(value: float) -> str:
    if 0.9995 <= value < 1 - 1e-12:
        return ">.999"
    return small(value, 5) if 0 < value < 0.0005 else fit(value, 5)


def _rule(is_lit: bool) -> str:
    return "━" if is_lit else "─"


def _edge(sheet: Sheet, x: int, y: int, text: str, width: int, is_lit: bool) -> int:
    """A line with a number on it."""
    sheet.write(x, y, _rule(is_lit) * width, LIT if is_lit else "dim")
    sheet.write(x + 1, y, f" {text} ", LIT if is_lit else "text")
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
            sheet.write(x, y, turning if y == lit else passing, LIT)
