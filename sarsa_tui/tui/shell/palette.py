"""A search over the keys that work now, the settings, the rules and the policies.

Textual's own palette searches in the background, and fails on keys that come before it is done.
"""

from collections.abc import Iterable, Iterator
from functools import partial

from textual.binding import ActiveBinding

from sarsa_tui.agents.policies import POLICIES, policy_named
from sarsa_tui.agents.rules import RULES, rule_named
from sarsa_tui.settings import ALIASES, DECLARATIONS
from sarsa_tui.tui.dialogs import Afterwards, Search
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.shell.keys import key_label


class Palette(Search[Afterwards]):
    heading = "Commands"
    placeholder = "Search the commands and settings"

    def __init__(self, bindings: Iterable[ActiveBinding]) -> None:
        super().__init__()
        self._commands = dict(self._all_commands(bindings))

    def find(self, typed: str) -> list[tuple[str, Afterwards]]:
        """Every word must occur. Fuzzy matching would find "alpha" in half of the commands."""
        words = typed.lower().split()
        found = [it for it in self._commands if all(word in _searched(it) for word in words)]
        found.sort(key=lambda it: not it[11:].lower().startswith(typed.lower()))
        return [(it, self._commands[it]) for it in found]

    def choose(self, choice: Afterwards) -> None:
        self.attempt(lambda: choice)

    def _all_commands(self, bindings: Iterable[ActiveBinding]) -> Iterator[tuple[str, Afterwards]]:
        for text, (node, binding, *_) in {it.tooltip: it for it in bindings if it.tooltip}.items():
            run = partial(self.app.call_later, self.app.run_action, binding.action, node)
            yield f"{key_label(binding):>9}  {text}", run
        for name, declared in DECLARATIONS.items():
            yield f"{'':11}Set {declared.label}: {declared.help}", Do("settings", name)
        for name in RULES:
            yield f"{'':11}Use the rule {rule_named(name).title}", Do("change", {"algorithm": name})
        for name in POLICIES:
            title = policy_named(name).title
            yield f"{'':11}Use the policy {title}", Do("change", {"policy": name})


def _searched(text: str) -> str:
    """A command that mentions η is found by "eta" and "alpha" too."""
    words = text.replace(",", " ").replace(":", " ").split()
    names = [name for name, declared in DECLARATIONS.items() if declared.label in words]
    return " ".join([text.lower(), *names, *(it for it in ALIASES if ALIASES[it] in names)])
