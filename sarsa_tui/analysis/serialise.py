"""A report as strict JSON: what is undefined, infinite or unavailable is null."""

import json
import math
from typing import Any

import numpy as np

from sarsa_tui.analysis.exact import Columns, Exact
from sarsa_tui.analysis.gaps import order


def to_json(report: Exact) -> str:
    solutions = range(len(report.theory.solutions) if report.theory else 0)
    others = [
        {"states": _states(Exact(report.world, report.settings, report.theory, which))}
        for which in solutions
        if which != report.which
    ]
    return dumps(strict(report.summary) | {"states": _states(report), "other_solutions": others})


def dumps(document: dict[str, Any]) -> str:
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


def _states(report: Exact) -> list[dict[str, Any]]:
    world = report.world
    names = [world.action_names[action] for action in world.pair_action.tolist()]
    actions = [{"name": name} | row for name, row in zip(names, rows(report.pairs), strict=True)]
    ranked = [names[pair] for pair in order(world, report.ranked_by).tolist()]
    has_ranking = world.state_sum(report.ranked_by == report.ranked_by) > 0
    return [
        {
            "name": world.state_names[state],
            "ranking": ranked[world.pairs(state)] if has_ranking[state] else None,
            **row,
            "actions": actions[world.pairs(state)],
        }
        for state, row in enumerate(rows(report.states))
    ]
