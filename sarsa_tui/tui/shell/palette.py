"""Textual's command palette, over the keys that work now, the settings, rules and policies."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial

from textual.binding import Binding
from textual.command import CommandList, CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from sarsa_tui.agents.policies import POLICIES, policy_named
from sarsa_tui.agents.rules import RULES, rule_named
from sarsa_tui.settings import ALIASES, DECLARATIONS
from sarsa_tui.tui.messages import Do
from sarsa_tui.tui.shell.keys import key_label
from sarsa_tui.tui.themes import content


class Commands(Provider):
    async def discover(self) -> Hits:
        for text, key, run in self._commands():
            yield DiscoveryHit(_row(text, key), run, text)

    async def search(self, query: str) -> Hits:
        """Every word must occur. Fuzzy matching would find "alpha" in half of the commands."""
        words = query.lower().split()
        for text, key, run in self._commands():
            searched = f"{text} {_other_names(text)}".lower()
            if all(word in searched for word in words):
                yield Hit(1 / (1 + searched.index(words[0])), _row(text, key), run, text)

    def _commands(self) -> Iterator[tuple[str, str, Callable[[], object]]]:
        def do(*arguments: object) -> Callable[[], object]:
            return partial(self.screen.post_message, Do(*arguments))  # type: ignore[arg-type]

        seen = set()
        for node, binding, _, text in self.screen.active_bindings.values():
            if text and text not in seen:
                seen.add(text)
                yield text, key_label(binding), partial(self.app.run_action, binding.action, node)
        for name, declared in DECLARATIONS.items():
            yield f"Set {declared.label}: {declared.help}", "", do("settings", name)
        for name in RULES:
            yield f"Use the rule {rule_named(name).title}", "", do("change", {"algorithm": name})
        for name in POLICIES:
            yield f"Use the policy {policy_named(name).title}", "", do("change", {"policy": name})


class Palette(CommandPalette):
    BINDINGS = [Binding("enter", "accept", priority=True)]

    def __init__(self) -> None:
        super().__init__([Commands], placeholder="Search the commands and settings")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Textual's list fails on a page key while it is empty."""
        return action != "command_list" or self._has_choice()

    async def action_accept(self) -> None:
        """Enter may come before the search has ended."""
        while any(it.node is self and not it.is_finished for it in self.workers):
            await asyncio.sleep(0.01)
        if self._has_choice():
            self.query_one(CommandList).action_select()

    def _has_choice(self) -> bool:
        return any(it.highlighted is not None and it.size.height for it in self.query(CommandList))


def _row(text: str, key: str) -> Content:
    return content((f"{key:>9}  ", "accent bold"), text)


def _other_names(text: str) -> str:
    """A command that mentions η is found by "eta" and "alpha" too."""
    words = text.replace(",", " ").replace(":", " ").split()
    names = [name for name, declared in DECLARATIONS.items() if declared.label in words]
    return " ".join(names + [alias for alias, name in ALIASES.items() if name in names])
