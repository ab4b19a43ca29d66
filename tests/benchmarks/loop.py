"""The step loop, with every statistic on, against peers that keep none."""

import json
import os
import subprocess
import sys
import time
from functools import partial

import jax

import sarsa_tui
from tests.benchmarks.generated import field, tangle
from tests.benchmarks.jax_peer import CHUNK, learner

BUNDLED = ("cliff", "slippery-4x3", "frozen-lake")
RULES = {
    "softmax": {"beta": 2},
    "Expected SARSA": {"algorithm": "expected-sarsa"},
    "Q-learning": {"algorithm": "q-learning"},
}
STEPS, COMMAND_STEPS, PEER_CHUNKS = 10**8, 2 * 10**9, 1000

_BETTERMDPTOOLS = """
import gymnasium, time
from bettermdptools.algorithms.rl import RL
class Counted(gymnasium.Wrapper):
    steps = 0
    def step(self, action):
        self.steps += 1
        return super().step(action)
env, began = Counted(gymnasium.make("FrozenLake-v1")), time.perf_counter()
RL(env).sarsa(n_episodes=3000)
print(env.steps / (time.perf_counter() - began))
"""


def best_seconds(work, tries=3):
    def once():
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return min(once() for _ in range(tries))


def api_rate(world, **rule):
    return STEPS / best_seconds(lambda: sarsa_tui.run(world, steps=STEPS, **rule))


def command_rate(name):
    """The whole process, from its launch to the last line of JSON."""
    line = [sys.executable, "-m", "sarsa_tui", "run", name, f"--steps={COMMAND_STEPS}", "--json"]
    return COMMAND_STEPS / best_seconds(lambda: subprocess.check_output(line), tries=1)


def jax_rate(world, **rule):
    learn = learner(world, world.about.settings.changed(rule))
    seconds = best_seconds(lambda: learn(jax.random.key(0), PEER_CHUNKS).block_until_ready(), 4)
    return PEER_CHUNKS * CHUNK / seconds


def _against_jax(what, ours, peer, target):
    return f"{what}: {ours / 1e6:.0f} M steps/s ÷ JAX's {peer / 1e6:.1f}", ours / peer, target


def measure():
    rates = {}
    for world in (*map(sarsa_tui.load_world, BUNDLED), field(30), field(200), tangle(1000)):
        name, peer = world.about.name, jax_rate(world)
        rates[name] = api_rate(world)
        yield _against_jax(f"SARSA on {name}, API", rates[name], peer, "≥ 3" * (name in BUNDLED))
        if name in BUNDLED:
            yield _against_jax(f"SARSA on {name}, `run`", command_rate(name), peer, "≥ 3")
            for rule, changes in RULES.items():
                ours, peer = api_rate(world, **changes), jax_rate(world, **changes)
                yield _against_jax(f"{rule} on {name}, API", ours, peer, "≥ 2")
        else:
            run = sarsa_tui.open_run(world)
            alone = STEPS / best_seconds(partial(run.advance, STEPS), tries=2)
            yield _against_jax(f"SARSA on {name}, without theory", alone, peer, "")
    # It pins an old numpy, so it lives in an environment of its own.
    if python := os.environ.get("BETTERMDPTOOLS_PYTHON"):
        output = subprocess.check_output([python, "-c", _BETTERMDPTOOLS], stderr=subprocess.DEVNULL)
        peer = json.loads(output.splitlines()[-1])
        yield (
            f"SARSA on frozen-lake ÷ bettermdptools' {peer:,.0f} steps/s",
            rates["frozen-lake"] / peer,
            "≥ 2,000",
        )
