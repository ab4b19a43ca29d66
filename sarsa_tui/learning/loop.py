"""The one step loop. A key press, an episode, a billion steps and a sweep all go through it.

δ = r + γ·Q(s′,a′) − Q(s,a)        Q(s,a) ← Q(s,a) + η·δ

Expected SARSA puts Σ π·Q(s′,·) in the place of Q(s′,a′), and Q-learning max Q(s′,·).
"""

import math

from numpy import uint64

from sarsa_tui.arrays import Floats
from sarsa_tui.learning import layout
from sarsa_tui.learning.acting import choose, expected_value, rank, reweigh
from sarsa_tui.learning.compiling import either, entry, inlined
from sarsa_tui.learning.draws import (
    MOVE,
    NOISE,
    ONE,
    RESTART,
    Bits,
    draw,
    draw_outcome,
    draw_start,
    gaussian,
    scramble,
)
from sarsa_tui.learning.layout import Block, Cache, Learner, Model, Rule, Stop
from sarsa_tui.learning.sampling import next_sample_step, take_sample

NONE, ANY_STATE = uint64(layout.NONE), uint64(layout.ANY_STATE)
_RING = uint64(layout.TRACE_LENGTH - 1)


@entry
def advance(
    model: Model, rule: Rule, learner: Learner, cache: Cache, block: Block, stop: Stop
) -> bool:
    """Step to the end of the block or to stop.step. True if an episode or a flip stopped it."""
    cursor, q = learner.cursor[0], learner.q
    if cache.rankings[0].ties == 0:
        for state in range(len(cache.rankings)):
            ranking = cache.rankings[state]
            rank(ranking, q)
            reweigh(ranking, q, cache.weights, rule.beta, uint64(ranking.first))
            if ranking.ties == 1:
                learner.leader[state] = ranking.greedy
    if cursor.pair == NONE:
        bits = scramble(~rule.seed + cursor.step)
        cursor.state, cursor.pair = _restart(model, rule, rule.epsilon, q, cache, bits)

    stopped = False
    end = min(stop.step, uint64(block.end))
    while cursor.step < end and not stopped:
        due = next_sample_step(block)
        until = min(due, end)
        # The same loop twice: given constants, the compiler drops what plain SARSA never does.
        if rule == _plain(rule) and model.actions and not len(model.noise):
            stopped = _learn(model, True, _plain(rule), learner, cache, block, stop, until)
        else:
            stopped = _learn(model, False, rule, learner, cache, block, stop, until)
        if cursor.step >= due:  # never past it, unless a saved run was altered
            epsilon = rule.epsilon / (1 + rule.epsilon_decay * (cursor.step - rule.since))
            take_sample(block, rule, epsilon, learner, cache)
    return stopped


@inlined
def _plain(rule: Rule) -> Rule:
    """The same numbers for ε-greedy SARSA without decay."""
    return Rule(
        rule.seed, rule.eta, rule.epsilon, rule.beta, rule.gamma, rule.max_steps, rule.since,
        softmax=False, explore_others=False, expected=False, q_learning=False,
        eta_decay=0.0, epsilon_decay=0.0,
    )  # fmt: skip


@inlined
def _learn(
    model: Model, is_plain: bool, rule: Rule, learner: Learner, cache: Cache, block: Block,
    stop: Stop, end: Bits,
) -> bool:  # fmt: skip
    q, cursor, (rankings, weights) = learner.q, learner.cursor[0], cache
    step, state, pair = cursor.step, cursor.state, cursor.pair
    episode_start, episode_return = step - cursor.episode_steps, cursor.episode_return
    eta, epsilon, key = rule.eta, rule.epsilon, scramble(rule.seed)
    decays, stopped = rule.eta_decay + rule.epsilon_decay > 0, False

    while step < end and not stopped:
        if decays:
            eta = rule.eta / (1 + rule.eta_decay * (step - rule.since))
            epsilon = rule.epsilon / (1 + rule.epsilon_decay * (step - rule.since))

        # Act, and choose the next action before anything is learnt.
        bits = draw(key, step, MOVE)
        outcome, next_state = draw_outcome(model, pair, bits)
        reward = model.reward[outcome]
        if not is_plain and len(model.noise) and model.noise[outcome] > 0:
            reward += model.noise[outcome] * gaussian(draw(key, step, NOISE))
        next_pair: Bits = NONE
        next_value, next_top = 0.0, 0.0
        if next_state != NONE:
            ahead = rankings[next_state]
            count = model.actions if is_plain else uint64(ahead.count)  # one look-up less
            next_pair = choose(rule, epsilon, ahead, count, q, weights, bits)
            next_value, next_top = float(q[next_pair]), float(q[ahead.greedy])
            if rule.q_learning:
                next_value = next_top
            elif rule.expected:
                next_value = expected_value(rule, epsilon, ahead, q, weights)

        # Learn.
        before = q[pair]
        change = eta * (reward + rule.gamma * next_value - before)
        q[pair] = after = before + change

        # Keep the state's ranking up to date, and notice a flip.
        here, flipped = rankings[state], False
        here.ceiling = max(here.ceiling, either(pair == here.greedy, -math.inf, after))
        if q[here.greedy] <= here.ceiling:
            rank(here, q)
            if here.ties == 1 and here.greedy != learner.leader[state]:
                flipped = learner.leader[state] != NONE
                learner.leader[state] = here.greedy
                block.flips[state] += flipped
                stopped = flipped and (stop.flip_in == state or stop.flip_in == ANY_STATE)
        if rule.softmax:
            reweigh(here, q, weights, rule.beta, pair)

        # Count.
        block.updates[pair, layout.VISITS] += 1
        block.updates[pair, layout.CHANGE] += change
        block.updates[pair, layout.CHANGE_SQUARED] += change * change
        episode_return += reward
        restarts = next_state == NONE or step - episode_start >= rule.max_steps - ONE
        if step >= stop.trace_from:
            entry = learner.trace[step & _RING]
            entry.pair, entry.outcome, entry.next_pair = pair, outcome, next_pair
            entry.before, entry.reward, entry.next_value = before, reward, next_value
            entry.eta, entry.after, entry.flipped, entry.restarts = eta, after, flipped, restarts
            chosen = before if next_pair == pair else q[min(next_pair, uint64(len(q) - 1))]
            entry.next_explores = next_state != NONE and chosen < next_top

        if restarts:
            _finish_episode(model, learner, episode_return)
            stopped |= cursor.episodes == stop.episodes
            episode_start, episode_return = step + ONE, 0.0
            next_state, next_pair = _restart(
                model, rule, epsilon, q, cache, draw(key, step, RESTART)
            )
        step, state, pair = step + ONE, next_state, next_pair

    cursor.step, cursor.state, cursor.pair = step, state, pair
    cursor.episode_steps, cursor.episode_return = step - episode_start, episode_return
    return stopped


@inlined
def _finish_episode(model: Model, learner: Learner, episode_return: float) -> None:
    cursor = learner.cursor[0]
    learner.returns[cursor.return_bin] += episode_return
    cursor.finished_returns += episode_return
    cursor.episodes += ONE
    cursor.return_bin += uint64(cursor.episodes == model.return_edges[cursor.return_bin + ONE])


@inlined
def _restart(
    model: Model, rule: Rule, epsilon: float, q: Floats, cache: Cache, bits: Bits
) -> tuple[Bits, Bits]:
    state = draw_start(model, bits)
    ranking = cache.rankings[state]
    return state, choose(rule, epsilon, ranking, uint64(ranking.count), q, cache.weights, bits)
