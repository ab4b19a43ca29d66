"""Ladders made by hand, with one state."""

from statistics import NormalDist

import numpy as np
import pytest

from sarsa_tui.experiments.limit.bounds import Status, state_bounds
from sarsa_tui.experiments.limit.ladder import Ladder
from sarsa_tui.experiments.limit.rungs import Readings
from tests.support import world_of

ETAS = np.array([0.001, 0.002, 0.005, 0.01, 0.02])


def bounds(shares, errors=1e-5, vouching=np.inf):
    shares = np.array(shares)[:, None]
    weight, zero = np.isfinite(shares) * 1.0, np.zeros_like(shares)
    variance = zero + np.reshape(errors, (-1, 1)) ** 2
    ladder = Readings(weight, np.nan_to_num(shares), variance, zero, zero, zero)
    return state_bounds(ETAS, ladder, np.array([True]), np.array([vouching]))[0]


def test_a_gaussian_lead_is_interpolated_exactly():
    normal = NormalDist()
    shares = [normal.cdf(normal.inv_cdf(0.01) * (0.0071 / eta) ** 0.5) for eta in ETAS]
    assert bounds(shares).stable_below == pytest.approx(0.0071)


def test_a_share_that_stays_near_one_percent_gives_a_range():
    found = bounds([0.001, 0.0095, 0.0105, 0.0098, 0.04], errors=0.001)
    assert found.is_range
    assert found.stable_to <= 0.002 < 0.01 <= found.unstable_from


def test_the_first_rise_counts_although_the_share_falls_again():
    assert 0.001 < bounds([0.002, 0.03, 0.002, 0.002, 0.2]).stable_below < 0.002


def test_calm_rungs_do_not_hide_an_uncertain_large_share():
    found = bounds([0, 0, 0.035, 0, 0], errors=[1e-4, 1e-4, 0.03, 1e-4, 1e-4])
    assert found.brief == "above 0.002"


def test_only_rungs_with_a_verdict_are_bounds():
    assert bounds([np.nan, np.nan, 0.2, 0.3, 0.4]).brief == "below 0.005"
    assert bounds([0, 0, 0, np.nan, np.nan]).brief == "above 0.005"


def test_calm_rungs_say_nothing_of_an_eta_at_which_a_rare_outcome_lingers():
    assert bounds([0] * 5, vouching=1e-4).status is Status.NOT_MEASURED


def test_without_a_safe_eta_the_one_that_most_states_hold_at_is_offered():
    """The last two states were not run again at the lowest rung, having held above it."""
    world = world_of(*((state, action, "end", 1, 0) for state in "abcd" for action in "xy"))
    shares = {0.001: [0.2, 0, np.nan, np.nan], 0.01: [0.3, 0.1, 0, 0], 0.1: [0.4, 0.3, 0.2, 0.2]}
    rungs = {
        eta: Readings(np.isfinite(row) * 1.0, np.nan_to_num(row), *np.zeros((4, 4)))
        for eta, row in shares.items()
    }
    limit = Ladder.of(world, world.about.settings, None).limit(rungs)
    assert (limit.brief, limit.safe_eta, limit.order[:2]) == ("below 0.001", 0.001, [0, 1])
