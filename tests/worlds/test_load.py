import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from pytest import approx

from sarsa_tui.cli import commands
from sarsa_tui.errors import InputError
from sarsa_tui.worlds import build
from sarsa_tui.worlds.bundled import bundled_worlds
from sarsa_tui.worlds.load import FORMATS, load_world, world_file
from tests.worlds.support import WRITERS, assert_same_model, random_rows

PAGE = (Path(__file__).parents[2] / "docs" / "worlds.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL)
FILES = [(kind, text) for kind, text in EXAMPLES if kind in FORMATS]
SPLINTERS = [*b'"\n,;:# .-*=[]{}0\x1b\xff\t', "²".encode(), b"nan", b"1e999", b"9" * 30, b"\n\n"]


def damaged(content, random):
    for _ in range(random.integers(1, 4)):
        cut, other = random.integers(len(content) + 1, size=2)
        splinter = SPLINTERS[random.integers(len(SPLINTERS))]
        splinter = bytes([splinter]) if isinstance(splinter, int) else splinter
        middle = [b"", splinter, splinter, content[other : other + 12]][random.integers(4)]
        lost = [0, 1, 1, 2, 10, len(content)][random.integers(6)]
        content = content[:cut] + middle + content[cut + lost :]
    return content


SOUND = [write(random_rows(0, 3, 2, 2)) for write in WRITERS.values()]
SOUND += [text.encode() for _, text in FILES]


@pytest.mark.parametrize("seed", range(len(SOUND)))
def test_a_damaged_file_loads_or_is_refused(load, seed):
    random = np.random.default_rng(seed)
    for _ in range(100):
        with suppress(InputError):
            world = load(damaged(SOUND[seed], random))
            assert world.over_outcomes(np.ones(len(world.reward))) == approx(1)
            assert np.isfinite(world.reward).all()
            assert world.start_for(world.about.settings).sum() == approx(1)


@pytest.mark.parametrize(("kind", "text"), FILES, ids=[kind for kind, _ in FILES])
def test_the_examples_of_the_manual(load, kind, text):
    assert_same_model(load(text), load(text, format=kind))


def test_the_code_of_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for code in (text for kind, text in EXAMPLES if kind == "python"):
        names = {}
        exec(code, names)
        assert names["world"].n_states


def test_the_manual_shows_every_format_and_bundled_world():
    assert all(f"`{word}`" in PAGE for word in (*FORMATS, *bundled_worlds()))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        (bytes(range(256)), "binary"),
        ("S.G".encode("utf-16"), "UTF-16"),
        ("s,a,to,p,r\nBüro,a,b,1,1".encode("cp1252"), "line 2: not UTF-8"),
        ("Dear reader\nthis is a letter", "none of the known formats"),
    ],
)
def test_files_that_hold_no_world(refusal, content, message):
    assert message in refusal(content)


def test_paths_that_are_no_files(tmp_path):
    for source, message in ((tmp_path, "folder"), ("clif", "did you mean 'cliff'"), ("a\0", "no")):
        with pytest.raises(InputError, match=message):
            load_world(source)


@pytest.mark.parametrize("kind", WRITERS)
def test_every_format_keeps_the_limit(refusal, monkeypatch, kind):
    monkeypatch.setattr(build, "MAX_TRANSITIONS", 10)
    assert "past the limit" in refusal(WRITERS[kind](random_rows(0, 3, 2, 2)))


@pytest.mark.parametrize("kind", ["toml", "cs747", "cassandra"])
def test_a_comment_that_names_columns_makes_no_table(load, kind):
    content = WRITERS[kind](random_rows(0, 3, 2, 2))
    remark = b"# from, state, action, next, probability, reward\n"
    assert_same_model(load(remark + content), load(content))


def test_the_format_can_be_forced(refusal):
    assert "not valid TOML" in refusal("S.G", format="toml")
    assert "must be one of" in refusal("S.G", format="xml")


def test_slip_applies_to_grids_alone():
    assert load_world(load_world("cliff"), slip=0.5).grid.slip == 0.5
    with pytest.raises(InputError, match=r"^bandit: slip can be set only for a grid"):
        load_world("bandit", slip=0)
    with pytest.raises(InputError, match=r"^cliff: slip must be"):
        load_world("cliff", slip=2)


def test_the_name_and_the_file_open_a_world_again(load, tmp_path):
    world = load("S.G")
    assert world_file(world) == world_file(world.about.name) == tmp_path / "model.txt"
    assert world_file("cliff") == world_file(load_world("cliff")) == bundled_worlds()["cliff"]
    assert world_file("gym:Taxi") is world_file(load_world(([[[1]]], [1]))) is None


def test_bundled_worlds_need_no_slow_import():
    code = (
        "import sys; from sarsa_tui.worlds.load import *\n"
        "for name in bundled_worlds(): load_world(name)\n"
        "print({'numba', 'scipy', 'gymnasium'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_new_writes_a_world_and_overwrites_nothing(tmp_path):
    path = tmp_path / "mine.toml"
    assert CliRunner().invoke(commands, ["new", str(tmp_path / "mine")]).exit_code == 0
    assert load_world(path).about.assumptions == ()
    path.write_text("my work")
    assert "exists" in CliRunner().invoke(commands, ["new", str(path)]).output
    assert path.read_text() == "my work"
