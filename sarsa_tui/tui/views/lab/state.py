"""The selected state: its verdict in words, its actions, and where the selected action leads."""

from sarsa_tui import numbers
from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.figures import PAIR_FIGURES
from sarsa_tui.tui.drawing.canvas import Canvas, wrap
from sarsa_tui.tui.drawing.columns import Column, draw_table
from sarsa_tui.tui.figure_columns import figure_column, value_column
from sarsa_tui.tui.labels import (
    action_ink,
    action_label,
    has_limit,
    has_statistics,
    outcomes_by_chance,
    ranked_now,
    reward_label,
    state_label,
    verdict_span,
)
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.table import Table
from sarsa_tui.worlds.build import lone_state

_CHOSEN_HELP = "The chance π that the policy takes the action."


class StatePane(Table, can_focus=False):
    SELECTS = "pair"

    def draw(self, canvas: Canvas) -> None:
        frame, state = self.frame, self.selection.state
        title: list[Span] = [
            (f"State {state_label(frame.world, state, canvas.width - 24)}", "strong")
        ]
        lines: list[Span] = []
        comparison: list[Span] = []
        if has_statistics(frame):
            word, ink = verdict_span(frame.report.verdicts[state])
            title += ["  ", (word, ink)]
            comparison = [(sentences.compare_gap(frame.report, state), f"{ink} bold")]
            why = sentences.explain_verdict(frame.report, state)
            lines = [(line, ink) for line in wrap(why, canvas.width)]
            if frame.limit and has_limit(frame, state):
                more = wrap(frame.limit.sentence_for(state), canvas.width)
                lines += more if len(lines) + len(more) <= canvas.height else []
        self.set_titles(title, comparison)
        ranked, room = ranked_now(frame, state), canvas.height - len(lines)
        rows = min(len(ranked) + 1, room) if room > min(len(ranked), 2) else 0
        self.draw_rows(
            canvas.part(0, 0, height=rows),
            self._action_columns(),
            ranked if rows else [],
            self.selection.pair,
        )
        top = rows + (0 < rows < room and bool(lines))
        for y, line in enumerate(lines, top):
            canvas.line(y, [line])
        self._draw_outcomes(canvas.part(0, top + len(lines) + 1))

    def _action_columns(self) -> list[Column]:
        frame, world = self.frame, self.frame.world
        span, settings = world.pairs(self.selection.state), frame.report.run.settings_now
        q = frame.now.q[span]
        chances = settings.behaviour.probabilities(lone_state(len(q)), settings, q)

        def action(pair: int) -> Span:
            arrow = f"{action_label(world, pair)} " if world.grid else ""
            emphasis = " bold underline" if pair == self.selection.pair else ""
            return arrow + world.action_name(pair), action_ink(world, pair) + emphasis

        averages = (("mean", 8), ("sigma", 6)) if has_statistics(frame) else ()
        return [
            Column("action", action, left=True),
            value_column(frame),
            *(
                figure_column(frame.report, PAIR_FIGURES[key], width, drop=1)
                for key, width in averages
            ),
            Column("chosen", lambda it: _bar(chances[it - span.start]), 15, 2, True, _CHOSEN_HELP),
        ]

    def _draw_outcomes(self, canvas: Canvas) -> None:
        world, pair = self.frame.world, self.selection.pair
        outcomes = outcomes_by_chance(world, pair)

        def target(outcome: int) -> str:
            name = world.state_names[world.next_state[outcome]]
            return f"{name} (the end)" if world.ends[outcome] else name

        def reward(outcome: int) -> str:
            text, noise = reward_label(world.reward[outcome]), world.noise[outcome]
            return f"{text} ± {numbers.short(noise, 2)}" if noise else text

        among = f", among {len(outcomes):,}" if len(outcomes) >= canvas.height else ""
        columns = [
            Column(f"{world.action_name(pair)} leads to{among}", target, left=True),
            Column("reward", reward),
            Column("chance", lambda it: _bar(world.probability[it]), 15, left=True),
        ]
        if canvas.height > min(len(outcomes), 3):
            draw_table(canvas, columns, outcomes)


def _bar(chance: float) -> list[Span]:
    return [f"{numbers.percent(chance):>6} ", ("━" * round(8 * chance), "dim")]
