"""How the table will fluctuate around each exact solution, to first order in η."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.settings import Settings
from sarsa_tui.theory.covariance import covariance
from sarsa_tui.theory.linear import Unsolved
from sarsa_tui.theory.linearised import Linearised, linearise
from sarsa_tui.theory.policy import is_smooth
from sarsa_tui.theory.results import STABLE_MARGIN, Prediction, Solution, Theory
from sarsa_tui.theory.shift import shift
from sarsa_tui.worlds.world import World

MAX_PAIRS = 4_000  # the covariance has the square of this many entries
# Past this standard deviation of log π, softmax flips like ε-greedy and no expansion holds.
_SMOOTH = 2.0


def predict(
    world: World, settings: Settings, theory: Theory, cancelled: Callable[[], bool] = lambda: False
) -> Theory:
    """The theory with its predictions, or the reason for none. `cancelled` is asked often."""

    def checkpoint() -> None:
        if cancelled():
            raise Unsolved("it was cancelled")

    if obstacle := _obstacle(world, settings, theory):
        nothing = (None,) * len(theory.solutions)
        return replace(theory, predictions=nothing, prediction_note=f"No prediction: {obstacle}.")
    predictions: list[Prediction | None] = []
    notes = []
    for solution in theory.solutions:
        try:
            with np.errstate(all="ignore"):
                near = linearise(world, settings, solution)
                predictions.append(_prediction(near, solution, covariance(near, checkpoint)))
            notes += _limits(near)
        except Unsolved as reason:
            predictions.append(None)
            which = f" for solution {len(predictions)}" if len(theory.solutions) > 1 else ""
            notes.append(f"No prediction{which}: {reason}.")
    note = " ".join(dict.fromkeys(notes))
    return replace(theory, predictions=tuple(predictions), prediction_note=note)


def _obstacle(world: World, settings: Settings, theory: Theory) -> str:
    if not theory.solutions:
        return "there is no exact solution"
    if settings.eta_decay:
        return "η decays, so there is no steady fluctuation"
    if settings.epsilon_decay and settings.epsilon and not settings.softmax:
        return "ε decays, so there is no steady fluctuation"
    if world.n_pairs > MAX_PAIRS:
        return f"{world.n_pairs:,} state-action pairs is past the limit of {MAX_PAIRS:,}"
    return ""


def _limits(near: Linearised) -> list[str]:
    notes = []
    if not near.v.any():
        notes.append("Nothing is random in the updates, so Q comes to rest at any η.")
    elif near.d.min() < 1e-9:
        notes.append("Some pairs come up less than once in 10⁹ steps: no run will bear them out.")
    if missed := near.world.n_pairs - len(near.pairs):
        share = f"{missed:,} of {near.world.n_pairs:,}"
        notes.append(f"No prediction for the {share} pairs that the settled policy never takes.")
    return notes


def _prediction(near: Linearised, solution: Solution, sigma2: Floats) -> Prediction:
    eta = near.settings.eta
    margin, rival = _margins(near, solution, sigma2)
    bias_term = _bias_term(near, sigma2)
    try:
        parts, shift_note = shift(near, sigma2, bias_term), ""
    except Unsolved as reason:
        parts, shift_note = None, f"No predicted shift: {reason}."
    sigma = near.everywhere(np.sqrt(np.maximum(sigma2.diagonal(), 0)))
    if parts and np.nansum(near.occupancy * (parts.total**2 - sigma**2)) > 0:
        shift_note = "The predicted shift exceeds σ: this η is too large for the expansion to hold."
    return Prediction(
        occupancy=near.occupancy,
        update_rms=near.everywhere(eta * np.sqrt(near.v)),
        sigma=sigma,
        margin=margin,
        rival=rival,
        critical_eta=eta * (margin / STABLE_MARGIN) ** 2,
        bias_term=bias_term,
        shift=parts,
        shift_note=shift_note,
    )


def _margins(near: Linearised, solution: Solution, sigma2: Floats) -> tuple[Floats, Ints]:
    """The least lead of a best action over one outside the tie, in standard deviations."""
    world, state = near.world, near.state
    q, best = solution.q[near.pairs], solution.best[near.pairs]
    leader, other = np.nonzero((state[:, None] == state) & best[:, None] & ~best)
    variance = sigma2[leader, leader] + sigma2[other, other] - 2 * sigma2[leader, other]
    closeness = np.full(world.n_pairs, -1.0)
    spread = np.sqrt(np.maximum(variance, 0))
    np.maximum.at(closeness, near.pairs[other], spread / (q[leader] - q[other]))
    closest = world.state_max(closeness)
    has_rival = closest >= 0
    margin = np.where(has_rival, 1 / closest, np.nan)
    return margin, np.where(has_rival, world.best_pair(closeness), -1)


def _bias_term(near: Linearised, sigma2: Floats) -> Floats:
    """½·Σ H[a,b]·Σ[a,b], with H the second derivative of V, gathered into one sum over actions."""
    world, beta = near.world, near.settings.beta
    bias: Floats = np.zeros(world.n_states)
    if near.settings.softmax:
        # The variance of each Q less the π-weighted mean of its state's Qs.
        choose, state = near.choose, near.state
        shared = (choose @ sigma2)[state, np.arange(len(state))]
        variance = np.zeros(world.n_pairs)
        variance[near.pairs] = sigma2.diagonal() - 2 * shared + (choose @ shared)[state]
        if is_smooth(near.settings):
            bias = world.state_sum(beta * near.pi * (1 + beta * near.advantage / 2) * variance)
        bias[beta**2 * world.state_sum(near.pi * variance) > _SMOOTH**2] = np.nan
    return np.where(world.state_sum(near.occupancy) > 0, bias, np.nan)
