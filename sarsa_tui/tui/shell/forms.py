"""The small dialogs that ask for settings, a distance or a value."""

from collections.abc import Callable
from functools import partial

from sarsa_tui.errors import InputError
from sarsa_tui.kinds import Count, Number, parse
from sarsa_tui.live.browsing import typed_path
from sarsa_tui.live.frame import Frame
from sarsa_tui.numbers import short
from sarsa_tui.settings import DECLARATIONS, Settings
from sarsa_tui.tui.dialogs import Afterwards, Field, Form, Prompt
from sarsa_tui.tui.messages import Do
from sarsa_tui.worlds.world import World


def settings_form(
    heading: str, world: World, settings: Settings, accept: Callable[[dict[str, str]], object]
) -> Form:
    """`accept` gets what was changed. The settings of other rules and policies come last."""
    names = dict.fromkeys([*settings.in_use, *DECLARATIONS])
    fields = {name: Field.declared(DECLARATIONS[name], getattr(settings, name)) for name in names}

    def parsed(texts: dict[str, str]) -> Afterwards:
        changes = {name: text for name, text in texts.items() if text != fields[name].text}
        world.start_for(settings.changed(changes))  # refuses what is not valid
        return partial(accept, changes)

    return Form(heading, fields, parsed)


def distance_prompt(frame: Frame) -> Prompt:
    def parsed(text: str) -> Do:
        text = text.strip().lower()
        number, _, unit = text.rpartition(" ")
        if number and "episodes".startswith(unit):
            return Do("step", "episodes", parse("episodes", Count(), number))
        if number and "back".startswith(unit):
            if frame.other:
                raise InputError("a comparison cannot go back")
            return Do("back", parse("steps", Count(), number))
        number = text.removesuffix("steps").removesuffix("step")
        return Do("step", "steps", parse("steps", Count(), number))

    if frame.other:
        usual = "500 episodes" if frame.report.run.has_episodes else "1e5"
        return Prompt("How far, for both?", "For example 5000, 1e6 or 500 episodes.", usual, parsed)
    examples = "For example 5000, 1e6, 10M, 500 episodes or 1000 back."
    return Prompt("How many steps?", examples, "1e6", parsed)


def value_prompt(frame: Frame, pair: int) -> Prompt:
    world = frame.world
    state, action = world.state_names[world.pair_state[pair]], world.action_name(pair)

    def parsed(text: str) -> Do:
        return Do("set_value", state, action, parse("Q", Number(), text))

    now = short(frame.now.q[pair], 12)
    return Prompt(f"Q({state}, {action})", "A new value restarts the averages.", now, parsed)


def replay_prompt() -> Prompt:
    explanation = "The name of a CSV file with the columns state, action, reward and next_state."
    return Prompt("Replay steps", explanation, "", lambda text: Do("replay", typed_path(text)))
