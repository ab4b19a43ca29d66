"""Step 6: the whole shift ⟨Q⟩ − Q° has three causes, of which the bias term is one."""

import numpy as np

from sarsa_tui.numbers import percent, small
from sarsa_tui.theory.policy import is_smooth
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.drawing.sheet import Sheet, Span
from sarsa_tui.tui.views.bellman.scene import (
    ROOMY,
    Scene,
    action_rows,
    column,
    draw_actions,
    draw_bars,
    signed,
)

_CAUSES = {
    "curvature": "the bias term of later states",
    "lingering": "a value that dips is retried later",
    "path": "one draw sets δ and the next pair",
}
_CLOSE = 0.35  # a prediction that misses by less than this share of the shift explains it


def sentence(scene: Scene) -> str:
    if early := scene.world_too_early():
        return early
    overall = scene.overall
    if np.isnan(overall.shift):
        return "There is no Q° to measure a shift from."
    if overall.shift <= 1e-9 * np.abs(scene.report.measured.mean).max():
        return "⟨Q⟩ is at Q°: without fluctuations there is no shift."
    size = f"⟨Q⟩ is typically {small(overall.shift)} from Q°"
    if not overall.shift > 2 * overall.shift_error:
        error = small(overall.shift_error)
        return f"Too early to tell a shift: {size}, but its own error is {error}."
    if np.isnan(overall.shift_miss):
        return f"{size}, and there is no prediction to hold that against."
    miss, alone = (it / overall.shift for it in (overall.shift_miss, overall.curvature_miss))
    if miss < _CLOSE or overall.shift_miss < 2 * overall.shift_error:
        return (
            f"{size}: the three parts together miss that by {percent(miss)}, "
            f"and curvature alone by {percent(alone)}."
        )
    flips = overall.bias_term and not is_smooth(scene.report.settings)
    cause = "it assumes that the policy never flips" if flips else "it needs a smaller η"
    return f"{size}, and the prediction misses by {percent(miss)}: {cause}."


def draw(sheet: Sheet, scene: Scene) -> None:
    if sheet.height >= ROOMY:
        sheet, table = sheet.split_y(-action_rows(scene, 6))
        _draw_table(table, scene)
    parts, scatter = sheet.split_x(sheet.width * 11 // 20)
    _draw_parts(parts, scene)
    _draw_scatter(scatter, scene)


def _draw_parts(sheet: Sheet, scene: Scene) -> None:
    figures, pair = scene.report.pairs, scene.pair
    measured, error = figures["mean"][pair] - figures["exact"][pair], figures["mean_error"][pair]
    rows = [(name, figures[f"shift_{name}"][pair], "theory", why) for name, why in _CAUSES.items()]
    total = figures["predicted_shift"][pair]
    is_untaken = scene.report.prediction and not scene.report.prediction.occupancy[pair]
    remark = "none: the policy never takes this pair" if is_untaken else "the sum of the three"
    rows.append(("predicted", total, "theory bold", remark))
    rows.append(("measured", measured, "strong bold", f"± {small(error)}"))
    inside = sheet.box("Shift ⟨Q⟩ − Q°", (f" · {scene.pair_name}", "dim"))
    draw_bars(inside, rows)


def _draw_scatter(sheet: Sheet, scene: Scene) -> None:
    figures, foot = scene.report.pairs, list[Span]()
    if has_prediction := bool(scene.report.prediction and scene.report.prediction.shift):
        foot = [("x predicted  ", "theory"), ("● this pair", "accent")]
    inside = sheet.box("Every pair", (" · y measured" * has_prediction, "dim"), foot=foot, margin=0)
    if not has_prediction:
        prediction = scene.report.prediction
        return inside.notice(prediction.shift_note if prediction else scene.why_no_theory())
    predicted, measured = figures["predicted_shift"], figures["mean"] - figures["exact"]
    shown = (figures["visits"] >= scene.report.verdicts.updates_needed) & np.isfinite(predicted)
    if not shown.any():
        return inside.notice("A pair appears here once it has had 5/η updates.")
    axis = Axis.around(0, predicted[shown], measured[shown])
    plot = Plot(inside, axis, axis)
    plot.line([axis.low, axis.high], [axis.low, axis.high], "dim", dashed=True)
    for x, y in set(zip(*plot.cells(predicted[shown], measured[shown]), strict=True)):
        plot.area.write(x, y, "•", "series0")
    if shown[scene.pair]:
        plot.label(predicted[scene.pair], measured[scene.pair], "●", "accent bold")
    return None


def _draw_table(sheet: Sheet, scene: Scene) -> None:
    figures, pairs = scene.report.pairs, scene.world.pairs(scene.state)
    measured = figures["mean"][pairs] - figures["exact"][pairs]
    columns = [
        *(column(name, figures[f"shift_{name}"], signed, "theory", drop=1) for name in _CAUSES),
        column("predicted", figures["predicted_shift"], signed, "theory bold"),
        column("measured", measured, signed, "strong bold", pairs.start),
        column("± error", figures["mean_error"], small),
    ]
    draw_actions(sheet.box("State ", (scene.state_name, "strong bold")), scene, columns)
