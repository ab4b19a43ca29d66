"""SARSA: learn from the action that is taken next."""

from typing import NamedTuple

from sarsa_tui.agents.rule import Rule
from sarsa_tui.agents.table import Step, Table, Terms, add


class Sarsa(NamedTuple):
    def update(self, table: Table, step: Step) -> None:
        q, pair, next_pair = table.q, step.pair, step.next_pair
        reward, gamma = step.reward, step.gamma

        delta = reward + gamma * q[next_pair] - q[pair]

        add(table, step, pair, step.eta * delta, Terms(reward, gamma, q[next_pair], q[pair]))


RULE = Rule("SARSA", lambda settings, q: Sarsa(), has_predictions=True)
