"""A few lines and tables, written as plain text or as HTML. Names stay text in both."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from rich.cells import cell_len

from sarsa_tui.errors import printable

Row = Sequence[str]


class Table(NamedTuple):
    header: Row
    rows: Sequence[Row]
    align: str  # a < or a > for each column

    def lines(self) -> Iterator[str]:
        """They are padded here, because rich's Table takes minutes on a big one."""
        rows = [self.header, *self.rows]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
            cells = zip(row, gaps, self.align, strict=True)
            yield "  ".join(it + gap if to == "<" else gap + it for it, gap, to in cells).rstrip()

    def html(self) -> str:
        def line(tag: str, row: Row) -> str:
            sides = ("left" if to == "<" else "right" for to in self.align)
            cells = zip(sides, map(escape, row), strict=True)
            return "".join(f'<{tag} style="text-align:{to}">{it}</{tag}>' for to, it in cells)

        body = "".join(f"<tr>{line('td', row)}</tr>" for row in self.rows)
        header = f"<thead><tr>{line('th', self.header)}</tr></thead>"
        return f"<table>{header}<tbody>{body}</tbody></table>"


class Page(NamedTuple):
    title: str
    parts: Sequence[str | Table]  # empty lines and tables are left out

    def text(self) -> str:
        lines = [self.title]
        for part in self._filled():
            lines += [part] if isinstance(part, str) else ["", *part.lines(), ""]
        return "\n".join(map(printable, lines)).replace("\n\n\n", "\n\n").rstrip()

    def html(self) -> str:
        parts = (
            f"<div>{escape(it)}</div>" if isinstance(it, str) else it.html()
            for it in self._filled()
        )
        # The classes keep MathJax from reading $…$ in a name as a formula.
        start = '<div class="tex2jax_ignore mathjax_ignore">'
        return f"{start}<strong>{escape(self.title)}</strong>{''.join(parts)}</div>"

    def _filled(self) -> list[str | Table]:
        return [it for it in self.parts if (it if isinstance(it, str) else it.rows)]
