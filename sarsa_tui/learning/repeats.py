"""Many short runs in one compiled call. Making a Run for each would take longer than its steps.

A seed takes the very steps that its Run would. Its figures are coarser: the window is the later
half of the run, and the table is sampled a few dozen times.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64

from sarsa_tui.agents.bits import ONE, Index, below, scramble
from sarsa_tui.agents.ranking import pairs_of
from sarsa_tui.agents.rule import Updater
from sarsa_tui.agents.table import Table
from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.compiling import entry, inlined
from sarsa_tui.learning.draws import model_of
from sarsa_tui.learning.layout import (
    CHANGE_SQUARED,
    FOREVER,
    NONE,
    STEP,
    VISITS,
    Model,
    Parameters,
    Records,
)
from sarsa_tui.learning.log import empty_log
from sarsa_tui.learning.loop import prepare, take_steps
from sarsa_tui.learning.pacing import call_sizes
from sarsa_tui.learning.preparing import new_learner, parameters_of, recorder_of, table_of
from sarsa_tui.learning.window import Schedule, empty_block
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World

_LONGEST_RUN = 1 << 22  # in steps
_FEWEST_SAMPLES, _MOST_SAMPLES = 32, 128
_NEVER = uint64(FOREVER)


class Probe(NamedTuple):
    """What a curve follows. Between two edges it reads an amount and a count, to be divided."""

    edges: Ints  # ascending, and without the 0
    in_episodes: bool  # or else the edges are steps
    pair: int  # unless NONE: its visits, and those of its state
    exact: Floats  # unless empty: the table's rms distance from these values, where they exist
    # With neither: the rewards, and the episodes or steps.
    is_return: bool  # rewards by episode, which a run adds up by itself without being stopped


class Repeats(NamedTuple):
    """A row for each seed. All but `steps` and `episodes` are taken over the window."""

    steps: Floats
    episodes: Floats
    mean_return: Floats
    # For each pair:
    visits: Floats
    mean: Floats
    sigma: Floats
    update_rms: Floats


class _Job(NamedTuple):
    steps: Index
    episodes: Index
    longest: Index  # a run that needs more steps is given up
    stride: Index  # one sample of the table in this many steps
    probe: Probe
    no_steps: Records  # none are given
    memory: Ints  # all that a run changes
    fresh: Ints  # the same, before the first step
    first_sample: Floats
    readings: Floats  # amounts and counts, of the run under way
    found: Repeats
    sums: Floats


def repeat_runs(
    world: World, settings: Settings, q: Floats, seeds: range, steps: int, episodes: int | None,
    usual_length: int, probe: Probe, on_progress: Callable[[int], object],
) -> tuple[Repeats, Floats]:  # fmt: skip
    """The runs of the first seeds, from the table q, and the `ratio_sums` of their curves.

    It stops before a seed whose run turns out to be long, which may be the first one.
    `on_progress` is told the next seed.
    """
    learner = new_learner(world, q)
    block = empty_block(world, Schedule(1, 1, 1, 1, 1), 0, learner.cursor[0])
    table = table_of(world, settings, learner.q)
    recorder = recorder_of(learner, empty_log(), block)
    memory, (rule, q, rankings, policy, cursor, updates, returns) = _in_one_array(
        (settings.rule.updater(settings, q), table.q, table.rankings, table.policy,
         recorder.cursor, recorder.updates, np.zeros(len(probe.edges) + 1))
    )  # fmt: skip
    bins = np.array([0, *probe.edges, FOREVER], np.uint64)
    recorder = recorder._replace(cursor=cursor, updates=updates, returns=returns, return_edges=bins)
    table = table._replace(q=q, rankings=rankings, policy=policy, recorder=recorder)

    window = usual_length // 2
    samples = min(max(window // max(world.n_pairs, 64), _FEWEST_SAMPLES), _MOST_SAMPLES)
    found = Repeats(*np.zeros((3, len(seeds))), *np.zeros((4, len(seeds), world.n_pairs)))
    readings, sums = np.zeros((2, len(probe.edges))), np.zeros((6, len(probe.edges) + 1))
    job = _Job(
        uint64(steps), uint64(episodes or FOREVER), uint64(min(steps, _LONGEST_RUN)),
        uint64(max(window // samples, 1)), probe, np.zeros(0, STEP), memory, memory.copy(),
        np.zeros(world.n_pairs), readings, found, sums,
    )  # fmt: skip
    model = model_of(world, settings.start)
    parameters = parameters_of(settings)._replace(seed=uint64(seeds.start))
    repeat = _repeat_decaying if parameters.decays else _repeat_plain
    done = 0
    for size in call_sizes(max((1 << 17) // usual_length, 1), len(seeds)):
        on_progress(seeds.start + done)
        end = min(done + size, len(seeds))
        done = repeat(model, parameters, rule, table, job, done, end)
        if done < end or done == len(seeds):
            break
    return Repeats._make(rows[:done] for rows in found), sums


@inlined
def ratio_sums(amount: Any, count: Any) -> tuple[Any, ...]:
    """Added up over the seeds, these give the ratio and its error."""
    return 1.0, amount, count, amount * amount, amount * count, count * count


@inlined
def total_reward(cursor: Any) -> float:
    return cursor["finished_returns"] + cursor["episode_return"]


def _in_one_array(parts: tuple[Any, ...]) -> tuple[Ints, Any]:
    """The same nested tuples with their arrays inside one, so that one copy resets any rule."""

    def arrays(part: Any) -> Iterator[np.ndarray]:
        if isinstance(part, np.ndarray):
            yield part
        elif isinstance(part, tuple):
            for inner in part:
                yield from arrays(inner)

    def moved(part: Any) -> Any:
        if isinstance(part, np.ndarray):
            twin = np.ndarray(part.shape, part.dtype, memory, 8 * next(starts))
            twin[...] = part
            return twin
        if isinstance(part, tuple):
            return getattr(part, "_make", tuple)(map(moved, part))
        return part

    ends = np.cumsum([0, *(math.ceil(array.nbytes / 8) for array in arrays(parts))])
    memory, starts = np.zeros(ends[-1], np.uint64), iter(ends.tolist())
    return memory, moved(parts)


# Two entries, so that only the kind of loop that is needed gets compiled.
@entry
def _repeat_plain(
    model: Model, parameters: Parameters, rule: Updater, table: Table, job: _Job, first: int,
    end: int,
) -> int:  # fmt: skip
    return _repeat(model, parameters, rule, table, job, first, end, True)


@entry
def _repeat_decaying(
    model: Model, parameters: Parameters, rule: Updater, table: Table, job: _Job, first: int,
    end: int,
) -> int:  # fmt: skip
    return _repeat(model, parameters, rule, table, job, first, end, False)


@inlined
def _repeat(
    model: Model, parameters: Parameters, rule: Updater, table: Table, job: _Job, first: int,
    end: int, is_plain: bool,
) -> int:  # fmt: skip
    """Makes the runs from `first` to `end`. Returns `end`, or else the run that was too long."""
    cursor = table.recorder.cursor[0]
    for run in range(first, end):
        for word in range(len(job.memory)):
            job.memory[word] = job.fresh[word]
        seeded = Parameters(parameters.seed + uint64(run), *parameters[1:])
        prepare(model, seeded, table)
        reached = _run_once(model, seeded, rule, table, job, run, is_plain)
        if cursor.step < job.steps and cursor.episodes < job.episodes:
            return run
        _add_readings(job.readings, reached, job.sums)
    return end


@inlined
def _run_once(
    model: Model, parameters: Parameters, rule: Updater, table: Table, job: _Job, run: int,
    is_plain: bool,
) -> int:  # fmt: skip
    """Steps from one event to the next: a sample of the table, or an edge of the curve.

    Returns how many edges it has reached.
    """
    cursor, probe, readings, found = table.recorder.cursor[0], job.probe, job.readings, job.found
    due, opening_episode = job.steps // uint64(2), job.episodes // uint64(2)
    slot, samples, episodes_before, returns_before = due, 0, cursor.episodes, 0.0
    edge = _NEVER if probe.is_return else uint64(probe.edges[0])
    reached, amount, count = 0, 0.0, 0.0
    early_amount, early_count = 0.0, 0.0  # visits before the window, whose opening clears them

    while cursor.step < job.longest and cursor.episodes < job.episodes:
        if cursor.step == due or cursor.episodes == opening_episode:
            if not samples:
                if probe.pair != NONE:
                    early_amount, early_count = _visits(table, probe.pair)
                _open_window(table, job)
                episodes_before, returns_before = cursor.episodes, cursor.finished_returns
                slot, opening_episode = cursor.step, _NEVER
            _take_sample(table.q, job.first_sample, found.mean[run], found.sigma[run])
            samples += 1
            # Jitter keeps the samples from locking on to a cycle in the world.
            slot, due = slot + job.stride, slot + ONE + below(scramble(slot), job.stride)

        end, last_episode = min(job.longest, due), min(job.episodes, opening_episode)
        if probe.in_episodes:
            last_episode = min(last_episode, edge)
        else:
            end = min(end, edge)
        take_steps(model, parameters, rule, table, job.no_steps, end, last_episode, False, is_plain)

        if edge == (cursor.episodes if probe.in_episodes else cursor.step):
            amount_before, count_before, count = amount, count, float(edge)
            if probe.pair != NONE:
                amount, count = _visits(table, probe.pair)
                amount, count = amount + early_amount, count + early_count
            elif len(probe.exact):
                amount += (count - count_before) * _distance(table.q, probe.exact)
            else:
                amount = total_reward(cursor)
            readings[0, reached] = amount - amount_before
            readings[1, reached] = count - count_before
            reached += 1
            edge = uint64(probe.edges[reached]) if reached < len(probe.edges) else _NEVER

    found.steps[run], found.episodes[run] = cursor.step, cursor.episodes
    late_returns = cursor.finished_returns - returns_before
    found.mean_return[run] = late_returns / (cursor.episodes - episodes_before)
    _close_window(table, job, run, samples)
    return _read_returns(table, readings) if probe.is_return else reached


@inlined
def _read_returns(table: Table, readings: Floats) -> int:
    """Returns how many of the recorder's bins are full."""
    recorder, full = table.recorder, int(table.recorder.cursor[0].return_bin)
    for index in range(full):
        readings[0, index] = recorder.returns[index]
        readings[1, index] = recorder.return_edges[index + 1] - recorder.return_edges[index]
    return full


@inlined
def _add_readings(readings: Floats, reached: int, sums: Floats) -> None:
    """Column 0 of the sums is for the whole run."""
    amount, count = 0.0, 0.0
    for edge in range(reached):
        amount, count = amount + readings[0, edge], count + readings[1, edge]
        for row, term in enumerate(ratio_sums(readings[0, edge], readings[1, edge])):
            sums[row, edge + 1] += term
    for row, term in enumerate(ratio_sums(amount, count)):
        sums[row, 0] += term


@inlined
def _visits(table: Table, pair: int) -> tuple[float, float]:
    """Of the pair, and of its state."""
    updates, total = table.recorder.updates, 0.0
    for other in pairs_of(table.rankings[uint64(table.pair_state[uint64(pair)])]):
        total += updates[other, VISITS]
    return updates[uint64(pair), VISITS], total


@inlined
def _distance(q: Floats, exact: Floats) -> float:
    squares, known = 0.0, 0
    for pair in range(len(exact)):
        if not math.isnan(exact[pair]):
            squares, known = squares + (q[pair] - exact[pair]) ** 2, known + 1
    return math.sqrt(squares / known)


@inlined
def _open_window(table: Table, job: _Job) -> None:
    updates = table.recorder.updates
    for pair in range(len(job.first_sample)):
        job.first_sample[pair] = table.q[pair]
        updates[pair, VISITS] = updates[pair, CHANGE_SQUARED] = 0.0


@inlined
def _take_sample(q: Floats, first_sample: Floats, offsets: Floats, squares: Floats) -> None:
    """Offsets count from the first sample, so that a tiny σ survives beside a huge Q."""
    for pair in range(len(first_sample)):
        offset = q[pair] - first_sample[pair]
        offsets[pair] += offset
        squares[pair] += offset * offset


@inlined
def _close_window(table: Table, job: _Job, run: int, samples: int) -> None:
    """Turns the sums into averages, in place."""
    updates, found = table.recorder.updates, job.found
    mean, sigma = found.mean[run], found.sigma[run]
    for pair in range(len(mean)):
        offset = mean[pair] / samples
        mean[pair] = job.first_sample[pair] + offset
        sigma[pair] = math.sqrt(max(sigma[pair] / samples - offset * offset, 0.0))
        found.visits[run, pair] = visits = updates[pair, VISITS]
        found.update_rms[run, pair] = math.sqrt(updates[pair, CHANGE_SQUARED] / visits)
