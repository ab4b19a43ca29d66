"""A hash of this package's source. Equal version numbers do not mean equal code."""

from hashlib import sha256
from pathlib import Path

_SOURCES = sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix)
# Read as text, so that a checkout with other line endings is the same code.
FINGERPRINT = sha256("".join(path.read_text("utf-8") for path in _SOURCES).encode()).hexdigest()
