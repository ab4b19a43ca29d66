"""Q-learning: learn from the best next action, whichever one is taken."""

from typing import NamedTuple

from sarsa_tui.agents.rule import Rule
from sarsa_tui.agents.table import Step, Table, Terms, add


class QLearning(NamedTuple):
    def update(self, table: Table, step: Step) -> None:
        q, pair, reward, gamma = table.q, step.pair, step.reward, step.gamma
        best = 0.0 if step.ends else q[table.rankings[step.next_state].greedy]

        delta = reward + gamma * best - q[pair]

        add(table, step, pair, step.eta * delta, Terms(reward, gamma, best, q[pair]))


RULE = Rule(
    "Q-learning",
    lambda settings, q: QLearning(),
    own_symbols={"next_value": "max Q(s′,·)"},
    off_policy=True,
    samples_next_action=False,
    has_predictions=True,
)
