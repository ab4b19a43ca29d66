"""What can be saved and exported."""

from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.widgets import Static

from sarsa_tui.analysis import export
from sarsa_tui.analysis.command_lines import command_line
from sarsa_tui.analysis.report import Report, make_report
from sarsa_tui.analysis.serialise import to_json
from sarsa_tui.errors import InputError
from sarsa_tui.learning.run import Run
from sarsa_tui.live.frame import Frame
from sarsa_tui.live.solver import THEORY_BUDGET
from sarsa_tui.live.worker import in_background
from sarsa_tui.plots import FIGURES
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
        if not own:
            log = Target("The log of updates as CSV", "-log.csv", ("export_log", frame.report.run))
            targets.insert(2, log)
        super().__init__("Export", frame.world, targets)
        self._run = None if own else frame.report.run
        self._command = Static("\n", classes="aside")

    def content(self) -> ComposeResult:
        yield from super().content()
        if self._run:
            yield self._command

    def on_mount(self) -> None:
        if self._run:  # on a thread, because it reads the world again
            in_background(partial(self._find_command, self._run))

    def _find_command(self, run: Run) -> None:
        try:
            text = f"This command reproduces the run:\n{_command(run).strip()}"
        except InputError as error:
            text = str(error)
        self.call_later(self._command.update, content(text))


def _run_outputs(frame: Frame, state: int) -> list[Output]:
    run, name = frame.report.run, frame.world.state_names[state]

    def report() -> Report:
        """With its theory, even if the screen is still waiting for that."""
        return make_report(run, compute_theory(run.world, run.settings, steps=THEORY_BUDGET))

    def figure(key: str | None) -> Any:
        return report().plot(key, name)

    history = f"Q in {state_label(frame.world, state)} over time as CSV"
    outputs = [
        Output("The Q-table and report as CSV", "-report.csv", lambda: export.to_csv(report())),
        Output("The report as JSON", "-report.json", lambda: to_json(report()) + "\n"),
        Output("The learning curve as CSV", "-curve.csv", partial(export.curve_csv, run)),
        Output(history, "-history.csv", partial(export.history_csv, run, state)),
        Output("Figure: the next four in one (PNG, SVG or PDF)", ".png", partial(figure, None)),
    ]
    for key, title in FIGURES.items():
        outputs.append(Output(f"Figure: {title}", f"-{key}.png", partial(figure, key)))
    if frame.limit:
        outputs.append(Output("Figure: The stability limit", "-limit.png", frame.limit.plot))
    return [*outputs, Output("The command below as text", "-command.txt", partial(_command, run))]


def _command(run: Run) -> str:
    try:
        return command_line(run) + "\n"
    except InputError as error:
        raise InputError(f"No command reproduces the run: {error}. S saves it as it is.") from None
