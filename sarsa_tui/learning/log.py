"""The latest steps and updates of a run, which the loop writes into two rings."""

import numpy as np

from sarsa_tui.errors import InputError
from sarsa_tui.learning.layout import LOGGED_STEPS, LOGGED_UPDATES, NONE, STEP, UPDATE, Log, Records
from sarsa_tui.worlds.world import World


def empty_log(updates: int = LOGGED_UPDATES) -> Log:
    """With room for at least this many updates."""
    room = 1 << (max(updates, LOGGED_UPDATES) - 1).bit_length()
    return Log(np.zeros(LOGGED_STEPS, STEP), np.zeros(room, UPDATE), np.zeros(1, np.uint64))


def log_of(steps_made: int, steps: Records, updates: Records) -> Log:
    """The log whose latest steps and updates are these."""
    log, updates = empty_log(), updates[-LOGGED_UPDATES:]
    log.steps[np.arange(steps_made - len(steps), steps_made) % LOGGED_STEPS] = steps
    log.updates[: len(updates)], log.written[0] = updates, len(updates)
    return log


def latest_steps(log: Log, steps_made: int) -> Records:
    """The oldest first."""
    return _latest(log.steps, steps_made)


def latest_updates(log: Log, steps_made: int) -> Records:
    """Those of the latest steps. Older ones may have gaps between them, and are left out."""
    updates = _latest(log.updates, int(log.written[0]))
    return updates[np.count_nonzero(updates["step"] < max(steps_made - LOGGED_STEPS, 0)) :]


def update_columns(updates: Records) -> dict[str, np.ndarray]:
    """The figures of each update as textbooks name them. Steps count from 1."""
    target = updates["reward"] + updates["discount"] * updates["next_value"]
    return {
        "step": updates["step"].astype(np.int64) + 1,
        "reward": updates["reward"],
        "target": target,
        "delta": target - updates["estimate"],
        "before": updates["before"],
        "after": updates["after"],
    }


def _latest(ring: Records, written: int) -> Records:
    return ring.take(np.arange(max(written - len(ring), 0), written) % len(ring))


def check_steps(world: World, steps: Records) -> None:
    """Refuses steps that do not fit the world, because the loop checks no index."""
    goes_on, chosen = steps["next_state"] != NONE, steps["next_pair"] != NONE
    states = np.concatenate([steps["state"], steps["next_state"][chosen]])
    pairs = np.concatenate([steps["pair"], steps["next_pair"][chosen]])
    if (
        steps.dtype != STEP
        or (pairs >= world.n_pairs).any()
        or (world.pair_state[pairs] != states).any()
        or (steps["next_state"][goes_on] >= world.n_states).any()
        or (steps["outcome"] >= len(world.reward)).any()
    ):
        raise InputError("a step is not in this world")
