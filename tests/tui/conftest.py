import pytest

from sarsa_tui.live import watch


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty current folder, in which a changed file is soon noticed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.02)
    return tmp_path
