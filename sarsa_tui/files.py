"""Writing files so that a failure loses nothing."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from stat import S_ISREG

from sarsa_tui.errors import InputError


def expanded(name: str | Path) -> Path:
    """With a leading ~ as the home folder. Path.expanduser would raise on a name like ~draft."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def refuse_to_overwrite(path: Path, force: bool) -> None:
    """Called before a long job, so that its result has somewhere to go."""
    with _writing(path):
        _check_replaceable(path, force)
        if not os.access(path.parent, os.W_OK):
            raise InputError(f"cannot write {path}: its folder is missing or read-only")


def stamp(path: Path) -> tuple[int, ...]:
    """A value that changes whenever the file does."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return (-1,)
    return status.st_mtime_ns, status.st_size, status.st_ino


def write_atomically(path: Path, content: str | bytes, overwrite: bool = True) -> None:
    """Afterwards the file is either as it was or complete."""
    with _writing(path):
        _check_replaceable(path, overwrite)
        _write(Path(os.path.realpath(path)), content, overwrite)  # a link stays a link


def write_or_rescue(path: Path, content: str | bytes, overwrite: bool) -> None:
    """For the result of a long job. If it cannot have this name, the error says where it went."""
    try:
        write_atomically(path, content, overwrite)
    except InputError as failure:
        try:
            outcome = f"The result was saved as {rescue(path, content)} instead"
        except InputError as last_failure:
            outcome = f"The result is not saved: {last_failure}"
        raise InputError(f"{failure}. {outcome}.") from None


def rescue(path: Path, content: str | bytes) -> Path:
    """Writes under a free name like this one, in the first folder that works. Returns the path."""
    for folder in (path.parent.resolve, Path.cwd, Path.home, tempfile.gettempdir):
        with suppress(OSError, RuntimeError):  # the latter if there is no home
            return _write_under_free_name(Path(folder(), path.name), content)
    raise InputError(f"cannot write {path.name} to the current, home or temporary folder")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise InputError(f"{path} exists; add --force to overwrite it") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def _check_replaceable(path: Path, overwrite: bool) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return
    if not S_ISREG(mode):
        raise InputError(f"cannot write {path}: it is not an ordinary file")
    if not overwrite:
        raise FileExistsError
    if not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")


def _write_under_free_name(path: Path, content: str | bytes) -> Path:
    names = (path if n == 1 else path.with_stem(f"{path.stem}-{n}") for n in count(1))
    free = next(name for name in names if not os.path.lexists(name))
    _write(free, content, overwrite=False)
    return free


def _write(target: Path, content: str | bytes, overwrite: bool) -> None:
    # Not tempfile: its files are private to their owner, and on Windows it retries almost for ever
    # in a folder that cannot be written to.
    draft = target.with_name(f".sarsa-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if overwrite:
            draft.replace(target)
        else:
            _add_name(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _add_name(draft: Path, target: Path) -> None:
    """Unlike a rename, a hard link fails if the name is taken, however recently."""
    try:
        os.link(draft, target)
    except OSError:  # or the file system has no hard links
        if os.path.lexists(target):
            raise FileExistsError from None
        draft.rename(target)
