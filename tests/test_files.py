import errno
import os
from pathlib import Path

import pytest

from sarsa_tui.errors import InputError
from sarsa_tui.files import rescue, write_atomically


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def refusal(number):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    return refuse


def test_the_draft_is_a_file_beside_its_target(tmp_path, monkeypatch):
    """On Windows a file keeps the permissions of the folder that it was made in."""
    seen = []
    monkeypatch.setattr(os, "fsync", lambda _: seen.extend(p.is_file() for p in tmp_path.iterdir()))
    write_atomically(tmp_path / "new", "text")
    assert seen == [True]
    assert contents(tmp_path) == {"new": "text"}


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_a_new_file_has_the_usual_permissions_and_an_old_one_keeps_its_own(tmp_path):
    (tmp_path / "usual").touch()
    (tmp_path / "private").touch(0o600)
    for name in ("new", "private"):
        write_atomically(tmp_path / name, "text")
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert (modes["new"], modes["private"]) == (modes["usual"], 0o600)


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    write_atomically(tmp_path / "a", "old")
    monkeypatch.setattr(os, "fsync", refusal(errno.ENOSPC))
    with pytest.raises(InputError, match="No space"):
        write_atomically(tmp_path / "a", "new")
    assert contents(tmp_path) == {"a": "old"}


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_a_file_that_appears_during_the_write_is_kept(tmp_path, monkeypatch, has_hard_links):
    if not has_hard_links:
        monkeypatch.setattr(os, "link", refusal(errno.EPERM))
    monkeypatch.setattr(os, "fsync", lambda _: (tmp_path / "a").write_text("theirs"))
    with pytest.raises(InputError, match="exists"):
        write_atomically(tmp_path / "a", "ours", overwrite=False)
    write_atomically(tmp_path / "b", "ours", overwrite=False)
    assert contents(tmp_path) == {"a": "theirs", "b": "ours"}


def test_a_rescue_takes_the_first_free_name(tmp_path):
    for text in "xyz":
        last = rescue(tmp_path / "run.sarsa", text)
    assert last == tmp_path / "run-3.sarsa"
    assert contents(tmp_path) == {"run.sarsa": "x", "run-2.sarsa": "y", "run-3.sarsa": "z"}


@pytest.mark.skipif(os.name == "nt", reason="the current folder cannot be removed there")
def test_a_rescue_goes_home_when_the_current_folder_is_gone(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    assert rescue(Path("run.sarsa"), "x") == tmp_path / "run.sarsa"
    assert contents(tmp_path) == {"run.sarsa": "x"}
