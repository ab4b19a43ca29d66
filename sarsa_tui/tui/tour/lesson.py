"""A lesson file: a world, its settings, and cards that say what to press and what to look for."""

import math
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from sarsa_tui.analysis.report import Report, make_report
from sarsa_tui.errors import InputError, at, printable, suggestion
from sarsa_tui.learning.opening import open_world
from sarsa_tui.learning.run import Run
from sarsa_tui.settings import Settings
from sarsa_tui.tui.views import VIEWS, bellman
from sarsa_tui.worlds.world import World

BUNDLED = sorted(Path(__file__).with_name("lessons").glob("*.toml"))
PAGES = [page.title for page in bellman.PAGES]

Record = TypeVar("Record")


@dataclass(frozen=True)
class Claim:
    """About one figure of the report. Without a state or an action, it is about all of them."""

    figure: str = ""
    state: str = ""
    action: str = ""
    equals: str = ""
    above: float = -math.inf
    below: float = math.inf

    def holds(self, report: Report) -> bool:
        world = report.world
        if self.figure in report.summary:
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
    means: bool = False  # the grid shows ⟨Q⟩ in the place of Q
    press: str = ""  # the keys that the text asks for
    expect: tuple[Claim, ...] = ()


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
        blank = make_report(Run(world, settings, np.zeros(world.n_pairs)), None)
        cards = []
        for number, table in enumerate(file.card, 1):
            with at(f"card {number}"):
                cards.append(_checked(_record(Card, table), blank))
        return Lesson(file.title or printable(path.stem), world, settings, tuple(cards))


def _checked(card: Card, blank: Report) -> Card:
    choices = ("view", card.view, [view.title for view in VIEWS]), ("page", card.page, ["", *PAGES])
    for key, value, known in choices:
        if value not in known:
            raise InputError(
                f"{key} must be one of {', '.join(filter(None, known))}, not '{value}'"
            )
    if card.action:
        blank.world.pair(card.state, card.action)
    elif card.state:
        blank.world.state(card.state)
    for claim in card.expect:
        claim.holds(blank)
    return card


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
