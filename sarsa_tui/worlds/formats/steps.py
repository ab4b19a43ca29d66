"""A table of steps that were taken, with one row for each."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from sarsa_tui.arrays import Bools, Floats, Ints
from sarsa_tui.worlds.formats.columns import HEADINGS, find_header
from sarsa_tui.worlds.formats.notation import NOTHING
from sarsa_tui.worlds.formats.rows import BLANK, Rows
from sarsa_tui.worlds.formats.text import text_file

_REQUIRED = ("state", "action", "reward", "next_state")
_HEADINGS = HEADINGS | {
    "state": HEADINGS["state"] + " obs observation",
    "next_state": HEADINGS["next_state"] + " nextobs nextobservation",
    "next_action": "nextaction actionnext action' a' aprime anext nexta a2 at1",
    "truncated": "truncated cut timeout",
    "eta": "eta alpha η α learningrate stepsize",
    "episode": "episode ep",
}
_WANTED = "steps need a header with the columns state, action, reward and next_state"


@dataclass(frozen=True)
class Steps:
    """States and actions are indices into the names. None stands for a column that is absent."""

    state_names: list[str]
    action_names: list[str]
    state: Ints
    action: Ints
    reward: Floats
    next_state: Ints  # −1 where the cell is blank
    next_action: Ints | None  # likewise
    done: Bools | None
    truncated: Bools | None
    eta: Floats | None
    episode: Ints | None  # equal within an episode
    place: Callable[[int], str]  # a row's line in the file, for a message


def read_steps(path: str | Path) -> Steps:
    with text_file(path) as text:
        layout = find_header(text, _HEADINGS)
        layout.require(_REQUIRED, _WANTED)
        table = Rows(
            text, layout, ("reward", "eta"), omissible=("next_action", "done", "truncated")
        )
        states, (state, next_state) = table.labels("state", "next_state")
        actions, (action, *next_action) = table.labels(
            *filter(table.__contains__, ("action", "next_action"))
        )
        table.refuse_any(state == BLANK, "no state")
        table.refuse_any(action == BLANK, "no action")
        eta = table.numbers("eta") if "eta" in table else None
        if eta is not None:
            table.refuse_any((eta < 0) | (eta > 1), "eta must be from 0 to 1")
        actions, action, following = _without_placeholders(actions, action, *next_action)
        return Steps(
            states, actions, state, action, table.numbers("reward"), next_state, following,
            done=table.flags("done") if "done" in table else None,
            truncated=table.flags("truncated") if "truncated" in table else None,
            eta=eta,
            episode=_filled_down(table.labels("episode")[1][0]) if "episode" in table else None,
            place=table.place,
        )  # fmt: skip


def _without_placeholders(
    names: list[str], action: Ints, next_action: Ints | None = None
) -> tuple[list[str], Ints, Ints | None]:
    """After the last step of an episode people write '-' or 'None' for the next action."""
    if next_action is None:
        return names, action, None
    is_taken = np.bincount(action, minlength=len(names)) > 0
    is_name = is_taken | [name.lower() not in NOTHING for name in names]
    renumbered = np.append(np.where(is_name, np.cumsum(is_name) - 1, BLANK), BLANK)
    return list(compress(names, is_name)), renumbered[action], renumbered[next_action]


def _filled_down(codes: Ints) -> Ints:
    """An episode's number is often written in its first row alone."""
    return codes[np.maximum.accumulate(np.where(codes == BLANK, 0, np.arange(len(codes))))]
