"""The returns of a run's episodes."""

from typing import NamedTuple

import numpy as np

from sarsa_tui.arrays import Floats, Ints
from sarsa_tui.learning.layout import RETURN_EDGES, Learner


class Returns(NamedTuple):
    """Each of the first 10,000 episodes has an entry. A later entry is the mean of several."""

    last_episode: Floats  # of each entry, counting from 1
    mean_return: Floats

    @property
    def counts(self) -> Ints:
        """How many episodes each entry stands for."""
        return np.diff(self.last_episode, prepend=0).astype(np.int64)

    def __repr__(self) -> str:
        single, means = int((self.counts == 1).sum()), int((self.counts > 1).sum())
        binned = f", and {means:,} means of up to {self.counts.max():,}" if means else ""
        return f"<Returns of {single:,} single episodes{binned}: last_episode, mean_return, counts>"


def returns_of(learner: Learner) -> Returns:
    cursor = learner.cursor[0]
    edges = RETURN_EDGES[: int(cursor["return_bin"]) + 1].astype(float)
    if edges[-1] != cursor["episodes"]:
        edges = np.append(edges, cursor["episodes"])
    return Returns(edges[1:], learner.returns[: len(edges) - 1] / np.diff(edges))
