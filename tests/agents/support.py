import numpy as np

from sarsa_tui import Run, Settings
from tests.agents.plain import episodes_of
from tests.support import world_of


def random_run(seed, **settings):
    """Sixty episodes, ended and cut, in a noisy world whose states have one to three actions.

    Returns the run, its first table as a list, and its episodes.
    """
    chance, rows = np.random.default_rng(seed), []
    for state in range(5):
        for action in range(1 + state % 3):
            targets = [*map(str, chance.choice(5, 2, replace=False)), "end"]
            for target, share in zip(targets, (0.5, 0.38, 0.12), strict=True):
                rows.append((str(state), str(action), target, share, chance.normal(), 0.3))
    world = world_of(*rows)
    first = chance.normal(size=world.n_pairs)
    usual = Settings(eta=0.2, gamma=0.9, epsilon=0.3, max_steps=9, seed=seed, start="anywhere")
    run = Run(world, usual.changed(settings), first)
    run.advance(episodes=60)
    episodes = episodes_of(run.moment().path)
    assert {last is None for _, last in episodes} == {True, False}
    return run, first.tolist(), episodes


def actions_beside(world, pair):
    pairs = world.pairs(world.pair_state[pair])
    return range(pairs.start, pairs.stop)
