"""Writes reference.md from the declarations of settings, figures and keys."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from sarsa_tui.analysis.figures import PAIR_FIGURES, STATE_FIGURES
from sarsa_tui.numbers import typed
from sarsa_tui.settings import DECLARATIONS, Settings, flags_of
from sarsa_tui.tui.shell.keys import all_keys
from sarsa_tui.worlds.options import READING

PAGE = Path(__file__).with_suffix(".md")


def table(heading: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    cells = ((cell.replace("|", r"\|") for cell in line) for line in lines)
    return f"{heading}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in cells)


def option(name: str) -> str:
    return f"`{flags_of(name)[0]}`"


def text() -> str:
    settings = (
        (option(name), f"`{typed(getattr(Settings(), name))}`", it.help, str(it.kind))
        for name, it in DECLARATIONS.items()
    )
    reading = ((option(name), it.help, str(it.kind)) for name, it in READING.items())
    parts = [
        "# Reference\n\n`python docs/reference.py` writes this page from the code.\n",
        table(
            "## Settings\n\nA world may suggest other defaults. In Python and in a world's file, "
            "write `max_steps` for\n`--max-steps`, and `lam` for `--lambda`. `--alpha` is `--eta`.",
            ("Option", "Default", "Meaning", "Values"),
            settings,
        ),
        table("## Reading a world", ("Option", "Meaning", "Values"), reading),
    ]
    for owner, figures in (("a state", STATE_FIGURES), ("an action", PAIR_FIGURES)):
        rows = (
            (f"`{key}`", it.label, it.help, "" if it.measured else "yes")
            for key, it in figures.items()
        )
        header = ("Key", "On screen", "Meaning", "In `solve`")
        parts.append(table(f"## Figures of {owner}", header, rows))
    parts.append("## Keys\n")
    for group, keys in all_keys().items():
        parts.append(table(f"### {group}", ("Key", "Action"), ((f"`{k}`", it) for k, it in keys)))
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8")
