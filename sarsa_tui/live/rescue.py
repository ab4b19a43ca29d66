"""Saving the run when the app ends against the user's will."""

from pathlib import Path

from sarsa_tui.errors import InputError
from sarsa_tui.files import rescue
from sarsa_tui.learning.saving import packed
from sarsa_tui.live.describe import file_stem
from sarsa_tui.live.session import Session


def rescue_runs(session: Session) -> list[str]:
    """Returns what to tell the user. A run that has not begun is not worth a file."""
    session.close()
    lines = []
    for run in filter(None, (session.set_aside, session.run)):
        if run.steps or run.by_hand or run.world in session.edits.unsaved:
            try:
                path = rescue(Path(f"{file_stem(run.world)}-rescued.sarsa"), packed(run.copy()))
                lines.append(f"The run is saved as {path}")
            except InputError as error:
                lines.append(f"The run could not be saved: {error}")
    return lines
