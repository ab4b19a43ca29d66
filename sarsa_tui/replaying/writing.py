"""A replay as JSON and CSV, and the log of a run, which can be replayed."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from sarsa_tui.analysis.export import command_for, csv_text
from sarsa_tui.analysis.serialise import cells
from sarsa_tui.errors import InputError
from sarsa_tui.learning.layout import LOGGED_STEPS, NONE, Records
from sarsa_tui.learning.log import latest_steps, update_columns
from sarsa_tui.learning.run import Run
from sarsa_tui.replaying.result import Replay
from sarsa_tui.worlds.world import World

LONGEST_LOG = 5_000_000  # steps; the file takes about 120 bytes for each


def json_pieces(replay: Replay) -> Iterator[str]:
    world, settings = replay.world, replay.settings
    in_use = json.dumps({name: getattr(settings, name) for name in settings.in_use})
    yield f'{{"settings": {in_use}, "steps": {len(replay.steps)}, "updates": ['
    states = np.array(list(map(json.dumps, world.state_names)), object)[world.pair_state]
    actions = np.array(list(map(json.dumps, world.action_names)), object)[world.pair_action]
    for index, updates in enumerate(filter(len, replay.updates())):
        columns = {"state": states[updates["pair"]], "action": actions[updates["pair"]]}
        columns |= update_columns(updates)
        template = "{" + ", ".join(f'"{key}": %s' for key in columns) + "}"
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        yield (", " if index else "") + ", ".join(map(template.__mod__, rows))
    values = [{"name": world.action_name(pair), "q": q} for pair, q in enumerate(cells(replay.q))]
    table = [
        {"name": world.state_names[state], "actions": values[world.pairs(state)]}
        for state in range(world.n_states)
    ]
    yield f'], "states": {json.dumps(table)}}}'


def table_csv(replay: Replay) -> str:
    columns = replay.world.pair_names() | {"q": replay.q}
    return csv_text(tuple(columns), zip(*map(cells, columns.values()), strict=True))


class StepLog(NamedTuple):
    csv: str
    note: str  # how to replay it, or why that would not give the run's table


def step_log(run: Run, name: str) -> StepLog:
    """Every step, if the run can be made again from its settings. Otherwise the latest ones."""
    run = run.copy()
    if whole := _from_the_start(run):
        # The file has each step's η, which an option would overrule.
        settings = replace(run.settings, eta=run.world.about.settings.eta)
        command = command_for("replay", run.world, settings, (name, "--world"))
        return StepLog(log_csv(whole), f"This gives the same table: {command}")
    latest = run.moment()
    cause = "was changed by hand" if run.by_hand else "cannot be made again"
    if run.steps > LONGEST_LOG:
        cause = f"has over {LONGEST_LOG:,} steps"
    return StepLog(
        _csv(run.world, run.steps - len(latest.path), latest.path, iter([latest.updates])),
        f"The log has the latest {len(latest.path):,} steps. This run {cause}, so a replay of them "
        "gives another table.",
    )


def log_csv(replay: Replay) -> str:
    return _csv(replay.world, replay.start.steps, replay.steps, replay.updates())


def _from_the_start(run: Run) -> Replay | None:
    """A run keeps only its latest steps. The seed gives the earlier ones again."""
    if run.steps > (LOGGED_STEPS if run.by_hand else LONGEST_LOG):
        return None
    try:
        start = Run(run.world, run.settings)
    except InputError:  # its first table was in a file that has gone
        return None
    parts, again = [latest_steps(run.log, run.steps)], start.copy()
    if run.steps > LOGGED_STEPS:
        parts = []
        while size := min(run.steps - again.steps, LOGGED_STEPS):
            again.advance(size)
            parts.append(latest_steps(again.log, again.steps)[-size:])
    replay = Replay("log", start, np.concatenate(parts, dtype=parts[0].dtype))
    return replay if np.array_equal(replay.q, run.q) else None


def _csv(world: World, steps_before: int, steps: Records, updates: Iterator[Records]) -> str:
    """A row for each step, with the first value that it changed and the number of changes."""
    ends, has_next = steps["next_state"] == NONE, steps["next_pair"] != NONE
    next_action = world.pair_names(np.where(has_next, steps["next_pair"], 0))["action"]
    columns = {
        "step": steps_before + 1 + np.arange(len(steps)),
        **world.pair_names(steps["pair"]),
        "reward": steps["reward"],
        "next_state": np.array(world.state_names, object)[world.next_state[steps["outcome"]]],
        "next_action": np.where(has_next, next_action, ""),
        "done": ends.astype(int),
        "truncated": (steps["restarts"] & ~ends).astype(int),
        "eta": steps["eta"],
        "changes": np.zeros(len(steps), int),
    }
    changed = ("changed_state", "changed_action", "target", "delta", "before", "after")
    columns |= {key: np.full(len(steps), "", object) for key in changed}
    for part in updates:
        row, first, count = np.unique(part["step"], return_index=True, return_counts=True)
        row, names = row.astype(int) - steps_before, world.pair_names(part["pair"][first])
        found = update_columns(part[first]) | {f"changed_{key}": it for key, it in names.items()}
        columns["changes"][row], columns["eta"][row] = count, part["eta"][first]
        for key in changed:
            columns[key][row] = found[key]
    parts = (
        zip(*(it[first : first + 10_000].tolist() for it in columns.values()), strict=True)
        for first in range(0, len(steps), 10_000)
    )
    return csv_text(tuple(columns), chain.from_iterable(parts))
