"""Runs Python in a pseudo-terminal (POSIX only)."""

import fcntl
import os
import pty
import struct
import subprocess
import sys
import termios
from contextlib import contextmanager, suppress


@contextmanager
def in_terminal(*arguments, columns=140, rows=40, folder=None, **environment):
    """Yields the process, and an iterator over what it writes. Keys go to `process.stdin`."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
    environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | environment
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an install has its bytecode
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen([sys.executable, *arguments], env=environment, cwd=folder, **streams)
    process.stdin = os.fdopen(ours, "wb", buffering=0)
    os.close(theirs)

    def output():
        with suppress(OSError):  # how Linux reports that the other side has closed
            while chunk := os.read(ours, 1 << 16):
                yield chunk

    try:
        yield process, output()
    finally:
        process.kill()
        process.wait()
        process.stdin.close()
