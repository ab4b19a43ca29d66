"""Steps a second of sweeps, with every statistic on, against JAX and themselves. For two cores."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import jax

import sarsa_tui
from tests.benchmarks.jax_peer import CHUNK, learner
from tests.benchmarks.loop import best_seconds

CORES = 2
LONG = {"eta": [0.1, 0.05, 0.02, 0.01], "seeds": 4, "steps": 1e7}
SHORT = {"eta": 0.5, "seeds": 4000, "episodes": 500}
PEER_WIDTHS, PEER_STEPS = (16, 64, 256), 1 << 24


def measure() -> Iterator[tuple[str, float, str]]:
    for world in ("slippery-4x3", "cliff"):
        both = _rate(world, CORES, LONG)
        # XLA keeps a scan on one core, so a call on each is the stronger peer.
        for calls, peer in ((1, "one vmapped JAX call"), (CORES, "a vmapped JAX call on each")):
            yield (
                f"{world}: sweep on two cores / {peer}",
                both / _jax_rate(world, calls),
                "6 or more",
            )
        yield f"{world}: sweep on two cores / on one", both / _rate(world, 1, LONG), "1.8 or more"
    for threads, cores in ((1, "one core"), (CORES, "two cores")):
        ratio = _rate("cliff", threads, SHORT) / _rate("cliff", threads, LONG | {"eta": 0.5})
        yield f"cliff: 4,000 runs of 500 episodes / long runs, on {cores}", ratio, "not swamped"


def _rate(world: str, threads: int, options: dict) -> float:
    points = []

    def work():
        points[:] = sarsa_tui.sweep(world, threads=threads, **options).points

    seconds = best_seconds(work)
    return sum(point.steps * point.seeds for point in points) / seconds


def _jax_rate(name: str, calls: int) -> float:
    """Steps a second, at its best width."""
    world = sarsa_tui.load_world(name)
    learn = jax.jit(jax.vmap(learner(world, world.about.settings), (0, None)), static_argnums=1)

    def rate(width: int) -> float:
        keys, chunks = jax.random.split(jax.random.key(0), width), PEER_STEPS // CHUNK // width

        def batch(_):
            learn(keys, chunks).block_until_ready()

        with ThreadPoolExecutor(calls) as pool:
            return calls * PEER_STEPS / best_seconds(lambda: list(pool.map(batch, range(calls))))

    return max(map(rate, PEER_WIDTHS))
