import numpy as np
import pytest
from pytest import approx

from sarsa_tui import Run, Settings, open_run, report, to_json
from sarsa_tui.learning.layout import NONE, SINGLE_RETURNS
from sarsa_tui.learning.run import ANY_STATE
from tests.support import arms, world_of

RULES = [
    {},
    {"beta": 3},
    {"algorithm": "expected-sarsa"},
    {"algorithm": "expected-sarsa", "beta": 300},
    {"algorithm": "expected-sarsa", "explore": "others"},
    {"algorithm": "q-learning", "max_steps": 7},
    {"eta_decay": 500, "epsilon_decay": 900},
]
MANY_UPDATES = [{"algorithm": "sarsa-lambda"}, {"algorithm": "n-step-sarsa", "max_steps": 7}]


def frequencies(world, q, steps=400_000, **settings):
    """How often each action is taken while the table is as good as frozen."""
    run = Run(world, Settings(eta=1e-12).changed(settings), q=q)
    run.advance(steps)
    visits = report(run).pairs["visits"]
    return visits / visits.sum()


@pytest.mark.parametrize("rule", [*RULES, *MANY_UPDATES, {"omega": 4}])
def test_the_same_bits_however_a_run_is_cut_up(rule):
    whole, stepped, by_episodes, by_flips = (open_run("slippery-4x3", **rule) for _ in range(4))
    whole.advance(6000)
    for _ in range(6000):
        stepped.advance(1)
    while by_episodes.advance(6000 - by_episodes.steps, episodes=3):
        pass
    while by_flips.advance(6000 - by_flips.steps, flip_in=ANY_STATE):
        by_flips = by_flips.copy()
    for other in (stepped, by_episodes, by_flips):
        assert to_json(report(other)) == to_json(report(whole))
        assert other.moment().updates.tolist() == whole.moment().updates.tolist()


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("name", ["slippery-4x3", "max-bias"])
def test_every_update_follows_the_formula(name, rule):
    run = open_run(name, **rule)
    run.advance(2000)
    world, settings, q = run.world, run.settings, np.zeros(run.world.n_pairs)
    leaders = {}
    for step, update in enumerate(run.moment().updates):
        pair, following = int(update["pair"]), int(update["next_pair"])
        eta = settings.eta / (1 + step / (settings.eta_decay or np.inf))
        if following == NONE:
            ahead = 0
        elif settings.algorithm == "sarsa":
            ahead = q[following]
        else:
            target = settings.target
            ahead = target.behaviour.values(world, target, q)[world.pair_state[following]]
        expected = q[pair] + eta * (update["reward"] + settings.gamma * ahead - q[pair])
        assert update["after"] == approx(expected, rel=1e-9, abs=1e-12)
        assert world.outcome_pair[update["outcome"]] == pair
        q[pair] = update["after"]

        state = world.pair_state[pair]
        values = q[world.pairs(state)]
        is_sole = (values == values.max()).sum() == 1
        leader = values.argmax() if is_sole else leaders.get(state)
        assert update["flipped"] == (leaders.get(state) not in (None, leader))
        leaders[state] = leader
    assert np.array_equal(q, run.q)


def test_the_next_action_is_the_one_that_is_taken():
    run = open_run("cliff", epsilon=0.5)
    run.advance(2000)
    updates = run.moment().updates
    goes_on = ~updates["restarts"][:-1]
    assert np.array_equal(updates["next_pair"][:-1][goes_on], updates["pair"][1:][goes_on])


@pytest.mark.parametrize("others", [1, 30], ids=["padded", "ragged"])
def test_outcomes_come_with_their_probabilities(others):
    chances = np.random.default_rng(0).dirichlet(np.full(9, 0.5))
    rows = [("s", "spin", f"to {n}", chance, 0) for n, chance in enumerate(chances)]
    rows += [(f"to {n}", f"back {k}", "s", 1, 1) for n in range(9) for k in range(others)]
    world = world_of(*rows)
    seen = world.state_sum(frequencies(world, np.zeros(world.n_pairs), 2_000_000))
    assert 2 * seen[1:] == approx(chances, abs=0.002)


def test_a_terminal_state_counts_as_zero():
    run = Run(arms(1), Settings(eta=0.5, q0=5))
    run.advance(1)
    assert run.q[0] == 3


def test_a_cut_episode_has_not_ended():
    run = Run(world_of(("s", "loop", "s", 1, 1)), Settings(eta=0.5, gamma=0.9, max_steps=3))
    run.advance(3000)
    assert (run.q[0], run.episodes) == (approx(10), 1000)


def test_value_creeps_back_one_state_an_episode():
    run = open_run("linear-track", epsilon=0)
    for episode in range(1, 4):
        run.advance(10**6, episodes=1)
        assert (run.world.state_max(run.q) > 0).sum() <= episode
    assert run.q.max() > 0


def test_an_unavailable_action_is_never_taken():
    run = open_run("max-bias", epsilon=1)
    run.advance(2000)
    world, updates = run.world, run.moment().updates
    updates = updates[updates["next_pair"] != NONE]
    assert np.array_equal(
        world.pair_state[updates["next_pair"]], world.next_state[updates["outcome"]]
    )


def test_a_change_of_settings_keeps_the_table_and_the_chosen_action():
    run = open_run("cliff")
    run.advance(1000)
    before = run.moment()
    run.change(run.settings.changed({"beta": 1, "eta": 0.9}))
    run.advance(0)
    assert run.moment().pair == before.pair
    assert np.array_equal(run.q, before.q)
    assert report(run).measured.steps == 0


def test_returns_are_kept_singly_and_then_in_bins():
    run = Run(arms(2, 2))
    run.advance(10**6)
    episodes, returns = run.returns()
    assert np.array_equal(episodes[:SINGLE_RETURNS], np.arange(1, SINGLE_RETURNS + 1))
    assert (episodes[-1], set(returns), run.mean_return()) == (10**6, {2}, 2)
    assert len(episodes) < 11_000
    counts = run.returns().counts
    assert (set(counts[:SINGLE_RETURNS]), counts[SINGLE_RETURNS], counts.sum()) == ({1}, 100, 10**6)
    assert "10,000 single episodes, and 4" in repr(run.returns())


def test_greedy_visits_count_which_action_led_when_each_was_chosen():
    run = open_run("cliff", eta=0.5, q0="exact")
    run.advance(8000)
    world, start, expected = run.world, run.window.start, np.zeros(run.world.n_pairs)
    again = open_run("cliff", eta=0.5, q0="exact")
    again.advance(start - 1)
    for _ in range(start, run.steps):
        before, episodes = world.best_pair(again.q), again.episodes
        again.advance(1)
        has_restarted = again.episodes > episodes
        expected[(world.best_pair(again.q) if has_restarted else before)[again.state]] += 1
    counted = run.window.greedy_visits(world, run.q)
    assert counted.sum() == run.steps - start
    assert counted == approx(expected, abs=1)


def test_seeds_differ():
    tables = [open_run("bandit", seed=seed) for seed in range(20)]
    for run in tables:
        run.advance(10)
    assert len({run.q.tobytes() for run in tables}) == 20


@pytest.mark.parametrize(
    "misuse",
    [
        lambda run: run.q.fill(1),
        lambda run: run.advance(-1),
        lambda run: run.advance(100 / 0.03),
        lambda run: run.advance(10, episodes=0.5),
        lambda run: run.drive(-1),
        lambda run: Run(run.world, q=np.zeros(3)),
        lambda run: Run(run.world, q=run.q * np.nan),
    ],
)
def test_nothing_unsound_reaches_the_unchecked_loop(misuse):
    with pytest.raises(ValueError, match=r"read-only|must be|not in|has the shape"):
        misuse(open_run("cliff"))


def test_the_decayed_settings_carry_the_decay_on():
    whole = open_run("cliff", eta_decay=100, epsilon_decay=300)
    whole.advance(1000)
    carried = whole.copy()
    carried.change(carried.settings_now)
    for run in (whole, carried):
        run.advance(500)
    assert carried.settings_now.eta == approx(0.1 / 16)
    assert carried.moment().updates["eta"] == approx(whole.moment().updates["eta"])


def test_a_table_from_other_settings_is_not_reproducible():
    run = open_run("cliff", q0="exact")
    run.change(run.settings.changed({"epsilon": 0.5}))
    assert run.by_hand
