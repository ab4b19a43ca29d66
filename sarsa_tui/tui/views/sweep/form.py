"""A form for the ranges of a sweep."""

from collections.abc import Callable, Iterable

from sarsa_tui.experiments.plan import Plan
from sarsa_tui.numbers import typed
from sarsa_tui.settings import ALGORITHMS
from sarsa_tui.tui.dialogs import Field, Form


def ranges_form(plan: Plan, accept: Callable[[dict[str, str]], None]) -> Form:
    fields = {
        "eta": Field("η", _listed(plan.etas), "Commas between them. Empty: around the critical η."),
        plan.level_name: Field(
            plan.level_symbol, _listed(plan.levels), "A row of the map for each."
        ),
        "algorithm": Field("rules", _listed(plan.algorithms), f"Any of {_listed(ALGORITHMS)}."),
        "seeds": Field("seeds", plan.seeds, "Runs for each cell."),
        "steps": Field("steps", plan.length or "", "Such as 1e6, or 4e4/eta to grow as 1/η."),
        "episodes": Field("episodes", plan.episodes or "", "With steps, whichever ends first."),
    }
    form = Form("Sweep ranges", fields, lambda texts: accept({k: v for k, v in texts.items() if v}))
    return form.add_class("wide")


def _listed(values: Iterable[object]) -> str:
    return ", ".join(map(typed, values))
