"""Reports as plain tables. They are padded here, because rich's Table takes minutes on big ones."""

from collections.abc import Iterator, Sequence

import click
import numpy as np
from rich.cells import cell_len

from sarsa_tui import numbers
from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.exact import Exact
from sarsa_tui.analysis.gaps import order
from sarsa_tui.analysis.report import Report
from sarsa_tui.numbers import count, counted, percent, short, small
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.assume import still_assumed
from sarsa_tui.worlds.world import World

Row = Sequence[str]


def print_table(header: Row, rows: Sequence[Row], align: str) -> None:
    """`align` has a < or a > for each column."""
    widths = [max(map(cell_len, column)) for column in zip(header, *rows, strict=True)]

    def line(row: Row) -> str:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        cells = zip(row, gaps, align, strict=True)
        return "  ".join(
            cell + gap if to == "<" else gap + cell for cell, gap, to in cells
        ).rstrip()

    click.secho(line(header), bold=True)
    click.echo("\n".join(map(line, rows)))


def print_origin(world: World, settings: Settings) -> None:
    click.secho(f"{world.title}   " + "  ".join(sentences.describe_settings(settings)), bold=True)
    size = f"{counted(world.n_states, 'state')}, {counted(world.n_pairs, 'pair')}"
    click.echo(f"Read as {world.about.format}: {size}.")
    for assumption in still_assumed(world, settings):
        click.echo(f"  {assumption}")


def print_exact(exact: Exact) -> None:
    print_origin(exact.world, exact.settings)
    solutions = exact.theory.solutions if exact.theory else ()
    for which in range(len(solutions)):
        one = Exact(exact.world, exact.settings, exact.theory, which)
        click.echo(f"\nSolution {which + 1} of {len(solutions)}" if len(solutions) > 1 else "")
        header = ("state", "V°", "gap", "margin", "critical η", "action", "Q°", "σ", "shift")
        print_table(header, list(_exact_rows(one)), "<>>>><>>>")
        click.echo(f"\nValue at the start: {short(one.summary['start_value'], 7)}")
        click.echo(sentences.forecast(one))
    for note in sentences.theory_notes(exact) if solutions else [sentences.forecast(exact)]:
        click.echo(note)


def print_report(report: Report) -> None:
    run, world = report.run, report.world
    print_origin(world, report.settings)
    episodes = f"{run.episodes:,} episodes" if run.has_episodes else "this world has no episodes"
    click.echo(
        f"{run.steps:,} steps, {episodes}; averages of the last {report.measured.steps:,}.\n"
    )
    pairs = ("state", "action", "Q", "⟨Q⟩", "error", "Q°", "σ", "predicted", "update", "visits")
    print_table(pairs, list(_pair_rows(report)), "<<>>>>>>>>")
    click.echo()
    states = (
        "state",
        "verdict",
        "best",
        "gap",
        "margin",
        "predicted",
        "flips",
        "share",
        "critical η",
    )
    print_table(states, [_state_row(report, s) for s in range(world.n_states)], "<<<>>>>>>")
    click.echo("\n" + " · ".join(text for _, text in sentences.count_verdicts(report)))
    if report.ranking.misranked.any():
        click.echo("≠ marks a top-ranked action that is not the best one of Q°.")
    if run.episodes and not np.isnan(run.mean_return()):
        click.echo(f"Mean return: {short(run.mean_return(), 4)}")
    click.echo("\n".join([sentences.forecast(report), *sentences.theory_notes(report)]))


def _ranked(report: Exact) -> Iterator[tuple[int, int, bool]]:
    """State, pair, and whether it is the state's first."""
    world = report.world
    for place, pair in enumerate(order(world, report.ranked_by).tolist()):
        state = int(world.pair_state[pair])
        yield state, pair, place == world.first_pair[state]


def _exact_rows(exact: Exact) -> Iterator[Row]:
    world, states, pairs = exact.world, exact.states, exact.pairs
    for state, pair, is_first in _ranked(exact):
        about_state = (
            world.state_names[state],
            numbers.fit(states["exact_value"][state], 14, 6),
            small(states["exact_gap"][state]),
            numbers.margin(states["predicted_margin"][state]),
            small(states["critical_eta"][state]),
        ) if is_first else ("",) * 5  # fmt: skip
        yield (
            *about_state,
            world.action_name(pair),
            numbers.fit(pairs["exact"][pair], 14, 6),
            small(pairs["predicted_sigma"][pair]),
            small(pairs["predicted_shift"][pair], 8),
        )


def _pair_rows(report: Report) -> Iterator[Row]:
    world, pairs = report.world, report.pairs
    for state, pair, is_first in _ranked(report):
        q, mean, exact = (numbers.fit(pairs[key][pair], 12, 4) for key in ("q", "mean", "exact"))
        sizes = ("mean_error", "sigma", "predicted_sigma", "update_rms")
        error, *others = (small(pairs[key][pair]) for key in sizes)
        name = world.state_names[state] if is_first else ""
        yield (
            name,
            world.action_name(pair),
            q,
            mean,
            error,
            exact,
            *others,
            count(pairs["visits"][pair]),
        )


def _state_row(report: Report, state: int) -> Row:
    world, figures = report.world, report.states
    return (
        world.state_names[state],
        report.verdicts[state].word,
        world.action_name(report.measured.best[state]) + " ≠" * int(figures["misranked"][state]),
        small(figures["gap"][state]),
        numbers.margin(figures["margin"][state]),
        numbers.margin(figures["predicted_margin"][state]),
        count(figures["flips"][state]),
        percent(figures["flip_share"][state]),
        small(figures["critical_eta"][state]),
    )
