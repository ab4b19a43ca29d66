import asyncio
from threading import Event

import numpy as np
import pytest

import sarsa_tui
from sarsa_tui.live.browsing import sources_for
from sarsa_tui.live.commands import files
from sarsa_tui.tui.messages import Do
from tests.tui.driver import opened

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
def some_files(folder):
    for name, (_, text) in FILES.items():
        (folder / name).write_text(text)


async def test_a_file_of_each_kind_opens_and_says_what_it_is():
    np.savez("f.npz", P=np.full((1, 2, 2), 0.5), R=np.ones(2))
    kinds = {name: kind for name, (kind, _) in FILES.items()} | {"f.npz": "arrays"}
    async with opened() as user:
        for name, kind in (kinds | {"gym:Taxi": "Gymnasium"}).items():
            await user.tap("o")
            await user.enter(name)
            assert user.report.world.about.name == name
            assert f"Read as {kind}" in user.sees
        await user.press("i")
        await user.until("No discount is given: γ = 1")
        await user.press("escape", "u")
        assert user.report.world.about.name == "f.npz"


async def test_browsing_previews_and_takes_what_the_file_lacks(folder):
    (folder / "maps").mkdir()
    (folder / "b.txt").rename(folder / "maps" / "b.txt")
    async with opened() as user:
        await user.tap("o", "down")
        await user.until(lambda: "S C C C" in user.sees and "37 states" in user.sees)
        await user.tap(*"maps", "enter")
        await user.until("b.txt")
        await user.tap("down")
        await user.until(lambda: ". # G" in user.sees and "No discount" in user.sees)
        for text in (".7", "0,1", ".2", "-3"):
            await user.tap("tab", *text)
        await user.enter("")
        world, settings = user.report.world, user.report.settings
        assert (settings.gamma, settings.start) == (0.7, "0,1")
        assert (world.grid.slip, world.grid.step_reward) == (0.2, -3)
        assert "Read as text grid" in user.sees and "No discount" not in user.sees


def test_the_list_puts_what_was_typed_first_and_hides_no_file(folder):
    for name in ("cliff", "a.to", ".hidden"):
        (folder / name).touch()
    assert [it[0] for it in sources_for("a.to")] == ["a.to", "a.toml"]
    assert len({it[1] for it in sources_for("cliff")}) == 2
    assert ".hidden" not in dict(sources_for("")) and ".hidden" in dict(sources_for(".h"))
    assert sources_for("no/such\0/file")[0][1] == "no/such\0/file"


async def test_a_broken_file_shows_its_error_and_the_run_survives(folder):
    (folder / "a.toml").write_text(TRACK.replace("gamma", "gamm"))
    async with opened() as user:
        await user.press("s")
        await user.tap("o", *"a.toml")
        await user.until("unknown key")
        await user.press("enter")
        assert "unknown key" in user.sees
        await user.press("escape")
        user.main.post_message(Do("open_source", "a.toml", {}))  # as if before the preview
        await user.until("line 1: unknown key")
        assert (user.report.world.about.name, user.report.run.steps) == ("slippery-4x3", 1)


@pytest.mark.parametrize(("keys", "world"), [([], "cliff"), (["escape"], "slippery-4x3")])
async def test_the_screen_lives_while_a_file_loads_and_esc_cancels(monkeypatch, keys, world):
    loaded = Event()
    monkeypatch.setattr(files, "open_run", lambda it: loaded.wait(60) and sarsa_tui.open_run(it))
    async with opened() as user:
        await user.tap("o", *"cliff", "enter")
        await user.until("Opening cliff… ")
        await user.tap("2", "s", *keys)
        assert user.main.view.TITLE == "Q-table"
        loaded.set()
        await user.settle()
        assert (user.report.world.about.name, user.report.run.steps) == (world, 1)


async def test_the_reading_options_have_fields(folder):
    (folder / "own.txt").write_text("S.w\n.XG\n")
    async with opened() as user:
        await user.tap("o", *"own.txt")
        await user.until("--legend w=wall")
        assert "axes" in user.sees and "rewards file" in user.sees
        await user.tap(*["tab"] * 5)
        await user.enter("w=wall,X=-7")
        grid = user.report.world.grid
        assert grid.tile(0, 2).wall and grid.tile(1, 1).reward == -7


async def test_a_changed_file_is_reloaded_and_a_broken_one_is_not(folder):
    file = folder / "a.toml"
    async with opened("a.toml", slip=0.1, eta=0.3) as user:
        assert "Read as TOML" in user.sees
        await user.run(500)
        before = user.report.run
        file.write_text("# only a comment\n" + TRACK)
        await user.until("Reloaded")
        assert user.main.session.run.steps == 500

        file.write_text(TRACK.replace("S..G", "S...G").replace("0.5", "0.8"))
        await user.until(lambda: user.report.world.n_states == 4)
        run = user.report.run
        assert run.q.tolist() == [*before.q, 0, 0, 0, 0]
        assert (run.settings.gamma, run.settings.eta, run.world.grid.slip) == (0.8, 0.3, 0.1)

        file.write_text(TRACK.replace("S..G", "S?.G"))
        await user.until("Not reloaded")
        assert "no tile is called '?'" in user.sees
        assert user.report.world is run.world

        await user.press("u")
        await asyncio.sleep(0.05)
        assert user.report.run.steps == 500


async def test_a_reload_asks_before_it_drops_edits(folder):
    async with opened("a.toml") as user:
        await user.press("E", "right", "g")
        for answer, text, states in (("n", "S....G", 2), ("y", "S.....G", 6)):
            (folder / "a.toml").write_text(TRACK.replace("S..G", text))
            await user.until("file has changed")
            await user.enter(answer)
            assert user.report.world.n_states == states
