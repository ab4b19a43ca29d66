"""The app as a whole process: start it, end it promptly, and save the run if it ends badly."""

import asyncio
import gc
import os
import signal
import sys
import traceback
from contextlib import suppress
from threading import Timer
from typing import NoReturn

from sarsa_tui.live.rescue import rescue_runs
from sarsa_tui.tui.app import SarsaApp

_SECONDS_TO_END = 3  # after a signal; without its terminal, Textual may never finish


def launch(app: SarsaApp) -> NoReturn:
    # The session needs the GIL only for moments, and should not wait 5 ms for each of them.
    sys.setswitchinterval(0.0001)
    gc.freeze()  # full collections over all that was imported would make the screen stutter
    status, said = 0, []

    def on_signal(number: int, _: object) -> None:
        nonlocal status
        if not status:  # a logout sends several
            status = 128 + number
            said.extend(rescue_runs(app.main.session))
            Timer(_SECONDS_TO_END, _end, (status, said)).start()
            with suppress(RuntimeError):  # the loop has ended already
                # Only the thread-safe call wakes a loop that is waiting for input.
                asyncio.get_running_loop().call_soon_threadsafe(app.exit)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):  # Windows has no SIGHUP
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), on_signal)
    try:
        app.run()
        has_crashed = app.return_code != 0
    except BaseException:
        has_crashed = True
        said.append(traceback.format_exc())
    if has_crashed and not status:
        status = 1
        said += rescue_runs(app.main.session)
    _end(status, said)


def _end(status: int, said: list[str]) -> NoReturn:
    with suppress(OSError, ValueError):  # the terminal may be gone
        sys.stdout.flush()
        os.write(2, "".join(f"{line}\n" for line in said).encode(errors="replace"))
    # An orderly shutdown would wait for a thread that is inside LLVM, or crash it.
    os._exit(status)
