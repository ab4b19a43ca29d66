"""A form for exact values, made from the declarations of the settings."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.suggester import SuggestFromList
from textual.widgets import Input, Label

from sarsa_tui.learning.run import Run
from sarsa_tui.settings import DECLARATIONS, Choice, Settings
from sarsa_tui.tui.dialogs import Dialog
from sarsa_tui.tui.engine.engine import Engine

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp


class SettingsForm(Dialog):
    """Edits the run's settings, or any others if `settings` and `accept` are given."""

    DEFAULT_CSS = """
    SettingsForm Horizontal { height: 1; }
    SettingsForm .name { width: 10; }
    SettingsForm Input { width: 17; margin-right: 1; }
    """
    BINDINGS = [("down", "app.focus_next"), ("up", "app.focus_previous")]
    heading = "Settings"
    keys = "↑↓ move · enter accepts · esc cancels"

    def __init__(
        self,
        app: SarsaApp,
        settings: Settings | None = None,
        accept: Callable[[Settings], object] | None = None,
    ) -> None:
        super().__init__()
        self._world, self._settings = app.frame.world, settings or app.frame.settings
        self._accept = accept or (lambda new: app.engine.submit(partial(apply_settings, new)))

    def content(self) -> ComposeResult:
        for name, declared in DECLARATIONS.items():
            words = declared.kind.words if isinstance(declared.kind, Choice) else ()
            with Horizontal():
                yield Label(declared.label, classes="name")
                yield Input(
                    self._shown(name), id=name, suggester=SuggestFromList(words), compact=True
                )
                yield Label(", ".join(words) or declared.help, classes="aside", markup=False)

    def on_mount(self) -> None:
        self.set_focus(self.query(Input).first())

    def on_input_submitted(self) -> None:
        self.attempt(self._submit)

    def _shown(self, name: str) -> str:
        value = getattr(self._settings, name)
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

    def _submit(self) -> Callable[[], object]:
        typed = {name: self.query_one(f"#{name}", Input).value for name in DECLARATIONS}
        settings = self._settings.changed({k: v for k, v in typed.items() if v != self._shown(k)})
        self._world.start_for(settings)
        return partial(self._accept, settings)


def apply_settings(settings: Settings, engine: Engine) -> str | None:
    old = engine.run.settings
    if (settings.seed, settings.q0) == (old.seed, old.q0):
        engine.change(settings)
        return None
    engine.replace(Run(engine.run.world, settings))
    return "A new seed or first Q starts a new run. u brings the earlier one back."
