"""Changing the settings with single keys."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sarsa_tui.analysis import sentences
from sarsa_tui.learning.run import Run
from sarsa_tui.numbers import ladder, short
from sarsa_tui.settings import ALGORITHMS, Settings
from sarsa_tui.tui.commands import Command, on_engine
from sarsa_tui.tui.engine.engine import Engine
from sarsa_tui.tui.settings_form import settings_form

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp


_LADDERS = {"eta": ladder(-6, 0), "epsilon": [0, *ladder(-3, 0)], "beta": [0, *ladder(-2, 4)]}


def _climb(name: str, up: bool, engine: Engine) -> None:
    settings = engine.run.settings_now
    name = "beta" if name == "epsilon" and settings.softmax else name
    value, rungs = getattr(settings, name), _LADDERS[name]
    beyond = [rung for rung in rungs if (rung > value if up else rung < value)] or [value]
    engine.run.change(settings.changed({name: beyond[0 if up else -1]}))


def _switch_policy(engine: Engine) -> str:
    softmax = not engine.run.settings.softmax
    engine.run.change(
        replace(engine.run.settings_now, policy="softmax" if softmax else "epsilon-greedy")
    )
    return "Softmax: , and . now change β." if softmax else "ε-greedy: , and . now change ε."


def _next_rule(engine: Engine) -> None:
    following = ALGORITHMS[(ALGORITHMS.index(engine.run.settings.algorithm) + 1) % len(ALGORITHMS)]
    engine.run.change(replace(engine.run.settings_now, algorithm=following))


def _calm(app: SarsaApp) -> None:
    report = app.frame.report
    eta, weakest = sentences.calm_eta(report), sentences.first_to_go(report)
    if eta is None or weakest is None:
        return app.say(f"There is no critical η. {sentences.forecast(report)}")
    if eta >= report.run.settings_now.eta:
        return app.say(f"η is already at or below the {short(eta)} that this would set.")
    app.engine.submit(lambda engine: engine.run.change(replace(engine.run.settings_now, eta=eta)))
    if weakest[0] < eta:
        return app.say(f"η is {short(eta)}. Near-ties would need less, and may still flip.")
    return app.say(f"η is {short(eta)}, at which every state should be stable.")


def _start_from_exact(engine: Engine) -> str:
    engine.replace(Run(engine.run.world, replace(engine.run.settings, q0="exact")))
    return "Starting from Q°, as resets now will. u brings the earlier run back."


def _restart_window(engine: Engine) -> str:
    engine.run.restart_window()
    return "The averages start afresh from this step."


def _ask(app: SarsaApp) -> object:
    def accept(settings: Settings) -> None:
        app.engine.submit(partial(_apply, settings))

    return app.push_screen(settings_form("Settings", app.frame.world, app.frame.settings, accept))


def _apply(settings: Settings, engine: Engine) -> str | None:
    old = engine.run.settings
    if (settings.seed, settings.q0) == (old.seed, old.q0):
        engine.run.change(settings)
        return None
    engine.replace(Run(engine.run.world, settings))
    return "A new seed or first Q starts a new run. u brings the earlier one back."


COMMANDS = [
    Command("[", "Lower η", on_engine(partial(_climb, "eta", False)), "η"),
    Command("]", "Raise η", on_engine(partial(_climb, "eta", True)), "η"),
    Command(",", "Lower ε or β", on_engine(partial(_climb, "epsilon", False)), "ε/β"),
    Command(".", "Raise ε or β", on_engine(partial(_climb, "epsilon", True)), "ε/β"),
    Command("p", "Type exact settings", _ask),
    Command("k", "Set a stable η", _calm),
    Command("m", "ε-greedy or softmax", on_engine(_switch_policy)),
    Command("a", "Next update rule", on_engine(_next_rule)),
    Command("0", "Start again from Q°", on_engine(_start_from_exact)),
    Command("w", "Restart the averages", on_engine(_restart_window)),
]
