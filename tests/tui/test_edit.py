import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sarsa_tui import InputError, load_world
from sarsa_tui.learning.transfer import is_same_model
from sarsa_tui.worlds import editing
from sarsa_tui.worlds.write import to_toml
from tests.tui.driver import key_event, opened


async def test_edits_change_the_world_and_keep_the_table():
    async with opened(start="world") as user:
        await user.run(5000)
        before = user.report.run
        await user.press("E", "right", "w", "up", "w", "up", "s", "left", "g")
        run = user.report.run
        assert run.world.grid.rows == ("+S.+", "...-", ".#..")
        assert "(unsaved) · 0,0: goal 1" in user.sees
        for pair in range(run.world.n_pairs):
            names = run.world.state_names[run.world.pair_state[pair]], run.world.action_name(pair)
            assert run.q[pair] == (0 if names[0] == "1,1" else before.q[before.world.pair(*names)])
        await user.press(*"uuuuu")
        assert user.report.world is before.world
        assert "no edit to undo" in user.sees


async def test_rewards_noise_and_slip_are_typed_and_learnt():
    async with opened() as user:
        await user.press("E", "up", "r")
        await user.tap(*"-2", "down")
        await user.enter("0.5")
        assert "1,0: floor −2 ± 0.5" in user.sees
        await user.press("l")
        await user.enter("2")
        assert "slip must be a number from 0 to 1" in user.sees
        await user.tap("backspace")
        await user.enter("0")
        await user.press("escape")
        assert user.selection.cursor is None
        world = user.report.world
        outcomes = world.outcomes(world.pair("2,0", "up"))
        assert (world.reward[outcomes].tolist(), world.noise[outcomes].tolist()) == ([-2.04], [0.5])
        await user.run("3e5")
        assert user.report.summary["steps"] == 300_000
        assert world.action_name(user.report.measured.best[world.state("2,0")]) == "right"


async def test_an_invalid_edit_is_refused_with_its_reason():
    async with opened("cliff") as user:
        world = user.report.world
        await user.press("E", "w")
        assert "Not changed: a cliff leads back to the start" in user.sees
        await user.press("right", "s")
        assert "cannot start in" in user.sees
        await user.press("2", "x")  # the grid is not in view
        assert user.report.world is world


async def test_learning_goes_on_during_an_edit():
    async with opened() as user:
        await user.tap("space", "E", "right", "w")
        await user.until(lambda: user.report.world.n_states == 8 and user.report.run.steps > 0)
        assert user.frame.status.running


async def test_a_world_without_a_grid_ends_the_mode():
    async with opened() as user:
        await user.press("E", "o")
        await user.enter("bandit")
        await user.press("E")
        assert "Only a grid" in user.sees and user.selection.cursor is None


async def test_edits_are_not_dropped_without_a_question():
    async with opened() as user:
        await user.tap("E", "right", "w", "q")  # q comes before the edit is done
        await user.until("not saved")
        await user.press("n", "o")
        await user.enter("cliff")
        assert "not saved" in user.sees
        await user.press("escape", "ctrl+c")
        assert "not saved" in user.sees and user.report.world.n_states == 8
        assert user.app.return_code is None
        await user.tap("ctrl+c")
        assert user.app.return_code == 0


async def test_a_key_typed_before_a_question_does_not_answer_it():
    async with opened() as user:
        await user.press("E", "right", "w")
        for key in "yq":
            user.app.post_message(key_event(key))
        await user.until("not saved")
        await user.settle()
        assert "not saved" in user.sees and user.app.return_code is None


EDITS = [editing.clear, editing.toggle_wall, editing.toggle_goal, editing.toggle_cliff]
EDITS += [editing.move_start, lambda grid, cell: editing.set_reward(grid, cell, cell[0] - 2, 0.5)]
CELLS = st.tuples(st.integers(0, 3), st.integers(0, 4))


@pytest.mark.parametrize("name", ["jumps-5x5", "cliff"])
@settings(derandomize=True, database=None, deadline=None, max_examples=20)
@given(st.lists(st.tuples(st.sampled_from(EDITS), CELLS), min_size=6, max_size=15))
def test_an_edit_changes_one_cell_and_the_result_can_be_saved(tmp_path_factory, name, edits):
    world = load_world(name)
    for edit, cell in edits:
        try:
            world, old = editing.edited_world(world, edit(world.grid, cell)), world.grid
        except InputError:
            continue
        for other in set(np.ndindex(old.shape)) - {cell}:
            lost_start = edit is editing.move_start and old.tile(*other).start
            assert (world.grid.tile(*other) != old.tile(*other)) == lost_start
    path = tmp_path_factory.mktemp("edited") / "w.toml"
    path.write_text(to_toml(world), encoding="utf-8")
    assert is_same_model(load_world(path), world)
