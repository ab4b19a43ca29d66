"""Step 3: averaging removes the residual of the Bellman equation, and leaves ⟨Q⟩ at Q°."""

import numpy as np

from sarsa_tui.numbers import count, small
from sarsa_tui.theory.policy import is_smooth
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.drawing.sheet import Sheet, Span
from sarsa_tui.tui.views.bellman.scene import (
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
    sizes = f"Q misses the Bellman equation by {small(overall.residual_now)} and its average by "
    sizes += small(overall.residual)
    if overall.residual <= 2 * overall.residual_by_chance:
        return f"{sizes}, which is no more than chance: ⟨Q⟩ solves it."
    if is_smooth(settings):
        return f"{sizes}: more than chance, because softmax moves with Q and leaves a bias."
    if overall.flipping_share or overall.bias_term:
        return f"{sizes}: more than chance, because the policy flips and so is not fixed."
    return f"{sizes}: the policy holds, but a little more than chance is left at this η."


def draw(sheet: Sheet, scene: Scene) -> None:
    if sheet.height > 24:
        sheet, table = sheet.split_y(-action_rows(scene, 6))
        _draw_table(table, scene)
    top, bottom = sheet.split_y(-5)
    plot, figures = top.split_x(-36 if sheet.width >= 72 else sheet.width)
    _draw_plot(plot, scene)
    if figures.width:
        _draw_figures(figures, scene)
    _draw_values(bottom, scene)


def _draw_plot(sheet: Sheet, scene: Scene) -> None:
    current, averaged, run = scene.overall.residuals_now, scene.overall.residuals, scene.report.run
    foot = [("against the step; the window is shaded", "dim")]
    inside = sheet.box("Residual of the whole world", foot=foot, margin=0)
    if len(current.steps) < 2 or not current.sizes.any():
        return inside.notice("The residual is 0." if run.steps > 1 else "Nothing to plot yet.")
    across = Axis(run.window.opened, run.steps, write=count)
    sizes = Axis.around(current.sizes[1:] * 1.5, averaged.sizes / 1.5, log=True)
    plot = Plot(inside, across, sizes)
    plot.band(run.window.start, run.steps, sizes.low, sizes.high)
    plot.line(*current, "unstable")
    plot.line(*averaged, "stable")
    plot.label(across.high, sizes.high, "of the current Q", "unstable bold")
    plot.label(across.low, sizes.low, " of ⟨Q⟩ so far", "stable bold")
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
    axis = Axis.around(mean - reach, mean + reach, exact, optimal)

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
        if np.isfinite(value):
            line.write(place(value), y, mark, ink + " bold")
    inside.write(14, 0, f"± {small(error)}", "stable")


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
