"""Open a world by its name or path."""

from pathlib import Path

from sarsa_tui.worlds.bundled import bundled_worlds
from sarsa_tui.worlds.formats import toml
from sarsa_tui.worlds.world import World


def load_world(
    source: str | Path,
    *,
    format: str | None = None,
    slip: float | None = None,
    step_reward: float | None = None,
) -> World:
    path = bundled_worlds().get(str(source), Path(source))
    return toml.read(path.read_text(encoding="utf-8-sig"), str(source))
