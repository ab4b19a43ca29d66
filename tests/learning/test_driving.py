import pytest
from pytest import approx

from sarsa_tui import InputError, Run, Settings, load_world, open_run, save
from sarsa_tui.agents.rules import RULES
from sarsa_tui.learning.rewind import Timeline
from tests.support import HOMEWORK, HOMEWORK_ANSWER, values_of


@pytest.fixture
def homework(tmp_path):
    (path := tmp_path / "homework.toml").write_text(HOMEWORK)
    return path


def drive(run, *actions):
    for action in actions:
        run.advance(0)
        run.drive(run.world.pair(run.world.state_names[run.state], action))


@pytest.mark.parametrize("seed", range(5))
def test_the_homework_comes_out_whatever_the_policy_would_have_drawn(homework, seed):
    run = open_run(homework, seed=seed)
    drive(run, *["right", "right", "down", "down"] * 2)
    assert values_of(run.world, run.q) == approx(HOMEWORK_ANSWER)


def test_an_update_waits_only_if_the_rule_needs_the_next_action(homework):
    sarsa, q_learning = open_run(homework), open_run(homework, algorithm="q-learning")
    for run in (sarsa, q_learning):
        drive(run, "right")
        assert run.world.state_names[run.moment().state] == "0,1"
    assert (sarsa.steps, sarsa.waiting.reward, sarsa.q.any()) == (0, -1, False)
    assert (q_learning.steps, q_learning.waiting, q_learning.q.min()) == (1, None, -0.5)


def test_the_policy_finishes_a_waiting_update_with_the_action_that_it_takes(homework):
    run = open_run(homework)
    drive(run, "right")
    run.advance(2)
    first, second = run.moment().path
    assert (run.steps, run.waiting) == (2, None)
    assert (first["pair"], first["next_pair"]) == (run.world.pair("0,0", "right"), second["pair"])


def test_the_driver_may_choose_the_outcome():
    run = open_run("slippery-4x3", start="2,0", algorithm="q-learning")
    world, up = run.world, run.world.pair("2,0", "up")
    for outcome in range(world.outcomes(up).start, world.outcomes(up).stop):
        twin = run.copy()
        twin.drive(up, outcome)
        assert twin.state == world.next_state[outcome]
    with pytest.raises(InputError, match="outcome"):
        run.drive(up, world.outcomes(up).stop)


def test_a_driven_episode_is_cut_at_the_step_limit(homework):
    run = open_run(homework, max_steps=2)
    drive(run, "right", "right", "down")
    assert (run.steps, run.episodes, run.world.state_names[run.state]) == (2, 1, "0,0")
    assert run.moment().path[-1]["next_pair"] == run.world.pair("0,2", "down")


@pytest.mark.parametrize("rule", RULES)
def test_a_save_in_the_middle_of_an_episode_resumes_bit_for_bit(tmp_path, rule):
    run = open_run("cliff", algorithm=rule, traces="accumulating", n_step=7)
    run.advance(333)
    drive(run, "up")
    save(run, tmp_path / "f")
    resumed = open_run(tmp_path / "f")
    assert resumed.waiting == run.waiting
    for it in (run, resumed):
        it.advance(5000)
    assert resumed.q.tobytes() == run.q.tobytes()
    assert resumed.moment().updates.tolist() == run.moment().updates.tolist()


@pytest.mark.parametrize("rule", RULES)
def test_a_typed_value_is_acted_and_learnt_from(rule):
    run = Run(load_world("linear-track"), Settings(algorithm=rule, epsilon=0, eta=1e-12))
    left = run.world.pair("0,0", "left")
    run.advance(0)
    run.set_value(left, "2.5")
    run.advance(20)
    assert set(run.moment().path["pair"]) == {left}
    assert run.q[left] == approx(2.5)


def test_moves_by_hand_can_be_taken_back(homework):
    run, timeline, seen = open_run(homework), Timeline(), []
    run.advance(0)
    timeline.restart(run)
    for action in ("right", "right", "down"):
        seen.append((run.q.tolist(), run.state, run.waiting))
        timeline.keep(run)
        drive(run, action)
        timeline.follow(run)
    for earlier in reversed(seen):
        run = timeline.back(run, 1)
        assert (run.q.tolist(), run.state, run.waiting) == earlier
