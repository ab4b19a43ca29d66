"""Sweeps, with every statistic on, against JAX under vmap and against themselves. For two cores."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import jax

import sarsa_tui
from tests.benchmarks.jax_peer import CHUNK, learner
from tests.benchmarks.loop import best_seconds

CORES = 2
LONG = {"eta": [0.1, 0.05, 0.02, 0.01], "seeds": 4, "steps": 2e7}
SHORT = {"eta": [0.5, 0.4], "seeds": 2000, "episodes": 500}
PEER_WIDTHS, PEER_STEPS = (4, 16, 64, 256), 1 << 24


def measure() -> Iterator[tuple[str, float, str]]:
    for world in ("slippery-4x3", "cliff"):
        both, peer = _rate(world, CORES, LONG), _jax_rate(world)
        yield f"{world}: sweep / vmapped JAX, steps a second on two cores", both / peer, "6 or more"
        yield f"{world}: sweep on two cores / on one", both / _rate(world, 1, LONG), "1.8 or more"
    short = _rate("cliff", CORES, SHORT)
    yield "cliff: 4,000 runs of 500 episodes / vmapped JAX's long runs", short / peer, "1 or more"
    alone = _rate("cliff", 1, SHORT) / _rate("cliff", 1, LONG)
    yield "cliff: short runs / long runs, steps a second on one core", alone, "0.25 or more"


def _rate(world: str, threads: int, options: dict) -> float:
    points = []

    def work():
        points[:] = sarsa_tui.sweep(world, threads=threads, **options).points

    seconds = best_seconds(work)
    return sum(point.steps * point.seeds for point in points) / seconds


def _jax_rate(name: str) -> float:
    """At its best width. XLA keeps a scan on one core, so each core is given a batch of seeds."""
    world = sarsa_tui.load_world(name)
    learn = jax.jit(jax.vmap(learner(world, world.about.settings), (0, None)), static_argnums=1)

    def rate(width: int) -> float:
        keys, chunks = jax.random.split(jax.random.key(0), width), PEER_STEPS // CHUNK // width

        def batch(_):
            learn(keys, chunks).block_until_ready()

        with ThreadPoolExecutor(CORES) as pool:
            return CORES * PEER_STEPS / best_seconds(lambda: list(pool.map(batch, range(CORES))))

    return max(map(rate, PEER_WIDTHS))
