"""The selected state: its actions, its verdict in words, and where the selected action leads."""

import numpy as np
from textual import events

from sarsa_tui import numbers
from sarsa_tui.analysis import sentences
from sarsa_tui.analysis.figures import PAIR_FIGURES
from sarsa_tui.tui.drawing.canvas import Canvas, wrap
from sarsa_tui.tui.drawing.columns import Column, draw_table
from sarsa_tui.tui.figure_columns import figure_column
from sarsa_tui.tui.labels import action_ink, action_label, has_statistics, state_label, verdict_span
from sarsa_tui.tui.messages import Select
from sarsa_tui.tui.themes import Span
from sarsa_tui.tui.widgets.pane import Pane
from sarsa_tui.tui.widgets.table import scrolled
from sarsa_tui.worlds.build import lone_state


class StatePane(Pane):
    _shown: list[int] = []
    _placed: list[tuple[int, Column]] = []

    def draw(self, canvas: Canvas) -> None:
        frame, state = self.frame, self.selection.state
        title: list[Span] = [
            (f"State {state_label(frame.world, state, canvas.width - 24)}", "strong")
        ]
        lines: list[Span] = []
        foot: list[Span] = []
        if has_statistics(frame):
            verdict = verdict_span(frame.report.verdicts[state])
            title += ["  ", verdict]
            foot = [(sentences.compare_gap(frame.report, state), f"{verdict[1]} bold")]
            why = sentences.explain_verdict(frame.report, state)
            lines = [(line, verdict[1]) for line in wrap(why, canvas.width)]
            if frame.limit and frame.limit.steps:
                lines += wrap(frame.limit.sentence_for(state), canvas.width)
        self.set_titles(title, foot)
        wanted, room = int(frame.world.action_counts[state]) + 1, canvas.height - len(lines)
        rows = min(wanted, room) if room >= min(wanted, 3) else 0
        self._draw_actions(canvas.part(0, 0, height=rows))
        y = rows + (0 < rows < room and bool(lines))
        for row, line in enumerate(lines, y):
            canvas.line(row, [line])
        self._draw_outcomes(canvas.part(0, y + len(lines) + 1))

    def explain(self, x: int, y: int) -> str | None:
        over = (it.help for start, it in self._placed if start <= x < start + it.width)
        return next(over, None) if y <= len(self._shown) else None

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        if place is not None and 0 < place.y <= len(self._shown):
            self.post_message(Select(pair=self._shown[place.y - 1]))

    def _draw_actions(self, canvas: Canvas) -> None:
        frame, world, selected = self.frame, self.frame.world, self.selection.pair
        span, settings = world.pairs(self.selection.state), frame.report.run.settings_now
        q = frame.now.q[span]
        chances = settings.behaviour.probabilities(lone_state(len(q)), settings, q)
        ranked = (span.start + np.argsort(-q, kind="stable")).tolist()
        first = scrolled(0, ranked.index(selected), len(ranked), canvas.height - 1)
        self._shown = ranked[first : first + max(canvas.height - 1, 0)]

        def action(pair: int) -> Span:
            arrow = f"{action_label(world, pair)} " if world.grid else ""
            emphasis = " bold underline" if pair == selected else ""
            return arrow + world.action_name(pair), action_ink(world, pair) + emphasis

        def chance(pair: int) -> list[Span]:
            share = chances[pair - span.start]
            return [f"{numbers.percent(share):>6} ", ("━" * round(8 * share), "dim")]

        columns = [
            Column("action", action, left=True),
            Column(
                "Q",
                lambda pair: (numbers.fit(frame.now.q[pair], 8, 4), "strong"),
                8,
                help=PAIR_FIGURES["q"].help,
            ),
        ]
        if has_statistics(frame):
            columns += [
                figure_column(frame.report, PAIR_FIGURES[key], width, drop=1)
                for key, width in (("mean", 8), ("sigma", 6))
            ]
        columns.append(
            Column(
                "chosen",
                chance,
                15,
                drop=2,
                left=True,
                help="The chance that the policy takes the action now: π.",
            )
        )
        if selected in self._shown:
            canvas.part(0, 1 + self._shown.index(selected), height=1).shade("band")
        self._placed = draw_table(canvas, columns, self._shown)

    def _draw_outcomes(self, canvas: Canvas) -> None:
        world, pair = self.frame.world, self.selection.pair
        span = world.outcomes(pair)
        outcomes = (span.start + np.argsort(-world.probability[span], kind="stable")).tolist()
        if canvas.height < min(len(outcomes) + 1, 4):
            return

        def target(outcome: int) -> str:
            name = world.state_names[world.next_state[outcome]]
            return f"{name} (the end)" if world.ends[outcome] else name

        def reward(outcome: int) -> str:
            text, noise = numbers.short(world.reward[outcome]), world.noise[outcome]
            return f"{text} ± {numbers.short(noise, 2)}" if noise else text

        if len(outcomes) >= canvas.height:
            outcomes, rest = outcomes[: canvas.height - 2], outcomes[canvas.height - 2 :]
            share = numbers.percent(world.probability[rest].sum())
            canvas.write(0, canvas.height - 1, f"and {len(rest):,} more, together {share}", "dim")
        columns = [
            Column(f"{world.action_name(pair)} leads to", target, left=True),
            Column("chance", lambda outcome: numbers.percent(world.probability[outcome])),
            Column("reward", reward),
        ]
        draw_table(canvas, columns, outcomes)
