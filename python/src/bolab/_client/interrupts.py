"""Ctrl-C, kept out of the code that it would leave half done."""

import contextlib
import os
import signal
import threading
from collections.abc import Iterator
from types import FrameType


@contextlib.contextmanager
def deferred() -> Iterator[None]:
    """Puts off a Ctrl-C until the block has ended. A second one acts at once, in case the block is stuck."""
    handler, process, has_come = signal.getsignal(signal.SIGINT), os.getpid(), False
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return

    def defer(number: int, frame: FrameType | None) -> None:
        nonlocal has_come
        # A process that the block forks inherits this handler, and never leaves the block.
        has_come = not has_come and os.getpid() == process
        if not has_come:
            handler(number, frame)

    signal.signal(signal.SIGINT, defer)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if has_come:
            handler(signal.SIGINT, None)
