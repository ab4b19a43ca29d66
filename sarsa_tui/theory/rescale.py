"""Predictions for any η from those for η = 1: variances and shifts grow in proportion to η."""

from dataclasses import replace

import numpy as np

from sarsa_tui.theory.results import Prediction, Shift, Theory

# Past this standard deviation of log π, a smooth policy flips like ε-greedy and no expansion holds.
_LARGEST_LOG_PI_SIGMA = 2.0


def at_eta(unit: Theory, eta: float) -> Theory:
    """`unit` is the theory at η = 1."""
    with np.errstate(all="ignore"):
        return replace(unit, predictions=tuple(it and _scaled(it, eta) for it in unit.predictions))


def _scaled(unit: Prediction, eta: float) -> Prediction:
    sigma, log_pi_variance = unit.sigma * np.sqrt(eta), unit.log_pi_variance * eta
    jumps = log_pi_variance > _LARGEST_LOG_PI_SIGMA**2
    shift, note = None, unit.shift_note
    if unit.shift and jumps.any():
        note = (
            "No predicted shift: at this β and η, the policy changes too abruptly for the formula."
        )
    elif unit.shift:
        shift = Shift(eta * unit.shift.curvature, eta * unit.shift.lingering, eta * unit.shift.path)
        if np.nansum(unit.occupancy * (shift.total**2 - sigma**2)) > 0:
            note = "The predicted shift exceeds σ: this η is too large for the expansion to hold."
    return replace(
        unit,
        update_rms=unit.update_rms * eta,
        sigma=sigma,
        margin=unit.margin / np.sqrt(eta),
        bias_term=np.where(jumps, np.nan, unit.bias_term * eta),
        log_pi_variance=log_pi_variance,
        shift=shift,
        shift_note=note,
    )
