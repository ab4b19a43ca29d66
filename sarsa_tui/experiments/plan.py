"""What a sweep is to run, and the ranges that are offered for whatever is left out."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from sarsa_tui.analysis.exact import Exact, full_theory
from sarsa_tui.analysis.sentences import first_to_go
from sarsa_tui.errors import InputError
from sarsa_tui.learning.run import FOREVER
from sarsa_tui.numbers import count, ladder, short
from sarsa_tui.settings import DECLARATIONS, RULE_NAMES, TWO_POLICIES, Count, Settings, parse
from sarsa_tui.theory.results import Theory
from sarsa_tui.worlds.world import World

MAX_LINES, MAX_POINTS, MAX_RUNS = 200, 10_000, 10**6

_ETAS = ladder(-4, 0)[:-1]
_LEVELS = {"epsilon": (0.05, 0.1, 0.2, 0.5, 1.0), "beta": (0.5, 1.0, 2.0, 5.0, 10.0)}
_LONGEST_OFFER = 10**8  # steps in a run


class Line(NamedTuple):
    """The points that differ only in η. They share their theory, and a fit."""

    algorithm: str
    level: float  # ε, or β under softmax


class Cell(NamedTuple):
    line: Line
    eta: float


class Length(NamedTuple):
    """A number of steps, which may be divided by η."""

    steps: int
    per_eta: bool = False

    def __str__(self) -> str:
        power = len(str(self.steps)) - len(digits := str(self.steps).rstrip("0"))
        return (f"{digits}e{power}" if power > 3 else str(self.steps)) + "/η" * self.per_eta


@dataclass(frozen=True, eq=False)
class Plan:
    world: World
    settings: Settings  # what the points share; the seeds count up from this one's
    etas: tuple[float, ...]
    levels: tuple[float, ...]
    algorithms: tuple[str, ...]
    seeds: int
    length: Length | None
    episodes: int | None  # with a length as well, a run ends at whichever comes first

    @property
    def level_name(self) -> str:
        return _level_name(self.settings)

    @property
    def level_symbol(self) -> str:
        return DECLARATIONS[self.level_name].label

    @property
    def has_episodes(self) -> bool:
        return self.world.has_episodes_under(self.settings)

    @cached_property
    def lines(self) -> list[Line]:
        return [Line(rule, level) for rule in self.algorithms for level in self.levels]

    @cached_property
    def cells(self) -> list[Cell]:
        return [Cell(line, eta) for line in self.lines for eta in self.etas]

    @cached_property
    def work(self) -> int:
        return sum(map(self.work_at, self.etas)) * len(self.lines) * self.seeds

    @property
    def work_unit(self) -> str:
        return "episodes" if self.episodes else "steps"

    def settings_at(self, cell: Cell) -> Settings:
        algorithm, level = cell.line
        changes = {"eta": cell.eta, "algorithm": algorithm, self.level_name: level}
        return self.settings.changed(changes)

    def steps_at(self, eta: float) -> int:
        if self.length is None:
            return FOREVER
        return math.ceil(self.length.steps / eta) if self.length.per_eta else self.length.steps

    def work_at(self, eta: float) -> int:
        """The size of one run, in steps or else in episodes."""
        return min(self.steps_at(eta), self.episodes or FOREVER)

    def label(self, line: Line) -> str:
        rule = f"{RULE_NAMES[line.algorithm]}, " * (self.algorithms != ("sarsa",))
        return f"{rule}{self.level_symbol} {short(line.level)}"

    def describe(self) -> str:
        ends = [f"{self.length} steps"] * bool(self.length)
        ends += [f"{count(self.episodes or 0)} episodes"] * bool(self.episodes)
        return f"{self.seeds:,} seed{'s' * (self.seeds > 1)} of {' or '.join(ends)}"


def make_plan(
    world: World,
    settings: Settings,
    *,
    eta: Any = None,
    epsilon: Any = None,
    beta: Any = None,
    algorithm: Any = None,
    seeds: Any = None,
    steps: Any = None,
    episodes: Any = None,
    theory: Theory | None = None,
) -> Plan:
    """A range is a value, several, or text with commas. `theory` saves computing it again."""
    if epsilon is not None and beta is not None:
        raise InputError(TWO_POLICIES)
    algorithms = _several("algorithm", settings.algorithm if algorithm is None else algorithm)
    name = "beta" if beta is not None else "epsilon"
    if (given := epsilon if beta is None else beta) is not None:
        levels = _several(name, given)
        settings = settings.changed({name: levels[len(levels) // 2]})
    elif eta is None and len(algorithms) == 1:
        levels = _LEVELS[_level_name(settings)]
    else:
        levels = (getattr(settings, _level_name(settings)),)

    seeds = parse("seeds", Count(1, MAX_RUNS), 4 if seeds is None else seeds)
    episodes = None if episodes is None else parse("episodes", Count(1), episodes)
    length = _length(steps) if steps is not None else None if episodes else _offered_length(world)
    if eta is None:
        eta = _offered_etas(world, settings, theory or full_theory(world, settings))
    plan = Plan(world, settings, _several("eta", eta), levels, algorithms, seeds, length, episodes)
    _check(plan)
    return plan


def _check(plan: Plan) -> None:
    lines = len(plan.levels) * len(plan.algorithms)
    sizes = {
        f"combinations of rule and {plan.level_symbol}": (lines, MAX_LINES),
        "points": (lines * len(plan.etas), MAX_POINTS),
        "runs": (lines * len(plan.etas) * plan.seeds, MAX_RUNS),
    }
    for what, (size, limit) in sizes.items():
        if size > limit:
            raise InputError(f"this sweep has {size:,} {what}; the limit is {limit:,}")
    if plan.episodes:
        plan.world.require_episodes(plan.settings)


def _level_name(settings: Settings) -> str:
    return "beta" if settings.softmax else "epsilon"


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


def _offered_etas(world: World, settings: Settings, theory: Theory) -> list[float]:
    """Seven rungs of the 1-2-5 ladder: from a quarter of the critical η up, if time allows."""
    critical, _ = first_to_go(Exact(world, settings, theory, 0)) or (settings.eta / 2, 0)
    lowest = max(min(critical / 4, 0.005), _offered_length(world).steps / _LONGEST_OFFER)
    return [eta for eta in _ETAS if eta >= lowest][:7][::-1]
