"""Reading the world's file again whenever it is saved."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING

from sarsa_tui.errors import InputError
from sarsa_tui.files import stamp
from sarsa_tui.learning.opening import open_world
from sarsa_tui.learning.transfer import carried_over
from sarsa_tui.tui.commands import Layer
from sarsa_tui.tui.engine.engine import Engine
from sarsa_tui.tui.features.origin import announcement
from sarsa_tui.tui.unsaved import guard

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp

POLL_SECONDS = 0.25
_QUESTION = "The world's file has changed. Load it, and drop the edits made here?"


class Watcher(Layer):
    def __init__(self, app: SarsaApp) -> None:
        super().__init__(app)
        self._closed = Event()
        Thread(target=self._watch, name="watcher", daemon=True).start()
        if said := announcement(app.frame.report.run):
            app.notice = said, "accent"

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        """A change counts once it has lasted for two looks: an editor may write in stages."""
        last = handled = None
        while not self._closed.wait(POLL_SECONDS):
            about = self.app.frame.world.about
            if about.stamp and len(self.app.screen_stack) == 1:
                now = about.file, stamp(Path(about.file))
                if now == last and now != handled:
                    handled = now
                    if now[1] != about.stamp:
                        self.app.soon(partial(self._offer, about.file))
                last = now

    def _offer(self, file: str) -> None:
        guard(self.app, partial(self.app.engine.submit, partial(_reload, file)), _QUESTION)


def _reload(file: str, engine: Engine) -> str | None:
    if (about := engine.run.world.about).file != file:
        return None  # another world has been opened meanwhile
    try:
        world, _ = open_world(about.file, **dict(about.options))
        world = replace(world, about=replace(world.about, name=about.name))
        engine.replace(carried_over(engine.run, world))
    except InputError as error:
        cause = str(error).replace(about.file, Path(about.file).name)
        raise InputError(f"Not reloaded; the run is kept. {cause}") from None
    news = [said for said in world.about.assumptions if said not in about.assumptions]
    return " ".join([f"Reloaded as {world.about.format}. Q is kept; u goes back.", *news])
