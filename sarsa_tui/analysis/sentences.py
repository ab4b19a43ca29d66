"""The report in plain words, for the screen and the command line alike.

Whatever a sentence says of stability comes from the verdict.
"""

from collections.abc import Sequence

import numpy as np

from sarsa_tui.analysis.costs import cost_noise
from sarsa_tui.analysis.exact import Exact
from sarsa_tui.analysis.figures import STATE_FIGURES
from sarsa_tui.analysis.gaps import STABLE_FLIP_SHARE
from sarsa_tui.analysis.report import Report
from sarsa_tui.analysis.verdicts import HOLDING, JUDGED, Verdict, Wait
from sarsa_tui.analysis.withheld import Withheld
from sarsa_tui.arrays import Bools, Ints
from sarsa_tui.numbers import count, counted, percent, rough_count, short, small
from sarsa_tui.settings import DECLARATIONS, Settings

_USUAL = Settings()
_FEWEST_FOR_AN_ESTIMATE = 5  # updates, below which the steps to a verdict are a wild guess
_FEW_SAMPLES = 30  # a large world is sampled rarely
_MOST_NAMES = 6  # of states, in one sentence
_WAITS = {
    Wait.SAMPLES: "the window is still too short",
    Wait.LEAD_MOVES: "the best action's lead is still drifting",
    Wait.VALUE_MOVES: "the values are still drifting",
    Wait.UNLEARNT: "no reward has reached this state yet",
    Wait.LAG: "the values change too slowly for a window this short",
    Wait.THEORY: "waiting for the exact solution",
}


def describe_settings(settings: Settings) -> list[str]:
    return list(settings_by_name(settings).values())


def settings_by_name(settings: Settings) -> dict[str, str]:
    """η, the policy's parameter and γ, and whatever else is unusual about rule and policy."""

    def named(name: str, digits: int) -> str:
        value = getattr(settings, name)
        if isinstance(value, str):
            return f"{DECLARATIONS[name].label} {value}"
        decays = getattr(settings, f"{name}_decay", 0) > 0
        return f"{DECLARATIONS[name].label} {short(value, digits)}{'↘' if decays else ''}"

    parameter, *others = settings.behaviour.parameters
    parts = {"eta": named("eta", 3), parameter: named(parameter, 4), "gamma": named("gamma", 6)}
    if settings.algorithm != _USUAL.algorithm:
        parts["algorithm"] = settings.rule.title
    unusual = [name for name in others if getattr(settings, name) != getattr(_USUAL, name)]
    names = [*settings.rule.parameters, *(it for it in unusual if not it.endswith("_decay"))]
    return parts | {name: named(name, 4) for name in names}


def describe_progress(report: Report) -> str:
    """How long the run is, and what its averages cover."""
    run, window = report.run, report.measured.steps
    episodes = counted(run.episodes, "episode") if run.has_episodes else "no episodes"
    text = f"{counted(run.steps, 'step')}, {episodes}."
    if window:
        text += f" Averages cover the last {counted(window, 'step')}"
        if report.measured.samples < min(window, _FEW_SAMPLES):
            text += f" with only {counted(report.measured.samples, 'sample')}"
        has_return = not np.isnan(run.mean_return())
        text += f"; mean return {short(run.mean_return(), 4)}." if has_return else "."
    return text


def table_key(report: Report) -> list[str]:
    """What a table of the states means; empty until there is a verdict with a gap."""
    if not (report.verdicts.among(*JUDGED) & (report.gaps.runner_up >= 0)).any():
        return []
    return [
        "The gap is the best action's mean lead. The fluctuation is how far that lead falls in the",
        "worst 1 % of the time. Once settled, a state is stable if that is less than its gap.",
    ]


def answer(report: Report) -> list[str]:
    """How many states are stable, which are not, and what that costs."""
    lines = describe_stability(report), describe_waiting(report), describe_cost(report)
    return [line for line in lines if line]


def describe_stability(report: Report) -> str:
    verdicts, total = report.verdicts, report.world.n_states
    if verdicts.diverged or report.settings.eta_decay:
        return _explain_no_verdict(report)
    if not verdicts.among(*JUDGED).any():
        return "No state can be judged yet."
    holding, tied = int(verdicts.among(*HOLDING).sum()), verdicts.counts()[Verdict.TIED]
    if total == 1:
        return f"The only state is {verdicts[0].word}."
    if holding == total:
        text = f"All {total:,} states are stable"
    else:
        text = f"{holding:,} of {total:,} states {_is_or_are(holding)} stable"
    if tied:
        text += f" ({tied:,} with tied actions)"
    unstable = np.flatnonzero(verdicts.among(Verdict.UNSTABLE))
    if not len(unstable):
        return text + "."
    names = _state_names(report, worst_first(report, unstable))
    if len(unstable) == 1:
        return f"{text}. State {names} is unstable."
    return f"{text}. {len(unstable):,} are unstable: {names}."


def describe_waiting(report: Report) -> str:
    """The states without a verdict; empty if there are none."""
    counts = report.verdicts.counts()
    settling, unvisited = counts[Verdict.SETTLING], counts[Verdict.UNVISITED]
    if not (settling or unvisited) or not report.measured.steps:
        return ""
    if not settling:
        return f"{counted(unvisited, 'state')} went unvisited."
    text = f"{counted(settling, 'state')} {_is_or_are(settling)} still settling"
    text += f", and {unvisited:,} went unvisited." if unvisited else "."
    steps = report.steps_to_verdicts[_has_estimate(report)]
    if not len(steps):
        return text
    enough = float(np.quantile(steps, 0.5, method="higher"))
    judged = int((steps <= enough).sum())
    which = "it" if settling == 1 else "them" if judged == settling else f"{judged:,} of them"
    return f"{text} At this rate, about {rough_count(enough)} more steps will settle {which}."


def describe_cost(report: Report) -> str:
    """Empty where there is no Q° to compare with, or nothing is judged."""
    cost, settings, unit = report.flip_cost, report.settings, report.cost_unit
    if not report.solution or np.isnan(cost) or not report.verdicts.among(*JUDGED).any():
        return ""
    cause = "Fluctuations" if settings.behaviour.is_smooth else "Flips"
    noise = cost_noise(report.run, report.measured.visits, report.solution)
    if abs(cost) < 2 * noise:
        return f"{cause} cost too little to measure: under {short(4 * noise, 1)} {unit}."
    if cost == 0:
        return f"{cause} cost nothing."
    if report.flip_costs[report.verdicts.among(Verdict.SETTLING)].sum() > abs(cost) / 10:
        cause += " and unfinished learning"
    text = f"{cause} {'cost' if cost > 0 else 'gain'} {short(abs(cost), 2)} {unit}"
    if settings.rule.off_policy:
        return f"{text}, as valued by Q*."
    if settings.gamma == 1 and np.isfinite(report.start_value):
        return f"{text}, against a start value of {short(report.start_value)}."
    return f"{text}, as valued by Q°."


def count_verdicts(report: Report) -> list[tuple[Verdict, str]]:
    counts = report.verdicts.counts()
    shown = (Verdict.STABLE, Verdict.UNSTABLE, *(v for v in Verdict if counts[v]))
    return [(verdict, f"{counts[verdict]:,} {verdict.word}") for verdict in dict.fromkeys(shown)]


def worst_first(report: Report, states: Ints) -> Ints:
    """Sorted by verdict, then by flip cost, time off and visits. Unvisited states come last."""
    visits, off = report.measured.state_visits, report.gaps.off_share
    keys = -visits, -off, -report.flip_costs, report.verdicts.verdict, visits == 0
    return states[np.lexsort([key[states] for key in keys])]


def compare_gap(report: Report, state: int) -> str:
    """The inequality behind the verdict; empty where there is no verdict or no other action."""
    verdict = report.verdicts[state]
    if verdict not in JUDGED or report.gaps.runner_up[state] < 0:
        return ""
    dip, gap = (STATE_FIGURES[key].text(report, state) for key in ("dip", "lead"))
    return f"fluctuation {dip} {'<' if verdict.holds else '≥'} gap {gap}"


def explain_verdict(report: Report, state: int) -> str:
    verdict = report.verdicts[state]
    if not report.measured.steps:
        return "No averages yet: they begin with the agent's next own step."
    if verdict is Verdict.UNVISITED:
        return Withheld.UNVISITED.reason
    if verdict is Verdict.NONE:
        return _explain_no_verdict(report)
    if verdict is Verdict.SETTLING and report.never_settles[state]:
        return "This state has no finite value, so its Q keeps drifting."
    if verdict is Verdict.SETTLING:
        return _explain_wait(report, state)
    if report.world.action_counts[state] == 1:
        return "There is only one action, so nothing can flip."
    leading = [pair for pair in report.ranked(state) if report.gaps.leading[pair]]
    if len(leading) > 1:
        return _explain_tie(report, state, leading)
    best, off = _action_name(report, leading[0]), report.gaps.off_share[state]
    if verdict is Verdict.UNSTABLE:
        return f"{best} loses first place {percent(off)} of the time.{_state_cost(report, state)}"
    if report.gaps.misranked[state] and report.solution:
        pairs = report.world.pairs(state)
        exact_best = _action_name(report, pairs.start + int(report.solution.best[pairs].argmax()))
        return f"{best} keeps first place, although Q° prefers {exact_best}."
    if off >= STABLE_FLIP_SHARE / 10:
        return f"{best} keeps first place for all but {percent(off)} of the time."
    return f"{best} keeps first place: the fluctuation is smaller than the gap."


def _explain_no_verdict(report: Report) -> str:
    if report.verdicts.diverged:
        return "The values have diverged: the updates overshoot. Start again with a lower η."
    return "η is decaying, so there is no steady fluctuation to judge."


def _explain_wait(report: Report, state: int) -> str:
    verdicts, steps = report.verdicts, report.steps_to_verdict(state)
    if verdicts.wait[state] in (Wait.UPDATES, Wait.RARE_OUTCOME):
        pair = verdicts.rarest[state]
        done, needed = count(report.measured.visits[pair]), count(verdicts.updates_needed[state])
        reason = f"{done} of {needed} updates of {_action_name(report, pair)}"
        if verdicts.wait[state] == Wait.RARE_OUTCOME:
            reason += ", which has a rare outcome"
    else:
        reason = _WAITS[Wait(verdicts.wait[state])]
    if not _has_estimate(report)[state]:
        return f"Too early to say: {reason}."
    return f"Too early to say: {reason}. At this rate, about {rough_count(steps)} more steps."


def _has_estimate(report: Report) -> Bools:
    updates = report.measured.visits[report.verdicts.rarest]
    return (report.steps_to_verdicts > 0) & (updates >= _FEWEST_FOR_AN_ESTIMATE)


def _explain_tie(report: Report, state: int, tie: list[int]) -> str:
    names = [_action_name(report, pair) for pair in sorted(tie[:2])]
    actions = _listed(names) if len(tie) == 2 else f"{len(tie)} actions"
    tied = f"{actions} are equally good in Q°"
    if report.verdicts[state].holds:
        return f"{tied}, so flips between them cost nothing."
    off = percent(report.gaps.off_share[state])
    return f"{tied}, but a worse action is first {off} of the time.{_state_cost(report, state)}"


def _state_cost(report: Report, state: int) -> str:
    cost = report.flip_costs[state]
    if report.settings.behaviour.is_smooth or not cost > 0:  # a smooth policy loses without flips
        return ""
    return f" That costs {small(cost)} {report.cost_unit}."


def theory_notes(report: Exact) -> list[str]:
    """Whatever limits the theory here."""
    theory = report.theory
    if theory is None or (theory.solutions and not (theory.predictions or theory.prediction_note)):
        return ["Computing the theory…"]
    notes = [theory.solution_note, theory.prediction_note if theory.solutions else ""]
    if theory.solutions and report.which is None:
        notes.append(
            f"There are {len(theory.solutions)} stable solutions, and this run is near none."
        )
    if report.prediction:
        notes.append(report.prediction.shift_note)
    return [note for note in dict.fromkeys(notes) if note]


def _action_name(report: Exact, pair: int) -> str:
    name = report.world.action_name(pair)
    return f"action {name}" if name.isdigit() else name


def _state_names(report: Exact, states: Ints) -> str:
    names = [report.world.state_names[state] for state in states[:_MOST_NAMES]]
    if len(states) > _MOST_NAMES:
        names[-1] = f"{len(states) - _MOST_NAMES + 1:,} more"
    # A grid's names have commas of their own.
    return _listed(names, "; " if any("," in name for name in names) else ", ")


def _listed(words: Sequence[str], separator: str = ", ") -> str:
    return f"{separator.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]


def _is_or_are(number: int) -> str:
    return "is" if number == 1 else "are"
