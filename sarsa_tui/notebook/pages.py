"""What each kind of result shows of itself: the answer, then the first rows of one table."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import singledispatch
from itertools import chain, islice

import numpy as np

from sarsa_tui.agents.formula import pieces
from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.exact import Exact
from sarsa_tui.analysis.figures import PAIR_FIGURES, STATE_FIGURES
from sarsa_tui.analysis.report import Report
from sarsa_tui.arrays import Floats
from sarsa_tui.experiments import tables
from sarsa_tui.experiments.limit.result import Limit
from sarsa_tui.experiments.results import Results
from sarsa_tui.learning.run import Run
from sarsa_tui.notebook.page import Page, Table
from sarsa_tui.numbers import count, counted, percent, rough_count, short, small
from sarsa_tui.replaying.result import Replay
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.assume import still_assumed
from sarsa_tui.worlds.world import World

ROWS = 16
_ACTIONS, _ETAS = 10, 6  # columns
_REPORT_FIGURES = ("verdict", "best", "lead", "dip", "off_share", "flip_cost", "visits")


@singledispatch
def page_of(result: object) -> Page:
    raise NotImplementedError(type(result))


@page_of.register
def _run(run: Run) -> Page:
    title = _title(run.world, run.settings)
    return Page(title, [f"{_progress(run)}. Q is now:", *_q_table(run.world, run.q)])


@page_of.register
def _exact(exact: Exact) -> Page:
    parts = [*_assumptions(exact.world, exact.settings), *sentences.theory_notes(exact)]
    if exact.solution:
        parts.append(f"The start's value is {short(exact.start_value, 7)}. Q° is:")
    values = _q_table(exact.world, exact.solution.q) if exact.solution else []
    return Page(_title(exact.world, exact.settings), [*parts, *values])


@page_of.register
def _report(report: Report) -> Page:
    world, figures = report.world, [STATE_FIGURES[key] for key in _REPORT_FIGURES]
    rows = [
        (world.state_names[state], *(figure.text(report, state) for figure in figures))
        for state in sentences.worst_first(report, np.arange(world.n_states))[:ROWS]
    ]
    parts: list[str | Table] = [
        *_assumptions(world, report.settings),
        f"{_progress(report.run)}.",
        *sentences.answer(report),
        Table(("state", *(figure.label for figure in figures)), rows, "<<<>>>>>"),
        _more(world.n_states, "state", 'to_pandas("states")'),
        *sentences.theory_notes(report),
    ]
    return Page(_title(world, report.settings), parts)


@page_of.register(Limit)
def limit_page(limit: Limit, most: int = ROWS, whole: str = "to_pandas()") -> Page:
    world, rungs = limit.world, limit.telling_rungs(_ETAS)
    rows = [
        (
            world.state_names[state],
            limit.of(state).brief,
            small(limit.exact_gaps[state]),
            *map(percent, limit.flip_shares[rungs, state]),
        )
        for state in limit.order[:most]
    ]
    header = ("state", "limit", "gap in Q°", *(f"η {short(eta)}" for eta in limit.etas[rungs]))
    budget = rough_count(limit.budget)
    ended = "took" if limit.finished else "was stopped after"
    parts: list[str | Table] = [
        *_assumptions(world, limit.settings),
        limit.sentence,
        limit.safe_sentence if limit.safe_eta else "",
        _statuses(limit) if world.n_states > most else "",
        Table(header, rows, "<<>" + ">" * len(rungs)),
        _more(world.n_states, "state", whole, most),
        "Under each η is the flip share, or – where there was no verdict." if rungs else "",
        f"The search {ended} {count(limit.steps)} steps, of a budget of {budget}.",
    ]
    return Page(f"{world.title}   {'  '.join(limit.conditions)}", parts)


@page_of.register
def _sweep(results: Results) -> Page:
    plan, (header, rows) = results.plan, tables.point_table(results)
    row_header, row_rows = tables.row_table(results)
    parts: list[str | Table] = [
        *_assumptions(plan.world, plan.settings),
        "" if results.complete else f"Only {len(rows):,} of {plan.size:,} points are finished.",
        Table(row_header, row_rows[:ROWS], "<".ljust(len(row_header), ">")),
        _more(len(row_rows), "row", 'to_pandas("fits")'),
        Table(header, rows[:ROWS], "<".ljust(len(header), ">")),
        _more(len(rows), "point", "to_pandas()"),
        *tables.footnotes(results),
    ]
    return Page(tables.heading(plan), parts)


@page_of.register(Replay)
def replay_page(
    replay: Replay, most: int = ROWS, whole: str = "to_pandas()", whole_table: str = "q_table()"
) -> Page:
    world, rule, rows = replay.world, replay.settings.rule, []
    for update in islice(chain.from_iterable(replay.updates()), most + 1):
        after, _, *formula = pieces(rule, dict(zip(update.dtype.names, update, strict=True)))
        step, name = update["step"] + 1, world.pair_name(update["pair"])
        filled = "".join(piece.number for piece in formula)
        rows.append((f"{step:,}", f"Q({name})", f"← {filled}", f"= {after.number}"))
    after, _, *formula = pieces(rule, {})
    header = ("step", after.symbol, "← " + "".join(piece.symbol for piece in formula), "")
    has_etas = replay.steps["eta"].any()
    parts = [
        *_assumptions(world, replay.settings),
        "Each step's η is the one in the file, unless eta is given." if has_etas else "",
        Table(header, rows[:most], "><<<"),
        f"These are the first {most:,} updates; {whole} has them all." if len(rows) > most else "",
        f"Q after {counted(len(replay.steps), 'step')}:",
        *_q_table(world, replay.q, lambda q: short(q, 7), most, whole_table),
    ]
    return Page(f"{replay.name}   {'  '.join(sentences.describe_settings(replay.settings))}", parts)


def _statuses(limit: Limit) -> str:
    counts = Counter(limit.states["status"]).most_common()
    return "The states' limits: " + ", ".join(f'{n:,} "{word}"' for word, n in counts) + "."


def _title(world: World, settings: Settings) -> str:
    return f"{world.title}   {'  '.join(sentences.describe_settings(settings))}"


def _assumptions(world: World, settings: Settings) -> list[str]:
    return [f"Note: {it}" for it in still_assumed(world, settings)]


def _progress(run: Run) -> str:
    episodes = f" and {counted(run.episodes, 'episode')}" if run.has_episodes else ""
    return f"The run has made {counted(run.steps, 'step')}{episodes}"


def _q_table(
    world: World, q: Floats, write: Callable[[float], str] = PAIR_FIGURES["q"].format,
    most: int = ROWS, whole: str = "q_table()",
) -> Sequence[str | Table]:  # fmt: skip
    states = range(min(world.n_states, most))
    pairs = range(world.first_pair[len(states)])
    actions = np.unique(world.pair_action[: len(pairs)]).tolist()
    shown = actions[:_ACTIONS]
    values = {(world.pair_state[pair], world.pair_action[pair]): write(q[pair]) for pair in pairs}
    rows = [
        (world.state_names[state], *(values.get((state, action), "") for action in shown))
        for state in states
    ]
    header = ("state", *(world.action_names[action] for action in shown))
    return [
        Table(header, rows, "<" + ">" * len(shown)),
        _more(world.n_states, "state", whole, most),
        _more(len(actions), "action", whole, _ACTIONS),
    ]


def _more(total: int, thing: str, whole: str, shown: int = ROWS) -> str:
    if total <= shown:
        return ""
    return f"These are {shown} of {counted(total, thing)}; {whole} has them all."
