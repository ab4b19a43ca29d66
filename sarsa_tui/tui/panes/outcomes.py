"""Where the selected action can lead."""

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.tui.drawing.sheet import Sheet, span_width
from sarsa_tui.tui.drawing.table import Column, draw_table
from sarsa_tui.tui.engine.frame import Frame
from sarsa_tui.tui.symbols import action_ink, action_label


def draw_outcomes(sheet: Sheet, frame: Frame, pair: int) -> None:
    world = frame.world
    span = world.outcomes(pair)
    outcomes = (span.start + np.argsort(-world.probability[span], kind="stable")).tolist()
    shown, hidden = outcomes[: max(sheet.height - 3, 0)], outcomes[max(sheet.height - 3, 0) :]
    rest = f"{len(hidden)} more with P {numbers.short(world.probability[hidden].sum(), 2)}"
    inside = sheet.box(
        "Outcomes of ",
        (action_label(world, pair), action_ink(world, pair) + " bold"),
        (" · tab: next", "dim"),
        foot=[(rest, "dim")] if hidden else [],
    )

    def target(outcome: int) -> str:
        return world.state_names[world.next_state[outcome]] + " (ends)" * int(world.ends[outcome])

    def reward(outcome: int) -> str:
        noise = world.noise[outcome]
        return numbers.short(world.reward[outcome]) + f" ± {numbers.short(noise, 2)}" * int(
            noise > 0
        )

    columns = [
        Column(
            "next state", max([10, *(span_width([target(it)]) for it in shown)]), target, left=True
        ),
        Column("P", 7, lambda outcome: numbers.short(world.probability[outcome])),
        Column("reward", max([7, *(len(reward(it)) for it in shown)]), reward),
    ]
    draw_table(inside, columns, shown)
