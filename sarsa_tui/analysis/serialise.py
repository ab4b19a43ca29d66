"""A report as strict JSON: what is undefined, infinite or unavailable is null.

A large world has millions of figures, so they are written by column, and each distinct value once.
"""

import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from sarsa_tui.analysis.exact import Columns, Exact
from sarsa_tui.analysis.gaps import order

_PAIRS_AT_A_TIME = 1 << 15


def to_json(report: Exact) -> str:
    return "".join(json_pieces(report))


def json_pieces(report: Exact) -> Iterator[str]:
    """The same text in pieces, for printing it without holding all of it."""
    yield dumps(strict(report.summary)).removesuffix("}") + ', "states": ['
    yield from _states(report)
    yield '], "other_solutions": ['
    solutions = range(len(report.theory.solutions) if report.theory else 0)
    for place, which in enumerate(it for it in solutions if it != report.which):
        yield ', {"states": [' if place else '{"states": ['
        yield from _states(Exact(report.world, report.settings, report.theory, which))
        yield "]}"
    yield "]}"


def dumps(document: Any) -> str:
    return json.dumps(document, allow_nan=False)


def strict(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return [strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def cells(column: np.ndarray) -> list[Any]:
    """Plain Python values, with None for nan and the infinities."""
    if column.dtype.kind == "f":
        column = np.where(np.isfinite(column), column, np.array(None))
    return column.tolist()


def rows(columns: Columns) -> list[dict[str, Any]]:
    values = map(cells, columns.values())
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]


def _states(report: Exact) -> Iterator[str]:
    world = report.world
    action_names = np.array([json.dumps(name) for name in world.action_names], object)
    ranked_actions = world.pair_action[order(world, report.ranked_by)]
    has_ranking = (world.state_sum(~np.isnan(report.ranked_by)) > 0).tolist()
    size = max(_PAIRS_AT_A_TIME * world.n_states // world.n_pairs, 1)
    for first in range(0, world.n_states, size):
        states = slice(first, min(first + size, world.n_states))
        bounds = world.first_pair[first : states.stop + 1]
        pairs = slice(bounds[0], bounds[-1])
        openings = ('{"name": ' + action_names)[world.pair_action[pairs]].tolist()
        actions = _joined([openings, *_members(report.pairs, pairs)])
        ranked = action_names[ranked_actions[pairs]].tolist()
        edges, texts = (bounds - bounds[0]).tolist(), []
        for row, figures in enumerate(_joined(_members(report.states, states))):
            own = slice(edges[row], edges[row + 1])
            ranking = f"[{', '.join(ranked[own])}]" if has_ranking[first + row] else "null"
            name, members = json.dumps(world.state_names[first + row]), "}, ".join(actions[own])
            texts.append(
                f'{{"name": {name}, "ranking": {ranking}, {figures}, "actions": [{members}}}]}}'
            )
        yield (", " if first else "") + ", ".join(texts)


def _members(columns: Columns, chosen: slice) -> list[list[str]]:
    """For each column, its `"key": value` in each of the chosen rows."""
    members = []
    for key, column in columns.items():
        if column.dtype == object:
            words = column[chosen].tolist()
            text_of = {word: f'"{key}": {json.dumps(word)}' for word in set(words)}
            members.append([text_of[word] for word in words])
        else:
            values, places = np.unique(column[chosen], return_inverse=True)
            numbers = np.array(json.dumps(cells(values))[1:-1].split(", "), object)
            members.append((f'"{key}": ' + numbers)[places].tolist())
    return members


def _joined(columns: list[list[str]]) -> list[str]:
    return list(map(", ".join, zip(*columns, strict=True)))
