import pytest
from pytest import approx

from tests.worlds.support import assert_same_model, optimal, outcomes

FILE = """numStates 3
numActions 2
start 1
end 2
transition 0 1 2 4 1
transition 1 0 0 -0.5 0.25
transition 1 0 0 -0.5 0.75
mdptype episodic
discount  0.5
"""


def test_the_reward_comes_before_the_probability(load):
    world = load(FILE)
    assert outcomes(world, "1", "0") == {("0", -0.5): 1}
    assert optimal(world) == approx({"0": 4, "1": 1.5, "2": 0})
    assert list(world.start) == [0, 1]


def test_the_short_dialect(load):
    text = FILE.replace("numStates", "states").replace("numActions", "actions")
    text = text.replace("transition", "tran").replace("discount", "gamma").replace("mdptype ", "")
    assert_same_model(load(text), load(FILE))
    assert load(text).about.settings.gamma == 0.5


def test_an_end_state_ends_whatever_it_lists(load):
    assert_same_model(load(FILE + "transition 2 0 0 9 1"), load(FILE))
    assert not load(FILE.replace("end 2", "end -1") + "transition 2 0 0 9 1").has_episodes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILE.replace("0 1 2 4", "0 1 3 4"), "line 5: there is no state 3"),
        (FILE.replace("0 1 2 4", "0 0.5 2 4"), "line 5: there is no action 0.5"),
        (FILE.replace("end 2", "end 7"), "line 4: there is no state 7"),
        (FILE.replace("4 1", "4"), "line 5: expected state, action"),
        (FILE.replace("0.75", "0.5"), "line 6: state '1', action '0': probabilities sum to 0.75"),
        (FILE.replace("discount", "discont"), "line 9: unknown word 'discont'; did you mean"),
        (FILE.replace("  0.5", " 2"), "line 9: the discount must be"),
        (FILE.replace("numActions 2\n", ""), "numActions is missing"),
        (FILE.replace("numStates 3", "numStates 1000000000"), "line 1: 1,000,000,000 states"),
        (FILE + FILE, "line 10: 'numStates' is given twice"),
        (FILE[: FILE.index("transition 1")], "cut short"),
    ],
)
def test_faulty_files(refusal, text, message):
    assert message in refusal(text)
