"""Step 2: one update samples one branch of the backup diagram; the average weighs them all."""

from typing import Any

import numpy as np

from sarsa_tui.numbers import count, fit, short, small
from sarsa_tui.tui.drawing.plot import Axis, Plot
from sarsa_tui.tui.drawing.sheet import Sheet, Span
from sarsa_tui.tui.views.bellman.diagram import LIT, NARROWEST, draw_diagram
from sarsa_tui.tui.views.bellman.scene import ROOMY, Scene, signed


def sentence(scene: Scene) -> str:
    if early := scene.too_early():
        return early
    residual, sigma = (abs(scene.report.pairs[key][scene.pair]) for key in ("residual", "sigma"))
    lead = "A step samples one branch. Averaged over all of them, the two sides "
    if scene.is_rounding(residual):
        return lead + "are equal."
    if residual <= 3 * scene.overall.by_chance[scene.pair]:
        return lead + f"differ by only {small(residual)}, within three times chance."
    if residual < sigma / 5:
        return (
            lead
            + f"differ by {small(residual)}: above chance, but little beside σ = {small(sigma)}."
        )
    return lead + f"still differ by {small(residual)}, which is more than chance."


def draw(sheet: Sheet, scene: Scene) -> None:
    updates, since = scene.frame.now.updates, scene.frame.now.steps - scene.report.run.changed_at
    updates = updates[max(len(updates) - since, 0) :]  # earlier ones had other settings
    mine = np.flatnonzero(updates["pair"] == scene.pair)
    sample, age = (updates[mine[-1]], len(updates) - 1 - mine[-1]) if len(mine) else (None, 0)
    spare = max(sheet.height - _wanted_rows(scene), sheet.height // 3 * (sheet.height >= ROOMY))
    if spare >= 6:
        sheet, targets = sheet.split_y(-spare)
        _draw_targets(targets, scene, updates[mine[-sheet.width :]])
    inside = sheet.box(
        "⟨Q(s,a)⟩ = Σ P·π·[R + γ·⟨Q(s′,a′)⟩]",
        (" · Q-learning's π is greedy" * (scene.report.settings.algorithm == "q-learning"), "dim"),
        foot=_sample_spans(scene, sample, age),
    )
    _draw_sides(draw_diagram(inside, scene, sample) if inside.width >= NARROWEST else inside, scene)


def _wanted_rows(scene: Scene) -> int:
    """For every branch, a blank row after each outcome, the two sides and the frame."""
    world, span = scene.world, scene.world.outcomes(scene.pair)
    actions = world.action_counts.take(world.next_state[span], mode="clip")
    return int((np.where(world.ends[span], 1, actions) + 1).sum()) + 5


def _target(scene: Scene, updates: Any) -> Any:
    return updates["reward"] + scene.report.settings.gamma * updates["next_value"]


def _draw_targets(sheet: Sheet, scene: Scene, updates: Any) -> None:
    inside = sheet.box(
        "Q is a running average of the targets that it samples",
        foot=[("• target r + γ·Q(s′,a′)  ", "series0"), ("⠒⠒ Q", "strong")],
        margin=0,
    )
    if not len(updates):
        return inside.notice("None of the latest steps updated this pair.")
    targets, places = _target(scene, updates), np.arange(len(updates))
    plot = Plot(inside, Axis(-1, len(updates)), Axis.around(targets, updates["after"]), False)
    for x, y in zip(*plot.cells(places, targets), strict=True):
        plot.area.write(x, y, "•", "series0")
    plot.line(places, updates["after"], "strong")
    return plot.label(places[-1], targets[-1], "●", LIT)


def _draw_sides(sheet: Sheet, scene: Scene) -> None:
    mean, residual = (scene.report.pairs[key][scene.pair] for key in ("mean", "residual"))
    chance = small(scene.overall.by_chance[scene.pair])
    sides = {"right side, their sum": mean + residual, "left side, ⟨Q(s,a)⟩": mean}
    for y, (name, value) in enumerate(sides.items()):
        sheet.right(y, (name + " ", "dim"), (scene.value(value).rjust(9), "strong bold"))
    y = 0 if sheet.width >= 56 else 2
    sheet.line(y, [("residual ", "dim"), (signed(residual), "stable bold")])
    sheet.write(0, y + 1, f"by chance ±{chance}", "dim")


def _sample_spans(scene: Scene, sample: Any, age: int) -> list[Span]:
    if sample is None:
        return [("s takes a step, and lights up the branch that it samples", "dim")]
    when = f"{count(age)} step{'s' * int(age > 1)} ago" if age else "by the last step"
    return [
        ("━━", LIT),
        (f" sampled {when}: r = {short(sample['reward'])}, so Q moved towards ", "dim"),
        (fit(_target(scene, sample), 9), LIT),
    ]
