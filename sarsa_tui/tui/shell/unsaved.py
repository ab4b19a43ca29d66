"""Nothing is dropped silently: edits are asked about, and a write is waited for."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from textual.screen import Screen

from sarsa_tui.live import commands
from sarsa_tui.live.session import Session
from sarsa_tui.tui.dialogs import Confirm
from sarsa_tui.tui.messages import Say

_QUESTION = "The edits to this world are not saved. Drop them?"
_QUESTIONS = {"reload": "The world's file has changed. Load it, and drop the edits made here?"}


class _Question(Confirm):
    heading = "Unsaved edits"
    keys = "y drops them · n keeps them (S saves)"


class Guard:
    def __init__(self, session: Session, screen: Screen[None]) -> None:
        self._session, self._screen = session, screen
        self._unfinished: set[Future[bool]] = set()
        self._waiting: Callable[[], object] | None = None

    @property
    def has_objected(self) -> bool:
        return bool(self._waiting) or isinstance(self._screen.app.screen, _Question)

    def submit(self, name: str, *arguments: Any) -> None:
        submit = partial(self._session.submit, commands.job(name, *arguments))
        if name in commands.DROP_THE_WORLD:
            self.before_dropping(submit, _QUESTIONS.get(name, _QUESTION))
        elif name in commands.MUST_FINISH:
            self._unfinished.add(done := submit())
            done.add_done_callback(partial(self._screen.call_later, self._finished))
        else:
            submit()

    def before_dropping(self, then: Callable[[], object], question: str = _QUESTION) -> None:
        """Call `then`, which drops the world: at once, unless something would be lost."""
        if self._unfinished:
            self._waiting = partial(self.before_dropping, then, question)
            self._screen.post_message(Say("Finishing first…"))
        elif self._session.run.world in self._session.edits.unsaved:
            self._screen.app.push_screen(_Question(question, then))
        else:
            then()

    def _finished(self, done: Future[bool]) -> None:
        """If it failed, whatever waited for it is called off."""
        self._unfinished.discard(done)
        waiting, self._waiting = self._waiting, None
        if waiting and done.result():
            waiting()
