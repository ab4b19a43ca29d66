"""The tables of each kind of result, as columns of numpy arrays with states and actions by name."""

from collections.abc import Callable
from functools import singledispatch
from importlib.util import find_spec
from typing import Any

import numpy as np

from sarsa_tui.analysis.exact import Columns, Exact
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.errors import InputError
from sarsa_tui.experiments.limit.result import Limit
from sarsa_tui.experiments.plan import row_names
from sarsa_tui.experiments.results import Results
from sarsa_tui.kinds import Choice, parse
from sarsa_tui.learning.layout import UPDATE, Records
from sarsa_tui.learning.log import update_columns
from sarsa_tui.learning.run import Run
from sarsa_tui.replaying.result import Replay
from sarsa_tui.worlds.world import World

Tables = dict[str, Callable[[], Columns]]  # each is made only when it is asked for


def columns_of(result: object, table: str | None) -> Columns:
    tables = _tables_of(result)
    name = next(iter(tables)) if table is None else parse("table", Choice(tuple(tables)), table)
    return tables[name]()


def data_frame(columns: Columns) -> Any:
    if not find_spec("pandas"):
        raise InputError("to_pandas needs pandas; to_dict gives the same columns without it")
    import pandas

    return pandas.DataFrame(columns)


def q_table(result: Any, column: str | None) -> Floats:
    world, pairs = result.world, columns_of(result, "pairs")
    numbers = tuple(key for key, values in pairs.items() if values.dtype.kind in "fiu")
    if column is not None and column not in numbers:
        raise InputError(f"column must be one of {', '.join(numbers)}, not '{column}'")
    table = np.full((world.n_states, world.pair_action.max() + 1), np.nan)
    table[world.pair_state, world.pair_action] = pairs[column or ("q" if "q" in pairs else "exact")]
    return table


def q_grid(result: Any, column: str | None) -> Floats:
    world, table = result.world, q_table(result, column)
    if world.grid is None:
        raise InputError(f"{world.about.name} is not a grid; q_table gives states × actions")
    grid = np.full((*world.grid.shape, table.shape[1]), np.nan)
    grid[*world.cells[: world.n_states].T] = table
    return grid


@singledispatch
def _tables_of(result: object) -> Tables:
    raise NotImplementedError(type(result))


@_tables_of.register
def _report(report: Exact) -> Tables:
    return {
        "pairs": lambda: report.world.pair_names() | report.pairs,
        "states": lambda: _state_names(report.world) | report.states,
    }


@_tables_of.register
def _run(run: Run) -> Tables:
    def history() -> Columns:
        steps, tables = run.q_history()
        pairs = np.tile(np.arange(run.world.n_pairs), len(steps))
        names = run.world.pair_names(pairs)
        return {"step": np.repeat(steps, run.world.n_pairs), **names, "q": tables.ravel()}

    def returns() -> Columns:
        kept = run.returns()
        last = kept.last_episode.astype(np.int64)
        return {"episode": last, "return": kept.mean_return, "episodes_averaged": kept.counts}

    return {
        "pairs": lambda: run.world.pair_names() | {"q": run.q.copy()},
        "history": history,
        "updates": lambda: _updates(run.world, run.moment().updates),
        "returns": returns,
    }


@_tables_of.register
def _limit(limit: Limit) -> Tables:
    def curves() -> Columns:
        states, rungs = np.nonzero(np.isfinite(limit.flip_shares.T))
        return _state_names(limit.world, states) | {
            "eta": limit.etas[rungs],
            "flip_share": limit.flip_shares[rungs, states],
            "flip_cost": limit.flip_costs[rungs, states],
        }

    return {"states": lambda: _state_names(limit.world) | limit.states, "curves": curves}


@_tables_of.register
def _sweep(results: Results) -> Tables:
    def curves() -> Columns:
        lengths = [len(point.curve.at) for point in results.points]
        swept = {"eta", *(name for row in results.plan.rows for name in row_names(row))}
        settings = {k: np.repeat(v, lengths) for k, v in results.columns.items() if k in swept}
        parts = zip(*(point.curve for point in results.points), strict=True)
        names = (results.plan.curve.unit, "mean", "error")
        return settings | dict(zip(names, map(np.concatenate, parts), strict=False))

    return {
        "points": lambda: dict(results.columns),
        "curves": curves,
        "fits": lambda: _from_rows(results.fits),
        "limits": lambda: _from_rows(results.limits),
    }


@_tables_of.register
def _replay(replay: Replay) -> Tables:
    def updates() -> Columns:
        return _updates(replay.world, np.concatenate([np.zeros(0, UPDATE), *replay.updates()]))

    return {"updates": updates, "pairs": _run(replay.run)["pairs"]}


def _updates(world: World, updates: Records) -> Columns:
    figures = update_columns(updates)
    return {"step": figures["step"]} | world.pair_names(updates["pair"]) | figures


def _state_names(world: World, states: Ints | None = None) -> Columns:
    names = np.array(world.state_names[: world.n_states], object)
    return {"state": names if states is None else names[states]}


def _from_rows(rows: list[dict[str, Any]]) -> Columns:
    """Rows of different rules have different parameters."""
    keys = dict.fromkeys(key for row in rows for key in row)
    return {key: np.array([row.get(key) for row in rows]) for key in keys}
