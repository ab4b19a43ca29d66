"""A lesson file: a world, its settings, and cards that say what to press and what to look for."""

import math
import tomllib
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from sarsa_tui.analysis.report import make_report
from sarsa_tui.errors import InputError, at, printable, suggestion
from sarsa_tui.kinds import Count, parse
from sarsa_tui.learning.opening import open_world
from sarsa_tui.learning.run import Run
from sarsa_tui.live.frame import Frame, Status
from sarsa_tui.settings import Settings
from sarsa_tui.tui.views import Place, find_place
from sarsa_tui.worlds.world import World

BUNDLED = sorted(Path(__file__).with_name("lessons").glob("*.toml"))

Record = TypeVar("Record")


@dataclass(frozen=True)
class Claim:
    """About one figure. Without a state or an action, it is about all of them."""

    figure: str = ""
    state: str = ""
    action: str = ""
    equals: str = ""
    above: float = -math.inf
    below: float = math.inf

    def holds(self, frame: Frame) -> bool:
        report, world = frame.report, frame.world
        if self.figure == "stable_below":  # the measured limit is no part of the report
            state = world.state(self.state) if self.state else None
            bounds = frame.limit and (frame.limit if state is None else frame.limit.of(state))
            values = np.array([(bounds and bounds.stable_below) or np.nan])
        elif self.figure in report.summary:
            values = np.array([report.summary[self.figure]])
        elif self.action:
            values = _column(self.figure, report.pairs)[[world.pair(self.state, self.action)]]
        elif self.figure in report.states:
            values = report.states[self.figure][[world.state(self.state)] if self.state else ...]
        else:
            pairs = world.pairs(world.state(self.state)) if self.state else ...
            values = _column(self.figure, report.states | report.pairs)[pairs]
        if self.equals or values.dtype.kind not in "iuf":
            return bool((values.astype(str) == self.equals).all())
        return bool(((values > self.above) & (values < self.below)).all())


def _column(figure: str, columns: dict[str, np.ndarray]) -> np.ndarray:
    if figure not in columns:
        raise InputError(f"unknown figure '{figure}'{suggestion(figure, columns)}")
    return columns[figure]


@dataclass(frozen=True)
class Card:
    text: str = ""
    view: str = "Lab"
    page: str = ""  # of the Bellman view
    state: str = ""
    action: str = ""
    steps: int = 0  # the run is taken at least this far
    means: bool = False  # the grid shows ⟨Q⟩ in the place of Q
    press: str = ""  # the keys that the text asks for
    expect: tuple[Claim, ...] = ()

    def place(self, world: World) -> Place:
        find_place(world, self.view)
        return find_place(world, self.page or self.view, self.state, self.action)


@dataclass(frozen=True)
class _File:
    title: str = ""
    world: str = ""
    settings: Any = None
    card: Any = None


@dataclass(frozen=True)
class Lesson:
    title: str
    world: World
    settings: Settings
    cards: tuple[Card, ...]


def bundled_lessons() -> list[Lesson]:
    return [read_lesson(path) for path in BUNDLED]


def read_lesson(path: Path) -> Lesson:
    with at(str(path)):
        try:
            file = _record(_File, tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
            raise InputError(getattr(error, "strerror", None) or str(error)) from None
        if not (file.world and file.card and isinstance(file.card, list)):
            raise InputError("a lesson needs a world and at least one [[card]]")
        if not isinstance(file.settings, dict | None):
            raise InputError("[settings] must be a table")
        beside = path.parent / file.world
        world, settings = open_world(
            beside if beside.is_file() else file.world, **file.settings or {}
        )
        run = Run(world, settings, np.zeros(world.n_pairs))
        blank = Frame(make_report(run, None), run.moment(), Status())
        cards = []
        for number, table in enumerate(file.card, 1):
            with at(f"card {number}"):
                cards.append(_checked(_record(Card, table), blank))
        return Lesson(file.title or printable(path.stem), world, settings, tuple(cards))


def _checked(card: Card, blank: Frame) -> Card:
    card.place(blank.world)
    for claim in card.expect:
        claim.holds(blank)
    return replace(card, steps=parse("steps", Count(), card.steps))


def _record(kind: type[Record], table: object) -> Record:
    """A dataclass from a TOML table. Each value must be of its default's kind."""
    defaults = {field.name: field.default for field in fields(kind)}  # type: ignore[arg-type]
    if not isinstance(table, dict):
        raise InputError(f"a {kind.__name__.lower()} must be a table")
    values = {}
    for key, value in table.items():
        if key not in defaults:
            raise InputError(f"unknown key '{key}'{suggestion(key, defaults)}")
        if key == "expect":
            value = tuple(
                _record(Claim, it) for it in (value if isinstance(value, list) else [value])
            )
        elif isinstance(defaults[key], str):
            value = printable(" ".join(str(value).split()))
        elif isinstance(defaults[key], float) and not isinstance(value, int | float):
            raise InputError(f"{key} must be a number, not '{value}'")
        values[key] = value
    return kind(**values)
