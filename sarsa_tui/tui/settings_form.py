"""A form for exact values, made from the declarations of the settings."""

from collections.abc import Callable
from functools import partial

from sarsa_tui.settings import DECLARATIONS, Choice, Settings
from sarsa_tui.tui.dialogs import Field, Form
from sarsa_tui.worlds.world import World


def settings_form(
    heading: str, world: World, settings: Settings, accept: Callable[[Settings], object]
) -> Form:
    fields = {}
    for name, declared in DECLARATIONS.items():
        words = declared.kind.words if isinstance(declared.kind, Choice) else ()
        aside = ", ".join(words) or declared.help
        fields[name] = Field(declared.label, getattr(settings, name), aside, words)

    def parse(typed: dict[str, str]) -> Callable[[], object]:
        new = settings.changed({k: text for k, text in typed.items() if text != fields[k].text})
        world.start_for(new)
        return partial(accept, new)

    return Form(heading, fields, parse)
