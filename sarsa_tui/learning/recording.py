"""What is kept of each step: counts and sums for the statistics, returns, and the log."""

from typing import NamedTuple

from numpy import uint64

from sarsa_tui.agents.bits import ONE, Index
from sarsa_tui.agents.ranking import Ranking, pairs_of
from sarsa_tui.agents.table import Step, Table, Terms
from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.compiling import inlined, out_of_line
from sarsa_tui.learning import layout
from sarsa_tui.learning.layout import Log, Records

NONE, ANY_STATE = uint64(layout.NONE), uint64(layout.ANY_STATE)


class Recorder(NamedTuple):
    cursor: Records
    leader: Ints
    returns: Floats
    return_edges: Ints
    log: Log
    # Of the block that is being filled:
    updates: Floats
    flips: Ints
    greedy_visits: Floats
    # For running until a flip:
    flip_in: Index
    has_flipped: Bools  # one entry

    def record_ranking(self, step: Step, state: Index, ranking: Ranking, was_greedy: Index) -> bool:
        if ranking.greedy != was_greedy:
            # A pair's greedy visits are its state's count when it stops being greedy, less the
            # count when it began. Visits whose action is already chosen go to the old pair.
            visits = _visits(self.updates, ranking) + (step.state == state)
            visits += step.next_state == state and not step.restarts
            self.greedy_visits[was_greedy] += visits
            self.greedy_visits[ranking.greedy] -= visits
        if ranking.ties > 1 or ranking.greedy == self.leader[state]:
            return False
        flipped = self.leader[state] != NONE
        self.leader[state] = ranking.greedy
        self.flips[state] += flipped
        self.has_flipped[0] |= flipped and (self.flip_in == state or self.flip_in == ANY_STATE)
        return flipped

    def record_update(
        self, step: Step, pair: Index, before: float, amount: float, terms: Terms, weight: float,
        flipped: bool,
    ) -> None:  # fmt: skip
        self.updates[pair, layout.CHANGE] += amount
        self.updates[pair, layout.CHANGE_SQUARED] += amount * amount
        if step.is_logged:
            log = self.log
            it = log.updates[log.written[0] & uint64(len(log.updates) - 1)]
            log.written[0] += ONE
            it.step, it.pair, it.outcome = step.number, pair, step.outcome
            it.next_pair = NONE if step.ends else step.next_pair
            it.before, it.after, it.eta, it.weight = before, before + amount, step.eta, weight
            it.reward, it.discount, it.next_value, it.estimate = terms
            it.flipped, it.restarts, it.next_explores = flipped, step.restarts, step.explores


@inlined
def record_step(recorder: Recorder, step: Step) -> None:
    recorder.updates[step.pair, layout.VISITS] += 1
    if step.is_logged:
        it = recorder.log.steps[step.number & uint64(layout.LOGGED_STEPS - 1)]
        it.state, it.pair, it.outcome, it.reward = step.state, step.pair, step.outcome, step.reward
        it.next_state, it.next_pair = step.next_state, NONE if step.ends else step.next_pair
        it.restarts, it.eta = step.restarts, step.eta


@inlined
def record_episode(recorder: Recorder, episode_return: float) -> None:
    cursor = recorder.cursor[0]
    recorder.returns[cursor.return_bin] += episode_return
    cursor.finished_returns += episode_return
    cursor.episodes += ONE
    cursor.return_bin += uint64(cursor.episodes == recorder.return_edges[cursor.return_bin + ONE])


@out_of_line
def close_block(table: Table) -> None:
    """Completes the count of greedy visits for the pairs that are still greedy."""
    recorder = table.recorder
    for state in range(len(table.rankings)):
        ranking = table.rankings[state]
        recorder.greedy_visits[ranking.greedy] += _visits(recorder.updates, ranking)


@inlined
def _visits(updates: Floats, ranking: Ranking) -> float:
    visits = 0.0
    for pair in pairs_of(ranking):
        visits += updates[pair, layout.VISITS]
    return visits
