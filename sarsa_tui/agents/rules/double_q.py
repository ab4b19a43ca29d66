"""Double Q-learning: a coin picks the table that learns. It chooses a′, and the other values it.

The run's own table is the mean of the two, so it moves by half of each update.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sarsa_tui.agents.bits import HALF_WIDTH, ONE, Bits, Index, below
from sarsa_tui.agents.ranking import Ranking, nth_tied, pairs_of
from sarsa_tui.agents.rule import Rule
from sarsa_tui.agents.table import DIVERGED, Step, Table, Terms, add, spare_bits
from sarsa_tui.arrays import Floats
from sarsa_tui.compiling import inlined

if TYPE_CHECKING:
    from sarsa_tui.settings import Settings


class DoubleQ(NamedTuple):
    tables: Floats  # two rows

    def update(self, table: Table, step: Step) -> None:
        pair, reward, gamma, bits = step.pair, step.reward, step.gamma, spare_bits(step)
        coin = (bits >> HALF_WIDTH) & ONE
        own, other = self.tables[coin], self.tables[ONE - coin]
        value = 0.0 if step.ends else other[_best(own, table.rankings[step.next_state], bits)]

        terms = Terms(reward, gamma, value, own[pair])
        own[pair] += step.eta * (reward + gamma * value - own[pair])

        add(table, step, pair, (own[pair] + other[pair]) / 2 - table.q[pair], terms, 0.5)


@inlined
def _best(q: Floats, state: Ranking, bits: Bits) -> Index:
    """Ties are broken at random."""
    best, ties = np.uint64(state.first), 0
    for pair in pairs_of(state):
        ties = 1 if q[pair] > q[best] else ties + (q[pair] == q[best])
        best = np.uint64(pair) if q[pair] > q[best] else best
    return nth_tied(q, best, below(bits, ties))


def _fresh(settings: Settings, q: Floats) -> DoubleQ:
    return DoubleQ(np.array([q, q]))


def _set_value(rule: DoubleQ, pair: int, value: float) -> None:
    rule.tables[:, pair] = value


RULE = Rule(
    "Double Q-learning",
    _fresh,
    formula="{before} + {weight}·{eta}·[{reward} + {discount}·{next_value} − {estimate}]",
    own_symbols={"weight": "½", "next_value": "Q₂(s′,argmax Q₁)", "estimate": "Q₁(s,a)"},
    off_policy=True,
    samples_next_action=False,
    is_valid=lambda rule, pairs: bool((np.abs(rule.tables) <= DIVERGED).all()),
    on_set_value=_set_value,
)
