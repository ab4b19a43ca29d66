"""The report in plain words, for the screen and the command line alike."""

from collections.abc import Callable

import numpy as np

from sarsa_tui import numbers
from sarsa_tui.analysis.exact import Exact
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import Verdict, Wait
from sarsa_tui.numbers import count, percent, short
from sarsa_tui.settings import RULE_NAMES, Settings
from sarsa_tui.theory.results import STABLE_MARGIN

# Near-ties can ask for any η at all; below this one, a run would take too long to settle.
PRACTICAL_ETA = 1e-4
# The predictions are of first order in η, and too hopeful above this.
TRUSTED_ETA = 0.2

_WAITS = {
    Wait.SAMPLES: "the window is still too short",
    Wait.LEAD_MOVES: "the best action's lead is still drifting",
    Wait.VALUE_MOVES: "the values are still drifting",
    Wait.UNLEARNT: "no reward has reached this state yet",
    Wait.THEORY: "waiting for the exact solution",
}


def describe_settings(settings: Settings) -> list[str]:
    """The settings that are always worth showing, and any other that is not the usual one."""
    policy = f"β {short(settings.beta, 4)}" if settings.softmax else f"ε {short(settings.epsilon)}"
    parts = [
        f"η {short(settings.eta)}" + "↘" * (settings.eta_decay > 0),
        policy + "↘" * (settings.epsilon_decay > 0 and not settings.softmax),
        f"γ {short(settings.gamma, 6)}",
    ]
    if settings.algorithm != "sarsa":
        parts.append(RULE_NAMES[settings.algorithm])
    if settings.explore == "others" and not settings.softmax:
        parts.append("explores others")
    return parts


def explain_verdict(report: Report, state: int, label: Callable[[int], str]) -> str:
    """`label` gives the word or the arrow for a pair's action."""

    def name(pair: int) -> str:
        return "action " * label(pair).isdigit() + label(pair)

    verdicts, ranking = report.verdicts, report.ranking
    verdict, best = verdicts[state], report.measured.best[state]
    if not report.measured.steps:
        return "No averages yet: they begin with the agent's next own step."
    if verdict is Verdict.UNVISITED:
        return "The agent has not been here during the window."
    if verdict is Verdict.NONE:
        return "η is decaying, so there is no steady fluctuation to judge."
    if verdict is Verdict.SETTLING:
        if verdicts.wait[state] != Wait.UPDATES:
            return f"Too early to say: {_WAITS[Wait(verdicts.wait[state])]}."
        laggard = verdicts.laggard[state]
        done, needed = count(report.measured.visits[laggard]), count(verdicts.updates_needed)
        return f"Too early to say: {done} of {needed} updates of {name(laggard)}."
    if report.world.action_counts[state] == 1:
        return "There is only one action, so nothing can flip."
    pairs = report.world.pairs(state)
    if verdict is Verdict.TIED and report.solution:
        tie = (pairs.start + np.flatnonzero(report.solution.best[pairs])).tolist()
        names = " and ".join(map(name, tie)) if len(tie) == 2 else f"{len(tie)} actions"
        return f"{names} are equally good in Q°, so flips between them cost nothing."
    share = percent(ranking.flip_share[state])
    if verdict is Verdict.UNSTABLE:
        cost = report.states["exact_gap"][state]
        near_tie = report.states["critical_eta"][state] < PRACTICAL_ETA
        advice = f"A near-tie: the gap in Q° is only {short(cost, 2)}." if near_tie else "Lower η."
        return f"{name(best)} loses first place {share} of the time. {advice}"
    if ranking.misranked[state] and report.solution:
        exact_best = name(pairs.start + int(report.solution.best[pairs].argmax()))
        return f"{name(best)} keeps first place, although Q° prefers {exact_best}."
    if ranking.margin[state] < 2:  # a bell curve would flip more than 2 % of the time
        return f"{name(best)} is first over 99 % of the time: its lead varies, but mostly upwards."
    if ranking.margin[state] < STABLE_MARGIN:
        slips = f"it slips {share} of the time" if ranking.flip_share[state] else "no slip was seen"
        return f"{name(best)} keeps first place narrowly: {slips}."
    return f"{name(best)} keeps first place: its lead is well above the fluctuation."


def count_verdicts(report: Report) -> list[tuple[Verdict, str]]:
    counts = report.verdicts.counts()
    shown = (Verdict.STABLE, Verdict.UNSTABLE, *(v for v in Verdict if counts[v]))
    return [(verdict, f"{counts[verdict]:,} {verdict.word}") for verdict in dict.fromkeys(shown)]


def first_to_go(report: Exact) -> tuple[float, int] | None:
    """The least critical η, and its state."""
    critical = report.states["critical_eta"]
    if np.isnan(critical).all():
        return None
    return float(np.nanmin(critical)), int(np.nanargmin(critical))


def calm_eta(report: Exact) -> float | None:
    """A round η at which every state should be stable, near-ties apart."""
    if not (weakest := first_to_go(report)):
        return None
    eta = min(max(weakest[0], PRACTICAL_ETA), TRUSTED_ETA)
    unit = 10.0 ** np.floor(np.log10(eta) + 1e-9)
    return float(f"{np.floor(eta / unit + 1e-9) * unit:.1g}")


def forecast(report: Exact) -> str:
    """Where theory expects the policy to be stable, or why it cannot say."""
    theory = report.theory
    if theory is None or (theory.solutions and not (theory.predictions or theory.prediction_note)):
        return "Computing the theory…"
    if not theory.solutions:
        return theory.solution_note
    if report.which is None:
        return f"There are {len(theory.solutions)} stable solutions, and this run is near none."
    if not (weakest := first_to_go(report)):
        return theory.prediction_note or "No state has a rival action, so nothing can flip."
    eta, state = weakest
    subject = "The ranking" if report.settings.softmax else "ε-greedy"
    if eta == np.inf:
        return f"{subject} should be stable everywhere at any η."
    if eta > TRUSTED_ETA:
        return f"{subject} should be stable everywhere up to η = {TRUSTED_ETA} at least."
    return (
        f"{subject} should be stable everywhere below η ≈ {numbers.short(eta, 2)}; "
        f"state {report.world.state_names[state]} is the first to go."
    )


def theory_notes(report: Exact) -> list[str]:
    """What limits the theory, beyond what the forecast says."""
    notes = (report.summary[f"{part}_note"] for part in ("solution", "prediction", "shift"))
    return [note for note in dict.fromkeys(notes) if note and note != forecast(report)]
