"""Writing files so that a failure loses nothing."""

import os
import shutil
import tempfile
from pathlib import Path

from sarsa_tui.errors import InputError


def refuse_to_overwrite(path: Path, force: bool) -> None:
    """Called before a long job, so that its result has somewhere to go."""
    if os.path.exists(path) and not force:  # noqa: PTH110 (Path.exists raises on a locked folder)
        raise InputError(f"{path} exists; add --force to overwrite it")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: its folder is missing or read-only")


def stamp(path: Path) -> tuple[int, ...]:
    """It changes when the file does."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return (-1,)
    return status.st_mtime_ns, status.st_size, status.st_ino


def write_atomically(path: Path, content: str | bytes) -> None:
    """The file is either as it was or complete."""
    try:
        target = path.resolve()  # a link stays a link
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not an ordinary file")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only")
        with tempfile.TemporaryDirectory(prefix=".sarsa-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
