"""CSV and TSV tables with one row for each outcome."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from sarsa_tui.arrays import Bools, Ints
from sarsa_tui.errors import InputError
from sarsa_tui.worlds.assume import COSTS, world_with_defaults
from sarsa_tui.worlds.build import Transitions
from sarsa_tui.worlds.formats.columns import (
    HEADINGS,
    NUMERIC,
    Layout,
    find_header,
    headerless,
    top_rows,
)
from sarsa_tui.worlds.formats.notation import Notation
from sarsa_tui.worlds.formats.reward_file import with_rewards
from sarsa_tui.worlds.formats.rows import BLANK, Rows, first_repeat
from sarsa_tui.worlds.formats.text import Likeness, first_few, quoted
from sarsa_tui.worlds.names import twins_by
from sarsa_tui.worlds.world import About, World

_NAMES = ("state", "action", "next_state")
_NUMBER_FIELDS = ("probability", "reward", "cost")
_HEADINGS = HEADINGS | {
    "probability": "probability transitionprobability prob proba pr p t",
    "cost": "cost",
    "model": "idoutcome",
}
_HEADERLESS = {4: (*_NAMES, "probability"), 5: (*_NAMES, "probability", "reward")}
_WANTED = "a table of transitions has state, action, next_state, probability and reward"
_NO_REWARDS = "give the rewards in a column called reward, or in a second file with --rewards FILE"


def likeness(head: str) -> Likeness:
    layout = _layout(head)
    rows = list(top_rows(head, layout.delimiter, layout.skipped_lines).values())
    if len(layout.columns) >= 3 and not layout.has_header:
        return _headerless_likeness(rows, layout.delimiter)
    # Comments in other formats name the same columns, but no row of cells follows them.
    is_full = [len(it) >= len(layout.columns) and any(map(NUMERIC.fullmatch, it)) for it in rows]
    if len(layout.columns) >= 3:
        is_comment = head.split("\n")[layout.skipped_lines - 1].startswith("#")
        is_sure = any(is_full[: 1 if is_comment else 10])
        return Likeness.SURE if is_sure else Likeness.SOME
    is_even = all(len(cells) == len(layout.headings) for cells in rows[:10])
    has_words = all(re.fullmatch(r"[^\W\d][^=:{}]+|", heading) for heading in layout.headings)
    is_header = len(layout.columns) > 1 or (has_words and len(layout.headings) > 1)
    is_table = rows and is_even and is_header
    return Likeness.SOME if is_table and layout.delimiter != " " else Likeness.NONE


def _headerless_likeness(rows: list[list[str]], mark: str) -> Likeness:
    """A grid may have four or five columns too, but its numbers do not add up as chances do."""
    cells = {cell for row in rows for cell in row}
    if cells & {"_", ".", "#"}:
        return Likeness.NONE
    has_chances = any(_holds_chances(rows, column, mark) for column in (3, 4))
    if any(re.search(r"[^\W\deE]", cell) for cell in cells - {"S", "X", "G"}):
        has_words = all(len("".join(row[1:2])) > 1 for row in rows)
        return Likeness.SURE if has_words or has_chances else Likeness.SOME
    is_walled = {*rows[0], *(row[0] for row in rows)} == {"1"} and len(rows) > 2
    if is_walled or min(map(len, rows)) < 4:
        return Likeness.NONE
    has_fractions = any(re.search(r"[.,]0*[1-9]|/", cell) for cell in cells)
    could_be_table = has_fractions or (len(rows[0]) == 5 and mark != " ")
    if could_be_table and has_chances:
        return Likeness.SURE
    return Likeness.NONE if mark == " " else Likeness.SOME


def _holds_chances(rows: list[list[str]], column: int, mark: str) -> bool:
    """Whether a column sums to 1 for most pairs of a state and an action."""
    sums: dict[tuple[str, str], float] = defaultdict(float)
    repeats, notation = Counter(tuple(row[:3]) for row in rows), Notation(mark)
    for row in rows:
        try:
            notation.learn([row[column]], may_group=False)
            chance = notation.value(row[column])
        except (InputError, IndexError):
            return False
        if not 0 <= chance <= 1 or (not chance and repeats[tuple(row[:3])] > 1):
            return False
        sums[row[0], row[1]] += chance
    return 2 * sum(abs(total - 1) < 0.01 for total in sums.values()) > len(sums)


def _layout(text: str) -> Layout:
    header = find_header(text, _HEADINGS)
    return header if len(header.columns) >= 3 else headerless(text, _HEADERLESS) or header


def read(text: str, about: About, rewards: str | None = None) -> World:
    """`rewards` is the path of a second file, for a table that has none."""
    layout = _layout(text)
    _check_columns(layout, rewards)
    table = Rows(text, layout, _NUMBER_FIELDS)
    if "model" in table and len(table.labels("model")[0]) > 1:
        raise InputError("the column idoutcome holds several models; keep the rows of one")
    rows, terminal = _transitions(table)
    if "probability" not in table:
        _refuse_repeats(rows)
    about = _described(table, rows, about)
    if rewards:
        rows, about = with_rewards(rows, about, rewards)
        terminal[rows.state] = False
    if layout.has_header or rewards:
        return world_with_defaults(rows, about, terminal=terminal)
    return _in_either_order(rows, about)


def _check_columns(layout: Layout, rewards: str | None) -> None:
    paying = [field for field in ("reward", "cost") if field in layout.columns]
    if len(layout.columns) < 3:
        layout.require((*_NAMES, "reward"), _WANTED)
    layout.require(_NAMES, _WANTED)
    if len(paying) > 1:
        raise InputError("there is both a reward and a cost column; keep one")
    if paying and rewards:
        raise InputError("the table has rewards of its own, so --rewards cannot give them")
    if not paying and not rewards:
        if layout.has_header:
            layout.require(("reward",), _NO_REWARDS)
        raise InputError(f"the table has only four columns and no header; {_NO_REWARDS}")


def _refuse_repeats(rows: Transitions) -> None:
    if (row := first_repeat(rows.pair_codes())) is not None:
        advice = "if these are steps that were taken, use `sarsa-tui replay`"
        rows.refuse(row, f"it occurs again, but no column gives probabilities; {advice}")


def _described(table: Rows, rows: Transitions, about: About) -> About:
    columns, headings = table.layout.columns, table.layout.headings
    about = replace(about, format="TSV table" if table.layout.delimiter == "\t" else "CSV table")
    if "probability" not in table:
        about = about.assuming("No column gives probabilities: each is 1.")
    if "cost" in table:
        about = about.assuming(COSTS)
    if "done" in table:
        about = about.assuming(f"The column '{headings[columns['done']]}' ends episodes.")
    if table.commented_rows:
        about = about.assuming(
            f"Rows that begin with '# ' are comments ({table.commented_rows:,}); "
            "put a state of such a name in quotation marks."
        )
    if "#" in "".join(rows.state_names):
        states = set(rows.state_names)
        if marked := [it for it in rows.state_names if it.startswith("#") and it[1:] in states]:
            about = about.assuming(f"Read as states: {first_few(marked)}; '# ' begins a comment.")
    for names in (rows.state_names, rows.action_names):
        if twins := twins_by(str.casefold, names):
            about = about.assuming(f"'{twins[0]}' and '{twins[1]}' are read as different names.")
    ignored = [it for index, it in enumerate(headings) if it and index not in columns.values()]
    return about.assuming(f"Columns left out: {first_few(ignored)}.") if ignored else about


def _in_either_order(rows: Transitions, about: About) -> World:
    """Without a header, the probabilities are in the column that sums to 1."""
    swapped = replace(rows, probability=rows.reward, reward=rows.probability)
    could_be_grid = "".join(rows.action_names).isdecimal() and not (rows.probability % 1).any()
    advice = " If this is a grid, give --format grid." if could_be_grid else ""
    worlds, errors = [], []
    for option, order in ((rows, "probability, reward"), (swapped, "reward, probability")):
        columns = f"No header: the columns are state, action, next state, {order}.{advice}"
        try:
            worlds.append(world_with_defaults(option, about.assuming(columns)))
        except InputError as error:
            errors.append(error)
    if not worlds:
        cause = f"{errors[0]} (the table has no header; column 5 does not fit either)"
        raise InputError(f"{cause}.{advice}" if advice else cause)
    if len(worlds) == 2 and (rows.probability != rows.reward).any():
        raise InputError("column 4 or 5 could be the probability; add a header that names them")
    return worlds[0]


def _transitions(table: Rows) -> tuple[Transitions, Bools]:
    """The rows that have an action, and the terminal states, which the other rows list."""
    states, (state, following) = table.labels("state", "next_state")
    actions, (action,) = table.labels("action")
    table.refuse_any(state == BLANK, "no state")
    has_action = action != BLANK
    table.refuse_any(has_action & (following == BLANK), "no next state")
    acts = np.bincount(state[has_action], minlength=len(states)) > 0
    _check_dead_ends(table, states, acts, following)

    numbers = {
        it: table.numbers(it, may_be_blank=~has_action) for it in _NUMBER_FIELDS if it in table
    }
    zeros = np.zeros(table.n_rows)
    reward = numbers["reward"] if "reward" in numbers else zeros - numbers.get("cost", zeros)
    leads_on = (following != state) & (following != BLANK)
    table.refuse_any(
        ~has_action & (acts[state] | leads_on | (abs(reward) > 0)),
        "no action; only a terminal state, which leads nowhere and pays nothing, may have none",
    )
    rows = Transitions(
        states, actions, state, action, following, numbers.get("probability", zeros + 1), reward,
        ends=table.flags("done") if "done" in table else None, place=table.place,
    )  # fmt: skip
    return rows.where(has_action), np.bincount(state[~has_action], minlength=len(states)) > 0


def _check_dead_ends(table: Rows, names: list[str], acts: Bools, following: Ints) -> None:
    """A state in other capitals would pass for a terminal one."""
    dead_ends = {names[end].casefold(): end for end in np.flatnonzero(~acts)}
    for live in np.flatnonzero(acts).tolist() if dead_ends else ():
        if (end := dead_ends.get(names[live].casefold())) is not None:
            cause = f"state {quoted(names[end])} has no rows; did you mean '{names[live]}'?"
            table.refuse_any(following == end, cause)
