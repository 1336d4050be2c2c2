"""A service of this process's own."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
import weakref
from pathlib import Path
from typing import IO, Any

from bolab._client.connection import Connection
from bolab._client.errors import StudyError


def find_binary() -> str:
    """Returns the path of the bolab command: BOLAB_BINARY, or the one in this package, or the one on PATH."""
    carried = Path(__file__).parents[1] / "_bin" / ("bolab.exe" if sys.platform == "win32" else "bolab")
    if path := os.environ.get("BOLAB_BINARY") or (str(carried) if carried.exists() else shutil.which("bolab")):
        return path
    raise StudyError(
        "this package was built without the bolab command, and there is none on PATH; "
        "install the package again from a clone with Go at hand, or set BOLAB_BINARY"
    )


class PrivateService(Connection):
    """A bolab serve that ends when it is closed or collected, or when this process ends in any way."""

    def __init__(self, *arguments: str, **variables: str) -> None:
        token = secrets.token_hex(16)
        # Unlike a pipe, a file never fills up, so it needs no thread to empty it.
        self._log = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._relayed, self._relaying, self._owner = 0, threading.Lock(), os.getpid()
        binary = find_binary()
        try:
            self._process = subprocess.Popen(
                [binary, "serve", "--private", "--listen=127.0.0.1:0", "--workers=1", "--timeout=0", *arguments],
                env={"BOLAB_PYTHON": sys.executable, **os.environ, "BOLAB_TOKEN": token, **variables},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                bufsize=0,
                # Ctrl-C is for Python to handle.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            self._log.close()
            raise StudyError(f"cannot run the bolab command {binary}: {error.strerror}; check BOLAB_BINARY") from None
        self._stop = weakref.finalize(self, _stop, self._process, self._log, self._owner)
        assert self._process.stdin
        assert self._process.stdout
        _lifelines.add(self._process.stdin)
        with self._process.stdout:
            url = self._process.stdout.readline().decode().strip()
        if not url.startswith("http://"):
            self._process.stdin.close()
            status, said = self._process.wait(), self._news().strip()
            self._stop()
            silence = f"{binary} ended with status {status} without starting a service; check BOLAB_BINARY"
            raise StudyError(re.sub(r"^bolab: ", "", said) or silence)
        super().__init__(url, token, timeout=None)

    def request(self, method: str, path: str, body: object = None, key: str | None = None) -> Any:
        if not self._stop.alive:
            raise StudyError("the study is closed")
        try:
            return super().request(method, path, body, key)
        finally:
            # What plugins print then shows in a notebook too.
            if news := self._news():
                print(news, end="", file=sys.stderr)

    def close(self) -> None:
        super().close()
        self._stop()

    def _may_return(self) -> bool:
        return os.getpid() != self._owner or self._process.poll() is None

    def _news(self) -> str:
        if os.getpid() != self._owner or self._log.closed:
            return ""
        with self._relaying:
            self._log.seek(self._relayed)
            news = self._log.read()
            self._relayed += len(news)
        return news.decode(errors="replace")


def _stop(process: "subprocess.Popen[bytes]", log: IO[bytes], owner: int) -> None:
    log.close()
    if os.getpid() == owner and process.stdin:
        process.stdin.close()
        try:
            process.wait(15)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


# A service ends when its standard input does, so a forked process must not hold that open.
_lifelines: "weakref.WeakSet[IO[bytes]]" = weakref.WeakSet()


def _let_go() -> None:
    for lifeline in _lifelines:
        lifeline.close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_let_go)
