"""A session without a screen."""

import time
from contextlib import contextmanager

from sarsa_tui.learning.opening import open_run
from sarsa_tui.live.commands import job
from sarsa_tui.live.session import Session


class Lab:
    """Gives commands to a session, and listens to it."""

    def __init__(self, run, measures_limit):
        self.said, self.frames, self.pointed_at, self.error = "", [], None, None
        self.session = Session(run, self, measures_limit)

    @property
    def report(self):
        return self.session.frame.report

    @property
    def run(self):
        return self.report.run

    def begin(self, name, *arguments):
        self.session.submit(job(name, *arguments))

    def do(self, name, *arguments):
        """Returns what the user is told."""
        self.said = ""
        self.begin(name, *arguments)
        self.settle()
        return self.said

    def settle(self):
        for _ in range(2):
            self.until(lambda: self.session.is_idle)

    def until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            if self.error:
                raise self.error
            assert time.monotonic() < deadline
            time.sleep(0.002)

    def frame_ready(self):
        self.frames = [*self.frames[-200:], self.session.frame]

    def say(self, text, error=False):
        self.said = text

    def point_at(self, world, state):
        self.pointed_at = state

    def crash(self, error):
        self.error = error


@contextmanager
def started(world="slippery-4x3", limit=False, **options):
    lab = Lab(open_run(world, **options), limit)
    lab.session.start()
    try:
        lab.settle()
        yield lab
    finally:
        lab.session.close()
