"""Expected SARSA: learn from the policy's mean over the next actions, rather than from one draw."""

from typing import NamedTuple

from sarsa_tui.agents.rule import Rule
from sarsa_tui.agents.table import Step, Table, Terms, add, expected_value


class ExpectedSarsa(NamedTuple):
    def update(self, table: Table, step: Step) -> None:
        q, pair, reward, gamma = table.q, step.pair, step.reward, step.gamma
        mean = 0.0
        if not step.ends:
            mean = expected_value(table, table.rankings[step.next_state], step.age)

        delta = reward + gamma * mean - q[pair]

        add(table, step, pair, step.eta * delta, Terms(reward, gamma, mean, q[pair]))


RULE = Rule(
    "Expected SARSA",
    lambda settings, q: ExpectedSarsa(),
    own_symbols={"next_value": "Σπ·Q(s′,·)"},
    samples_next_action=False,
    has_predictions=True,
)
