"""Names for the kinds of array that the project passes around, and two helpers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def copied(parts: Any) -> Any:
    """A NamedTuple with its own copy of each array."""
    return parts._make(part.copy() if isinstance(part, np.ndarray) else part for part in parts)


def first_true(flags: Bools) -> int | None:
    return int(flags.argmax()) if flags.any() else None
