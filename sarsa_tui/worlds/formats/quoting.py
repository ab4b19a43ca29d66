"""Quotation marks for names such as 0,1 and (0, 1), which people type into tables without them."""

import re
from collections.abc import Collection

from sarsa_tui.worlds.formats.columns import Layout, top_lines

_PAIR = r"\d+, ?\d+"
_WORD = r"(?![-+\d. ]*(?:,|$))[^,\n]+"  # a cell that is no number


def with_brackets_quoted(body: str, mark: str) -> str:
    """`body` is the text below the header."""
    if '"' in body or not re.search(r"[(\[]", "".join(top_lines(body))):
        return body
    edge = rf"{re.escape(mark)}\n"
    cell = rf"(?<![^{edge} ])(\([^()\n]*\)|\[[^][\n]*\])(?![^{edge}])"
    return '"'.join(re.split(cell, body))


def with_pairs_quoted(body: str, layout: Layout, numeric: Collection[str]) -> str:
    """Quotes states such as 0,1, but only if a row near the top cannot be read otherwise."""
    if layout.delimiter != "," or "state" not in layout.columns or '"' in body:
        return body
    if not _row_pattern(layout, numeric, r"[^,\n]*\d[^,\n]*").search("".join(top_lines(body))):
        return body
    pattern = _row_pattern(layout, numeric, r"[^,\n]*")
    return pattern.sub(lambda row: '"'.join(row.groups()), body)


def _row_pattern(layout: Layout, numeric: Collection[str], number: str) -> re.Pattern[str]:
    """Its groups are the states of a row and the text around them."""
    kinds = dict.fromkeys(numeric, number) | {
        "action": _WORD,  # among numbered actions, a pair could be a number with a decimal comma
        "state": rf" *)({_PAIR})(",
        "next_state": rf" *)({_PAIR}|{_WORD}|)(",
    }
    cells = {index: kinds[field] for field, index in layout.columns.items() if field in kinds}
    row = ",".join(cells.get(index, r"[^,\n]*") for index in range(max(cells) + 1))
    return re.compile(rf"(?m)^({row})(?=,|$)")
