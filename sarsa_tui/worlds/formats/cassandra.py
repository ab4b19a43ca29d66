"""Cassandra's .mdp and .pomdp files (pomdp.org/code/pomdp-file-spec.html).

A POMDP gives the MDP beneath it. An MDP is read as a POMDP with one observation.
"""

import math
import re
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from sarsa_tui.arrays import Floats, Ints, first_true
from sarsa_tui.errors import InputError, suggestion
from sarsa_tui.kinds import Choice, Number, parse
from sarsa_tui.worlds.assume import COSTS, world_with_defaults
from sarsa_tui.worlds.build import Transitions, check_count, check_size, sums_to_one
from sarsa_tui.worlds.formats.text import Likeness, line_at, number, numerals, quoted, whole_number
from sarsa_tui.worlds.formats.wildcards import ANY, WildcardTable
from sarsa_tui.worlds.world import About, World

MAX_OBSERVED = 100_000_000  # transitions × observations, where rewards depend on both

# A keyword and its fields. The words up to the next such head are the statement's data.
_HEAD = re.compile(r"(?<!\S)(start\s++(?:in|ex)clude|[^\s:]++)((?:\s*+:\s*+[^\s:]++)++)")
_COMMENT = re.compile(r"#.*")
_LOOSE_SIGN = re.compile(r" (?<=[\s:][-+] ) *+(?=[\d.])")  # the spaces of "- 1"
_LISTS = ("states", "actions", "observations")
_PREAMBLE = (*_LISTS, "discount", "values", "start", "start include", "start exclude")
_FULL = ("actions", "states", "states", "observations")
_AXES = {"T": _FULL[:3], "R": _FULL, "OO": _FULL, "O": ("actions", "states", "observations")}


def likeness(head: str) -> Likeness:
    head = _COMMENT.sub("", head)
    if re.search(r"\b(states|actions)\s*+:", head) and re.search(r"\bT[ \t]*+:[ \t]*+[\w*]", head):
        return Likeness.SURE
    is_like = re.search(r"(?m)\b(states|actions)\s*+:|^(discount|T)\s*+:", head)
    return Likeness.SOME if is_like else Likeness.NONE


def read(text: str, about: About) -> World:
    text = _LOOSE_SIGN.sub("", _COMMENT.sub("", text))
    if not _HEAD.match(text, len(text) - len(text.lstrip())):
        place = line_at(text, len(text) - len(text.lstrip()))
        raise InputError(f"{place}: expected a statement such as 'discount: 0.9'")
    model = _Model(text)
    for head, following in pairwise(chain(_HEAD.finditer(text), [None])):
        assert head
        data = text[head.end() : following.start() if following else None].split()
        try:
            model.take(head[1], head[2].replace(":", " ").split(), data, head.start())
        except InputError as error:
            raise InputError(f"{line_at(text, head.start())}: {error}") from None
    return model.world(about)


class _Model:
    def __init__(self, text: str) -> None:
        self.text = text
        self.given: set[str] = set()
        self.names: dict[str, list[str]] = {"observations": ["0"]}
        self.indices: dict[str, dict[str, int]] = {"observations": {"*": ANY, "0": 0}}
        self.tables: dict[str, WildcardTable] = {}
        self.gamma: float | None = None
        self.is_cost = False
        self.start: Floats | None = None

    def take(self, keyword: str, fields: list[str], data: list[str], position: int) -> None:
        if keyword in _AXES:
            self.given.add(keyword)
            self._write(keyword, fields, data, position)
            return
        keyword, words = " ".join(keyword.lower().split()), fields + data
        if keyword not in _PREAMBLE:
            raise InputError(f"unknown keyword {quoted(keyword)}{suggestion(keyword, _PREAMBLE)}")
        if len(fields) > 1:
            raise InputError(f"'{keyword}' takes one colon, and a value after it")
        subject = keyword.split()[0]
        if subject in self.given:
            raise InputError(f"'{subject}' is given twice")
        if (subject in _LISTS and self.tables) or (subject == "start" and "reset" in self.given):
            raise InputError(f"'{subject}' must come before the T, O and R statements")
        self.given.add(subject)
        if keyword == "discount":
            self.gamma = parse("the discount", Number(0, 1), " ".join(words))
        elif keyword == "values":
            kind = Choice(("reward", "rewards", "cost", "costs"))
            self.is_cost = parse("values", kind, " ".join(words)).startswith("cost")
        elif keyword in _LISTS:
            self._declare(keyword, words)
        else:
            self.start = self._start(keyword, words)

    def _declare(self, what: str, words: list[str]) -> None:
        is_count = len(words) == 1 and re.fullmatch(r"[-+]?[\d.][\d.e+]*", words[0])
        count = check_count(whole_number(words[0]) if is_count else len(words), what)
        self.names[what] = names = numerals(count) if is_count else words
        if len(set(names) - {"*"}) < count:
            raise InputError(f"each of the {what} needs a name of its own")
        by_name = dict(zip(names, range(count), strict=True))
        by_number = {} if is_count else dict(zip(numerals(count), range(count), strict=True))
        self.indices[what] = by_number | by_name | {"*": ANY}

    def _size(self, what: str) -> int:
        if what not in self.names:
            raise InputError(f"'{what}' must be declared first")
        return len(self.names[what])

    def _index(self, what: str, word: str) -> int:
        if word not in self.indices[what]:
            hint = "" if word.isdecimal() else suggestion(word, self.names[what])
            raise InputError(f"{quoted(word)} is not one of the {self._size(what)} {what}{hint}")
        return self.indices[what][word]

    def _start(self, keyword: str, words: list[str]) -> Floats:
        count = self._size("states")
        is_list = all(word in self.indices["states"] for word in words)
        if keyword == "start" and len(words) == count:
            # "0 1" could be either; the specification reads it as probabilities.
            is_list &= len(set(words)) == count and set(words) != {"0", "1"}
            if not is_list and words != ["uniform"]:
                return np.array([number(word) for word in words])
        elif keyword == "start" and not is_list and "." in "".join(words):
            raise InputError(f"expected {count} probabilities, not {len(words)}")
        chosen = np.zeros(count, bool)
        for word in ["*"] if words == ["uniform"] else set(words):
            state = self._index("states", word)
            chosen[slice(None) if state == ANY else state] = True
        chosen ^= keyword == "start exclude"
        return chosen / max(chosen.sum(), 1)

    def _make_tables(self) -> None:
        shape = [self._size(what) for what in _FULL]
        check_size(0, shape[0] * shape[1])
        if math.prod(size + 1 for size in shape) >= 2**63:
            raise InputError("there are too many observations for a model of this size")
        self.tables = {"T": WildcardTable(*shape[:3]), "R": WildcardTable(*shape)}
        self.tables["O"] = self.tables["OO"] = WildcardTable(*shape)

    def _write(self, keyword: str, fields: list[str], data: list[str], position: int) -> None:
        if not self.tables:
            self._make_tables()
        table, axes = self.tables[keyword], _AXES[keyword]
        if len(fields) > len(axes):
            raise InputError(f"'{keyword}' takes at most {len(axes)} fields, not {len(fields)}")
        cell = list(map(self._index, axes, fields))
        if keyword == "O":
            cell.insert(1, ANY)  # unlike OO, it holds whichever state was left
        rest = table.shape[len(cell) :]
        word = data[0] if len(data) == 1 else ""

        if word == "uniform" and rest and keyword != "R":
            table.write(cell, 1 / rest[-1], position)
        elif word == "identity" and keyword != "R" and len(rest) == 2 and rest[0] == rest[1]:
            table.write_block(cell, [np.arange(rest[0])] * 2, np.ones(rest[0]), position)
        elif (
            word
            and word != "reset"
            and (math.prod(rest) == 1 or (len(cell) == 3 and keyword == "R"))
        ):
            table.write(cell, number(word), position)
        else:
            if word == "reset" and keyword == "T" and len(rest) == 1:
                self.given.add("reset")
                values = np.full(rest, 1 / rest[0]) if self.start is None else self.start
            else:
                values = np.array([number(word) for word in data])
            if len(values) != math.prod(rest):
                raise InputError(f"expected {math.prod(rest):,} number(s), not {len(data):,}")
            filled = np.flatnonzero(values)
            table.write_block(cell, np.unravel_index(filled, rest), values[filled], position)

    def world(self, about: About) -> World:
        for keyword in "TR":
            if keyword not in self.given:
                raise InputError(f"there is no '{keyword}:' statement; is the file cut short?")
        moves = self.tables["T"]
        action, state, following = cell = moves.support()
        entries = moves.last_entry(*cell)
        reward = self._rewards(cell, entries)
        rows = Transitions(
            self.names["states"], self.names["actions"], state, action, following,
            moves.values[entries], 0.0 - reward if self.is_cost else reward,
            place=lambda row: line_at(self.text, moves.positions[entries[row]]),
        )  # fmt: skip

        about = replace(about, format="Cassandra MDP")
        if "observations" in self.given:
            about = replace(about, format="Cassandra POMDP")
            about = about.assuming("The state is now visible: observations are left out.")
        if self.is_cost:
            about = about.assuming(COSTS)
        listed = np.count_nonzero(np.bincount(action * moves.shape[1] + state))
        if missing := math.prod(moves.shape[:2]) - listed:
            about = about.assuming(f"Actions without transitions are unavailable ({missing:,}).")
        return world_with_defaults(rows, about, gamma=self.gamma, start=self.start)

    def _rewards(self, cell: tuple[Ints, ...], entries: Ints) -> Floats:
        """The reward of each transition, averaged over what may be observed."""
        rewards, count = self.tables["R"], self._size("observations")
        if count == 1 or (rewards.cells[:, 3] == ANY).all():
            return rewards.at(*cell, 0)
        if len(entries) * count > MAX_OBSERVED:
            raise InputError(f"transitions × observations is past the limit of {MAX_OBSERVED:,}")
        means, batch = np.zeros(len(entries)), 2**20 // count
        for first in range(0, len(entries), batch):
            some = [index[first : first + batch, None] for index in cell]
            chance = self.tables["O"].at(*some, np.arange(count))
            is_sound = sums_to_one(chance.ravel(), np.arange(0, chance.size, count))
            if (row := first_true(~is_sound | (chance < 0).any(axis=1))) is not None:
                action = self.names["actions"][cell[0][first + row]]
                state = self.names["states"][cell[2][first + row]]
                raise InputError(f"O: {action} : {state} must hold probabilities that sum to 1")
            paid = rewards.at(*some, np.arange(count))
            means[first : first + batch] = np.average(paid, axis=1, weights=chance)
        return means
