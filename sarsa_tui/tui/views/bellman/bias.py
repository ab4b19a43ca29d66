"""Step 5: π·Q is curved, so its average is not its value at the average."""

import numpy as np

from sarsa_tui.analysis.bellman import weighted_value
from sarsa_tui.numbers import short, small
from sarsa_tui.theory.policy import is_smooth
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.drawing.sheet import Sheet, Span, wrap
from sarsa_tui.tui.symbols import action_ink
from sarsa_tui.tui.views.bellman.scene import (
    ROOMY,
    Scene,
    action_rows,
    column,
    draw_actions,
    draw_bars,
    draw_figures,
    signed,
)

_LEVELS = " ▁▂▃▄▅▆▇█"


def sentence(scene: Scene) -> str:
    if early := scene.too_early():
        return early
    report, wobble, action = scene.report, scene.wobble, scene.action
    name = scene.action_name(scene.pair)
    lecture, measured = (wobble.bend + wobble.tilt)[action], wobble.bias[action]
    if len(wobble.bias) == 1:
        return "With only one action π is always 1, so π·Q is straight and there is no bias."
    if not is_smooth(report.settings) and measured:
        return (
            f"Q fluctuates across the jump in π·Q, which leaves action {name} a bias of "
            f"{signed(measured)}. No expansion can see that."
        )
    if not is_smooth(report.settings):
        hint = " Try softmax: press m." * (report.settings.algorithm != "q-learning")
        return f"Between flips π·Q is a straight line, so the fluctuations leave no bias.{hint}"
    if scene.is_rounding(lecture) and not measured:
        return f"π·Q is straight over all the values that Q({name}) takes, so there is no bias."
    if report.settings.beta * report.measured.sigma[scene.world.pairs(scene.state)].max() > 1:
        return (
            "At this β softmax is nearly a jump beside the spread of Q, so the formula does not "
            f"apply. The measured bias is {signed(measured)}."
        )
    way, effect = ("up", "overrated") if lecture > 0 else ("down", "underrated")
    if lecture * measured > 0:
        return (
            f"π·Q bends {way}wards here, so action {name} is {effect}: by {small(abs(lecture))} "
            f"in the lecture formula, and by {small(abs(measured))} in the run."
        )
    return (
        f"π·Q bends {way}wards, so on its own action {name} would be {effect} by "
        f"{small(abs(lecture))}; the others move too, and the run gives {signed(measured)}."
    )


def draw(sheet: Sheet, scene: Scene) -> None:
    is_roomy = sheet.height >= ROOMY
    if is_roomy:
        sheet, table = sheet.split_y(-action_rows(scene, 6))
        _draw_table(table, scene)
    curve, side = sheet.split_x(-min(max(sheet.width * 2 // 5, 39), sheet.width // 2))
    formula, compared = side.split_y(10 if is_roomy else 8)
    _draw_curve(curve, scene)
    _draw_formula(formula, scene)
    _draw_comparison(compared, scene)


def _draw_curve(sheet: Sheet, scene: Scene) -> None:
    report, wobble, action = scene.report, scene.wobble, scene.action
    inside = sheet.box(
        "π·Q against Q of ", scene.action_span(scene.pair), margin=0,
        foot=[("● π·⟨Q⟩  ", "strong"), ("┈ tangent  ", "dim"), ("▂▅▂ spread of Q", "dim")],
    )  # fmt: skip
    mean, reach = report.measured.mean[scene.pair], _reach(scene)
    values = np.linspace(mean - reach, mean + reach, 2 * max(inside.width, 1))
    curve = weighted_value(report, scene.pair, values)
    tangent = wobble.at_mean[action] + wobble.first_order[action] * (values - mean)
    top, spread = inside.split_y(-max(inside.height // 5, 1))
    plot = Plot(top, Axis(values[0], values[-1]), Axis.around(curve))
    sigma, ink = report.measured.sigma[scene.pair], action_ink(scene.world, scene.pair)
    plot.band(mean - sigma, mean + sigma, plot.y.low, plot.y.high)
    plot.line(values[[0, -1]], tangent[[0, -1]], "dim", dashed=True)
    plot.line(values, curve, ink)
    plot.label(mean, wobble.at_mean[action], "●", "strong bold")

    spread = spread.part(plot.area.left - spread.left, 0)
    seen = wobble.tables[:, action]
    seen = seen[np.abs(seen - mean) <= reach]
    wide = spread.width // 30 + 1  # a few hundred tables fill only so many bins
    counts = np.bincount(plot.cells(seen, seen)[0] // wide, minlength=1).repeat(wide)
    counts = counts[: spread.width]
    eighths = np.ceil(counts / counts.max(initial=1) * 8 * spread.height).astype(int)
    for row in range(spread.height):
        levels = np.clip(eighths - 8 * (spread.height - 1 - row), 0, 8)
        spread.write(0, row, "".join(_LEVELS[level] for level in levels), ink)


def _reach(scene: Scene) -> float:
    """Far enough to show the bend or the jump, as long as the spread of Q stays visible."""
    measured, settings = scene.report.measured, scene.report.settings
    mean, sigma = measured.mean[scene.pair], measured.sigma[scene.pair]
    lead = measured.lead[scene.pair] or np.nan_to_num(scene.report.ranking.gap[scene.state])
    wanted = 1.5 / settings.beta if is_smooth(settings) and settings.beta else 1.3 * lead
    reach = wanted if scene.is_rounding(sigma) else min(max(wanted, 4 * sigma), 12 * sigma)
    return float(max(reach if reach > 1e-100 else 1.0, 1e-9 * abs(mean)))


def _draw_formula(sheet: Sheet, scene: Scene) -> None:
    wobble, action = scene.wobble, scene.action
    inside = sheet.box("Lecture formula", (" · e = Q − ⟨Q⟩", "dim"))
    rows: list[tuple[str, Span]] = [
        ("⟨π·Q⟩ ≈ π·⟨Q⟩", scene.value(wobble.at_mean[action])),
        ("  + (π + π′·⟨Q⟩)·⟨e⟩", f"{short(wobble.first_order[action], 2)}·0"),
        ("  + ½·⟨Q⟩·π″·σ²", (signed(wobble.bend[action]), "accent")),
        ("  + π′·σ²", (signed(wobble.tilt[action]), "accent")),
    ]
    for y, (term, figure) in enumerate(rows):
        inside.write(0, y, term)
        inside.right(y, figure)
    slopes = "π′ = β·π·(1−π)   π″ = β·π′·(1−2π)"
    slopes = slopes if is_smooth(scene.report.settings) else "Between flips, π′ = π″ = 0."
    inside.write(0, 5, slopes, "dim")
    inside.write(0, 7, f"σ = {small(scene.report.measured.sigma[scene.pair])}, as measured", "dim")


def _draw_comparison(sheet: Sheet, scene: Scene) -> None:
    wobble, action, figures = scene.wobble, scene.action, scene.report.states
    lecture, full = wobble.bend + wobble.tilt, figures["predicted_bias_term"][scene.state]
    measured = wobble.bias[action], figures["bias_term"][scene.state]
    rows: list[list[Span]] = [
        [(text, "accent") for text in ("lecture", signed(lecture[action]), signed(lecture.sum()))],
        [("full formula", "theory"), "", (signed(full), "theory")],
        [(text, "strong bold") for text in ("measured", *map(signed, measured))],
    ]
    inside = sheet.box("Bias term ⟨π·Q⟩ − π·⟨Q⟩")
    draw_figures(inside, ["", "action", "state"], rows)
    note = "The lecture formula moves one value; the full one moves them all together."
    if np.isnan(full):
        is_predicted = np.isfinite(scene.report.pairs["predicted_sigma"][scene.pair])
        note = "At this β and η softmax jumps, so the full formula does not apply."
        note = note if is_predicted else scene.why_no_theory()
    y = inside.paragraph(4, note * (len(wrap(note, inside.width)) <= inside.height - 4), "dim")
    bars = [
        ("lecture", lecture.sum(), "accent", ""),
        ("full formula", full, "theory", ""),
        ("measured", measured[1], "strong bold", ""),
    ]
    if inside.height - y > 4:
        inside.write(0, y + 1, "For the state:", "dim")
        draw_bars(inside.part(0, y + 2, height=5), bars)


def _draw_table(sheet: Sheet, scene: Scene) -> None:
    wobble, first = scene.wobble, scene.world.pairs(scene.state).start
    columns = [
        column("⟨Q⟩", scene.report.measured.mean, scene.value, drop=1),
        column("σ", scene.report.measured.sigma, small, drop=2),
        column("π·⟨Q⟩", wobble.at_mean, scene.value, first=first, drop=3),
        column("½⟨Q⟩π″σ²", wobble.bend, signed, first=first),
        column("π′σ²", wobble.tilt, signed, first=first),
        column("lecture", wobble.bend + wobble.tilt, signed, "accent", first),
        column("measured", wobble.bias, signed, "strong bold", first),
    ]
    draw_actions(sheet.box("State ", (scene.state_name, "strong bold")), scene, columns)
