import asyncio
from threading import Event

import numpy as np
import pytest

import sarsa_tui
from sarsa_tui.tui.features import open_dialog, reload
from sarsa_tui.tui.features.open_choices import choices
from tests.tui.support import opened

TRACK = 'gamma = 0.5\nmap = "S..G"\n[tiles]\nG = { reward = 1, terminal = true }\n'
FILES = {
    "a.toml": ("TOML", TRACK),
    "b.txt": ("text grid", "S..\n.#G\n"),
    "[c].csv": ("CSV table", "state,action,next,probability,reward\n[/],go,end,1,2\n"),
    "d.txt": ("CS747", "numStates 2\nnumActions 1\nend 1\ntransition 0 0 1 1 1\ndiscount 0.9\n"),
    "e.mdp": (
        "Cassandra MDP",
        "discount: 0.9\nvalues: reward\nstates: 2\nactions: 1\nT: 0 uniform\nR: 0 : * : * 1\n",
    ),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reload, "POLL_SECONDS", 0.01)
    for name, (_, text) in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


async def test_a_file_of_each_kind_opens_and_says_what_it_is():
    np.savez("f.npz", P=np.full((1, 2, 2), 0.5), R=np.ones(2))
    kinds = {name: kind for name, (kind, _) in FILES.items()} | {"f.npz": "arrays"}
    async with opened() as user:
        assert "o open" in user.sees
        for name, kind in (kinds | {"gym:Taxi": "Gymnasium"}).items():
            await user.tap("o")
            await user.enter(name)
            assert user.report.world.about.name == name
            assert f"Read as {kind}" in user.sees
        await user.press("i")
        await user.until(lambda: "No discount is given: γ = 1" in user.reads, 5)
        await user.press("escape", "u")
        assert user.report.world.about.name == "f.npz"


async def test_browsing_previews_and_takes_what_the_file_lacks(folder):
    (folder / "maps").mkdir()
    (folder / "b.txt").rename(folder / "maps" / "b.txt")
    async with opened() as user:
        await user.tap("o", "down")
        await user.until(lambda: "S C C C" in user.reads and "37 states" in user.reads)
        await user.tap(*"maps", "enter")
        await user.until(lambda: "b.txt" in user.reads)
        await user.tap("down")
        await user.until(lambda: ". # G" in user.reads and "No discount" in user.reads)
        for text in (".7", "0,1", ".2", "-3"):
            await user.tap("tab", *text)
            await user.pilot.pause()
        await user.enter("")
        world, settings = user.report.world, user.report.settings
        assert (settings.gamma, settings.start) == (0.7, "0,1")
        assert (world.grid.slip, world.grid.step_reward) == (0.2, -3)
        assert "Read as text grid" in user.sees and "No discount" not in user.app.notice[0]


def test_the_list_puts_what_was_typed_first_and_hides_no_file(folder):
    for name in ("cliff", "a.to", ".hidden"):
        (folder / name).touch()
    assert [it.label for it in choices("a.to")] == ["a.to", "a.toml"]
    assert len({it.source for it in choices("cliff")}) == 2
    assert ".hidden" not in dict(choices("")) and ".hidden" in dict(choices(".h"))
    assert choices("no/such\0/file")[0].source == "no/such\0/file"


async def test_a_broken_file_shows_its_error_and_the_run_survives(folder):
    (folder / "a.toml").write_text(TRACK.replace("gamma", "gamm"))
    async with opened() as user:
        await user.press("s")
        await user.tap("o", *"a.toml")
        await user.until(lambda: "unknown key" in user.reads)
        await user.press("enter")
        assert "unknown key" in user.reads
        await user.press("escape")
        open_dialog.open_in(user.app, "a.toml")  # as when enter comes before the preview
        await user.until(lambda: "line 1: unknown key" in user.sees)
        assert (user.report.world.about.name, user.report.run.steps) == ("slippery-4x3", 1)


async def test_the_screen_lives_while_a_file_loads(monkeypatch):
    loaded = Event()
    monkeypatch.setattr(
        open_dialog, "open_run", lambda name: loaded.wait(30) and sarsa_tui.open_run(name)
    )
    async with opened() as user:
        await user.tap("o", *"cliff", "enter")
        await user.until(lambda: "Opening cliff" in user.sees)
        await user.tap("2", "s")
        assert user.app.view is user.app.views[1]
        loaded.set()
        await user.settle()
        assert (user.report.world.about.name, user.report.run.steps) == ("cliff", 1)


async def test_a_changed_file_is_reloaded_and_a_broken_one_is_not(folder):
    file = folder / "a.toml"
    async with opened("a.toml", slip=0.1, eta=0.3) as user:
        assert "Read as TOML" in user.sees
        await user.run(500)
        before = user.report.run
        file.write_text("# only a comment\n" + TRACK)
        await user.until(lambda: "Reloaded" in user.sees)
        assert user.app.engine.run.steps == 500

        file.write_text(TRACK.replace("S..G", "S...G").replace("0.5", "0.8"))
        await user.until(lambda: user.report.world.n_states == 4)
        run = user.report.run
        assert run.q.tolist() == [*before.q, 0, 0, 0, 0]
        assert (run.settings.gamma, run.settings.eta, run.world.grid.slip) == (0.8, 0.3, 0.1)

        file.write_text(TRACK.replace("S..G", "S?.G"))
        await user.until(lambda: "Not reloaded" in user.sees)
        assert "no tile is called '?'" in user.app.notice[0]
        assert user.report.world is run.world

        await user.press("u")
        await asyncio.sleep(0.05)
        assert user.report.run.steps == 500


async def test_a_reload_asks_before_it_drops_edits(folder):
    async with opened("a.toml") as user:
        await user.press("E", "right", "g")
        for answer, text, states in (("n", "S....G", 2), ("y", "S.....G", 6)):
            (folder / "a.toml").write_text(TRACK.replace("S..G", text))
            await user.until(lambda: "file has changed" in user.reads)
            await user.enter(answer)
            assert user.report.world.n_states == states
