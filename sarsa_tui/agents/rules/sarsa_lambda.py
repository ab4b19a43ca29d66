"""SARSA(λ): each δ also updates the pairs visited before, in proportion to their traces z.

A visit adds 1 to a pair's trace, or sets it to 1. Each step multiplies all traces by γ·λ, and a new
episode clears them. Only the live ones are listed, so a step's cost does not grow with the world.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sarsa_tui.agents.bits import Index
from sarsa_tui.agents.rule import Rule
from sarsa_tui.agents.table import DIVERGED, Step, Table, Terms, add
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.compiling import inlined

if TYPE_CHECKING:
    from sarsa_tui.settings import Settings

NEGLIGIBLE = 1e-8  # a smaller trace is dropped


class SarsaLambda(NamedTuple):
    lam: float
    accumulates: bool
    live: Ints  # one number: how many entries of the next two are in use
    pairs: Ints
    traces: Floats

    def update(self, table: Table, step: Step) -> None:
        q, earlier = table.q, self.live[0]
        terms = Terms(step.reward, step.gamma, q[step.next_pair], q[step.pair])
        delta = step.reward + step.gamma * q[step.next_pair] - q[step.pair]

        own_trace = 1.0
        for index in range(earlier):
            if self.accumulates and self.pairs[index] == step.pair:
                own_trace += self.traces[index]
        _add_share(table, step, step.pair, delta, own_trace, terms)

        self.live[0] = 0
        for index in range(earlier):
            pair, trace = self.pairs[index], self.traces[index]
            if pair != step.pair:
                _add_share(table, step, pair, delta, trace, terms)
                _keep_faded(self, step, pair, trace)
        _keep_faded(self, step, step.pair, own_trace)


@inlined
def _add_share(
    table: Table, step: Step, pair: Index, delta: float, trace: float, terms: Terms
) -> None:
    amount, value = step.eta * delta * trace, table.q[pair]
    if abs(value + amount) > DIVERGED:
        amount = math.copysign(DIVERGED, value + amount) - value
    add(table, step, pair, amount, terms, trace)


@inlined
def _keep_faded(rule: SarsaLambda, step: Step, pair: Index, trace: float) -> None:
    faded = step.gamma * rule.lam * trace
    if faded > NEGLIGIBLE and not step.restarts:
        rule.pairs[rule.live[0]], rule.traces[rule.live[0]] = pair, faded
        rule.live[0] += 1


def _fresh(settings: Settings, q: Floats) -> SarsaLambda:
    live, pairs, traces = np.zeros(1, np.int64), np.zeros(len(q), np.uint64), np.zeros(len(q))
    return SarsaLambda(settings.lam, settings.traces == "accumulating", live, pairs, traces)


def _is_valid(rule: SarsaLambda, pairs: int) -> bool:
    distinct = len(np.unique(rule.pairs[: rule.live[0]]))
    return bool(distinct == rule.live[0] and rule.pairs.max() < pairs)


RULE = Rule(
    "SARSA(λ)",
    _fresh,
    parameters=("lam", "traces"),
    formula="{before} + {eta}·{weight}·[{reward} + {discount}·{next_value} − {estimate}]",
    own_symbols={"weight": "z"},
    is_valid=_is_valid,
)
