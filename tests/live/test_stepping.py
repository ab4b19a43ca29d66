import subprocess
import sys

import numpy as np
import pytest

import sarsa_tui
from sarsa_tui.agents.policies import POLICIES
from sarsa_tui.agents.rules import RULES
from sarsa_tui.analysis.verdicts import JUDGED
from sarsa_tui.live.pace import Pace
from tests.live.support import started


def test_a_session_needs_no_textual():
    code = "import sys, sarsa_tui.live.commands; sys.exit('textual' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_commands_give_the_same_run_as_the_api():
    with started() as lab:
        lab.do("steps", 2)
        lab.do("episodes", 32)
        assert lab.run.episodes == 32
        lab.do("up_to_step", 300_000)
        expected = sarsa_tui.run("slippery-4x3", steps=300_000)
        assert sarsa_tui.to_json(lab.report) == sarsa_tui.to_json(expected)


def test_the_pace_rises_by_itself_until_a_speed_is_chosen():
    pace = Pace()
    assert pace.steps_due(1.0, most=1000) == 7  # one at once, and six a second
    assert pace.steps_due(6.0, most=1000) == 1000
    pace.shift(-1, None)
    pace.start(10.0)
    assert [pace.steps_due(now, most=1000) for now in (10.0, 11.0, 111.0)] == [1, 3, 300]


@pytest.mark.parametrize("state", [None, 2])
def test_running_until_a_flip_stops_on_its_step(state):
    with started() as lab:
        lab.do("steps", 10_000)
        said = lab.do("until_flip", state)
        last = lab.session.frame.now.updates[-1]
        assert last["flipped"] and f"Flip at step {lab.run.steps:,}" in said
        assert lab.run.world.pair_state[last["pair"]] == lab.pointed_at
        assert state in (None, lab.pointed_at)


def test_running_until_one_state_and_then_all_are_judged():
    with started("slippery-4x3", eta=0.01) as lab:
        assert lab.do("until_judged", 0).startswith("State 0,0: right keeps first place")
        assert lab.report.verdicts[0] in JUDGED
        assert "states are stable" in lab.do("until_judged")
        assert lab.report.verdicts.among(*JUDGED).all()


def test_no_verdict_is_waited_for_while_eta_decays():
    with started(eta_decay=1000) as lab:
        assert "decaying" in lab.do("until_judged")


@pytest.mark.parametrize(
    ("rule", "policy"),
    [*((it, POLICIES[0]) for it in RULES), *((RULES[0], it) for it in POLICIES[1:])],
)
def test_back_and_forward_gives_the_same_run(rule, policy):
    with started("cliff", algorithm=rule, policy=policy) as lab:
        lab.do("steps", 30_000)
        before, updates = sarsa_tui.to_json(lab.report), lab.session.frame.now.updates
        for count in (1, 100, 899):
            assert not lab.do("back", count)
        assert lab.run.steps == 29_000
        lab.do("steps", 1000)
        assert sarsa_tui.to_json(lab.report) == before
        assert lab.session.frame.now.updates.tolist() == updates.tolist()


def test_stepping_back_stops_at_a_change_of_settings():
    with started() as lab:
        lab.do("steps", 2)
        lab.do("nudge_eta", False)
        lab.do("steps", 1)
        assert "as far back" in lab.do("back", 100)
        assert lab.run.steps == 2


@pytest.mark.parametrize("rule", RULES)
def test_driven_moves_and_typed_values_can_be_taken_back(rule):
    with started("cliff", algorithm=rule) as lab:
        tables, states = [], []
        for command in [("drive", "up"), ("set_value", "0,0", "up", 5), *[("drive", "right")] * 5]:
            tables.append(lab.run.q.tolist())
            states.append(lab.run.state)
            lab.do(*command)
        assert lab.run.state == lab.run.world.state("2,5") and lab.run.q.min() < 0
        while tables:
            lab.do("back", 1)
            assert (lab.run.q.tolist(), lab.run.state) == (tables.pop(), states.pop())


@pytest.mark.parametrize("commands", [["reset"] * 2, ["start_from_exact", "reset"] * 3])
def test_a_run_that_was_replaced_can_be_brought_back(commands):
    with started() as lab:
        lab.do("steps", 1000)
        learnt = lab.run.q
        for command in commands:
            lab.do(command)
        assert not lab.run.steps
        lab.do("bring_back")
        assert np.array_equal(lab.run.q, learnt)


def test_undo_reaches_past_a_short_run():
    with started() as lab:
        for steps in (1000, 1):
            lab.do("steps", steps)
            lab.do("reset")
        lab.do("bring_back")
        lab.do("bring_back")
        assert lab.run.steps == 1000


def test_a_world_without_episodes_says_so():
    with started("jumps-5x5") as lab:
        assert "has no episodes" in lab.do("episodes", 1)
        assert lab.run.steps == 0


def test_an_endless_episode_can_be_interrupted(tmp_path):
    path = tmp_path / "walled.toml"
    path.write_text('gamma = 0.9\nstep_reward = -1\nmap = "S.#.G"\ntiles.G = { terminal = true }')
    with started(path, max_steps=0, start="world") as lab:
        lab.begin("episodes", 1)
        lab.until(lambda: lab.session.frame.now.steps > 1e6)
        assert lab.session.frame.status.goal == "Running to the end of episode 1"
        lab.do("run_or_pause")
        assert lab.run.episodes == 0
