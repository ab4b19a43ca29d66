"""Exporting figures and the screen, and showing the command that reproduces the run."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from sarsa_tui.analysis import export
from sarsa_tui.analysis.exact import full_theory
from sarsa_tui.analysis.report import Report, make_report
from sarsa_tui.analysis.serialise import to_json
from sarsa_tui.errors import InputError
from sarsa_tui.tui.commands import Command
from sarsa_tui.tui.engine.engine import Engine
from sarsa_tui.tui.features.save_dialog import Output, WriteDialog
from sarsa_tui.tui.symbols import state_label

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp


class Export(WriteDialog):
    DEFAULT_CSS = "Export #command { margin-top: 1; }"

    def __init__(self, app: SarsaApp, picture: str) -> None:
        world, state = app.frame.world, app.selection.state

        def history(engine: Engine) -> str:
            run = engine.run
            return export.history_csv(run, run.world.state(world.state_names[state]))

        outputs = [
            Output("The report as CSV", "-report.csv", lambda it: export.to_csv(_report(it))),
            Output("The report as JSON", "-report.json", lambda it: to_json(_report(it)) + "\n"),
            Output("The learning curve as CSV", "-curve.csv", lambda it: export.curve_csv(it.run)),
            Output(f"Q in {state_label(world, state)} over time as CSV", "-history.csv", history),
            Output("The screen as SVG", ".svg", lambda _: picture),
            Output("The command below as text", "-command.txt", _command),
        ]
        super().__init__(app, "Export", outputs)
        self._command = Static("\n", id="command", markup=False)

    def content(self) -> ComposeResult:
        yield from super().content()
        yield self._command

    def on_mount(self) -> None:
        self._app.engine.submit(self._find_command)

    def _find_command(self, engine: Engine) -> None:
        try:
            text = f"This command reproduces the run:\n{_command(engine).strip()}"
        except InputError as error:
            text = str(error)
        self.post_message(events.Callback(partial(self._command.update, text)))


def _command(engine: Engine) -> str:
    try:
        return export.command_line(engine.run) + "\n"
    except InputError as error:
        raise InputError(f"No command reproduces the run: {error}. S saves it as it is.") from None


def _report(engine: Engine) -> Report:
    """With all of the theory, even if the screen is still waiting for some."""
    run = engine.run
    theory, optimal = engine.theorist.answer(run.world, run.settings)
    return make_report(run.copy(), theory if optimal else full_theory(run.world, run.settings))


def _ask(app: SarsaApp) -> object:
    app.surface.redraw()  # without the last notice
    return app.push_screen(Export(app, app.export_screenshot()))


COMMANDS = [Command("X", "Export figures or the screen", _ask)]
