import sys
from threading import Event

from sarsa_tui import progress
from sarsa_tui.learning import opening


def test_a_world_that_loads_slowly_says_so_and_then_wipes_the_line(monkeypatch):
    written, has_spoken, load_world = [], Event(), opening.load_world

    class Terminal:
        def isatty(self):
            return True

        def write(self, text):
            written.append(text)

        def flush(self):
            has_spoken.set()

    def load_slowly(source):
        assert has_spoken.wait(30)
        return load_world(source)

    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(opening, "load_world", load_slowly)
    opening.open_world("cliff")
    first, *_, last, rest = "".join(written).removeprefix("\r").split("\r")
    assert first.startswith("Reading the world… ")
    assert last.isspace()
    assert not rest
