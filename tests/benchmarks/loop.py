"""The step loop, with every statistic on, against peers that keep none."""

import time
from functools import partial

import jax

import sarsa_tui
from sarsa_tui.agents.rules import RULES
from tests.benchmarks import c_peer, jax_peer
from tests.benchmarks.generated import field, tangle

BUNDLED = ("cliff", "slippery-4x3", "frozen-lake")
STEPS = 600 * jax_peer.CHUNK


def best_seconds(work, tries=3):
    def once():
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return min(once() for _ in range(tries))


def rates(*learners, steps=STEPS):
    """Each makes so many steps. They take turns, so that a busy machine slows them alike."""
    works = [partial(learn, steps) for learn in learners]
    rounds = [[best_seconds(work, tries=1) for work in works] for _ in range(7)]
    return [steps / min(seconds) for seconds in zip(*rounds[2:], strict=True)]


def ours(world, **settings):
    return sarsa_tui.open_run(world, **settings).advance


def jax_learner(world):
    learn = jax_peer.learner(world, world.about.settings)
    return lambda steps: learn(jax.random.key(0), steps // jax_peer.CHUNK).block_until_ready()


def against_peers():
    bundled = map(sarsa_tui.load_world, BUNDLED)
    for world in (*bundled, field(30), field(200), tangle(1000)):
        name, in_c = world.about.name, c_peer.learner(world, world.about.settings)
        own, c, with_jax = rates(ours(world), in_c, jax_learner(world))
        what = f"SARSA on {name}: {own / 1e6:.0f} M steps/s ÷"
        yield f"{what} C's {c / 1e6:.0f}", own / c, "≥ 2" if name in BUNDLED else ""
        target = "≥ 2" if world.n_states > 10_000 else ""
        yield f"{what} JAX's {with_jax / 1e6:.0f}", own / with_jax, target


def against_sarsa():
    others = {"bandit": ours("bandit")}
    others |= {rule: ours("slippery-4x3", algorithm=rule) for rule in RULES[1:]}
    others |= {"softmax": ours("slippery-4x3", beta=2), "mellowmax": ours("slippery-4x3", omega=5)}
    sarsa, *found = rates(ours("slippery-4x3"), *others.values(), steps=STEPS // 4)
    for name, rate in zip(others, found, strict=True):
        yield f"{name} ÷ SARSA on slippery-4x3", rate / sarsa, "≥ 0.6" if name == "bandit" else ""


def traces():
    for side in (20, 200):
        run = sarsa_tui.open_run(field(side), algorithm="sarsa-lambda")
        plain, traced = rates(ours(run.world), run.advance, steps=STEPS // 10)
        live = 0
        for _ in range(1000):
            run.advance(37)
            live += run.updater.live[0] / 1000
        what = f"SARSA(λ) on {side**2:,} cells: cost of each of {live + 1:.0f} updates a step"
        yield f"{what} ÷ a SARSA step", plain / traced / (live + 1), "≤ 1"


def measure():
    yield from against_peers()
    yield from against_sarsa()
    yield from traces()
