"""Steps a second of sweeps, against JAX and against themselves. It needs two idle cores."""

from concurrent.futures import ThreadPoolExecutor

import jax

import sarsa_tui
from tests.benchmarks.jax_peer import CHUNK, learner
from tests.benchmarks.loop import best_seconds

CORES = 2
LONG = {"eta": [0.1, 0.05, 0.02, 0.01], "seeds": 4, "steps": 1e7}
# The textbook's experiment, and long runs at the same settings.
SHORT = {"eta": 0.5, "seeds": 10_000, "episodes": 500}
AS_SHORT_BUT_LONG = {"eta": 0.5, "seeds": 4, "steps": 3e7}
PEER_WIDTHS, PEER_STEPS = (16, 64, 256), 1 << 24


def measure():
    for world in ("slippery-4x3", "cliff"):
        one, both, peer = _rate(world, 1, LONG), _rate(world, CORES, LONG), _jax_rate(world)
        rates = f"{both / 1e6:.0f} M steps/s ÷ a vmapped JAX call on each core, {peer / 1e6:.0f}"
        yield f"sweep of {world}: {rates}", both / peer, "≥ 6"
        yield f"sweep of {world}: two cores ÷ one", both / one, "≥ 1.7"
    short = "cliff, 10,000 runs of 500 episodes"
    one, both = _rate("cliff", 1, SHORT), _rate("cliff", CORES, SHORT)
    yield f"{short} ÷ long runs, on one core", one / _rate("cliff", 1, AS_SHORT_BUT_LONG), "≥ 0.7"
    yield f"{short}: two cores ÷ one", both / one, "≥ 1.7"


def _rate(world, threads, options):
    """Of the whole call, with loading, theory and verdicts."""
    points = []

    def work():
        points[:] = sarsa_tui.sweep(world, threads=threads, **options).points

    seconds = best_seconds(work)
    return sum(point.steps * point.seeds for point in points) / seconds


def _jax_rate(name):
    """At its best width. XLA keeps a scan on one core, so each core gets a call."""
    world = sarsa_tui.load_world(name)
    learn = jax.jit(jax.vmap(learner(world, world.about.settings), (0, None)), static_argnums=1)

    def rate(width):
        keys, chunks = jax.random.split(jax.random.key(0), width), PEER_STEPS // CHUNK // width

        def batch(_):
            learn(keys, chunks).block_until_ready()

        with ThreadPoolExecutor(CORES) as pool:
            return CORES * PEER_STEPS / best_seconds(lambda: list(pool.map(batch, range(CORES))))

    return max(map(rate, PEER_WIDTHS))


if __name__ == "__main__":
    for what, ratio, target in measure():
        print(f"{what:<78} {ratio:>9,.2f}  {target}", flush=True)
