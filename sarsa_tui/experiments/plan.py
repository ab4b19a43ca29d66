"""What a sweep is to run, and the ranges that are offered for whatever is left out.

A point is one combination of settings. The points that differ only in η form a row of the map.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from sarsa_tui.agents.policies import POLICIES, policy_named
from sarsa_tui.agents.rules import RULES, rule_named
from sarsa_tui.errors import InputError
from sarsa_tui.experiments import SWEPT
from sarsa_tui.experiments.curves import CurveKind, curve_kind
from sarsa_tui.kinds import Count, parse
from sarsa_tui.learning.layout import FOREVER
from sarsa_tui.numbers import counted, ladder, short, typed
from sarsa_tui.settings import DECLARATIONS, Settings, refuse_two_policies
from sarsa_tui.worlds.world import World

MAX_ROWS, MAX_POINTS, MAX_RUNS = 200, 10_000, 10**6

_OFFERED_CHANCES, _OFFERED_SCALES = (0.05, 0.1, 0.2, 0.5, 1.0), (0.5, 1.0, 2.0, 5.0, 10.0)
_OFFERED_ETAS, _USUAL_LOWEST_ETA = ladder(-4, 0)[:-1], 0.005
_LONGEST_OFFER = 10**8  # steps in a run

Ranges = Mapping[str, tuple[Any, ...]]


class Length(NamedTuple):
    """A number of steps, which may be divided by η."""

    steps: int
    per_eta: bool = False

    def __str__(self) -> str:
        power = len(str(self.steps)) - len(digits := str(self.steps).rstrip("0"))
        number = f"{digits}e{power}" if power > 3 else str(self.steps)
        return f"{number}/η" if self.per_eta else number


@dataclass(frozen=True, eq=False)
class Plan:
    world: World
    settings: Settings  # what the points share; the seeds count up from this one's
    ranges: Ranges  # η, the rules, and the parameters of those and of the policy
    seeds: int
    length: Length | None
    episodes: int | None  # with a length as well, a run ends at whichever comes first
    curve: CurveKind
    is_about_curve: bool  # one was asked for, so it comes before stability

    @property
    def etas(self) -> tuple[float, ...]:
        return self.ranges["eta"]

    @property
    def has_episodes(self) -> bool:
        return self.world.has_episodes_under(self.settings)

    @cached_property
    def rows(self) -> tuple[Settings, ...]:
        """Their η means nothing. A rule has rows only for its own parameters."""
        return tuple(
            replace(self.settings, **dict(zip(ranges, values, strict=True)))
            for ranges in self._ranges_by_rule()
            for values in product(*ranges.values())
        )

    @cached_property
    def n_rows(self) -> int:
        return sum(math.prod(map(len, ranges.values())) for ranges in self._ranges_by_rule())

    @property
    def size(self) -> int:
        """The number of points."""
        return self.n_rows * len(self.etas)

    @cached_property
    def work(self) -> int:
        return sum(map(self.work_at, self.etas)) * self.n_rows * self.seeds

    @property
    def work_unit(self) -> str:
        return "episodes" if self.episodes else "steps"

    def settings_at(self, row: Settings, eta: float) -> Settings:
        return replace(row, eta=eta)

    def steps_at(self, eta: float) -> int:
        if self.length is None:
            return FOREVER
        return math.ceil(self.length.steps / eta) if self.length.per_eta else self.length.steps

    def work_at(self, eta: float) -> int:
        """The size of one run, in steps or else in episodes."""
        return min(self.steps_at(eta), self.episodes or FOREVER)

    def is_for(self, world: World, settings: Settings) -> bool:
        """Whether it has this world, and these settings apart from those that it sweeps."""
        swept = {name: getattr(self.settings, name) for name in SWEPT}
        return world.is_renaming_of(self.world) and replace(settings, **swept) == self.settings

    def label(self, row: Settings) -> str:
        """What sets the row apart from the others."""
        names = [name for name in row_names(row) if len(self.ranges[name]) > 1]
        return _describe(row, names or [row.behaviour.parameter])

    def describe_shared(self) -> str:
        """The settings that all rows have in common."""
        used = dict.fromkeys(name for row in self.rows for name in row_names(row))
        shared = [name for name in used if len(self.ranges[name]) == 1]
        values = replace(self.settings, **{name: self.ranges[name][0] for name in shared})
        return _describe(values, [*shared, "gamma"])

    def describe(self) -> str:
        ends = (
            [f"{self.length} steps" if self.length != Length(1) else "1 step"]
            if self.length
            else []
        )
        if self.episodes:
            ends.append(counted(self.episodes, "episode"))
        return f"{counted(self.seeds, 'seed')} of {' or '.join(ends)}"

    def fields(self) -> dict[str, tuple[str, str, str]]:
        """A label, a text and a hint for each argument of make_plan, to fill a form with."""

        def field(name: str, hint: str) -> tuple[str, tuple[str, str, str]]:
            text = ", ".join(map(typed, self.ranges.get(name, ())))
            return name, (DECLARATIONS[name].label, text, hint)

        own = (
            field(name, f"For {rule_named(rule).title}.")
            for rule in RULES
            for name in rule_named(rule).parameters
            if name in SWEPT
        )
        curve = self.curve.name if self.is_about_curve else ""
        return dict(
            [
                field("eta", "Commas between them. Empty: around the limit."),
                field(self.settings.behaviour.parameter, "A row of the map for each."),
                field("algorithm", f"Any of {', '.join(RULES)}."),
                *own,
            ]
        ) | {
            "seeds": ("seeds", str(self.seeds), "Runs for each point."),
            "steps": ("steps", str(self.length or ""), "Such as 1e6, or 4e4/eta to grow as 1/η."),
            "episodes": ("episodes", str(self.episodes or ""), "With steps, whichever ends first."),
            "curve": ("curve", curve, "return, error, or STATE:ACTION for an action's share."),
        }

    def _ranges_by_rule(self) -> Iterable[Ranges]:
        for rule in self.ranges["algorithm"]:
            names = row_names(replace(self.settings, algorithm=rule))
            yield {name: self.ranges[name] for name in names} | {"algorithm": (rule,)}


def row_names(settings: Settings) -> list[str]:
    """The settings, η aside, that can be swept under this rule and policy."""
    names = ("algorithm", *settings.rule.parameters, settings.behaviour.parameter)
    return [name for name in names if name in SWEPT]


def make_plan(
    world: World,
    settings: Settings,
    *,
    limit: float | None = None,
    seeds: Any = None,
    steps: Any = None,
    episodes: Any = None,
    curve: Any = None,
    **given: Any,
) -> Plan:
    """A range is a value, several, or text with commas. The offered η go around `limit`."""
    ranges = {name: _several(name, it) for name, it in given.items() if _is_given(it)}
    refuse_two_policies(ranges)
    for name in ranges.keys() & {policy_named(policy).parameter for policy in POLICIES}:
        settings = settings.changed({name: ranges[name][len(ranges[name]) // 2]})
    ranges.setdefault("algorithm", _rules_for(ranges, settings))

    used = {"eta"}.union(
        *(row_names(replace(settings, algorithm=it)) for it in ranges["algorithm"])
    )
    for name in ranges.keys() - used:
        if len(ranges.pop(name)) > 1:
            label, rules = DECLARATIONS[name].label, " or ".join(_rules_with(name))
            raise InputError(f"{label} has several values, but only {rules} uses it")
    if "eta" not in ranges:
        if all(len(values) == 1 for values in ranges.values()) and not _is_given(curve):
            ranges.setdefault(settings.behaviour.parameter, _offered_levels(settings))
        ranges["eta"] = offered_etas(world, settings.eta / 2 if limit is None else limit)

    episodes = parse("episodes", Count(1), episodes) if _is_given(episodes) else None
    plan = Plan(
        world=world,
        settings=settings,
        ranges={it: ranges.get(it, (getattr(settings, it),)) for it in SWEPT if it in used},
        seeds=parse("seeds", Count(1, MAX_RUNS), seeds if _is_given(seeds) else 4),
        length=_length(steps) if _is_given(steps) else None if episodes else _offered_length(world),
        episodes=episodes,
        curve=curve_kind(world, settings, curve if _is_given(curve) else "return"),
        is_about_curve=_is_given(curve),
    )
    _check(plan)
    return plan


def offered_etas(world: World, limit: float) -> tuple[float, ...]:
    """Seven rungs of the 1-2-5 ladder, from well below the limit if time allows."""
    affordable = _offered_length(world).steps / _LONGEST_OFFER
    lowest = max(min(limit / 8, _USUAL_LOWEST_ETA), affordable)
    return tuple([eta for eta in _OFFERED_ETAS if eta >= lowest][:7][::-1])


def _is_given(value: object) -> bool:
    """An empty field of a form is left out."""
    return value is not None and not (isinstance(value, str) and not value)


def _check(plan: Plan) -> None:
    sizes = {
        "rows": (plan.n_rows, MAX_ROWS),
        "points": (plan.size, MAX_POINTS),
        "runs": (plan.size * plan.seeds, MAX_RUNS),
    }
    for what, (size, limit) in sizes.items():
        if size > limit:
            raise InputError(f"this sweep has {size:,} {what}; the limit is {limit:,}")
    if plan.episodes:
        plan.world.require_episodes(plan.settings)


def _rules_with(parameter: str) -> list[str]:
    return [rule for rule in RULES if parameter in rule_named(rule).parameters]


def _rules_for(ranges: Ranges, settings: Settings) -> tuple[str, ...]:
    """The settings' own rule, unless the ranges are those of others."""
    owners = [rules for rules in map(_rules_with, ranges) if rules]
    chosen = (settings.algorithm if settings.algorithm in it else it[0] for it in owners)
    return tuple(dict.fromkeys(chosen)) or (settings.algorithm,)


def _describe(settings: Settings, names: list[str]) -> str:
    def text(name: str) -> str:
        label, value = DECLARATIONS[name].label, getattr(settings, name)
        if name == "algorithm":
            return settings.rule.title
        return f"{value} {label}" if isinstance(value, str) else f"{label} {short(value, 6)}"

    return ", ".join(map(text, names))


def _several(name: str, given: Any) -> tuple[Any, ...]:
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    words = [word for item in items for word in str(item).split(",")] or [""]
    return tuple(dict.fromkeys(parse(name, DECLARATIONS[name].kind, word) for word in words))


def _length(steps: Any) -> Length:
    number, slash, divisor = str(steps).partition("/")
    if slash and divisor.strip().lower() not in ("eta", "η", "alpha"):
        raise InputError(f"steps must be a number such as 1e6 or 4e4/eta, not '{steps}'")
    return Length(parse("steps", Count(1), number), bool(slash))


def _offered_length(world: World) -> Length:
    """A value forgets in about 1/η of its own updates, and the rare ones have to settle too."""
    return Length(int(float(f"{min(max(1000 * world.n_pairs, 4e4), 5e6):.1g}")), per_eta=True)


def _offered_levels(settings: Settings) -> tuple[float, ...]:
    kind: Any = DECLARATIONS[settings.behaviour.parameter].kind
    return _OFFERED_CHANCES if kind.high == 1 else _OFFERED_SCALES
