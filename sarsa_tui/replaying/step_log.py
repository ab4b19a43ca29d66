"""A run's steps as a CSV file that can be replayed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from sarsa_tui.analysis.command_lines import command_for
from sarsa_tui.analysis.export import csv_text
from sarsa_tui.errors import InputError
from sarsa_tui.learning.layout import LOGGED_STEPS, NONE, UPDATE, Records
from sarsa_tui.learning.log import latest_steps, update_columns
from sarsa_tui.learning.run import Run
from sarsa_tui.progress import Progress
from sarsa_tui.replaying.result import Replay

LONGEST_LOG = 5_000_000  # steps; the file takes about 120 bytes for each
_FIGURES = ("target", "delta", "before", "after")
_LOG_HEADER = (
    "step", "state", "action", "reward", "next_state", "next_action", "done", "truncated", "eta",
    "changes", "changed_state", "changed_action", *_FIGURES,
)  # fmt: skip
_NO_CHANGE = (0, "", "", *[""] * len(_FIGURES))


class StepLog(NamedTuple):
    csv: str
    note: str  # how to replay it, or why that would not give the run's table


def step_log(run: Run, name: str, progress: Progress = lambda *_: None) -> StepLog:
    """Every step, if the run can be made again from its settings. Otherwise the latest ones."""
    run = run.copy()
    if whole := _from_the_start(run):
        # The file has each step's η, which an option would overrule.
        settings = replace(run.settings, eta=run.world.about.settings.eta)
        command = command_for("replay", run.world, settings, (name, "--world"))
        steps, updates, note = whole.steps, whole.updates(), f"This gives the same table: {command}"
    else:
        latest = run.moment()
        steps, updates = latest.path, iter([latest.updates])
        cause = "was changed by hand" if run.by_hand else "cannot be made again"
        if run.steps > LONGEST_LOG:
            cause = f"has over {LONGEST_LOG:,} steps"
        note = (
            f"The log has the latest {len(steps):,} steps. This run {cause}, so a replay of them "
            "gives another table."
        )
    return StepLog(csv_text(_LOG_HEADER, _log_rows(run, steps, updates, progress)), note)


def _from_the_start(run: Run) -> Replay | None:
    """A run keeps only its latest steps. The seed gives the earlier ones again."""
    if run.steps > (LOGGED_STEPS if run.by_hand else LONGEST_LOG):
        return None
    try:
        start = Run(run.world, run.settings)
    except InputError:  # its first table was in a file that has gone
        return None
    if run.steps <= LOGGED_STEPS:
        parts = [latest_steps(run.log, run.steps)]
    else:
        parts, again = [], start.copy()
        while size := min(run.steps - again.steps, LOGGED_STEPS):
            again.advance(size)
            parts.append(latest_steps(again.log, again.steps)[-size:])
    replay = Replay("log", start, np.concatenate(parts, dtype=parts[0].dtype))
    return replay if np.array_equal(replay.q, run.q) else None


def _log_rows(
    run: Run, steps: Records, updates: Iterator[Records], progress: Progress
) -> Iterator[tuple[Any, ...]]:
    """A row for each of the latest steps. It tells of the first value that the step changed."""
    world, first_number, done = run.world, run.steps - len(steps), 0
    states, actions = (column.tolist() for column in world.pair_names().values())
    for part in chain(filter(len, updates), [np.zeros(0, UPDATE)]):
        numbers, firsts, counts = np.unique(part["step"], return_index=True, return_counts=True)
        figures, pairs = update_columns(part[firsts]), part["pair"][firsts].tolist()
        shown = (figures[key].tolist() for key in _FIGURES)
        names = map(states.__getitem__, pairs), map(actions.__getitem__, pairs)
        rows = zip(counts.tolist(), *names, *shown, strict=True)
        changes = dict(zip(numbers.tolist(), rows, strict=True))
        end = int(numbers[-1]) + 1 - first_number if len(part) else len(steps)
        reached = world.next_state[steps["outcome"][done:end]].tolist()
        for number, step in enumerate(steps[done:end].tolist(), first_number + done):
            _, pair, _, next_state, next_pair, restarts, reward, eta = step
            ends = next_state == NONE
            yield (
                number + 1, states[pair], actions[pair], reward,
                world.state_names[reached[number - first_number - done]],
                "" if next_pair == NONE else actions[next_pair],
                int(ends), int(restarts and not ends), eta, *changes.get(number, _NO_CHANGE),
            )  # fmt: skip
        progress(done := end, len(steps), "steps")
