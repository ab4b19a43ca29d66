"""Checks what reports claim against long runs: python -m tests.analysis.long_runs [CHECK ...]

Each check runs on the bundled worlds at their own settings, and on other worlds, rules and
policies. All of them together take about ten minutes.
"""

import sys
from collections import Counter

import numpy as np

from sarsa_tui.analysis.report import make_report
from sarsa_tui.analysis.verdicts import HOLDING, JUDGED, Verdict
from sarsa_tui.learning.run import Run
from sarsa_tui.theory.compute import compute_theory
from sarsa_tui.worlds.bundled import bundled_worlds
from sarsa_tui.worlds.load import load_world
from tests.benchmarks.generated import field, tangle
from tests.support import world_of
from tests.theory.examples import random_world

CHECKPOINTS = (1e4, 3e4, 1e5, 3e5, 1e6, 3e6, 1e7)


def rare_penalty(chance=1e-3, penalty=-100):
    risky = [("s", "risky", "end", 1 - chance, 2), ("s", "risky", "end", chance, penalty)]
    return world_of(("s", "safe", "end", 1, 1), *risky)


def other_cases():
    """A name, a world and the settings that differ from its own."""
    rules = ("expected-sarsa", "q-learning", "sarsa-lambda", "n-step-sarsa", "double-q")
    return [
        *((rule, "slippery-4x3", {"algorithm": rule, "eta": 0.02}) for rule in rules),
        ("softmax", "slippery-4x3", {"beta": 3, "eta": 0.03}),
        ("sharp softmax", "slippery-4x3", {"beta": 12, "eta": 0.1}),
        ("softmax, large η", "bandit", {"beta": 8, "eta": 0.3}),
        ("mellowmax", "frozen-lake", {"omega": 10, "eta": 0.02}),
        ("cliff, Q-learning", "cliff", {"algorithm": "q-learning"}),
        ("cliff, small η", "cliff", {"eta": 0.01, "start": "anywhere"}),
        ("rare penalty", rare_penalty(), {"eta": 0.015}),
        ("very rare penalty", rare_penalty(1e-5, -5e4), {"eta": 0.01}),
        ("7×7 field", field(7), {"eta": 0.02, "start": "anywhere", "max_steps": 200}),
        ("random, 40 states", tangle(40, actions=3), {"eta": 0.01, "epsilon": 0.3}),
        ("random 11", random_world(11, states=8), {"eta": 0.05}),
        ("random 12", random_world(12, states=8), {"eta": 0.005, "epsilon": 0.3}),
        ("random 13, softmax", random_world(13, states=8), {"eta": 0.05, "beta": 2}),
        ("random 14, Q-learning", random_world(14), {"eta": 0.02, "algorithm": "q-learning"}),
    ]


def reports(world, changes, checkpoints):
    """Of one run, at each of these steps."""
    world = load_world(world) if isinstance(world, str) else world
    run = Run(world, world.about.settings.changed(changes))
    theory = compute_theory(world, run.settings)
    for steps in checkpoints:
        run.advance(steps - run.steps)
        yield make_report(run.copy(), theory)


def check_verdicts(world, changes, long_steps=2e8, seeds=4, checkpoints=CHECKPOINTS):
    """Verdicts and error bars of runs from the usual first table, against a long run from Q°."""
    (long,) = reports(world, changes | {"q0": "exact", "seed": 1000}, [long_steps])
    known, off, true_mean = long.verdicts.among(*JUDGED), long.gaps.off_share, long.pairs["mean"]
    counts = Counter()
    for seed in range(seeds):
        for report in reports(world, changes | {"seed": seed}, checkpoints):
            holds, fails = report.verdicts.among(*HOLDING), report.verdicts.among(Verdict.UNSTABLE)
            counts["verdicts"] += (known & (holds | fails)).sum()
            counts["contradicted"] += (known & (holds & (off > 0.05) | fails & (off < 0.002))).sum()
            error = report.pairs["mean_error"]
            shown = ~np.isnan(error) & long.world.to_pairs(known)
            counts["error bars"] += shown.sum()
            counts["covering"] += (np.abs(report.pairs["mean"] - true_mean) <= 2 * error)[
                shown
            ].sum()
        counts["visited at the end"] += (~report.verdicts.among(Verdict.UNVISITED)).sum()
        counts["judged at the end"] += report.verdicts.among(*JUDGED).sum()
    return counts


def check_predictions(world, changes, steps=1e8):
    """σ is right within a factor of 1.5, and a shift of over three errors within a factor of 2."""
    (report,) = reports(world, changes, [steps])
    pairs = report.pairs
    rounding = 1e-9 * np.abs(pairs["mean"])
    sigma, predicted = (np.maximum(pairs[key], rounding) for key in ("sigma", "predicted_sigma"))
    shift, predicted_shift = pairs["mean"] - pairs["exact"], pairs["predicted_shift"]
    noise = np.maximum(3 * pairs["mean_error"], rounding)
    resolved = ~np.isnan(predicted_shift) & (abs(shift) > noise)
    return Counter(
        {
            "pairs": len(sigma),
            "σ shown": (~np.isnan(predicted)).sum(),
            "σ right": _within(sigma, predicted, 1.5).sum(),
            "shifts shown": (~np.isnan(predicted_shift)).sum(),
            "shifts resolved": resolved.sum(),
            "shifts right": (resolved & _within(shift, predicted_shift, 2)).sum(),
        }
    )


def check_costs(world, changes, steps=1e8):
    """At γ = 1 the flip cost should equal the loss, which has the noise of the returns."""
    (report,) = reports(world, changes | {"gamma": 1}, [steps])
    blocks = report.run.window.blocks
    episodes = np.diff([block.episodes_before for block in blocks])
    returns = np.diff([block.returns_before for block in blocks]) / np.maximum(episodes, 1)
    loss = report.start_value - report.run.mean_return()
    return {"flip cost": report.flip_cost, "loss": loss, "±": returns.std() / len(returns) ** 0.5}


def _within(one, other, factor):
    """They have the same sign, and neither is more than this factor times the other."""
    return (
        (one * other >= 0) & (abs(one) <= factor * abs(other)) & (abs(other) <= factor * abs(one))
    )


def main(checks):
    groups = {"bundled": [(name, name, {}) for name in bundled_worlds()], "others": other_cases()}
    for check in checks:
        for group, cases in groups.items():
            print(f"\n{check}, {group}")
            total = Counter()
            for name, world, changes in cases:
                total.update(found := globals()[f"check_{check}"](world, changes))
                _print_row(name, found)
            if check != "costs":
                _print_row("all", total)


def _print_row(name, found):
    print(
        f"  {name:<22}", "  ".join(f"{key} {value:.5g}" for key, value in found.items()), flush=True
    )


if __name__ == "__main__":
    main(sys.argv[1:] or ("verdicts", "predictions", "costs"))
