"""The latest updates, one to a row; and the learning curve."""

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.curve import learning_curve
from sarsa_tui.learning.layout import NONE
from sarsa_tui.tui.drawing.canvas import Canvas
from sarsa_tui.tui.drawing.columns import Column, draw_table
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.labels import pair_label, signed, state_label
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.pane import Pane


def draw_log(pane: Pane, canvas: Canvas) -> None:
    world, updates = pane.frame.world, pane.frame.now.updates[::-1][: max(canvas.height - 1, 1)]
    if not len(updates):
        pane.set_titles([(world.title, "strong")])
        return _draw_welcome(pane, canvas.part(1, 0, canvas.width - 2))
    pane.set_titles(
        [("Updates", "strong"), (" · latest first", "dim")], [("? a′ explores  ! flip", "dim")]
    )

    def ahead(row: int) -> Span:
        if updates["next_pair"][row] == NONE:
            return state_label(world, int(world.next_state[updates["outcome"][row]]), 10), "dim"
        return pair_label(world, int(updates["next_pair"][row]), 10), "next"

    def marks(row: int) -> Span:
        return ("?" if updates["next_explores"][row] else " ") + (
            "!" if updates["flipped"][row] else " "
        ), "unstable bold"

    changes = updates["after"] - updates["before"]
    columns = [
        Column("step", lambda row: (f"{updates['step'][row] + 1:,}", "dim"), drop=2),
        Column(
            "s a",
            lambda row: (pair_label(world, int(updates["pair"][row]), 10), "value"),
            9 if world.grid and len(world.action_names) < 6 and world.n_states < 99 else 0,
            left=True,
        ),
        Column("r", lambda row: (numbers.short(updates["reward"][row]), "reward"), 5),
        Column("s′ a′", ahead, left=True, drop=1),
        Column(
            "change", lambda row: signed(numbers.small(changes[row])) if changes[row] else "0", 8
        ),
        Column("", marks, 2),
    ]
    draw_table(canvas, columns, range(len(updates)))
    return None


def _draw_welcome(pane: Pane, canvas: Canvas) -> None:
    texts = (
        pane.frame.world.about.description,
        "Each number in the world is a value Q(s,a): the reward that the agent expects to gather "
        "if it takes action a in state s.",
        "A state's greedy action has its highest value. Will that choice hold still?",
    )
    y = 0
    for text in filter(None, texts):
        if y + len(text) // max(canvas.width - 6, 1) < canvas.height:
            y = canvas.paragraph(y, text, "dim" if y else "text") + 1


def draw_returns(pane: Pane, canvas: Canvas) -> None:
    run = pane.frame.report.run
    times, returns = learning_curve(run, points=2 * canvas.width)
    title, unit = (
        ("Return per episode", "episodes") if run.has_episodes else ("Reward per step", "steps")
    )
    mean = run.mean_return()
    foot = [f"lately {numbers.short(mean)}"] if np.isfinite(mean) else []
    foot += (
        [f"{unit} on a log scale" if times[-1] > 1000 else f"against {unit}"] if len(times) else []
    )
    pane.set_titles([(title, "strong")], [(" · ".join(foot), "dim")])
    if not len(times):
        return canvas.notice(
            "No episode has ended yet." if run.has_episodes else "Too few steps yet."
        )
    x = Axis(times[0], max(times[-1], times[0] + 1), log=times[-1] > 1000, write=numbers.count)
    # The first episodes can be a hundred times worse than any later one.
    y = Axis.around(
        np.quantile(returns, 0.1 if len(returns) > 20 else 0), returns.max(), returns[-1]
    )
    plot = Plot(canvas, x, y, x_ticks=canvas.height > 5)
    return plot.line(times, np.maximum(returns, y.low), "reward")
