"""From a figure to a file."""

from __future__ import annotations

import io
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from sarsa_tui.errors import InputError
from sarsa_tui.files import refuse_to_overwrite, write_or_rescue
from sarsa_tui.plots.style import require_matplotlib

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf")


def check_target(path: Path, force: bool) -> None:
    """Called before a long job, so that its figure has somewhere to go."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"cannot draw {path}: its name must end in {', '.join(FORMATS)}")
    require_matplotlib()
    refuse_to_overwrite(path, force)


def picture(figure: Figure, suffix: str, dpi: int = 150) -> bytes:
    content = io.BytesIO()
    with warnings.catch_warnings():
        # A letter that the font lacks shows as a box. The warning would spill over the app.
        warnings.filterwarnings("ignore", "Glyph .* missing", UserWarning)
        figure.savefig(content, format=suffix[1:].lower(), dpi=dpi)
    return content.getvalue()


def write_figure(figure: Figure, path: Path, overwrite: bool) -> None:
    write_or_rescue(path, picture(figure, path.suffix), overwrite)
