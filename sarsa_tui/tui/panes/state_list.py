"""The states as a list, for a world without a grid."""

from sarsa_tui import numbers
from sarsa_tui.tui.drawing.sheet import Sheet, Span, span_width
from sarsa_tui.tui.drawing.table import Column, draw_table, scrolled
from sarsa_tui.tui.engine.frame import Frame
from sarsa_tui.tui.focus import Focus
from sarsa_tui.tui.panes.colouring import FIGURES, colouring
from sarsa_tui.tui.symbols import marked_verdict


class StateList:
    """Remembers how far it is scrolled."""

    def __init__(self) -> None:
        self._first = 0

    def draw(self, sheet: Sheet, frame: Frame, focus: Focus) -> None:
        world, report = frame.world, frame.report
        q = report.measured.mean if focus.show_means else frame.now.q
        colours = colouring(report, focus.colouring)
        self._first = scrolled(self._first, focus.state, world.n_states, sheet.height - 1)
        states = range(self._first, min(self._first + sheet.height - 1, world.n_states))

        def greedy(state: int) -> int:
            return int(world.first_pair[state] + q[world.pairs(state)].argmax())

        def marker(state: int) -> Span:
            return " ▸"[state == focus.state] + " ●"[state == frame.agent_state], "accent bold"

        def action(state: int) -> str:
            is_tied = (q[world.pairs(state)] == q[greedy(state)]).sum() > 1
            return "·" if is_tied else world.action_name(greedy(state))

        def exact(state: int) -> Span:
            best = report.solution.best[world.pairs(state)] if report.solution else None
            if best is None or not best.any():
                return numbers.MISSING
            if best[greedy(state) - world.first_pair[state]]:
                return "same", "dim"
            return world.action_name(int(world.first_pair[state] + best.argmax())), "theory bold"

        def figure(state: int) -> Span:
            if colours.values is not None:
                return f"{numbers.small(colours.values[state])} {colours.look(state).mark}"
            return marked_verdict(report, state)

        name_width = max([5, *(span_width([world.state_names[state]]) for state in states)])
        action_width = max([6, *(span_width([action(state)]) for state in states)])
        columns = [
            Column("", 2, marker),
            Column("state", name_width, world.state_names.__getitem__, left=True),
            Column("greedy", action_width, action, left=True),
            *[Column("exact", action_width, exact, left=True)] * focus.show_exact,
            Column(
                "⟨Q⟩" if focus.show_means else "Q",
                7,
                lambda state: numbers.fit(q[greedy(state)], 7),
                drop=1,
            ),
            Column("gap", 6, lambda state: numbers.small(report.ranking.gap[state], 6), drop=3),
            Column("margin", 6, lambda state: numbers.margin(report.ranking.margin[state]), drop=2),
            Column(
                FIGURES[focus.colouring].name.split(" from")[0],
                11,
                figure,
                left=colours.values is None,
            ),
        ]
        for y, state in enumerate(states, 1):
            sheet.part(0, y, height=1).shade(colours.look(state).shade)
        draw_table(sheet, columns, states)
        sheet.part(0, 1, height=len(states)).on_click(lambda _, y: focus.select(states[y]))
