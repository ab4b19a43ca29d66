"""Whether a run from a file is one that the loop could have made. The loop checks no index."""

from typing import Any

import numpy as np

from sarsa_tui.errors import InputError
from sarsa_tui.kinds import LARGEST_VALUE
from sarsa_tui.learning.layout import NONE, RETURN_EDGES, Block
from sarsa_tui.learning.log import check_steps, latest_steps, latest_updates
from sarsa_tui.learning.run import FOREVER, Run
from sarsa_tui.learning.window import Schedule, joined
from sarsa_tui.worlds.world import World

LARGEST_SUM = LARGEST_VALUE * FOREVER


def require(holds: Any, otherwise: str) -> None:
    if not np.all(holds):
        raise InputError(otherwise)


def check_schedule(schedule: Schedule) -> None:
    require([it.bit_count() == 1 and it < 2**40 for it in schedule], "the schedule is uneven")
    is_ordered = schedule.kept <= schedule.samples <= schedule.shortest_block
    require(is_ordered and schedule.blocks <= 256, "the schedule is out of range")


def check_run(run: Run) -> None:
    world, window, learner = run.world, run.window, run.learner
    cursor, states = learner.cursor[0], np.arange(world.n_states)
    require_within("Q", learner.q, -LARGEST_SUM, LARGEST_SUM)
    require(run.changed_at <= window.opened <= run.steps < FOREVER, "the step is out of range")
    require(max(run.episodes, int(cursor["episode_steps"])) <= run.steps, "too many episodes")
    finished_bins = np.searchsorted(RETURN_EDGES, cursor["episodes"], "right") - 1
    require(cursor["return_bin"] == finished_bins < len(RETURN_EDGES) - 1, "the returns are off")
    _require_own_pairs("the next action", world, learner.cursor["pair"], learner.cursor["state"])
    _require_own_pairs("leader", world, learner.leader, states)
    require(
        run.settings.rule.is_valid(run.updater, world.n_pairs), "the rule's memory is out of range"
    )
    for name, array in run.updater._asdict().items():
        require_within(name, array, -LARGEST_SUM, LARGEST_SUM)
    _check_log(run)

    *closed, last = window.blocks
    starts = [block.start for block in window.blocks[1:]]
    require([block.end for block in closed] == starts, "the blocks do not join")
    require(last.start <= run.steps < last.end, "the step is outside the last block")
    for block in window.blocks:
        _check_block(world, block, min(run.steps, block.end) - block.start)
    steps = joined(window.history(), slice(0)).steps
    require(np.diff(steps, prepend=window.opened) > 0, "the history is out of order")
    require_within("a step of the history", steps, 0, run.steps)


def _check_log(run: Run) -> None:
    world, updates = run.world, latest_updates(run.log, run.steps)
    check_steps(world, latest_steps(run.log, run.steps))
    require_within("an update's step", updates["step"], 0, run.steps - 1)
    require_within("an update's pair", updates["pair"], 0, world.n_pairs - 1)
    require_within("an update's outcome", updates["outcome"], 0, len(world.reward) - 1)
    following = updates["next_pair"][updates["next_pair"] != NONE]
    require_within("an update's next pair", following, 0, world.n_pairs - 1)
    if run.waiting:
        pair, outcome, _ = run.waiting
        fits = world.outcome_pair[outcome] == pair and not world.ends[outcome]
        require(fits, "the waiting move is not in this world")


def _check_block(world: World, block: Block, steps: int) -> None:
    """There is one sample in each stride, and every so many of them is kept."""
    require_within(
        "the count of samples", block.samples, steps // block.stride, -(-steps // block.stride)
    )
    keep_every = (block.end - block.start) // block.stride // len(block.tables)
    is_kept = np.arange(len(block.tables)) * keep_every < block.samples[0]
    require((block.table_steps != 0) == is_kept, "the history does not fit the samples")
    require_within("a count", block.flips, 0, steps)
    require_within("a count", block.updates[:, 0], 0, steps)
    require_within("anchor", block.anchor, 0, world.n_pairs - 1)
    if block.samples[0]:
        _require_own_pairs("anchor", world, block.anchor, np.arange(world.n_states))


def require_within(name: str, values: np.ndarray, low: Any, high: Any) -> None:
    require((low <= values) & (values <= high), f"{name} is out of range")


def _require_own_pairs(name: str, world: World, pairs: np.ndarray, states: np.ndarray) -> None:
    """Each pair is NONE, or belongs to its state."""
    is_set = pairs != NONE
    require_within(name, pairs[is_set], 0, world.n_pairs - 1)
    require(world.pair_state[pairs[is_set]] == states[is_set], f"{name} is in another state")
