"""From a world and settings to the arguments of the compiled loop."""

import numpy as np

from sarsa_tui.agents.ranking import RANKING
from sarsa_tui.agents.table import Table
from sarsa_tui.arrays import Floats
from sarsa_tui.learning import layout
from sarsa_tui.learning.layout import FOREVER, NONE, Block, Learner, Log, Parameters
from sarsa_tui.learning.recording import Recorder
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World


def new_learner(world: World, q: Floats) -> Learner:
    cursor = np.zeros(1, layout.CURSOR)
    cursor["pair"] = NONE
    leader = np.full(world.n_states, NONE, np.uint32)
    return Learner(np.append(q, 0.0), cursor, leader, np.zeros(len(layout.RETURN_EDGES)))


def parameters_of(settings: Settings, since: int = 0) -> Parameters:
    return Parameters(
        seed=np.uint64(settings.seed),
        eta=settings.eta,
        gamma=settings.gamma,
        max_steps=np.uint64(settings.max_steps or FOREVER),
        since=np.uint64(since),
        eta_decay=1 / (settings.eta_decay or np.inf),
        decays=bool(settings.eta_decay or settings.epsilon_decay),
        off_policy=settings.rule.off_policy,
    )


def table_of(world: World, settings: Settings, q: Floats) -> Table:
    """The loop ranks its states at the first call. It has no recorder yet."""
    rankings, counts = np.zeros(world.n_states, RANKING), world.action_counts
    rankings["first"], rankings["count"] = world.first_pair[:-1], counts
    return Table(
        q=q,
        rankings=rankings,
        pair_state=world.pair_state,
        actions=np.uint64(counts[0] if np.ptp(counts) == 0 else 0),
        policy=settings.behaviour.sampler(world, settings),
        weights=np.zeros(world.n_pairs),
        recorder=None,
    )


def recorder_of(learner: Learner, log: Log, block: Block, flip_in: int = NONE) -> Recorder:
    return Recorder(
        learner.cursor, learner.leader, learner.returns, layout.RETURN_EDGES, log,
        block.updates, block.flips, block.greedy_visits, np.uint64(flip_in), np.zeros(1, bool),
    )  # fmt: skip
