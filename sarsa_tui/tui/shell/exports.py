"""What can be saved and exported."""

from functools import partial
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from sarsa_tui.analysis import export
from sarsa_tui.analysis.report import Report, make_report
from sarsa_tui.analysis.serialise import to_json
from sarsa_tui.errors import InputError
from sarsa_tui.learning.run import Run
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.solver import THEORY_BUDGET
from sarsa_tui.theory.compute import compute_theory
from sarsa_tui.tui.labels import state_label
from sarsa_tui.tui.shell.write_dialog import Target, WriteDialog
from sarsa_tui.tui.themes import content
from sarsa_tui.tui.views.base import Output


def save_dialog(frame: Frame, is_edited: bool) -> WriteDialog:
    label = "The run, to resume it later: world, settings, table and statistics"
    run = Target(label, ".sarsa", ("save_run",))
    ending = "-edited.toml" if is_edited else ".toml"
    world = Target("The world and the settings, as a TOML file", ending, ("save_world",))
    return WriteDialog("Save", frame.world, [world, run] if is_edited else [run, world])


class Export(WriteDialog):
    """A view's own outputs, or else the run's, with the command that reproduces it."""

    def __init__(self, frame: Frame, state: int, own: list[Output], picture: str) -> None:
        outputs = own or _run_outputs(frame, state)
        outputs = [*outputs, Output("The screen as SVG", ".svg", lambda: picture)]
        targets = [Target(it.label, it.ending, ("export", it.content)) for it in outputs]
        super().__init__("Export", frame.world, targets)
        self._run = None if own else frame.report.run
        self._command = Static("\n", classes="aside")

    def content(self) -> ComposeResult:
        yield from super().content()
        if self._run:
            yield self._command

    def on_mount(self) -> None:
        if self._run:  # on a thread, because it reads the world again
            self.run_worker(partial(self._find_command, self._run), thread=True)

    def _find_command(self, run: Run) -> None:
        try:
            text = f"This command reproduces the run:\n{_command(run).strip()}"
        except InputError as error:
            text = str(error)
        self.post_message(events.Callback(partial(self._command.update, content(text))))


def _run_outputs(frame: Frame, state: int) -> list[Output]:
    from sarsa_tui.plots.limit import draw_limit
    from sarsa_tui.plots.run import PANELS, draw_report

    run, world = frame.report.run, frame.world

    def figure(panel: str | None) -> Any:
        return draw_report(_report(run), panel, world.state_names[state])

    history = f"Q in {state_label(world, state)} over time as CSV"
    outputs = [
        Output("The report as CSV", "-report.csv", lambda: export.to_csv(_report(run))),
        Output("The report as JSON", "-report.json", lambda: to_json(_report(run)) + "\n"),
        Output("The learning curve as CSV", "-curve.csv", partial(export.curve_csv, run)),
        Output(history, "-history.csv", partial(export.history_csv, run, state)),
        Output("Figure: all four below (PNG, SVG or PDF)", ".png", partial(figure, None)),
        *(
            Output(f"Figure: {it}", f"-{key}.png", partial(figure, key))
            for key, it in PANELS.items()
        ),
    ]
    if limit := frame.limit:
        outputs.append(
            Output("Figure: the stability limit", "-limit.png", lambda: draw_limit(limit))
        )
    return [*outputs, Output("The command below as text", "-command.txt", partial(_command, run))]


def _command(run: Run) -> str:
    try:
        return export.command_line(run) + "\n"
    except InputError as error:
        raise InputError(f"No command reproduces the run: {error}. S saves it as it is.") from None


def _report(run: Run) -> Report:
    """With its theory, even if the screen is still waiting for that."""
    return make_report(run, compute_theory(run.world, run.settings, steps=THEORY_BUDGET))
