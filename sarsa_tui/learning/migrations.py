"""The parts of a saved run that format 1 stores differently, or lacks."""

import numpy as np

from sarsa_tui.learning import layout
from sarsa_tui.learning.archive import Archive
from sarsa_tui.learning.layout import NONE, Records
from sarsa_tui.learning.run import Run
from sarsa_tui.learning.validation import require_within

_RING = 2048
_COPIED = (
    "pair", "outcome", "next_pair", "flipped", "next_explores", "restarts",
    "before", "reward", "next_value", "eta", "after",
)  # fmt: skip


def log_of_format_1(archive: Archive, run: Run) -> tuple[Records, Records]:
    """Steps and updates. Each step made one update, so they shared one ring."""
    world, numbers = run.world, np.arange(max(run.steps - _RING, 0), run.steps)
    steps, updates = np.zeros(len(numbers), layout.STEP), np.zeros(len(numbers), layout.UPDATE)
    for name in _COPIED:
        ring = archive.array(f"learner.trace.{name}", updates[name].dtype, _RING)
        updates[name] = ring[numbers % _RING]
        if name in (layout.STEP.names or ()):
            steps[name] = updates[name]
    require_within("an update's pair", steps["pair"], 0, world.n_pairs - 1)
    require_within("an update's outcome", steps["outcome"], 0, len(world.reward) - 1)
    updates["step"], updates["estimate"] = numbers, updates["before"]
    updates["discount"], updates["weight"] = run.settings.gamma, 1
    steps["state"] = world.pair_state[steps["pair"]]
    steps["next_state"] = np.where(world.ends, NONE, world.next_state)[steps["outcome"]]
    return steps, updates


def estimate_greedy_visits(run: Run) -> None:
    """They were not counted, so the share of time that each pair was greedy stands in."""
    world = run.world
    for block in run.window.blocks:
        visits = world.state_sum(block.updates[:, layout.VISITS])
        if block.samples[0]:
            share = block.moments[:, layout.GREEDY] / block.samples[0]
            block.greedy_visits[:] = share * world.to_pairs(visits)
            if block is run.window.blocks[-1]:  # `Window.greedy_visits` adds these again
                block.greedy_visits[world.best_pair(run.q)] -= visits
