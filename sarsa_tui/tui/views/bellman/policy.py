"""Step 4: the argument treats the policy as fixed. How much does it move, beside Q?"""

from sarsa_tui import numbers
from sarsa_tui.analysis.bellman import evenly
from sarsa_tui.arrays import Floats
from sarsa_tui.numbers import percent, small
from sarsa_tui.theory.policy import is_smooth
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.drawing.sheet import Sheet, Span
from sarsa_tui.tui.symbols import action_ink
from sarsa_tui.tui.views.bellman.scene import Scene, action_rows, column, draw_actions, signed

_MOST_LINES = 4


def sentence(scene: Scene) -> str:
    if early := scene.too_early():
        return early
    report, state = scene.report, scene.state
    sigma = float(report.measured.sigma[scene.world.pairs(state)].max())
    bias, flips = report.states["bias_term"][state], report.ranking.flip_share[state]
    lead = f"Q fluctuates by up to {small(sigma)}"
    if scene.is_rounding(sigma):
        return "Neither Q nor the policy moves here, so ⟨π·Q⟩ = π·⟨Q⟩ exactly."
    if not scene.wobble.chance_sigma.max() > 1e-12:
        return f"{lead}, yet the policy does not move at all, so ⟨π·Q⟩ = π·⟨Q⟩ exactly."
    result = f"in all, ⟨π·Q⟩ is {small(abs(bias))} {'above' if bias > 0 else 'below'} π·⟨Q⟩."
    if is_smooth(report.settings):
        follows = small(float(scene.wobble.chance_sigma.max()))
        return f"{lead} and softmax follows it, by {follows}: {result}"
    return f"{lead}, enough to flip the policy {percent(flips)} of the time: {result}"


def draw(sheet: Sheet, scene: Scene) -> None:
    plots, table = sheet.split_y(-action_rows(scene, max(sheet.height // 4, 4)))
    values, chances = plots.split_x(sheet.width // 2)
    wobble, overall, figures = scene.wobble, scene.overall, scene.report.states
    is_greedy = scene.report.settings.algorithm == "q-learning"
    values = values.box(
        "Q", (" over the window", "dim"), margin=0,
        foot=[("world: σ ", "dim"), small(overall.sigma)],
    )  # fmt: skip
    chances = chances.box(
        "Q-learning's greedy π" if is_greedy else "Policy π", (" over the window", "dim"), margin=0,
        foot=[("world: π strays ", "dim"), percent(overall.policy_distance)] * (not is_greedy),
    )  # fmt: skip
    highest = min(4 * float(wobble.chance_at_mean.max()), 1)
    _draw_lines(values, scene, wobble.tables, None)
    _draw_lines(chances, scene, wobble.chances, Axis(0, highest))

    pairs, measured = scene.world.pairs(scene.state), scene.report.measured
    first, weighted = pairs.start, wobble.at_mean + wobble.bias
    columns = [
        column("⟨Q⟩", measured.mean, scene.value, drop=2),
        column("σ of Q", measured.sigma, small, "unstable"),
        column("theory", scene.report.pairs["predicted_sigma"], small, "theory", drop=3),
        column("π(⟨Q⟩)", wobble.chance_at_mean, _chance, first=first, drop=1),
        column("σ of π", wobble.chance_sigma, small, "unstable", first),
        column("⟨π·Q⟩", weighted, scene.value, "strong", first),
        column("π·⟨Q⟩", wobble.at_mean, scene.value, "strong", first),
        column("bias", wobble.bias, signed, "accent", first),
    ]
    foot: list[Span] = [
        ("all actions: ⟨π·Q⟩ ", "dim"),
        scene.value(weighted.sum()),
        (" − π·⟨Q⟩ ", "dim"),
        scene.value(float(wobble.at_mean.sum())),
        (" = ", "dim"),
        (signed(figures["bias_term"][scene.state]), "accent bold"),
    ]
    draw_actions(table.box("State ", (scene.state_name, "strong bold"), foot=foot), scene, columns)


def _chance(value: float) -> str:
    return small(value) if 0 < value < 0.001 else numbers.fit(value, 5)


def _draw_lines(sheet: Sheet, scene: Scene, rows: Floats, axis: Axis | None) -> None:
    """The best few actions, and the selected one."""
    if len(rows) < 2:
        return sheet.notice("Too few steps yet.")
    pairs = scene.world.pairs(scene.state)
    ranked = [pair - pairs.start for pair in scene.report.ranked(scene.state)[:_MOST_LINES]]
    drawn = list(dict.fromkeys([scene.action, *ranked]))
    steps = scene.wobble.steps
    picked = evenly(steps, sheet.width)
    axis = axis or Axis.around(rows[:, [scene.action, *ranked[:2]]])
    plot = Plot(sheet, Axis(steps[picked[0]], steps[picked[-1]]), axis, x_ticks=False)
    for action in reversed(drawn):
        ink = action_ink(scene.world, pairs.start + action)
        plot.line(steps[picked], rows[picked, action], ink)
    for place, action in enumerate(sorted(drawn)):
        row = picked[len(picked) * place // len(drawn)]
        if axis.low <= rows[row, action] <= axis.high:
            plot.label(steps[row], rows[row, action], *scene.action_span(pairs.start + action))
    return None
