"""Prints the measured limit beside known limits and beside long runs. It takes a few minutes.

python -m tests.limit.agreement [SEED]
"""

import sys

import numpy as np

from sarsa_tui.analysis.report import make_report
from sarsa_tui.analysis.verdicts import JUDGED, Verdict
from sarsa_tui.experiments.limit.search import LimitSearch
from sarsa_tui.learning.run import Run
from sarsa_tui.theory.compute import compute_theory
from sarsa_tui.worlds.load import load_world
from tests.benchmarks.generated import field, tangle
from tests.support import arms, world_of

FACTOR = 1.6
LONG = 2 * 10**8


def gamble(chance, prize, otherwise):
    """A sure 1, or a rare prize or penalty."""
    return world_of(
        ("s", "safe", "end", 1, 1),
        ("s", "risky", "end", 1 - chance, otherwise),
        ("s", "risky", "end", chance, prize),
    )


def jackpot_ahead():
    """The rare reward lies behind a state that has no choice."""
    return world_of(
        ("s", "work", "end", 1, 1, 0.1),
        ("s", "play", "casino", 1, 0),
        ("casino", "bet", "end", 0.9998, 0),
        ("casino", "bet", "end", 0.0002, 2000),
    )


def known():
    """World, settings, limit and first state, from runs of 10⁸ steps and more at each η."""
    slippery = load_world("slippery-4x3")
    yield "slippery-4x3", slippery, {}, 0.012, "1,2"
    yield "frozen-lake", load_world("frozen-lake"), {}, 0.0039, "3,2"
    yield "bandit", load_world("bandit"), {}, 0.049, "choose"
    yield "linear-track", load_world("linear-track"), {}, 0.45, "0,0"
    yield "cliff", load_world("cliff"), {"start": "anywhere"}, 0.003, "2,9"
    hardly = load_world("slippery-4x3", slip=0.005)
    yield "slip 0.005", hardly, {"algorithm": "expected-sarsa"}, 0.085, "2,2"
    yield "rare penalty", gamble(0.001, -100, 2), {}, 0.0045, "s"


def unseen():
    """Worlds and settings that the search was not tuned to."""
    slippery, lake = load_world("slippery-4x3"), load_world("frozen-lake")
    yield "rare jackpot", gamble(0.0005, 1000, 0), {"epsilon": 0.3}
    yield "very rare penalty", gamble(0.00002, -3000, 2), {"epsilon": 0.5}
    yield "jackpot ahead", jackpot_ahead(), {"epsilon": 0.4, "gamma": 1}
    yield "five noisy arms", arms(1, 0.8, 0.7, 0.2, 0, noise=0.5), {"beta": 3}
    yield "slippery-4x3", slippery, {"algorithm": "q-learning", "epsilon": 0.4, "gamma": 0.9}
    yield "slippery-4x3", slippery, {"beta": 3, "gamma": 0.95}
    yield "slippery-4x3", slippery, {"algorithm": "sarsa-lambda", "lam": 0.7, "epsilon": 0.3}
    yield "frozen-lake", lake, {"algorithm": "n-step-sarsa", "n_step": 3, "start": "anywhere"}
    yield "slippery-4x3", slippery, {"algorithm": "double-q", "epsilon": 0.5, "gamma": 0.95}
    yield "max-bias", load_world("max-bias"), {"omega": 5}
    yield "random, 6 states", tangle(6, 3, 3), {"epsilon": 0.3}
    yield "random, 12 states", tangle(12, 2, 4), {"algorithm": "expected-sarsa", "gamma": 0.7}
    yield "7×7 field", field(7), {"epsilon": 0.5, "gamma": 0.8}


def long_run(world, settings, eta, steps=LONG):
    """How many states an ordinary run finds unstable, and the largest flip share."""
    settings = settings.changed({"eta": min(eta, 1), "q0": "exact", "seed": settings.seed + 1000})
    run = Run(world, settings)
    run.advance(steps)
    report = make_report(run, compute_theory(world, settings, predictions=False))
    worst = np.max(report.gaps.off_share, where=report.verdicts.among(*JUDGED), initial=0)
    return report.verdicts.counts()[Verdict.UNSTABLE], worst


def main(seed):
    def measured(name, world, options):
        settings = world.about.settings.changed(options | {"seed": seed})
        limit = LimitSearch(world, settings).run()
        print(f"{name} {options}: {limit.brief} in {limit.first_state}, {limit.steps:.1e} steps")
        return limit

    for name, world, options, right, first in known():
        limit = measured(name, world, options)
        ratio = (limit.stable_below or np.nan) / right
        agrees = 1 / 1.5 < ratio < 1.5 and limit.first_state == first
        print(f"    {ratio:.2f} times {right} in {first}: {_word(agrees)}", flush=True)
    for name, world, options in unseen():
        limit = measured(name, world, options)
        low = limit.stable_below / FACTOR if limit.stable_below else limit.stable_to
        high = limit.stable_below * FACTOR if limit.stable_below else limit.unstable_from
        for eta, should_flip in ((low, False), (high, True)):
            if 0 < eta < np.inf:
                unstable, worst = long_run(world, limit.settings, eta)
                found = f"{unstable} unstable, off {worst:.2%} at most"
                print(
                    f"    η {eta:.2g}: {found}: {_word(bool(unstable) == should_flip)}", flush=True
                )


def _word(agrees):
    return "right" if agrees else "WRONG"


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
