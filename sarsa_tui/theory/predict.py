"""How the table will fluctuate around each exact solution, to first order in η."""

from dataclasses import replace

import numpy as np

from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.settings import Settings
from sarsa_tui.theory.bellman import epsilon_decays
from sarsa_tui.theory.bias import inverse_temperature
from sarsa_tui.theory.covariance import covariance
from sarsa_tui.theory.linear import Unsolved
from sarsa_tui.theory.linearised import Linearised, linearise
from sarsa_tui.theory.results import STABLE_MARGIN, Prediction, Solution, Theory
from sarsa_tui.theory.shift import shift
from sarsa_tui.theory.work import Work
from sarsa_tui.worlds.world import World

MAX_PAIRS = 4_000  # the covariance has the square of this many entries


def predict_at_unit_eta(world: World, settings: Settings, theory: Theory, work: Work) -> Theory:
    """The theory with its predictions, or the reason for none. `rescale` gives those for an η."""
    if not theory.solutions:
        return theory.without_predictions("No prediction: there is no exact solution.")
    if note := obstacle(world, settings):
        return theory.without_predictions(note)
    predictions: list[Prediction | None] = []
    notes = []
    for solution in theory.solutions:
        try:
            with np.errstate(all="ignore"):
                linear = linearise(world, settings, solution, work)
                predictions.append(_prediction(linear, solution, covariance(linear, work)))
            notes += _caveats(linear)
        except Unsolved as reason:
            predictions.append(None)
            which = f" for solution {len(predictions)}" if len(theory.solutions) > 1 else ""
            notes.append(f"No prediction{which}: {reason}.")
    note = " ".join(dict.fromkeys(notes))
    return replace(theory, predictions=tuple(predictions), prediction_note=note)


def obstacle(world: World, settings: Settings) -> str:
    """Why no amount of work would give a prediction. Empty if nothing rules one out."""
    lacking = [it.title for it in (settings.rule, settings.behaviour) if not it.has_predictions]
    if lacking:
        return f"No prediction: there is no theory of the fluctuations under {lacking[0]}."
    if settings.eta_decay or epsilon_decays(settings):
        symbol = "η" if settings.eta_decay else "ε"
        return f"No prediction: {symbol} decays, so there is no steady fluctuation."
    if world.n_pairs > MAX_PAIRS:
        pairs = f"{world.n_pairs:,} state-action pairs"
        return f"No prediction: the world has {pairs}, which is past the limit of {MAX_PAIRS:,}."
    return ""


def _caveats(linear: Linearised) -> list[str]:
    notes = []
    if not linear.v.any():
        notes.append("Nothing is random in the updates, so Q comes to rest at any η.")
    elif linear.d.min() < 1e-9:
        notes.append(
            "Some pairs come up less than once in 10⁹ steps: no run can confirm their predictions."
        )
    if missed := linear.world.n_pairs - len(linear.pairs):
        share = f"{missed:,} of {linear.world.n_pairs:,}"
        notes.append(f"No prediction for the {share} pairs that the settled policy never takes.")
    return notes


def _prediction(linear: Linearised, solution: Solution, cov: Floats) -> Prediction:
    margin, rival = _margins(linear, solution, cov)
    bias_term, log_pi_variance = _policy_terms(linear, cov)
    try:
        parts, shift_note = shift(linear, cov, bias_term), ""
    except Unsolved as reason:
        parts, shift_note = None, f"No predicted shift: {reason}."
    return Prediction(
        occupancy=linear.occupancy,
        update_rms=linear.full_table(np.sqrt(linear.v)),
        sigma=linear.full_table(np.sqrt(np.maximum(cov.diagonal(), 0))),
        margin=margin,
        rival=rival,
        critical_eta=(margin / STABLE_MARGIN) ** 2,
        bias_term=bias_term,
        log_pi_variance=log_pi_variance,
        shift=parts,
        shift_note=shift_note,
    )


def _margins(linear: Linearised, solution: Solution, cov: Floats) -> tuple[Floats, Ints]:
    """The least lead of a best action over one outside the tie, in standard deviations."""
    world, state = linear.world, linear.state
    q, best = solution.q[linear.pairs], solution.best[linear.pairs]
    leader, other = np.nonzero((state[:, None] == state) & best[:, None] & ~best)
    variance = cov[leader, leader] + cov[other, other] - 2 * cov[leader, other]
    closeness = np.full(world.n_pairs, -1.0)
    spread = np.sqrt(np.maximum(variance, 0))
    np.maximum.at(closeness, linear.pairs[other], spread / (q[leader] - q[other]))
    closest = world.state_max(closeness)
    has_rival = closest >= 0
    margin = np.where(has_rival, 1 / closest, np.nan)
    return margin, np.where(has_rival, world.best_pair(closeness), -1)


def _policy_terms(linear: Linearised, cov: Floats) -> tuple[Floats, Floats]:
    """For each state, the bias term and the variance of log π.

    The former is ½·Σ H[a,b]·Σ[a,b], with H the second derivative of V, as one sum over actions.
    """
    world, policy, state = linear.world, linear.policy, linear.state
    # The variance of each Q less the π-weighted mean of its state's Qs.
    shared = (policy @ cov)[state, np.arange(len(state))]
    variance = np.zeros(world.n_pairs)
    variance[linear.pairs] = cov.diagonal() - 2 * shared + (policy @ shared)[state]
    beta = inverse_temperature(linear.settings.target)
    bias = world.state_sum(beta * linear.pi * (1 + beta * linear.advantage / 2) * variance)
    is_reached = world.state_sum(linear.occupancy) > 0
    bias = np.where(is_reached, bias + 0.0, np.nan)  # + 0.0 turns −0 into 0
    return bias, inverse_temperature(linear.settings) ** 2 * world.state_sum(linear.pi * variance)
