"""Each step of the argument that ⟨Q⟩ solves the Bellman equation, in words.

A finding says only what the evidence shows. Ask `too_early` first.
"""

import numpy as np

from sarsa_tui.analysis.evidence import Evidence, expansion, policy_history, sharpness
from sarsa_tui.analysis.figures import PAIR_FIGURES, STATE_FIGURES
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.sentences import explain_verdict
from sarsa_tui.analysis.verdicts import JUDGED, Verdict
from sarsa_tui.numbers import percent, signed, small

_MOST_SETTLING = 0.25  # of the steps
_CANCELS = 10  # the mean update must be this many times smaller than one update
_CLOSE = 0.35  # a prediction that misses by less than this share of the shift explains it


def too_early(evidence: Evidence, pair: int | None = None) -> str:
    """Why the averages of this pair, or else of the world, mean nothing yet; empty if they do."""
    report = evidence.report
    if not report.measured.steps:
        return "Too early to say: there are no steps to average yet."
    if report.verdicts.among(Verdict.NONE).any():
        return explain_verdict(report, int(report.verdicts.among(Verdict.NONE).argmax()))
    if pair is None:
        if evidence.settling_share <= _MOST_SETTLING:
            return ""
        share = percent(evidence.settling_share)
        return f"Too early to say: {share} of the steps are in states that are still settling."
    state = int(report.world.pair_state[pair])
    if not report.measured.visits[pair]:
        return "The agent has not taken this action here during the window."
    if report.verdicts[state] in JUDGED or _is_rounding(report, pair, evidence.shift[pair]):
        return ""
    return explain_verdict(report, state)


def of_updates(evidence: Evidence, pair: int) -> str:
    measured = evidence.report.measured
    mean, rms = abs(measured.update_mean[pair]), measured.update_rms[pair]
    if _is_rounding(evidence.report, pair, rms):
        return "This Q has come to rest: with no noise in its target, every update is zero."
    if mean * _CANCELS > rms:
        return "Too early to say: the updates of this Q still lean one way."
    size = "zero" if mean < rms * 1e-12 else f"{float(f'{rms / mean:.2g}'):,.0f} times smaller"
    return f"Single updates stay near ±{small(rms)}, but they cancel out: their mean is {size}."


def of_backup(evidence: Evidence, pair: int) -> str:
    report = evidence.report
    residual = abs(PAIR_FIGURES["residual"].of(report)[pair])
    lead = "A step samples one branch. Averaged over all of them, the two sides"
    if _is_rounding(report, pair, residual):
        return f"{lead} are equal."
    if residual <= 3 * evidence.by_chance[pair]:
        return f"{lead} differ by only {small(residual)}, which may be chance."
    sigma = small(report.measured.sigma[pair])
    return f"{lead} differ by {small(residual)}, more than by chance; Q has a σ of {sigma}."


def of_residual(evidence: Evidence, _pair: int) -> str:
    report, typical = evidence.report, evidence.typical
    now, left = np.sqrt(np.mean(evidence.residuals_of_q**2)), typical["residual"]
    if now <= 1e-9 * np.abs(report.measured.mean).max():
        return "Q has come to rest: it solves the Bellman equation even without averaging."
    if left >= now:
        return f"The residual is {small(now)} for Q, and {small(left)} for its average."
    lead = f"Averaging cuts the residual from {small(now)} to {small(left)}"
    if left <= 2 * typical["by_chance"]:
        return f"{lead}: to within chance, ⟨Q⟩ solves the Bellman equation."
    if (policy := report.settings.target.behaviour).is_smooth:
        return (
            f"{lead}. More than chance is left, since {policy.title} moves with Q. Try a smaller η."
        )
    if report.verdicts.among(Verdict.UNSTABLE, Verdict.TIED).any():
        return f"{lead}. More than chance is left, and the ranking flips. Try a smaller η."
    if left < now / 5:
        return f"{lead}: ⟨Q⟩ nearly solves the Bellman equation. The rest shrinks with η."
    return f"{lead}. More than chance is left. Try a smaller η."


def of_policy(evidence: Evidence, pair: int) -> str:
    report, state = evidence.report, int(evidence.report.world.pair_state[pair])
    sigma = report.measured.sigma[report.world.pairs(state)].max()
    moves, bias = policy_history(report, state).sigma.max(), STATE_FIGURES["bias_term"].of(report)
    if _is_rounding(report, pair, sigma):
        return "Neither Q nor the policy moves here, so ⟨π·Q⟩ = π·⟨Q⟩."
    lead = f"Q has a σ of up to {small(sigma)} here"
    if not moves > 1e-12:
        return f"{lead}, yet the policy was never seen to move, so ⟨π·Q⟩ = π·⟨Q⟩."
    result = f"⟨π·Q⟩ − π·⟨Q⟩ = {signed(bias[state])}."
    if (policy := report.settings.target.behaviour).is_smooth:
        return f"{lead}, and {policy.title} follows it by up to {small(moves)}: {result}"
    if report.verdicts[state] is Verdict.TIED:
        return f"{lead}, and the policy flips between equally good actions: {result}"
    off = percent(report.gaps.off_share[state])
    if report.verdicts[state].holds:
        return f"{lead}, yet the ranking is stable: {result}"
    return f"{lead}, enough to flip the policy {off} of the time: {result}"


def objection_to_formula(report: Report, state: int) -> str:
    """Why the lecture formula does not apply in this state; empty if it does."""
    policy = report.settings.target.behaviour
    if not policy.has_predictions:
        return f"The formula does not cover {policy.title}."
    if sharpness(report) * report.measured.sigma[report.world.pairs(state)].max() > 1:
        return "The formula does not apply: Q swings so far that π all but jumps."
    if not policy.is_smooth and report.gaps.flip_share[state] > 0:
        return "The formula does not apply: π jumps whenever the ranking flips."
    return ""


def of_bias(evidence: Evidence, pair: int) -> str:
    report, state = evidence.report, int(evidence.report.world.pair_state[pair])
    measured = PAIR_FIGURES["bias_term"].of(report)[pair]
    lecture = expansion(report, state).bias[pair - report.world.pairs(state).start]
    if report.world.action_counts[state] == 1:
        return "With only one action π is always 1, so π·Q is straight and there is no bias."
    if objection := objection_to_formula(report, state):
        return f"{objection} In the run, this action has a bias of {signed(measured)}."
    if not report.settings.target.behaviour.is_smooth:
        return "Between flips π·Q is a straight line, so the spread of Q leaves no bias."
    if _is_rounding(report, pair, lecture) and not measured:
        return "π·Q is straight over all the values that this Q takes, so there is no bias."
    way, effect = ("upwards", "overrated") if lecture > 0 else ("downwards", "underrated")
    lead, size = f"π·Q bends {way}, so this action", small(abs(lecture))
    if lecture * measured > 0:
        return (
            f"{lead} is {effect}: by {size} in the formula, and {small(abs(measured))} in the run."
        )
    return (
        f"{lead} alone would be {effect} by {size}. All move, and the run gives {signed(measured)}."
    )


def of_shift(evidence: Evidence, _pair: int) -> str:
    report, typical = evidence.report, evidence.typical
    shift, error, miss = typical["shift"], typical["mean_error"], typical["prediction_miss"]
    if not report.solution:
        return "There is no Q° to measure a shift from."
    if np.isnan(shift):
        return "Too early to say: no ⟨Q⟩ has an error bar yet."
    if shift <= 1e-9 * np.abs(report.measured.mean).max():
        return "⟨Q⟩ is at Q°: while Q holds still, there is no shift."
    size = f"⟨Q⟩ is typically {small(shift)} from Q°"
    if not shift > 2 * error:
        return f"{size}, but its own error is {small(error)}: too early to tell a shift."
    if not (predicted := typical["shift_where_predicted"]) > 0:
        return f"{size}, and theory has no prediction that holds here."
    together, alone = percent(miss / predicted), percent(typical["curvature_miss"] / predicted)
    if miss < _CLOSE * predicted:
        return (
            f"{size}. The three parts together miss that by {together}, curvature alone by {alone}."
        )
    if miss < 2 * error:
        return f"{size}, and the prediction is within two errors of it."
    return f"{size}. Where it applies, the prediction misses by {together}."


def _is_rounding(report: Report, pair: int, size: float) -> bool:
    """Whether a change of this pair's Q is too small to be told from none."""
    return bool(abs(size) <= 1e-12 * abs(report.measured.mean[pair]))
