"""A form for the ranges of a sweep."""

from collections.abc import Callable, Iterable

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Label

from sarsa_tui.experiments.plan import Plan
from sarsa_tui.settings import ALGORITHMS
from sarsa_tui.tui.dialogs import Dialog


class RangesForm(Dialog):
    DEFAULT_CSS = """
    RangesForm Horizontal { height: 1; }
    RangesForm Horizontal Label { width: 10; }
    RangesForm Input { width: 1fr; }
    RangesForm .aside { margin-left: 10; }
    """
    BINDINGS = [("down", "app.focus_next"), ("up", "app.focus_previous")]
    heading = "Sweep ranges"
    keys = "↑↓ move · enter starts · esc cancels"

    def __init__(self, plan: Plan, accept: Callable[[dict[str, str]], None]) -> None:
        super().__init__()
        self._accept = accept
        self._fields = {
            "eta": (
                "η",
                _listed(plan.etas),
                "Commas between values. Empty: around the critical η.",
            ),
            plan.level_name: (
                plan.level_symbol,
                _listed(plan.levels),
                "A row of the map for each.",
            ),
            "algorithm": ("rules", _listed(plan.algorithms), f"Any of {_listed(ALGORITHMS)}."),
            "seeds": ("seeds", str(plan.seeds), "Runs for each cell."),
            "steps": ("steps", str(plan.length or ""), "Such as 1e6, or 4e4/eta to grow as 1/η."),
            "episodes": ("episodes", str(plan.episodes or ""), "With steps, whichever ends first."),
        }

    def content(self) -> ComposeResult:
        for name, (label, value, explanation) in self._fields.items():
            with Horizontal():
                yield Label(label)
                yield Input(value, id=name, compact=True)
            yield Label(explanation, classes="aside")

    def on_mount(self) -> None:
        self.set_focus(self.query(Input).first())

    def on_input_submitted(self) -> None:
        typed = {name: self.query_one(f"#{name}", Input).value.strip() for name in self._fields}
        self.attempt(lambda: self._accept({name: text for name, text in typed.items() if text}))


def _listed(values: Iterable[object]) -> str:
    return ", ".join(str(value).removesuffix(".0") for value in values)
