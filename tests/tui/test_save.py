import errno
import os
from threading import Event

import pytest

import sarsa_tui
from sarsa_tui.agents.rules import RULES
from sarsa_tui.learning.transfer import is_same_model
from tests.support import HOMEWORK
from tests.tui.driver import opened

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize("rule", RULES)
async def test_a_saved_run_resumes_exactly(rule):
    async with opened("cliff", steps=3000, algorithm=rule) as user:
        await user.press("S")
        await user.enter("")
        assert "Wrote" in user.sees
        await user.press("r", "o")
        await user.enter("cliff.sarsa")
        assert "Resumed at step 3,000" in user.sees
        await user.run(1000)
        expected = sarsa_tui.run("cliff", steps=4000, algorithm=rule)
        assert sarsa_tui.to_json(user.report) == sarsa_tui.to_json(expected)


async def test_an_edited_world_is_saved_as_toml_and_then_followed(folder):
    async with opened() as user:
        await user.press("E", "right", "w", "]")
        await user.run(100)
        await user.press("S")
        await user.enter("")
        file = folder / "slippery-4x3-edited.toml"
        saved = sarsa_tui.load_world(file)
        assert is_same_model(saved, user.report.world) and saved.n_states == 8
        assert saved.about.settings == user.report.settings and user.report.run.steps == 100
        file.write_text(file.read_text(encoding="utf-8").replace("S#", "S."), encoding="utf-8")
        await user.until(lambda: user.report.world.n_states == 9)
        await user.tap("q")
        assert user.app.return_code == 0


async def test_an_edited_file_keeps_its_comments(folder):
    (file := folder / "mine.toml").write_text(f"# For week 3.{HOMEWORK}# The end.\n")
    async with opened("mine.toml") as user:
        await user.press("E", "right", "w", "S")
        await user.enter("mine.toml")
        await user.press("y")
    assert sarsa_tui.load_world(file).grid.rows[0] == "S#."
    assert "# For week 3." in file.read_text() and "# The end." in file.read_text()


async def test_it_asks_before_overwriting_and_the_ending_chooses_the_kind(folder):
    (file := folder / "mine.toml").write_text("mine")
    async with opened("bandit") as user:
        await user.press("S")
        await user.enter("nowhere/x")
        assert "folder is missing" in user.sees
        await user.press("escape")
        for answer in "ny":
            assert file.read_text() == "mine"
            await user.press("S")
            await user.enter("mine.toml")
            assert "mine.toml exists" in user.sees
            await user.enter(answer)
        assert sarsa_tui.load_world(file).about.format == "TOML"


@pytest.mark.parametrize("is_full", [False, True])
async def test_quitting_waits_for_a_write_and_is_called_off_if_it_fails(
    folder, monkeypatch, is_full
):
    def slow_disk(_):
        quit_pressed.wait(30)
        if is_full:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    quit_pressed = Event()
    monkeypatch.setattr(os, "fsync", slow_disk)
    async with opened() as user:
        await user.press("s", "S")
        await user.tap("f", "enter")
        await user.until("Writing f")
        await user.tap("q", "q")
        assert user.app.return_code is None
        quit_pressed.set()
        if is_full:
            await user.until("No space left")
            assert user.app.return_code is None and not list(folder.iterdir())
        else:
            await user.until(lambda: user.app.return_code == 0)
            assert sarsa_tui.open_run("f").steps == 1
