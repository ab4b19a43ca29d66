"""Builds peer.c with the machine's C compiler, and runs it on a world."""

import ctypes
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np


@cache
def _library():
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_name("peer.c"), Path(folder, "peer.so")
        flags = ["-O3", "-march=native", "-shared", "-fPIC"]
        subprocess.run(["cc", *flags, source, "-o", built], check=True)
        return ctypes.CDLL(str(built))


def learner(world, settings):
    """A function that makes so many further steps, and returns the table."""
    total = np.cumsum(world.probability)
    cumulative = total - (total - world.probability)[world.first_outcome[:-1]][world.outcome_pair]
    first_pair, first_outcome, next_state, starts = (
        indices.astype(np.intc)
        for indices in (
            world.first_pair,
            world.first_outcome,
            np.where(world.ends, -1, world.next_state),
            np.flatnonzero(world.start_for(settings)),
        )
    )
    q, library = np.zeros(world.n_pairs), _library()
    arrays = q, first_pair, first_outcome, cumulative, next_state, world.reward.copy(), starts
    numbers = list(map(ctypes.c_double, (settings.eta, settings.gamma, settings.epsilon)))

    def learn(steps):
        pointers = (ctypes.c_void_p(array.ctypes.data) for array in arrays)
        library.learn(*pointers, len(starts), *numbers, ctypes.c_long(steps))
        return q

    return learn
