"""A world file brought up to date with its world, keeping its comments and its layout."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any
from uuid import uuid4

import tomlkit

from sarsa_tui.kinds import parse
from sarsa_tui.settings import ALIASES, DECLARATIONS, Settings
from sarsa_tui.worlds.assume import with_cut_if_trapped
from sarsa_tui.worlds.grid import PARAMETERS, PLAIN_TILES, Grid, Tile
from sarsa_tui.worlds.world import World

_INLINE_ROWS = re.compile(r"(?m)(?:^[ \t]*+\{.*\},[ \t]*+(?:#.*)?\n)++")


def rewritten(text: str, world: World) -> str:
    """`text` is the file that the world came from. Its grid and its settings may have changed."""
    # Transitions never change, and tomlkit would take minutes over a long list of them.
    mark = f"# {uuid4()}\n"
    rows = [] if world.grid else _INLINE_ROWS.findall(text)
    file = tomlkit.parse(_INLINE_ROWS.sub(mark, text) if rows else text)
    if world.grid:
        _update_grid(file, world.grid)
    _update_settings(file, world)
    remaining = iter(rows)
    return re.sub(mark, lambda _: next(remaining), tomlkit.dumps(file))


def _update(table: Any, values: Mapping[str, Any], defaults: Mapping[str, Any]) -> None:
    for key, value in values.items():
        if table.get(key, defaults[key]) != value:
            table[key] = value


def _update_grid(file: Any, grid: Grid) -> None:
    plain = Grid(())
    _update(file, {name: getattr(grid, name) for name in PARAMETERS}, vars(plain))
    _update(file, {"wind": list(grid.wind)}, {"wind": []})
    _update_map(file, grid)
    has_tile_headers = bool(re.search(r"(?m)^\s*\[tiles\.", tomlkit.dumps(file)))
    for symbol, tile in grid.tiles_in_use().items():
        default = PLAIN_TILES.get(symbol, Tile())
        if symbol in file.get("tiles", {}):
            _update(file["tiles"][symbol], asdict(tile), asdict(default))
        elif tile != PLAIN_TILES.get(symbol):
            entry = tomlkit.table() if has_tile_headers else tomlkit.inline_table()
            _update(entry, asdict(tile), asdict(default))
            file.setdefault("tiles", tomlkit.table())[symbol] = entry


def _update_map(file: Any, grid: Grid) -> None:
    """Each cell keeps its place, so that indents, spacing and the comments of rows stay."""
    drawn = file["map"]
    lines = str(drawn).split("\n") if isinstance(drawn, str) else list(map(str, drawn))
    cell = re.compile("." if " " in file.get("tiles", {}) else r"\S")
    if [len(found) for found in map(cell.findall, lines) if found] != list(map(len, grid.rows)):
        file["map"] = _multiline([*grid.rows, ""])
        return
    symbols = iter("".join(grid.rows))
    new = [cell.sub(lambda _: next(symbols), line) for line in lines]
    if not isinstance(drawn, str):
        for index, line in enumerate(new):
            if line != lines[index]:
                drawn[index] = line
    elif new != lines and len(new) > 1:
        file["map"] = _multiline(new)
    elif new != lines:
        file["map"] = new[0]


def _multiline(lines: list[str]) -> Any:
    escaped = (tomlkit.string(line).as_string()[1:-1] for line in lines)
    return tomlkit.value('"""\n' + "\n".join(escaped) + '"""')


def _update_settings(file: Any, world: World) -> None:
    settings, table = world.about.settings, file.get("learning", tomlkit.table())
    for key in table:
        name = ALIASES.get(key, key)
        if parse(key, DECLARATIONS[name].kind, table[key]) != getattr(settings, name):
            table[key] = getattr(settings, name)
    if "gamma" not in table:
        _update(file, {"gamma": settings.gamma}, {"gamma": None})

    # The policy comes last, because the other settings may select one.
    for name in sorted(DECLARATIONS.keys() - {"gamma"}, key=lambda name: (name == "policy", name)):
        if getattr(Settings().changed(table), name) != getattr(settings, name):
            table[name] = getattr(settings, name)
    if "max_steps" not in table and with_cut_if_trapped(world).about.settings != settings:
        table["max_steps"] = settings.max_steps  # or loading would choose a cut
    if table and "learning" not in file:
        file["learning"] = table
