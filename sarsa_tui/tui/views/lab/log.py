"""The latest updates, one to a row. While they are few, an introduction stands below them."""

from sarsa_tui import numbers
from sarsa_tui.learning.layout import NONE, Records
from sarsa_tui.tui.drawing.canvas import Canvas, wrap
from sarsa_tui.tui.drawing.columns import Column, draw_table
from sarsa_tui.tui.labels import pair_label, reward_label, state_label
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.pane import Pane
from sarsa_tui.worlds.world import World

_INTRODUCTION = (
    "Each number in the world is a value Q(s,a): the reward that the agent expects to gather "
    "if it takes action a in state s.",
    "A state's greedy action has its highest value. Will that choice hold still?",
)


def draw_log(pane: Pane, canvas: Canvas) -> None:
    world, updates = pane.frame.world, pane.frame.now.updates[::-1][: max(canvas.height - 1, 1)]
    if len(updates):
        title = [("Updates", "strong"), (" · latest first", "dim")]
        pane.set_titles(title, [("? a′ explores  ! flip", "dim")])
        draw_table(canvas, _columns(world, updates), range(len(updates)))
        y = len(updates) + 2
    else:
        pane.set_titles([(world.title, "strong")])
        y = canvas.paragraph(0, world.about.description) + bool(world.about.description)
    for text in _INTRODUCTION:
        if y + len(wrap(text, canvas.width)) > canvas.height:
            break
        y = canvas.paragraph(y, text, "dim") + 1


def _columns(world: World, updates: Records) -> list[Column]:
    def ahead(row: int) -> Span:
        if updates["next_pair"][row] == NONE:
            return state_label(world, int(world.next_state[updates["outcome"][row]]), 10), "dim"
        return pair_label(world, int(updates["next_pair"][row]), 10), "next"

    def marks(row: int) -> Span:
        explores, flipped = updates[["next_explores", "flipped"]][row]
        return ("?" if explores else " ") + ("!" if flipped else " "), "unstable bold"

    changes = updates["after"] - updates["before"]
    return [
        Column("step", lambda row: (f"{updates['step'][row] + 1:,}", "dim"), drop=2),
        Column(
            "s a", lambda row: (pair_label(world, updates["pair"][row], 10), "value"), left=True
        ),
        Column("r", lambda row: (reward_label(updates["reward"][row]), "reward"), 6),
        Column("s′ a′", ahead, left=True, drop=1),
        Column("change", lambda row: numbers.signed(changes[row]), 8),
        Column("", marks, 2),
    ]
