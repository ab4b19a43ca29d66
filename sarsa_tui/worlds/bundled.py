"""The worlds that come with the program."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the folder inside the package; a checkout has it beside the package.
FOLDER = _PACKAGE / "mdps" if (_PACKAGE / "mdps").is_dir() else _PACKAGE.parent / "mdps"
TEMPLATE = Path(__file__).with_name("template.toml")  # what `sarsa-tui new` writes
DEFAULT_WORLD = "slippery-4x3"


def bundled_worlds() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}
