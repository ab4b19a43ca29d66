"""Nothing is dropped silently: edits are asked about, and a write is waited for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakSet

from sarsa_tui.tui.dialogs import Confirm
from sarsa_tui.tui.engine.engine import Engine, Job
from sarsa_tui.worlds.world import World

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp

_QUESTION = "The edits to this world are not saved. Drop them?"


@dataclass
class Unsaved:
    worlds: WeakSet[World] = field(default_factory=WeakSet)  # edited, and in no file
    underway: int = 0  # edits and writes that the engine has yet to finish
    waiting: Callable[[], object] | None = None


class _Question(Confirm):
    heading = "Unsaved edits"
    keys = "y drops them · n keeps them (S saves)"


def guard(app: SarsaApp, then: Callable[[], object], question: str = _QUESTION) -> object:
    """Call `then`, which is about to drop the world: at once, unless something would be lost."""
    if app.unsaved.underway:
        app.unsaved.waiting = partial(guard, app, then, question)
        app.notice = "Finishing first…", "accent"
        return None
    if app.engine.run.world in app.unsaved.worlds:
        return app.push_screen(_Question(question, then))
    return then()


def insist_on_quitting(app: SarsaApp) -> object:
    """The second time, it quits regardless."""
    was_asked = app.unsaved.waiting or isinstance(app.screen, _Question)
    if not was_asked:
        return guard(app, app.exit)
    app.exit()
    return None


def see_through(app: SarsaApp, job: Job) -> None:
    """Submit a job that `guard` waits for. If it fails, whatever waited is called off."""

    def work(engine: Engine) -> str | None:
        succeeded = False
        try:
            message, succeeded = job(engine), True
        finally:
            app.soon(partial(_finish, app.unsaved, succeeded))
        return message

    app.unsaved.underway += 1
    app.engine.submit(work)


def _finish(unsaved: Unsaved, succeeded: bool) -> None:
    unsaved.underway -= 1
    waiting, unsaved.waiting = unsaved.waiting, None
    if waiting and succeeded:
        waiting()
