import pytest

import sarsa_tui
from sarsa_tui.agents.rules import RULES
from tests.live.support import started
from tests.support import HOMEWORK, HOMEWORK_ANSWER, values_of

EPISODE = '"0,0",right,-1,"0,1"\n"0,1",right,-1,"0,2"\n"0,2",down,-1,"1,2"\n"1,2",down,9,"2,2"\n'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "world.toml").write_text(HOMEWORK)
    (tmp_path / "steps.csv").write_text("state,action,reward,next_state\n" + 2 * EPISODE)


@pytest.mark.parametrize("rule", RULES)
def test_single_steps_give_the_replays_table_and_go_back_through_the_same_ones(rule):
    with started("world.toml", algorithm=rule) as lab:
        lab.do("replay", "steps.csv")
        tables = []
        for _ in range(8):
            tables.append(lab.run.q.tolist())
            lab.do("steps", 1)
        expected = sarsa_tui.replay("steps.csv", world="world.toml", algorithm=rule)
        assert lab.run.q.tolist() == expected.q.tolist()
        assert "last step" in lab.do("steps", 1)
        while tables:
            assert not lab.do("back", 1)
            assert lab.run.q.tolist() == tables.pop()
        assert "as far back" in lab.do("back", 1)


def test_episodes_and_a_reset_follow_the_file():
    with started("world.toml") as lab:
        lab.do("replay", "steps.csv")
        lab.do("episodes", 1)
        assert lab.session.frame.status.replay == "Replaying steps.csv: step 4 of 8"
        lab.do("reset")
        lab.do("episodes", 2)
        assert values_of(lab.run.world, lab.run.q) == pytest.approx(HOMEWORK_ANSWER)


def test_going_back_keeps_a_typed_value():
    with started("world.toml") as lab:
        lab.do("replay", "steps.csv")
        lab.do("set_value", "0,1", "right", 10)
        lab.do("steps", 1)
        assert values_of(lab.run.world, lab.run.q) == {"0,0 right": 4, "0,1 right": 10}
        lab.do("back", 1)
        assert values_of(lab.run.world, lab.run.q) == {"0,1 right": 10}


def test_a_bad_file_leaves_the_run_alone():
    with started("cliff") as lab:
        lab.do("steps", 3)
        assert "line" in lab.do("replay", "steps.csv")
        assert lab.run.steps == 3 and not lab.session.playback
