"""What ten times the states, or ten times the steps, cost."""

import tempfile
import tracemalloc
from pathlib import Path

import sarsa_tui
from sarsa_tui.analysis.report import make_report
from sarsa_tui.theory.results import Theory
from sarsa_tui.worlds.write import to_toml
from tests.benchmarks.generated import field
from tests.benchmarks.loop import best_seconds

SIDES = (20, 63, 200, 632)


def _peak_bytes(source, steps):
    tracemalloc.start()
    run = sarsa_tui.open_run(source)
    run.advance(steps)
    make_report(run, Theory())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _costs(side):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "field.toml")
        path.write_text(to_toml(field(side)), encoding="utf-8")
        run = sarsa_tui.open_run(path)
        run.advance(10**8)
        return {
            "memory": _peak_bytes(path, 10**8),
            "load time": best_seconds(lambda: sarsa_tui.load_world(path)),
            "report time": best_seconds(lambda: make_report(run, Theory()).states),
            "time of a step": best_seconds(lambda: run.advance(3 * 10**7)),
        }


def measure():
    costs = [_costs(side) for side in SIDES]
    for side, small, large in zip(SIDES, costs, costs[1:], strict=False):
        for what in small:
            target = "no cliff" if "step" in what else "about 10 at most"
            yield f"{what}, ten times {side**2:,} cells", large[what] / small[what], target
    few, many = (_peak_bytes("cliff", steps) for steps in (10**8, 10**9))
    yield "memory, ten times 1e8 steps", many / few, "1"
