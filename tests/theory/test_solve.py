import itertools

import numpy as np
import pytest
from pytest import approx

from sarsa_tui.agents.rules import RULES
from sarsa_tui.theory.bellman import backup
from tests.theory.examples import grid, open_grid, random_world, solved, table


def only_solution(world, **changes):
    world, _, theory = solved(world, **changes)
    (solution,) = theory.solutions
    return world, solution


@pytest.mark.parametrize(
    ("name", "changes", "first_values", "within"),
    [
        (
            "slippery-4x3",
            {"epsilon": 0},
            [0.812, 0.868, 0.918, 0.762, 0.660, 0.705, 0.655, 0.611, 0.388],
            5e-4,
        ),
        ("jumps-5x5", {"epsilon": 1}, [3.31, 8.79, 4.43, 5.32, 1.49], 5e-3),
        ("jumps-5x5", {"epsilon": 0}, [21.98, 24.42, 21.98, 19.42, 17.48], 5e-3),
    ],
)
def test_published_tables(name, changes, first_values, within):
    _, solution = only_solution(name, **changes)
    assert solution.value[: len(first_values)] == approx(first_values, abs=within)


@pytest.mark.parametrize(
    ("name", "changes", "value"),
    [
        ("cliff", {"epsilon": 0}, -13),
        ("cliff", {"epsilon": 0.3, "algorithm": "q-learning"}, -13),
        ("cliff", {"beta": 1e12}, -13),
        ("windy", {"epsilon": 0}, -15),
        ("windy", {"epsilon": 0.1}, -17.04832),
        ("windy-king", {"epsilon": 0}, -7),
        ("windy-gusts", {"epsilon": 0}, -10.964609),
        ("cliff", {"omega": 1e12}, -13),
        ("frozen-lake", {"epsilon": 0}, 0.542026),
        ("frozen-lake", {"epsilon": 0, "gamma": 1}, 14 / 17),
        ("max-bias", {"epsilon": 0.1}, -0.005),
        ("bandit", {"epsilon": 0.2, "explore": "others"}, 0.9),
        ("bandit", {"epsilon": 1, "explore": "others"}, 0.5),
    ],
)
def test_value_of_the_start(name, changes, value):
    world, solution = only_solution(name, **changes)
    assert world.start @ solution.value == approx(value, rel=1e-6)


def test_a_fall_from_the_cliff_does_not_end_the_episode():
    world, optimal = only_solution("cliff", epsilon=0)
    assert optimal.q[world.pair("3,0", "right")] == approx(-113)
    _, exploring = only_solution("cliff", epsilon=0.1)
    start = exploring.q[world.pairs(world.state("3,0"))]
    assert start == approx([-17.9509, -120.7077, -21.7077, -21.7077], abs=1e-4)


def test_a_decaying_epsilon_aims_at_the_optimum():
    world, _, theory = solved("cliff", epsilon_decay=1000)
    assert world.start @ theory.solutions[0].value == approx(-13)
    assert "ε = 0" in theory.solution_note


def test_both_stable_softmax_solutions_are_found_and_not_the_unstable_one():
    *_, theory = solved("two-fixed-points", beta=17)
    tables = np.array([solution.q for solution in theory.solutions])
    assert tables == approx(np.array([[0.689172, 0.883757], [0.515106, 0.622658]]), abs=1e-6)
    assert "2 stable" in theory.solution_note
    assert only_solution("two-fixed-points", beta=16.55)[1].q == approx([0.478, 0.567], abs=1e-3)


def test_mellowmax_has_one_solution_where_softmax_has_two():
    assert only_solution("two-fixed-points", omega=16.55)[1].q == approx(
        [0.401125, 0.451688], abs=1e-6
    )


@pytest.mark.parametrize("omega", [0.01, 2, 300])
@pytest.mark.parametrize(
    "world", [random_world(3), "max-bias", "slippery-4x3"], ids=["random", "max-bias", "grid"]
)
def test_mellowmax_against_plain_iteration_of_its_definition(world, omega):
    world, solution = only_solution(world, omega=omega, gamma=0.9)
    q, value = np.zeros(world.n_pairs), np.zeros(len(world.state_names))
    for _ in range(250):
        for state in range(world.n_states):
            own = q[world.pairs(state)]
            value[state] = (np.logaddexp.reduce(omega * own) - np.log(len(own))) / omega
        targets = world.reward + 0.9 * value[world.next_state] * ~world.ends
        q = np.bincount(world.outcome_pair, world.probability * targets)
    assert solution.q == approx(q, abs=1e-9)


@pytest.mark.parametrize("algorithm", RULES)
def test_a_rule_aims_at_the_values_of_the_policy_that_it_evaluates(algorithm):
    world, solution = only_solution("windy", epsilon=0.1, algorithm=algorithm)
    value = -15 if algorithm in ("q-learning", "double-q") else -17.04832
    assert world.start @ solution.value == approx(value)


@pytest.mark.parametrize("offset", [0, -0.3])
def test_rounding_does_not_decide_a_tie(offset):
    world = table(
        ("s", "long", "t", 0.1),
        ("s", "short", "u", 0.3),
        ("s", "poor", "end", -1),
        ("t", "long", "u", 0.2),
        ("u", "long", "end", offset or 1e-30),
    )
    _, solution = only_solution(world, gamma=1, epsilon=0)
    assert solution.best[:3].tolist() == [True, True, False]
    assert solution.gap[0] == approx(1.3 + offset)
    assert np.isnan(solution.gap[1:]).all()


def test_frozen_lake_has_one_tie():
    world, solution = only_solution("frozen-lake", epsilon=0.2)
    assert np.flatnonzero(world.state_sum(solution.best) > 1).tolist() == [world.state("1,2")]


def test_tiny_values_far_from_the_reward_keep_their_digits_and_do_not_tie():
    world, solution = only_solution(grid("S" + "." * 599 + "+"), gamma=0.9, epsilon=0)
    assert solution.value[0] == approx(0.9**599, rel=1e-9, abs=0)
    assert (world.state_sum(solution.best) == 1).all()


POLICIES = [{"epsilon": 0}, {"epsilon": 0.1}, {"beta": 2}, {"omega": 2}]


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("reward", [-1, 1])
def test_an_endless_loop_that_pays_has_no_finite_value(policy, reward):
    *_, theory = solved(table(("s", "go", "s", reward)), gamma=1, **policy)
    assert not theory.solutions
    assert theory.solution_note.startswith("No finite value")


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(("step_reward", "walled_in"), [(-1, np.nan), (0, 0)])
def test_a_walled_in_room_does_not_spoil_the_rest(policy, step_reward, walled_in):
    _, whole = only_solution(grid("S.+#..", step_reward=step_reward), gamma=1, **policy)
    _, rest = only_solution(grid("S.+", step_reward=step_reward), gamma=1, **policy)
    assert whole.value[:2] == approx(rest.value)
    np.testing.assert_equal(whole.value[2:], walled_in)


def test_a_trap_costs_the_greedy_agent_one_action_and_the_explorer_everything():
    world = table(("s", "safe", "end", 1), ("s", "risk", "trap", 5), ("trap", "risk", "trap", -1))
    _, greedy = only_solution(world, gamma=1, epsilon=0)
    np.testing.assert_equal(greedy.q, [1, np.nan, np.nan])
    assert greedy.best.tolist() == [True, False, False]
    assert not solved(world, gamma=1, epsilon=0.1)[2].solutions


def test_a_loop_that_gains_is_infinite_unless_exploring_ends_it():
    world = table(("s", "stay", "s", 1), ("s", "leave", "end", 0))
    assert solved(world, gamma=1, epsilon=0)[2].solution_note.startswith("No finite value")
    assert only_solution(world, gamma=1, epsilon=0.2)[1].value == approx([9])
    assert "grow for ever" in solved(world, gamma=1, beta=5)[2].solution_note


def test_a_free_loop_beats_a_costly_exit():
    *_, theory = solved(table(("s", "stay", "s", 0), ("s", "leave", "end", -1)), gamma=1, epsilon=0)
    assert theory.solutions[0].q.tolist() == [0, -1]
    assert "many solutions" in theory.solution_note


def test_rounding_does_not_tempt_the_agent_into_a_free_loop():
    _, solution = only_solution(open_grid(100, slip=0.2), gamma=1, epsilon=0)
    assert solution.value == approx(1)


def test_values_that_rounding_would_swamp_are_refused():
    *_, theory = solved("jumps-5x5", gamma=1 - 1e-14)
    assert not theory.solutions
    assert "rounding" in theory.solution_note


@pytest.mark.parametrize(
    "changes",
    [
        {"epsilon": 0.3},
        {"epsilon": 0.9, "explore": "others"},
        {"beta": 1.5},
        {"beta": 300},
        {"beta": 1e12},
        {"omega": 5},
    ],
)
@pytest.mark.parametrize(
    "world",
    [random_world(0), random_world(1, states=3000), open_grid(25, slip=0.2, step_reward=-0.04)],
    ids=["small", "quickly mixing", "grid"],
)
def test_solutions_satisfy_the_bellman_equation(world, changes):
    _, settings, theory = solved(world, gamma=0.97, **changes)
    assert theory.solutions
    for solution in theory.solutions:
        assert backup(world, settings, solution.q) == approx(solution.q, abs=1e-10)


@pytest.mark.parametrize("seed", range(60))
def test_undiscounted_optimum_is_the_best_of_all_policies(seed):
    rng = np.random.default_rng(seed)
    after = rng.integers(5, size=(4, 2))  # 4 is the end
    reward = rng.choice([0, 0, 0, -1, -np.e, np.pi], size=(4, 2))
    reward[0, 0] = -1  # keeps the first state from being terminal

    def total(state, choice):
        paid = []
        while state != 4 and len(paid) < 16:
            paid.append(reward[state, choice[state]])
            state = after[state, choice[state]]
        lap = sum(paid[4:])  # twelve steps are a whole number of any loop
        return np.copysign(np.inf, lap) if lap else sum(paid)

    rows = [(f"{s}", f"{a}", f"{after[s, a]}", reward[s, a]) for s in range(4) for a in range(2)]
    world, _, theory = solved(table(*rows), gamma=1, epsilon=0)
    choices = list(itertools.product(range(2), repeat=4))
    names = world.state_names[: world.n_states]
    best = np.array([max(total(int(name), choice) for choice in choices) for name in names])
    found = theory.solutions[0].value if theory.solutions else np.full(len(names), np.nan)
    assert found == approx(np.where(np.isfinite(best), best, np.nan), nan_ok=True)


def test_an_agent_that_never_takes_its_greedy_action_never_leaves_the_cliff():
    *_, theory = solved("cliff", epsilon=1, explore="others")
    assert not theory.solutions
    assert "wander for ever" in theory.solution_note
