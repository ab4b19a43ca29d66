"""Noticing that a world's file was saved."""

from pathlib import Path

from sarsa_tui.files import stamp
from sarsa_tui.worlds.world import About

POLL_SECONDS = 0.25


class FileWatch:
    def __init__(self) -> None:
        self._seen: object = None
        self._handled: object = None

    def has_changed(self, about: About) -> bool:
        """True once for each change that lasts for two calls: an editor may write in stages."""
        if not about.stamp:
            return False
        before, self._seen = self._seen, (about.file, now := stamp(Path(about.file)))
        if self._seen != before or self._seen == self._handled:
            return False
        self._handled = self._seen
        return now != about.stamp
