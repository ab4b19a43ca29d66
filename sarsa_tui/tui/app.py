"""The app: it routes keys to commands, and frames to the screen. Features live elsewhere."""

import inspect
from collections.abc import Callable, Iterable
from functools import partial

from textual import events
from textual.app import App, ComposeResult, SystemCommand
from textual.screen import Screen

from sarsa_tui.errors import printable
from sarsa_tui.learning.run import Run
from sarsa_tui.tui.chrome import draw_screen
from sarsa_tui.tui.commands import Command, Layer
from sarsa_tui.tui.drawing.palette import THEMES
from sarsa_tui.tui.drawing.surface import Surface
from sarsa_tui.tui.engine.engine import Engine
from sarsa_tui.tui.features import COMMANDS, LAYERS
from sarsa_tui.tui.focus import Focus
from sarsa_tui.tui.unsaved import Unsaved
from sarsa_tui.tui.views import VIEWS


class SarsaApp(App[None]):
    TITLE = "sarsa-tui"
    CSS_PATH = "dialogs.tcss"
    COMMAND_GROUPS = COMMANDS

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.engine = Engine(run, self)
        self.frame = self.engine.publisher.frame
        self.selection: Focus = Focus(run.world, int(run.world.start.argmax()))
        self.notice: tuple[str, str] | None = None  # text and ink, until the next key
        self.unsaved = Unsaved()
        self.views = [view(self) for view in VIEWS]
        self.view = self.views[0]
        self.layers: list[Layer] = [layer(self) for layer in LAYERS]
        self.surface = Surface(partial(draw_screen, app=self))
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = "dark"

    def compose(self) -> ComposeResult:
        yield self.surface

    def on_ready(self) -> None:
        self.engine.start()  # only now, so that the first frame does not wait for numba

    def on_unmount(self) -> None:
        self.engine.close()
        for layer in (*self.layers, *self.views):
            layer.close()

    @property
    def stack(self) -> list[Layer]:
        """The layers in view, from the top down."""
        return [*reversed(self.layers), self.view]

    @property
    def commands(self) -> list[Command]:
        own = [command for layer in self.stack for command in layer.commands]
        return own + [command for group in COMMANDS.values() for command in group]

    def command_for(self, *names: str | None) -> Command | None:
        return next((it for it in self.commands if set(names) & set(it.keys.split())), None)

    async def on_event(self, event: events.Event) -> None:
        # Keys are taken here, in order, so that text typed ahead lands in the dialog it is for.
        is_key = isinstance(event, events.Key) and not event.is_forwarded
        if isinstance(event, events.Key) and is_key:
            is_ours = len(self.screen_stack) == 1 or event.key in ("ctrl+c", "ctrl+q")
            if is_ours and (command := self.command_for(event.key, event.character)):
                return await self.perform(command)
        return await super().on_event(event)

    async def perform(self, command: Command) -> None:
        self.notice = None
        if inspect.isawaitable(result := command.do(self)):
            await result
        self.surface.redraw()

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for command in self.commands if len(self.screen_stack) <= 2 else ():
            yield SystemCommand(command.help, command.key_label, partial(self.perform, command))

    def show(self, view: Layer) -> None:
        self.view = view

    def remove(self, layer: Layer) -> None:
        self.layers.remove(layer)
        layer.close()

    def soon(self, change: Callable[[], object]) -> None:
        """From any thread: make a change on the screen's thread, then redraw."""
        self.post_message(events.Callback(partial(self._change, change)))

    def say(self, text: str, error: bool = False) -> None:
        notice = printable(text), "error" if error else "accent"
        self.soon(lambda: setattr(self, "notice", notice))

    def crash(self, error: Exception) -> None:
        self.soon(partial(_raise, error))

    def frame_ready(self) -> None:
        self.post_message(events.Callback(self._take_frame))

    def _change(self, change: Callable[[], object]) -> None:
        self._take_frame()
        change()
        self.surface.redraw()

    def _take_frame(self) -> None:
        if self.frame is not (frame := self.engine.publisher.frame) and self.is_running:
            self.frame = frame
            self.selection.follow(frame.report)
            for layer in (*self.layers, *self.views):
                layer.update()
            self.surface.redraw()


def _raise(error: Exception) -> None:
    raise error
