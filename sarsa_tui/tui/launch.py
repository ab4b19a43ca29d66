"""The app as a whole process: start it, and end it promptly."""

import asyncio
import gc
import os
import signal
import sys
from typing import NoReturn

from sarsa_tui.tui.app import SarsaApp


def launch(app: SarsaApp) -> NoReturn:
    # The engine needs the GIL only for moments, and should not wait 5 ms for each of them.
    sys.setswitchinterval(0.0001)
    gc.freeze()  # full collections over all that was imported would make the screen stutter
    gc.enable()

    def end(number: int, _: object) -> None:
        # Only the thread-safe call wakes a loop that is waiting for input.
        asyncio.get_running_loop().call_soon_threadsafe(app.exit, None, 128 + number)

    for number in (signal.SIGTERM, signal.SIGINT):
        app.call_later(signal.signal, number, end)
    app.run()
    sys.stdout.flush()
    # An orderly shutdown would wait for, or pull the rug from under, a thread inside LLVM.
    os._exit(app.return_code or 0)
