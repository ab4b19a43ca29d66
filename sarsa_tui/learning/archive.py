"""The container of a saved run: an .npz of plain arrays, the first of which is a JSON header."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from sarsa_tui.errors import InputError

_HEADER = "sarsa_run"
_NAME_AT = 30  # where a zip file has the name of its first member
_LARGEST_COMPRESSED = 8 << 20  # above this, compressing would take longer than it is worth
_MOST_UNPACKED = 64 << 20  # for a file that is smaller than its content


def is_archive(path: Path) -> bool:
    """By its first bytes, so that a truncated file is still known for what it was."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            head = file.read(64)
    except (OSError, ValueError):
        return False
    return head.startswith(b"PK") and head.startswith(_HEADER.encode(), _NAME_AT)


def pack(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> bytes:
    members: dict[str, Any] = {_HEADER: np.frombuffer(json.dumps(header).encode(), np.uint8)}
    members |= arrays
    is_small = sum(array.nbytes for array in members.values()) <= _LARGEST_COMPRESSED
    buffer = io.BytesIO()
    (np.savez_compressed if is_small else np.savez)(buffer, **members)
    return buffer.getvalue()


class Archive:
    """Takes no more memory than the file justifies, whatever sizes it declares."""

    def __init__(self, members: zipfile.ZipFile, size: int) -> None:
        self._members = members
        if sum(it.file_size for it in members.infolist()) > max(size, _MOST_UNPACKED):
            raise InputError("it unpacks to more than a saved run of its size does")
        self.header = json.loads(self.array(_HEADER, np.uint8, -1).tobytes())

    def array(self, name: str, dtype: Any, *shape: int) -> np.ndarray:
        """−1 stands for any length."""
        with self._members.open(f"{name}.npy") as file:
            npy.read_magic(file)
            found, is_transposed, kind = npy.read_array_header_1_0(file)
            if len(found) != len(shape) or any(
                want not in (-1, length) for want, length in zip(shape, found, strict=True)
            ):
                raise InputError(f"{name} has the shape {found}")
            if kind.kind not in "biuf" or (kind.kind == "f") != (np.dtype(dtype).kind == "f"):
                raise InputError(f"{name} has the type {kind}")
            stored = np.frombuffer(file.read(), kind).reshape(
                found, order="F" if is_transposed else "C"
            )
        array = stored.astype(dtype, order="C")
        if not (np.isfinite(array) & (array == stored)).all():
            raise InputError(f"{name} holds a number that is out of range")
        return array
