"""A report as strict JSON: what is undefined, infinite or unavailable is null.

A large world has millions of figures, so they are written by column, and each distinct value once.
"""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise, repeat
from typing import Any

import numpy as np

from sarsa_tui.analysis.exact import Columns, Exact, require_report
from sarsa_tui.analysis.gaps import order

_PAIRS_AT_A_TIME = 1 << 13


def to_json(report: Exact) -> str:
    require_report(report, "to_json")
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
    """The members of a JSON list of the states, some thousands at a time."""
    world = report.world
    action_names = np.array([json.dumps(name) for name in world.action_names], object)
    ranked_actions = world.pair_action[order(world, report.ranked_by)]
    has_ranking = world.state_sum(~np.isnan(report.ranked_by)) > 0
    size = max(_PAIRS_AT_A_TIME * world.n_states // world.n_pairs, 1)
    for first in range(0, world.n_states, size):
        states = slice(first, min(first + size, world.n_states))
        bounds = world.first_pair[first : states.stop + 1]
        pairs, edges = slice(bounds[0], bounds[-1]), (bounds - bounds[0]).tolist()
        names = action_names[world.pair_action[pairs]].tolist()
        actions = _objects({"name": names} | _texts(report.pairs, pairs))
        ranked = action_names[ranked_actions[pairs]].tolist()
        members = {
            "name": list(map(json.dumps, world.state_names[states])),
            "ranking": np.where(has_ranking[states], _lists(ranked, edges), "null").tolist(),
            **_texts(report.states, states),
            "actions": _lists(actions, edges).tolist(),
        }
        yield (", " if first else "") + ", ".join(_objects(members))


def _texts(columns: Columns, chosen: slice) -> dict[str, list[str] | str]:
    """For each column, the JSON of each chosen value, or just one text if they are all alike."""
    texts: dict[str, list[str] | str] = {}
    for key, column in columns.items():
        values = column[chosen]
        is_alike = ((values == values[0]) if values[0] == values[0] else np.isnan(values)).all()
        texts[key] = _written(values[:1])[0] if is_alike else _written(values)
    return texts


def _written(values: np.ndarray) -> list[str]:
    """A value that occurs many times is written once."""
    if values.dtype == object:
        words = values.tolist()
        texts = {word: dumps(word) for word in set(words)}
        return [texts[word] for word in words]
    distinct, places = np.unique(values, return_inverse=True)
    return np.array(dumps(cells(distinct))[1:-1].split(", "), object)[places].tolist()


def _objects(members: Mapping[str, list[str] | str]) -> list[str]:
    """A JSON object for each row. What is the same in all of them is joined only once."""
    parts: list[Iterable[str]] = []
    fixed = "{"
    for place, (key, texts) in enumerate(members.items()):
        fixed += f'{", " if place else ""}"{key}": '
        if isinstance(texts, str):
            fixed += texts
        else:
            parts += [repeat(fixed), texts]
            fixed = ""
    return list(map("".join, zip(*parts, repeat(fixed + "}"))))


def _lists(items: list[str], edges: list[int]) -> np.ndarray:
    """A JSON list of the items between each edge and the next."""
    return np.array([f"[{', '.join(items[start:end])}]" for start, end in pairwise(edges)], object)
