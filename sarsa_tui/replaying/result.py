"""A replay: given steps, a run before them and the run after them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sarsa_tui.arrays import Floats
from sarsa_tui.display import HasQ
from sarsa_tui.errors import InputError, at
from sarsa_tui.kinds import parse
from sarsa_tui.learning.first_table import named_entries
from sarsa_tui.learning.layout import Records
from sarsa_tui.learning.log import empty_log
from sarsa_tui.learning.opening import open_run
from sarsa_tui.learning.run import Run
from sarsa_tui.progress import busy
from sarsa_tui.replaying.implied_world import implied_world
from sarsa_tui.replaying.matching import matched
from sarsa_tui.settings import DECLARATIONS, Settings
from sarsa_tui.worlds.formats.q_table import QTable, read_q_table
from sarsa_tui.worlds.formats.steps import read_steps
from sarsa_tui.worlds.world import World

_UPDATES_AT_A_TIME = 1 << 16


@dataclass(frozen=True, eq=False, repr=False)
class Replay(HasQ):
    name: str
    start: Run  # it is only ever copied
    steps: Records  # see layout.STEP

    @property
    def world(self) -> World:
        return self.start.world

    @property
    def settings(self) -> Settings:
        return self.start.settings

    @cached_property
    def run(self) -> Run:
        """After the last step. It can go on by itself."""
        run = self.start.copy()
        run.follow(self.steps)
        return run

    @property
    def q(self) -> Floats:
        return self.run.q

    def updates(self) -> Iterator[Records]:
        """In parts (see layout.UPDATE), since with traces they may not all fit in memory."""
        run, done, size = self.start, 0, 1024
        room = max(_UPDATES_AT_A_TIME, self.world.n_pairs)  # enough for any one step
        while done < len(self.steps):
            trial = run.copy()
            trial.log = empty_log(room)
            trial.follow(self.steps[done : done + size])
            if (count := int(trial.log.written[0])) > room:
                size //= 2
                continue
            yield trial.log.updates[:count]
            trial.log = empty_log()
            run, done = trial, done + size
            size *= 2 if 2 * count <= room else 1


def open_replay(path: str | os.PathLike[str], world: Any = None, **options: Any) -> Replay:
    """Reads and checks the steps. Nothing is learnt until a result is asked for."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"replay takes the name of a CSV file, not a {type(path).__name__}")
    name = os.fspath(path)
    with busy("Reading the steps"):
        rows = read_steps(name)
    if options.get("eta") is not None or options.get("alpha") is not None:
        rows = replace(rows, eta=None)
    if world is None:
        world = implied_world(rows, _named_table(options.get("q0")), name)
    run = open_run(world, **options)
    with at(name):
        return Replay(name, run, matched(rows, run.world, run.settings.rule.samples_next_action))


def _named_table(q0: Any) -> QTable | None:
    if not isinstance(q0, str | os.PathLike):
        return named_entries(q0)
    if (q0 := parse("q0", DECLARATIONS["q0"].kind, q0)) == "exact":
        raise InputError("q0 'exact' needs a world to solve: give --world")
    return read_q_table(q0) if isinstance(q0, str) else None
