"""The learner's settings. Each is declared once, here, for files, the command line and the app."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from keyword import iskeyword
from typing import TYPE_CHECKING, Any, Self

from sarsa_tui.agents.policies import POLICIES, policy_named
from sarsa_tui.agents.rules import RULES, rule_named
from sarsa_tui.errors import InputError, suggestion
from sarsa_tui.kinds import Choice, Count, Declaration, FirstTable, Kind, Name, Number, parse

if TYPE_CHECKING:
    from sarsa_tui.agents.policy import Policy
    from sarsa_tui.agents.rule import Rule

SMALLEST_ETA = 1e-12


def _declare(default: object, label: str, kind: Kind, help: str) -> Any:
    return field(default=default, metadata={"declaration": Declaration(label, kind, help)})


@dataclass(frozen=True)
class Settings:
    """How a run learns. Values may be given as text; all are checked on construction."""

    eta: float = _declare(0.05, "η", Number(SMALLEST_ETA, 1), "Learning rate.")
    epsilon: float = _declare(0.1, "ε", Number(0, 1), "Chance to explore; selects ε-greedy.")
    beta: float = _declare(2.0, "β", Number(0, 1e12), "Inverse temperature; selects softmax.")
    gamma: float = _declare(0.9, "γ", Number(0, 1), "Discount.")
    policy: str = _declare("epsilon-greedy", "policy", Choice(POLICIES), "How to act.")
    algorithm: str = _declare("sarsa", "rule", Choice(RULES), "The update rule.")
    explore: str = _declare(
        "all", "explore", Choice(("all", "others")), "'others' never explores the greedy action."
    )
    start: str = _declare("world", "start", Name(), "'world', 'anywhere' or a state's name.")
    max_steps: int = _declare(0, "max steps", Count(), "Cut episodes at this length; 0: never.")
    eta_decay: int = _declare(0, "η decay", Count(), "η falls as 1/(1 + steps/this); 0: never.")
    epsilon_decay: int = _declare(0, "ε decay", Count(), "ε falls as 1/(1 + steps/this); 0: never.")
    q0: float | str = _declare(
        0.0, "first Q", FirstTable(), "A number, 'exact' for Q°, or a CSV file of Q-values."
    )
    seed: int = _declare(0, "seed", Count(), "Seed of the random numbers.")
    omega: float = _declare(5.0, "ω", Number(1e-9, 1e12), "How greedy it is; selects mellowmax.")
    lam: float = _declare(0.9, "λ", Number(0, 1), "How long the traces of sarsa-lambda last.")
    traces: str = _declare(
        "replacing",
        "traces",
        Choice(("accumulating", "replacing")),
        "Whether a visit adds 1 to a trace, or sets it to 1.",
    )
    n_step: int = _declare(4, "n", Count(1, 1024), "The rewards in a target of n-step-sarsa.")

    def __post_init__(self) -> None:
        for name, declaration in DECLARATIONS.items():
            object.__setattr__(self, name, parse(name, declaration.kind, getattr(self, name)))

    @property
    def rule(self) -> "Rule":
        return rule_named(self.algorithm)

    @property
    def behaviour(self) -> "Policy":
        """The policy that the agent acts by."""
        return policy_named(self.policy)

    @property
    def target(self) -> Self:
        """The settings of the policy whose values the rule learns."""
        return self.changed({"epsilon": 0}) if self.rule.off_policy else self

    @property
    def q0_file(self) -> str | None:
        """The file that holds the first table, if q0 names one."""
        return self.q0 if isinstance(self.q0, str) and self.q0 != "exact" else None

    @property
    def in_use(self) -> list[str]:
        """The names of the settings, without those of other rules and policies."""
        others = {name for rule in RULES for name in rule_named(rule).parameters}
        others |= {name for policy in POLICIES for name in policy_named(policy).parameters}
        others -= {*self.rule.parameters, *self.behaviour.parameters}
        return [name for name in DECLARATIONS if name not in others]

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with these values. Giving ε, β or ω selects its policy."""
        values = {ALIASES.get(name, name): value for name, value in changes.items()}
        for name in values:
            if name not in DECLARATIONS:
                raise InputError(f"unknown setting '{name}'{suggestion(name, DECLARATIONS)}")
        if selected := selected_policies(values):
            values.setdefault("policy", selected[-1])
        return replace(self, **values)


DECLARATIONS: dict[str, Declaration] = {
    setting.name: setting.metadata["declaration"] for setting in fields(Settings)
}
ALIASES = {"alpha": "eta", "lambda": "lam"}


def flags_of(name: str) -> list[str]:
    """How an option is spelt on the command line."""
    spellings = [name, *(alias for alias, meant in ALIASES.items() if meant == name)]
    # Python cannot call a setting `lambda`, but the command line can.
    spellings = [it for it in spellings if iskeyword(it)] or spellings
    return ["--" + spelling.replace("_", "-") for spelling in spellings]


def selected_policies(names: Collection[str]) -> list[str]:
    """The policies whose parameter is among these settings."""
    return [policy for policy in POLICIES if policy_named(policy).parameter in names]


def refuse_idle_parameters(names: Collection[str], settings: Settings) -> None:
    """Refuses a parameter such as λ that would have no effect, unless a rule was named too."""
    if "algorithm" in names:
        return
    for rule in RULES:
        for name in {ALIASES.get(it, it) for it in names} & {*rule_named(rule).parameters}:
            if name not in settings.in_use:
                label, title = DECLARATIONS[name].label, settings.rule.title
                raise InputError(f"{title} does not use {label}: add --algorithm {rule}")


def refuse_two_policies(names: Collection[str]) -> None:
    selected = [policy_named(policy) for policy in selected_policies(names)]
    if len(selected) > 1 and "policy" not in names:
        clash = " and ".join(f"{policy.parameter} selects {policy.title}" for policy in selected)
        raise InputError(f"{clash}: give one of them")
