"""Opening and writing files."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sarsa_tui.errors import InputError
from sarsa_tui.files import write_atomically
from sarsa_tui.learning.opening import open_run, open_world
from sarsa_tui.learning.run import Run
from sarsa_tui.learning.saving import packed
from sarsa_tui.learning.transfer import carried_over
from sarsa_tui.live.describe import announcement
from sarsa_tui.live.session import Session, Task
from sarsa_tui.plots.saving import check_target, picture
from sarsa_tui.worlds.write import to_toml


def open_source(session: Session, source: str, options: Mapping[str, Any]) -> str:
    run = session.wait_for(f"Opening {source}", lambda: open_run(source, **options))
    session.pause()
    session.replace(run)
    return announcement(run) or run.world.about.description


def reload(session: Session, file: str) -> str | None:
    """Read the world's file again, and keep as much of the run as fits."""
    about, name = session.run.world.about, Path(file).name
    if about.file != file:
        return None  # another world has been opened meanwhile
    options = dict(about.options)
    try:
        world, _ = session.wait_for(f"Reloading {name}", lambda: open_world(file, **options))
    except InputError as error:
        cause = str(error).replace(file, name)
        raise InputError(f"Not reloaded; the run is kept. {cause}") from None
    world = replace(world, about=replace(world.about, name=about.name))
    session.replace(carried_over(session.run, world))
    news = [str(it) for it in world.about.assumptions if it not in about.assumptions]
    return " ".join([f"Reloaded as {world.about.format}. Q is kept; u goes back.", *news])


def save_run(session: Session, path: Path, overwrite: bool) -> str:
    run = session.run.copy()
    said = export(session, lambda: packed(run), path, overwrite)
    session.edits.unsaved.discard(run.world)
    return said


def save_world(session: Session, path: Path, overwrite: bool) -> str:
    """From then on the world is that file's, and follows its changes."""
    world = session.run.world
    suggesting = replace(world, about=replace(world.about, settings=session.run.settings))
    said = export(session, lambda: to_toml(suggesting, path.parent), path, overwrite)
    session.edits.unsaved.discard(world)
    session.run.world = replace(world, about=open_world(path)[0].about)
    return said


def export_log(session: Session, run: Run, path: Path, overwrite: bool) -> str:
    from sarsa_tui.replaying.step_log import step_log

    task = Task(f"Writing {path}")
    log = session.wait_for(task, lambda: step_log(run, str(path), task.progress))
    return f"{export(session, lambda: log.csv, path, overwrite)}. {log.note}"


def export(session: Session, content: Callable[[], Any], path: Path, overwrite: bool) -> str:
    """The content is text, bytes or a matplotlib figure."""

    def prepare() -> str | bytes:
        if isinstance(made := content(), str | bytes):
            return made
        check_target(path, force=True)
        return picture(made, path.suffix)

    prepared = session.wait_for(f"Writing {path}", prepare)
    if not overwrite and path.exists():
        raise InputError(f"Not written: {path} has appeared meanwhile.")
    write_atomically(path, prepared, overwrite)
    return f"Wrote {path.absolute()}"
