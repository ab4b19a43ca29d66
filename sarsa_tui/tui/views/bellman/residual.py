"""Step 3: averaging removes the residual of the Bellman equation, and leaves ⟨Q⟩ at Q°."""

import numpy as np

from sarsa_tui.numbers import count, small
from sarsa_tui.theory.policy import is_smooth
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.drawing.sheet import Sheet, Span
from sarsa_tui.tui.views.bellman.scene import (
    ROOMY,
    Scene,
    action_rows,
    column,
    draw_actions,
    draw_figures,
    signed,
)


def sentence(scene: Scene) -> str:
    if early := scene.world_too_early():
        return early
    overall, settings = scene.overall, scene.report.settings
    if overall.residual_now <= 1e-9 * np.abs(scene.report.measured.mean).max():
        return "Q has come to rest: it solves the Bellman equation even without averaging."
    now, left = small(overall.residual_now), small(overall.residual)
    if overall.residual < overall.residual_now:
        lead = f"Averaging cuts the residual from {now} to {left}"
    else:
        lead = f"The residual is {now} for Q and {left} for its average"
    if overall.residual <= 2 * overall.residual_by_chance:
        return f"{lead}, which is no more than chance: ⟨Q⟩ solves the Bellman equation."
    if is_smooth(settings):
        return f"{lead}. Some stays, because softmax moves with Q; it shrinks with η."
    if overall.flipping_share:
        return f"{lead}. Some stays, because the policy flips and so is not fixed."
    return f"{lead}. A little more than chance stays, and shrinks with η."


def draw(sheet: Sheet, scene: Scene) -> None:
    side = 36 * (sheet.width >= 72)
    if sheet.height >= ROOMY:
        sheet, table = sheet.split_y(-action_rows(scene, 6))
        plot, values = sheet.split_y(-7)
        values, figures = values.split_x(sheet.width - side)
        _draw_table(table, scene)
    else:
        plot, values = sheet.split_y(-5)
        plot, figures = plot.split_x(sheet.width - side)
    _draw_plot(plot, scene)
    _draw_values(values, scene)
    if side:
        _draw_figures(figures, scene)


def _draw_plot(sheet: Sheet, scene: Scene) -> None:
    current, averaged, run = scene.overall.residuals_now, scene.overall.residuals, scene.report.run
    foot = [("against the step; the window is shaded", "dim")]
    inside = sheet.box("Residual of the whole world", foot=foot, margin=0)
    if len(current.steps) < 2 or not current.sizes.any():
        return inside.notice("The residual is 0." if run.steps > 1 else "Nothing to plot yet.")
    across = Axis(run.window.opened, run.steps, write=count)
    sizes = Axis.around(current.sizes[1:] * 1.5, averaged.sizes / 2, log=True)
    plot = Plot(inside, across, sizes)
    plot.band(run.window.start, run.steps, sizes.low, sizes.high)
    plot.line(*current, "unstable")
    plot.line(*averaged, "stable")
    plot.label(across.high, sizes.high, "of the current Q", "unstable bold")
    plot.label(across.high, sizes.low, "of ⟨Q⟩ so far", "stable bold")
    return None


def _draw_figures(sheet: Sheet, scene: Scene) -> None:
    overall, pair = scene.overall, scene.pair
    sizes = [
        ("of Q", overall.now[pair], overall.residual_now, "unstable bold"),
        ("of ⟨Q⟩", scene.report.pairs["residual"][pair], overall.residual, "stable bold"),
    ]
    rows: list[list[Span]] = [
        [(name, ink), (signed(here), ink), (small(world), ink)] for name, here, world, ink in sizes
    ]
    chance = "±" + small(overall.by_chance[pair])
    rows.append(
        [(text, "dim") for text in ("by chance", chance, small(overall.residual_by_chance))]
    )
    inside = sheet.box("Right side − left side")
    draw_figures(inside, ["", "this pair", "world"], rows)
    if inside.height > 6:
        inside.paragraph(5, _explanation(scene), "dim")


def _explanation(scene: Scene) -> str:
    if np.isnan(scene.report.pairs["exact"][scene.pair]):
        return scene.why_no_theory()
    if scene.report.settings.algorithm == "q-learning":
        return "Q-learning evaluates the greedy policy, so its Q° is the optimal Q*."
    return "Q° solves the equation for the exploring policy; the optimal Q*, for the greedy one."


def _optimal(scene: Scene) -> np.ndarray:
    optimal = scene.frame.optimal
    return optimal.q if optimal else np.broadcast_to(np.nan, scene.world.n_pairs)


def _draw_values(sheet: Sheet, scene: Scene) -> None:
    """⟨Q⟩ with its error bar, Q° and Q* on one line of numbers."""
    figures, pair = scene.report.pairs, scene.pair
    mean, error, exact = (figures[key][pair] for key in ("mean", "mean_error", "exact"))
    optimal, reach = _optimal(scene)[pair], np.nan_to_num(error)
    inside = sheet.box("Where the average lands", (f" · {scene.pair_name}", "dim"))
    line = inside.part(25, 0)
    # Q* stays off the scale if it would shrink the error bar to nothing.
    is_far = abs(optimal - mean) > 8 * np.fmax(reach, abs(exact - mean)) > 0
    axis = Axis.around(mean - 3 * reach, mean + 3 * reach, exact, np.nan if is_far else optimal)

    def place(value: float) -> int:
        return round(float(axis.share(value)) * (line.width - 1))

    rows = [
        ("⟨Q⟩", mean, "●", "stable"),
        ("Q°", exact, "◆", "theory"),
        ("Q*", optimal, "◇", "theory"),
    ]
    for y, (name, value, mark, ink) in enumerate(rows):
        inside.line(y, [(name.ljust(4), ink), (scene.value(value).rjust(9), ink + " bold")])
        line.write(0, y, "┈" * line.width, "faint")
        if not y and (span := place(mean + reach) - place(mean - reach)) > 1:
            line.write(place(mean - reach), 0, "├" + "─" * (span - 1) + "┤", ink)
        if is_far and name == "Q*" and optimal > mean:
            line.right(y, (f" {mark} {signed(optimal - mean)} →", ink))
        elif is_far and name == "Q*":
            line.write(0, y, f"← {signed(optimal - mean)} {mark} ", ink)
        elif np.isfinite(value):
            line.write(place(value), y, mark, ink + " bold")
    inside.write(14, 0, f"± {small(error)}", "stable")
    inside.paragraph(4, _explanation(scene), "dim")


def _draw_table(sheet: Sheet, scene: Scene) -> None:
    figures = scene.report.pairs
    columns = [
        column("Q", figures["q"], scene.value, drop=1),
        column("⟨Q⟩", figures["mean"], scene.value, "strong"),
        column("± error", figures["mean_error"], small),
        column("Q°", figures["exact"], scene.value, "theory"),
        column("Q*", _optimal(scene), scene.value, "theory"),
        column("residual", scene.overall.now, signed, "unstable", drop=2),
        column("of ⟨Q⟩", figures["residual"], signed, "stable", drop=2),
    ]
    draw_actions(sheet.box("State ", (scene.state_name, "strong bold")), scene, columns)
