"""Choosing the agent's actions by hand."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from sarsa_tui.tui.commands import Command, Layer, on_engine
from sarsa_tui.tui.engine.engine import Engine
from sarsa_tui.tui.symbols import action_label, state_label
from sarsa_tui.worlds.grid import MOVES

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp


def _take(action: str, engine: Engine) -> None:
    engine.pause()
    run, engine.close_up = engine.run, True
    run.advance(0)
    state = int(run.world.pair_state[run.moment().pair])
    pairs = run.world.pairs(state)
    is_forced = pairs.stop - pairs.start == 1
    run.drive(pairs.start if is_forced else run.world.pair(run.world.state_names[state], action))


class Drive(Layer):
    title = "Driving"

    def __init__(self, app: SarsaApp) -> None:
        super().__init__(app)
        self._world, self._steps = app.frame.world, -1
        leave = Command("escape d", "Stop driving", lambda app: app.remove(self), "stop")
        if self._world.cells is not None:
            moves = [
                Command(way, f"Go {way}", on_engine(partial(_take, way)), "go") for way in MOVES
            ]
        else:
            moves = [
                Command("up left", "Previous action", partial(self._choose, -1), "choose"),
                Command("down right", "Next action", partial(self._choose, 1), "choose"),
                Command("enter", "Take the action", self._take_selected, "go"),
            ]
        self.commands = [*moves, leave]
        app.engine.submit(Engine.pause)

    def hint(self) -> str:
        world, selection = self.app.frame.world, self.app.selection
        if world.cells is not None:
            return "You drive: an arrow takes that action. Your steps stay out of the averages."
        state, action = state_label(world, selection.state), action_label(world, selection.pair)
        return f"You drive, in {state}: ↑ and ↓ choose, enter takes {action}."

    def update(self) -> None:
        """On a grid, the state that was just updated is shown; elsewhere the one to choose in."""
        app, now = self.app, self.app.frame.now
        if app.frame.world is not self._world:
            app.remove(self)
        elif now.steps != self._steps and now.pair is not None:
            is_behind = self._world.cells is not None and self._steps >= 0 and len(now.updates)
            app.selection.pair = int(now.updates[-1]["pair"]) if is_behind else now.pair
            self._steps = now.steps

    def _choose(self, by: int, app: SarsaApp) -> None:
        if app.frame.agent_state is not None:
            app.selection.select(app.frame.agent_state)
        app.selection.next_action(by)

    def _take_selected(self, app: SarsaApp) -> None:
        app.engine.submit(partial(_take, self._world.action_name(app.selection.pair)))


def _start(app: SarsaApp) -> None:
    app.show(app.views[0])
    app.layers.append(Drive(app))


COMMANDS = [Command("d", "Drive the agent by hand", _start)]
