"""The bias term ⟨π(Q)·Q⟩ − π(⟨Q⟩)·⟨Q⟩ of one action, to second order, as lectures teach it."""

from dataclasses import dataclass

import numpy as np

from sarsa_tui.arrays import Floats
from sarsa_tui.settings import Settings
from sarsa_tui.worlds.world import World


def inverse_temperature(settings: Settings) -> float:
    """The β of π ∝ exp(β·Q); nan if it varies. Between flips, a ranking policy acts as β = 0."""
    policy = settings.behaviour
    if not policy.is_smooth:
        return 0.0
    return getattr(settings, policy.parameter) if policy.has_predictions else np.nan


@dataclass(frozen=True, eq=False)
class LectureTerms:
    """π·Q expanded in one action's error e = Q − ⟨Q⟩, with the others fixed. For each pair:

    π·Q ≈ π·⟨Q⟩ + (π + π′·⟨Q⟩)·e + (½·⟨Q⟩·π″ + π′)·e²
    """

    at_mean: Floats  # π·⟨Q⟩
    first_order: Floats  # π + π′·⟨Q⟩, the factor of e, which averages to 0
    from_curvature: Floats  # σ²·½·⟨Q⟩·π″
    from_slope: Floats  # σ²·π′

    @property
    def bias(self) -> Floats:
        return self.from_curvature + self.from_slope


def lecture_terms(world: World, settings: Settings, mean: Floats, sigma: Floats) -> LectureTerms:
    """π is the policy that the rule evaluates. If that is (ε-)greedy, π′ and π″ are 0."""
    target = settings.target
    pi, beta = target.behaviour.probabilities(world, target, mean), inverse_temperature(target)
    first = beta * pi * (1 - pi)
    second = beta * first * (1 - 2 * pi)
    with np.errstate(over="ignore"):
        from_curvature = sigma**2 * (mean * second / 2)
    return LectureTerms(pi * mean, pi + first * mean, from_curvature, sigma**2 * first)
