"""The one step loop. A key press, a replayed file, a billion steps and a sweep all go through it.

numba compiles it once for each combination of rule and policy that is used.
"""

from numpy import float64, uint64

from sarsa_tui.agents.bits import MOVE, ONE, Bits, Index, draw, scramble
from sarsa_tui.agents.policy import choose, reweigh
from sarsa_tui.agents.ranking import rank
from sarsa_tui.agents.rule import Updater, update
from sarsa_tui.agents.table import Step, Table
from sarsa_tui.compiling import entry, inlined, out_of_line, scratch
from sarsa_tui.learning.chance import PLACE, Chance, draw_ahead
from sarsa_tui.learning.draws import draw_outcome, draw_start, prefetch_slots
from sarsa_tui.learning.layout import Block, Model, Parameters, Records, Stop
from sarsa_tui.learning.recording import NONE, close_block, record_episode, record_step
from sarsa_tui.learning.sampling import next_sample_step, take_sample


@inlined
def take_steps(
    model: Model, parameters: Parameters, rule: Updater, table: Table, given: Records,
    end: Index, last_episode: Index, is_logged: bool, is_plain: bool,
) -> bool:  # fmt: skip
    """Up to the step `end`. Returns whether an episode's end or a flip stopped it before.

    `is_plain` promises that nothing decays, is given or waits for a flip. Passed as a constant, it
    lets the compiler drop the code for those.
    """
    recorder, cursor = table.recorder, table.recorder.cursor[0]
    chance = Chance(scramble(parameters.seed), scratch(uint64), scratch(uint64), scratch(float64))
    number, state, pair = cursor.step, cursor.state, cursor.pair
    longest = parameters.max_steps - ONE
    cut_at, episode_return = number - cursor.episode_steps + longest, cursor.episode_return
    first, stopped = number, False

    while number < end and not stopped:
        wanted = min(number - first + uint64(8), end - number)  # few at first: it may stop soon
        drawn_until = draw_ahead(chance, number, wanted, len(model.noise) > 0)
        while number < drawn_until and not stopped:
            step = _act(
                model, parameters, table, chance, number, state, pair, number >= cut_at, is_logged,
                is_plain,
            )  # fmt: skip
            if not is_plain and len(given):
                step = _as_given(given[uint64(len(given)) - (end - number)], table, step)

            update(rule, table, step)

            record_step(recorder, step)
            episode_return += step.reward
            number, state, pair = number + ONE, step.next_state, step.next_pair
            if step.restarts:
                record_episode(recorder, episode_return)
                cut_at, episode_return = number + longest, 0.0
                state, pair = _start(model, table, step.age, chance.restart[step.number & PLACE])
                stopped = cursor.episodes == last_episode
            if not is_plain:
                stopped |= recorder.has_flipped[0]

    cursor.step, cursor.state, cursor.pair = number, state, pair
    cursor.episode_steps, cursor.episode_return = number + longest - cut_at, episode_return
    return stopped


@inlined
def _act(
    model: Model, parameters: Parameters, table: Table, chance: Chance, number: Index, state: Index,
    pair: Index, is_cut: bool, is_logged: bool, is_plain: bool,
) -> Step:  # fmt: skip
    """Takes the chosen action, and chooses the next one before anything is learnt."""
    age, bits = 0.0 if is_plain else float(number - parameters.since), chance.move[number & PLACE]
    outcome, next_state, which = draw_outcome(model, pair, bits)
    reward = float(model.reward[which])
    if len(model.noise):
        reward += model.noise[which] * chance.noise[number & PLACE]
    ends, next_pair = next_state == NONE, uint64(len(table.q) - 1)
    if not ends:
        if model.is_large:
            prefetch_slots(model, next_state * table.actions)
        next_pair = choose(table.policy, table, table.rankings[next_state], age, bits)
    eta = parameters.eta / (1 + parameters.eta_decay * age)
    explores = is_logged and not ends and _explores(table, next_state, next_pair)
    return Step(
        state, pair, reward, next_state, next_pair, ends, ends or is_cut,
        eta, parameters.gamma, age, number, chance.key, outcome, explores, is_logged,
    )  # fmt: skip


@inlined
def _as_given(given: Records, table: Table, drawn: Step) -> Step:
    """A given step in the place of the one that was drawn."""
    next_state, next_pair = uint64(given.next_state), uint64(given.next_pair)
    ends = next_state == NONE
    if ends:
        next_pair = uint64(len(table.q) - 1)
    elif next_pair == NONE:
        bits = draw(drawn.key, drawn.number, MOVE)
        next_pair = choose(table.policy, table, table.rankings[next_state], drawn.age, bits)
    explores = not ends and _explores(table, next_state, next_pair)
    return Step(
        uint64(given.state), uint64(given.pair), given.reward, next_state, next_pair, ends,
        ends or given.restarts, given.eta or drawn.eta, drawn.gamma, drawn.age, drawn.number,
        drawn.key, uint64(given.outcome), explores, drawn.is_logged,
    )  # fmt: skip


@inlined
def _explores(table: Table, state: Index, pair: Index) -> bool:
    return table.q[pair] < table.q[table.rankings[state].greedy]


@inlined
def _start(model: Model, table: Table, age: float, bits: Bits) -> tuple[Index, Index]:
    state = draw_start(model, bits)
    return state, choose(table.policy, table, table.rankings[state], age, bits)


@out_of_line
def prepare(model: Model, parameters: Parameters, table: Table) -> None:
    """Ranks every state if the table is new, and places the agent if it is nowhere yet."""
    cursor = table.recorder.cursor[0]
    if table.rankings[0].ties == 0:
        for state in range(len(table.rankings)):
            ranking = table.rankings[state]
            rank(ranking, table.q)
            reweigh(table.policy, table, uint64(state), uint64(ranking.first))
            if ranking.ties == 1:
                table.recorder.leader[state] = ranking.greedy
    if cursor.pair == NONE:
        bits = scramble(~parameters.seed + cursor.step)
        cursor.state, cursor.pair = _start(model, table, 0.0, bits)


@entry
def advance(
    model: Model, parameters: Parameters, rule: Updater, table: Table, given: Records,
    block: Block, stop: Stop,
) -> bool:  # fmt: skip
    """Steps to the end of the block or to stop.step, and samples the table on the way.

    If steps are given, the last one is the step before stop.step.
    """
    prepare(model, parameters, table)
    cursor, stopped = table.recorder.cursor[0], False
    is_plain = not (parameters.decays or len(given) or stop.flip_in != NONE)
    while cursor.step < min(stop.step, uint64(block.end)) and not stopped:
        due = next_sample_step(block)
        end, is_logged = min(due, stop.step, uint64(block.end)), cursor.step >= stop.log_from
        if not is_logged:
            end = min(end, stop.log_from)
        if is_plain and not is_logged:
            stopped = take_steps(
                model, parameters, rule, table, given, end, stop.episodes, False, True
            )
        else:
            part = given[: len(given) - int(stop.step - end)] if len(given) else given
            stopped = take_steps(
                model, parameters, rule, table, part, end, stop.episodes, is_logged, False
            )
        if cursor.step >= due:  # never past it, unless a saved run was altered
            take_sample(block, table, parameters.off_policy, float(cursor.step - parameters.since))
        if cursor.step == block.end:
            close_block(table)
    return stopped
