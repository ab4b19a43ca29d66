"""What surrounds every view: the header, the tabs, the hint and the footer."""

from __future__ import annotations

import math
import re
from itertools import groupby
from typing import TYPE_CHECKING

from sarsa_tui.analysis import sentences
from sarsa_tui.numbers import count
from sarsa_tui.tui.commands import Command
from sarsa_tui.tui.drawing.sheet import Sheet, Span, shorten, span_width, wrap
from sarsa_tui.tui.engine.frame import Frame

if TYPE_CHECKING:
    from sarsa_tui.tui.app import SarsaApp

SMALLEST = (40, 12)
_PINNED = ("help", "quit")  # at the right end of the footer, however little room there is


def draw_screen(sheet: Sheet, app: SarsaApp) -> None:
    if sheet.width < SMALLEST[0] or sheet.height < SMALLEST[1]:
        sheet.notice("Enlarge the window to 80×24. q quits.")
        return
    _draw_header(sheet.part(0, 0, height=1), app.view.frame)
    _draw_tabs(sheet.part(0, 1, height=1), app)
    body, footer = sheet.part(0, 2).split_y(-1)
    _draw_footer(footer, app)

    body = body.split_y(-1)[0]
    for layer in app.layers:
        if rows := layer.rows(sheet.width):
            body, banner = body.split_y(-rows)
            layer.draw(banner)
    app.view.draw(body)

    # A long hint covers the rows above it, so that the view does not jump.
    text, ink = _hint(app, sheet.width - 2)
    rows = min(len(wrap(text, sheet.width - 2)), 4)
    hint = sheet.part(0, sheet.height - 1 - rows, height=rows)
    hint.clear()
    hint.part(1, 0, hint.width - 2).paragraph(0, text, ink)


def _hint(app: SarsaApp, width: int) -> tuple[str, str]:
    if app.notice:
        return app.notice
    if app.frame.status.compiling:
        return "Compiling the step loop. Go ahead: no key is lost.", "accent"
    if hint := next(filter(None, (layer.hint() for layer in app.stack)), ""):
        return hint, "accent"
    if any(layer.rows(app.size.width) for layer in app.layers):
        return "", ""  # a banner has the word
    if not app.frame.now.steps:
        return "Press space to learn, s for a single step, T for a guided tour.", "accent"
    forecast = sentences.forecast(app.frame.report)
    if len(forecast) > width:
        forecast = re.sub("^.* should be stable", "Theory: stable", forecast)
    return forecast if len(forecast) <= width else shorten(
        forecast, width - 9
    ) + " (i: all)", "theory"


def _draw_header(sheet: Sheet, frame: Frame) -> None:
    sheet.shade("bar")
    settings = "  ".join(sentences.describe_settings(frame.report.run.settings_now))
    steps: list[Span] = [("step ", "dim"), count(frame.now.steps), "  "]
    episodes: list[Span] = [("episode ", "dim"), count(frame.now.episodes + 1), "  "]
    right = [*steps, *episodes * frame.report.run.has_episodes, _speed(frame), " "]
    if span_width([*right, settings]) + 17 > sheet.width:
        right = [*steps, _speed(frame), " "]
    room = sheet.width - span_width([*right, settings]) - 5
    title = (shorten(frame.world.title, room), "strong bold")
    sheet.line(0, [" ", title, "  ", (settings, "accent")])
    if room >= 0:
        sheet.right(0, *right)


def _speed(frame: Frame) -> Span:
    status = frame.status
    if status.running:
        return f"▶ {count(status.rate)}/s".ljust(10), "stable bold"
    if status.speed is None:
        return "‖ paused".ljust(10), "dim"
    return ("‖ flat out" if status.speed == math.inf else f"‖ {count(status.speed)}/s"), "dim"


def _draw_tabs(sheet: Sheet, app: SarsaApp) -> None:
    x, is_roomy = 0, sum(len(view.title) + 4 for view in app.views) <= sheet.width
    for index, view in enumerate(app.views):
        is_open = view is app.view
        text = f" {index + 1} {view.title} " if is_open or is_roomy else f" {index + 1} "
        sheet.write(x, 0, text, "text bold reverse" if is_open else "dim")
        sheet.part(x, 0, len(text)).on_click(lambda *_, view=view: app.show(view))
        x += len(text)
    if sheet.width - x > 11:
        sheet.right(0, ("sarsa-tui ", "faint"))


def _draw_footer(sheet: Sheet, app: SarsaApp) -> None:
    sheet.shade("bar")
    owners = {key: it for it in reversed(app.commands) for key in it.keys.split()}
    listed = [it for it in app.commands if it.footer and owners[it.keys.split()[0]] is it]
    listed.sort(key=lambda command: command in app.views[0].commands)  # stepping matters more
    groups = [list(group) for _, group in groupby(listed, lambda command: command.footer)]
    pinned, rest = (
        [it for it in groups if (it[0].footer in _PINNED) == is_it] for is_it in (True, False)
    )
    left, right = sheet.split_x(-sum(_width(group) for group in pinned))
    for part, shown in ((left, rest), (right, pinned)):
        x = 0
        for group in shown:
            if x + _width(group) <= part.width:
                _draw_keys(part.part(x, 0, _width(group)), app, group)
                x += _width(group)


def _keys(group: list[Command]) -> list[str]:
    labels = [command.key_label for command in group]
    return labels if len(labels) > 2 else [label + " " for label in labels[:-1]] + labels[-1:]


def _width(group: list[Command]) -> int:
    return span_width(_keys(group)) + len(group[0].footer) + 3


def _draw_keys(sheet: Sheet, app: SarsaApp, group: list[Command]) -> None:
    x = 1
    for command, label in zip(group, _keys(group), strict=True):
        sheet.part(x, 0).on_click(lambda *_, it=command: app.call_later(app.perform, it))
        x = sheet.write(x, 0, label, "accent bold")
    sheet.write(x + 1, 0, group[0].footer)
