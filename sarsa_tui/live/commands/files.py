"""Opening and writing files. The slow part of each is a task, so that keys go on working."""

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
from sarsa_tui.worlds.world import World
from sarsa_tui.worlds.write import to_toml


def open_source(session: Session, source: str, options: Mapping[str, Any]) -> Task:
    old_world = session.run.world

    def adopt(run: Run) -> str:
        if session.run.world is not old_world and session.run.world in session.edits.unsaved:
            raise InputError(f"{source} was not opened, because the world was edited meanwhile.")
        session.pause()
        session.replace(run)
        return announcement(run) or run.world.about.description

    return Task(f"Opening {source}", lambda: open_run(source, **options), adopt)


def reload(session: Session, file: str) -> Task | None:
    """Read the world's file again, and keep as much of the run as fits."""
    old_world, about = session.run.world, session.run.world.about
    if about.file != file:
        return None  # another world has been opened meanwhile

    def read() -> World:
        try:
            world, _ = open_world(about.file, **dict(about.options))
        except InputError as error:
            cause = str(error).replace(about.file, Path(about.file).name)
            raise InputError(f"Not reloaded; the run is kept. {cause}") from None
        return replace(world, about=replace(world.about, name=about.name))

    def adopt(world: World) -> str | None:
        if session.run.world is not old_world:
            return None
        session.replace(carried_over(session.run, world))
        news = [str(it) for it in world.about.assumptions if it not in about.assumptions]
        return " ".join([f"Reloaded as {world.about.format}. Q is kept; u goes back.", *news])

    return Task(f"Reloading {Path(file).name}", read, adopt)


def save_run(session: Session, path: Path, overwrite: bool) -> Task:
    run = session.run.copy()
    return _write(
        path, overwrite, lambda: packed(run), lambda: session.edits.unsaved.discard(run.world)
    )


def save_world(session: Session, path: Path, overwrite: bool) -> Task:
    """From then on the world is that file's, and follows its changes."""
    world, settings = session.run.world, session.run.settings

    def adopt() -> None:
        session.edits.unsaved.discard(world)
        if session.run.world is world:
            session.run.world = replace(world, about=open_world(path)[0].about)

    suggesting = replace(world, about=replace(world.about, settings=settings))
    return _write(path, overwrite, lambda: to_toml(suggesting), adopt)


def export(session: Session, content: Callable[[], Any], path: Path, overwrite: bool) -> Task:
    """The content is text, bytes or a matplotlib figure."""
    return _write(path, overwrite, content, lambda: None)


def cancel_tasks(session: Session) -> str | None:
    cancelled = [task.label for task in session.tasks if task.can_cancel]
    session.tasks = [task for task in session.tasks if not task.can_cancel]
    return f"Cancelled: {', '.join(cancelled)}." if cancelled else None


def _write(
    path: Path, overwrite: bool, content: Callable[[], Any], afterwards: Callable[[], None]
) -> Task:
    def write(made: Any) -> None:
        if not overwrite and path.exists():
            raise InputError(f"Not written: {path} has appeared meanwhile.")
        if isinstance(made, str | bytes):
            write_atomically(path, made, overwrite)
        else:
            from sarsa_tui.plots.output import write_figure

            write_figure(made, path, overwrite)

    def finish(_: None) -> str:
        afterwards()
        return f"Wrote {path.absolute()}"

    def start_writing(made: Any) -> Task:
        return Task(f"Writing {path}", lambda: write(made), finish, can_cancel=False)

    return Task(f"Preparing {path}", content, start_writing)
