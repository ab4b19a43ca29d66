"""A run in one file, from which it goes on bit for bit. Every field is stored under its name."""

import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from sarsa_tui.errors import InputError
from sarsa_tui.files import expanded, write_atomically
from sarsa_tui.kinds import Count, Number, parse
from sarsa_tui.learning import layout, migrations, validation
from sarsa_tui.learning.archive import Archive, pack
from sarsa_tui.learning.layout import Block, Records
from sarsa_tui.learning.log import log_of
from sarsa_tui.learning.run import FOREVER, Run, Waiting
from sarsa_tui.learning.saved_world import read_world, world_arrays, world_header
from sarsa_tui.learning.window import History, Schedule, Window, empty_block
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World

VERSION = 2
_STEP = Count(0, FOREVER)
_TOTAL = Number(-validation.LARGEST_SUM, validation.LARGEST_SUM)


def save(run: Run, path: str | Path) -> None:
    """Write the run to a file, which `open_run` resumes. A file of that name is replaced."""
    write_atomically(expanded(path), packed(run))


def packed(run: Run) -> bytes:
    run = run.copy()  # another thread may be stepping it
    world, window, moment = run.world, run.window, run.moment()
    header = {
        "version": VERSION,
        **world_header(world),
        "settings": asdict(run.settings),
        "changed_at": run.changed_at,
        "by_hand": run.by_hand,
        "waiting": run.waiting and run.waiting._asdict(),
        "schedule": window.schedule._asdict(),
        "opened": window.opened,
        "blocks": list(map(_numbers, window.blocks)),
        "earlier": len(window.earlier),
        "previous": len(run.previous_window),
    }
    arrays = world_arrays(world)
    arrays |= _arrays("learner", run.learner._replace(q=run.q))
    arrays |= _arrays("rule", run.updater)
    arrays |= _fields("log.steps", moment.path)
    arrays |= _fields("log.updates", moment.updates)
    lists = {"blocks": window.blocks, "earlier": window.earlier, "previous": run.previous_window}
    for name, parts in lists.items():
        for index, part in enumerate(parts):
            arrays |= _arrays(f"{name}.{index}", part)
    return pack(header, arrays)


def load_run(path: Path) -> Run:
    try:
        with zipfile.ZipFile(path) as members, warnings.catch_warnings(action="ignore"):
            archive = Archive(members, path.stat().st_size)
            version = parse("version", Count(1), archive.header["version"])
            if version <= VERSION:
                return _run(archive, read_world(archive), version)
    except MemoryError:
        raise InputError("there is not enough memory to load it") from None
    except Exception as error:  # zipfile, zlib, numpy and json have a dozen kinds between them
        cause = f"something is missing: {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(f"this saved run is damaged ({cause[:200]})") from None
    raise InputError(
        f"saved by a newer sarsa-tui, in format {version}; this one reads up to {VERSION}"
    )


def _numbers(block: Block) -> dict[str, Any]:
    return {name: it for name, it in block._asdict().items() if not isinstance(it, np.ndarray)}


def _arrays(prefix: str, part: Any) -> Iterator[tuple[str, np.ndarray]]:
    """The arrays of a named tuple, and views of its records' fields."""
    for name, value in part._asdict().items():
        if isinstance(value, np.ndarray):
            yield from _fields(f"{prefix}.{name}", value)


def _fields(name: str, array: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    if array.dtype.names:
        yield from ((f"{name}.{field}", array[field]) for field in array.dtype.names)
    else:
        yield name, array


def _records(archive: Archive, name: str, dtype: np.dtype[Any], most: int) -> Records:
    length = len(archive.array(f"{name}.pair", np.uint32, -1))
    validation.require(length <= most, f"{name} is too long")
    records = np.zeros(length, dtype)
    _fill(archive, _fields(name, records))
    return records


def _fill(archive: Archive, blanks: Iterator[tuple[str, np.ndarray]]) -> None:
    for name, blank in blanks:
        blank[...] = archive.array(name, blank.dtype, *blank.shape)


def _run(archive: Archive, world: World, version: int) -> Run:
    header = archive.header
    schedule = Schedule(**{name: parse(name, _STEP, it) for name, it in header["schedule"].items()})
    validation.check_schedule(schedule)
    archive.array("blocks.0.tables", float, schedule.kept, world.n_pairs)  # before one is made
    run = Run(world, Settings(**header["settings"]), np.zeros(world.n_pairs), schedule)
    _fill(archive, _arrays("learner", run.learner._replace(q=run.learner.q[:-1])))
    _fill(archive, _arrays("rule", run.updater))
    run.changed_at = parse("changed_at", _STEP, header["changed_at"])
    run.by_hand = bool(header["by_hand"])

    opened, blocks = parse("opened", _STEP, header["opened"]), []
    for index, numbers in enumerate(header["blocks"]):
        cursor = {
            "step": parse("start", Count(opened, FOREVER), numbers["start"]),
            "episodes": parse("episodes", Count(0, run.episodes), numbers["episodes_before"]),
            "finished_returns": parse("returns", _TOTAL, numbers["returns_before"]),
        }
        blocks.append(empty_block(world, schedule, opened, cursor))
        validation.require(_numbers(blocks[-1]) == numbers, "a block does not fit the schedule")
        stored = blocks[-1]._replace(greedy_visits=None) if version == 1 else blocks[-1]  # type: ignore[arg-type]
        _fill(archive, _arrays(f"blocks.{index}", stored))
    run.window = Window(schedule, opened, tuple(blocks), _histories(archive, "earlier", world))
    run.previous_window = _histories(archive, "previous", world)
    if version == 1:
        steps, updates = migrations.log_of_format_1(archive, run)
        migrations.estimate_greedy_visits(run)
    else:
        steps = _records(archive, "log.steps", layout.STEP, layout.LOGGED_STEPS)
        updates = _records(archive, "log.updates", layout.UPDATE, layout.LOGGED_UPDATES)
        run.waiting = header["waiting"] and _waiting(**header["waiting"])
    run.log = log_of(run.steps, steps, updates)
    validation.check_run(run)
    return run


def _waiting(pair: object, outcome: object, reward: object) -> Waiting:
    indices = parse("pair", _STEP, pair), parse("outcome", _STEP, outcome)
    return Waiting(*indices, parse("reward", _TOTAL, reward))


def _histories(archive: Archive, name: str, world: World) -> tuple[History, ...]:
    def history(prefix: str) -> History:
        steps = archive.array(f"{prefix}.steps", np.int64, -1)
        rewards = archive.array(f"{prefix}.rewards", float, len(steps))
        tables = archive.array(f"{prefix}.tables", float, len(steps), world.n_pairs)
        return History(steps, rewards, tables)

    return tuple(history(f"{name}.{index}") for index in range(archive.header[name]))
