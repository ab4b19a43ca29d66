"""n-step SARSA: a pair's update waits for n rewards, then learns from them and the pair reached.

When the episode ends or is cut, all waiting updates are made, the oldest first.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sarsa_tui.agents.rule import Rule
from sarsa_tui.agents.table import Step, Table, Terms, add
from sarsa_tui.arrays import Floats, Ints

if TYPE_CHECKING:
    from sarsa_tui.settings import Settings


class NStepSarsa(NamedTuple):
    waiting: Ints  # one number: how many entries of the next two are in use
    pairs: Ints  # n of them, the oldest first
    rewards: Floats

    def update(self, table: Table, step: Step) -> None:
        q, waiting = table.q, self.waiting[0] + 1
        self.pairs[waiting - 1], self.rewards[waiting - 1] = step.pair, step.reward

        while waiting == len(self.pairs) or (waiting and step.restarts):
            pair, total, discount = self.pairs[0], self.rewards[0], step.gamma
            for later in range(1, waiting):
                total += discount * self.rewards[later]
                discount *= step.gamma
                self.pairs[later - 1] = self.pairs[later]
                self.rewards[later - 1] = self.rewards[later]
            waiting -= 1

            delta = total + discount * q[step.next_pair] - q[pair]

            terms = Terms(total, discount, q[step.next_pair], q[pair])
            add(table, step, pair, step.eta * delta, terms)
        self.waiting[0] = waiting


def _fresh(settings: Settings, q: Floats) -> NStepSarsa:
    n = settings.n_step
    return NStepSarsa(np.zeros(1, np.int64), np.zeros(n, np.uint64), np.zeros(n))


def _is_valid(rule: NStepSarsa, pairs: int) -> bool:
    return bool(0 <= rule.waiting[0] < len(rule.pairs) and rule.pairs.max() < pairs)


RULE = Rule(
    "n-step SARSA",
    _fresh,
    parameters=("n_step",),
    own_symbols={"reward": "Σγᵏ·r", "discount": "γⁿ", "next_value": "Q(sₙ,aₙ)"},
    is_valid=_is_valid,
)
