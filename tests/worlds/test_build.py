"""The rules that hold for every format, and the settings that are suggested."""

import pytest
from pytest import approx

from tests.worlds.support import optimal, outcomes


def table(*rows):
    return "\n".join(["state,action,next,p,reward", *rows])


def spread(chances):
    return table(*(f"s,a,t{index},{chance},1" for index, chance in enumerate(chances)))


@pytest.mark.parametrize(
    "chances", [[0.1] * 10, [0.333] * 3, [0.3333] * 3, [0.1667] * 6, [0.14286] * 7, [0.5, 0.500009]]
)
def test_rounded_probabilities_are_set_right(load, chances):
    assert load(spread(chances)).probability.sum() == approx(1, abs=1e-15)


@pytest.mark.parametrize("chances", [[0.5, 0.4], [0.33] * 3, [0.999], [0.5, 0.502], [1, 1], [0]])
def test_other_sums_are_refused(refusal, chances):
    expected = f"line 2: state 's', action 'a': probabilities sum to {sum(chances):g}, not 1"
    assert refusal(spread(chances)) == expected


@pytest.mark.parametrize("numbers", ["-1,0", "nan,0", "1,inf", "1,nan", "1,1e200"])
def test_negative_and_infinite_numbers_are_refused(refusal, numbers):
    assert refusal(table("s,a,t,1,0", f"s,b,t,{numbers}")).startswith("line 3: ")


def test_repeats_keep_their_rewards_and_impossible_outcomes_go(load):
    world = load(table("s,a,t,0.25,1", "s,a,t,0.75,5", "s,a,u,0,9"))
    assert outcomes(world, "s", "a") == {("t", 1): 0.25, ("t", 5): 0.75}


def test_an_unlisted_action_is_unavailable(load):
    world = load(table("s,a,t,1,-1", "t,b,end,1,-2"))
    assert list(world.action_counts) == [1, 1]
    assert optimal(world)["s"] == approx(-2.8)


def test_an_idle_loop_is_terminal_and_a_paying_one_is_not(load):
    world = load(table("s,a,idle,1,0", "s,b,paid,1,0", "idle,a,idle,1,0", "paid,a,paid,1,1"))
    assert world.state_names[world.n_states :] == ("idle",)
    assert optimal(world)["paid"] == approx(10)
    assert world.about.settings.max_steps == 100
    assert any("idle" in it.text for it in world.about.assumptions)


def test_a_world_without_an_end_restarts_anywhere(load):
    settings = load(table("s,a,t,1,0", "t,a,s,1,1")).about.settings
    assert (settings.start, settings.max_steps, settings.gamma) == ("anywhere", 100, 0.9)


def test_episodes_that_end_are_not_cut(load):
    world = load(table("s,a,t,1,-1", "s,b,s,1,-1", "t,a,end,1,5"))
    assert world.about.settings.max_steps == 0
    assert list(world.start) == [0.5, 0.5]


def test_chance_calls_for_a_smaller_learning_rate(load):
    assert load(spread([0.5, 0.5])).about.settings.eta < load(spread([1])).about.settings.eta


def test_names_stay_harmless_text(load):
    world = load(table('[/],"q[s,a]",\x1b[2Jend,1,1'))
    assert world.state_names == ("[/]", "\\x1b[2Jend")
    assert world.action_names == ("q[s,a]",)
    assert "".join(map(str, world.about.assumptions)).isprintable()


def test_a_state_called_world_does_not_capture_the_start(load):
    world = load(table("hello,a,world,1,-1", "world,a,end,1,0"))
    assert list(world.start_for(world.about.settings)) == [0.5, 0.5]
