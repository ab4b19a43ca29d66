"""Which branches of the backup diagram get a row of their own."""

from typing import Any, NamedTuple

import numpy as np

from sarsa_tui.analysis.bellman import Branch, branch
from sarsa_tui.arrays import Floats
from sarsa_tui.tui.views.bellman.scene import Scene


class Leaf(NamedTuple):
    """A row of the diagram. `pair` is None where the episode ends, or for a bundle of the rest."""

    pair: int | None
    chance: float
    term: float
    bundled: int = 0


Twig = tuple[Branch, list[Leaf]]


def choose_twigs(scene: Scene, sample: Any, rows: int) -> tuple[list[Twig], Leaf | None]:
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
    return twigs, Leaf(None, float(chance), term, total - len(chosen))


def _leaves(whole: Branch, rows: int, lit_pair: int) -> list[Leaf]:
    if not len(whole.pairs):
        return [Leaf(None, 1.0, whole.terms[0])]
    fits = len(whole.pairs) <= rows
    chosen = _likeliest(whole.chances, rows - (not fits), int(lit_pair) - whole.pairs[0])
    leaves = [Leaf(int(whole.pairs[n]), whole.chances[n], whole.terms[n]) for n in sorted(chosen)]
    chances, terms = np.delete(whole.chances, chosen), np.delete(whole.terms, chosen)
    return leaves + [Leaf(None, float(chances.sum()), float(terms.sum()), len(terms))] * (not fits)


def _likeliest(chances: Floats, most: int, keep: int) -> list[int]:
    chosen = np.argsort(-chances, kind="stable")[: max(most, 0)].tolist()
    if chosen and 0 <= keep < len(chances) and keep not in chosen:
        chosen[-1] = keep
    return chosen
