"""Requests to a service."""

import http.client
import json
import os
import time
import weakref
from typing import Any
from urllib.parse import urlsplit

from bolab._client.errors import StudyError

# The seconds for which to wait for a service that has answered before, and may be restarting.
_PATIENCE = 60.0
# These come from a service that is busy or stopping, and from a proxy whose service is away.
_PASSING = (http.HTTPStatus.BAD_GATEWAY, http.HTTPStatus.SERVICE_UNAVAILABLE)


class Connection:
    """A service's API, for any number of threads and forked processes."""

    def __init__(self, url: str, token: str | None, timeout: float | None = 600) -> None:
        self._address = urlsplit(url)
        if self._address.scheme not in ("http", "https") or not self._address.hostname or self._address.username:
            raise ValueError("url must be like the one that bolab serve prints, such as http://127.0.0.1:8421")
        self.url, self.token, self._timeout = url, token and token.strip(), timeout
        if self.token and not (self.token.isascii() and self.token.isprintable()):
            raise ValueError("the token must be one line of ASCII")
        self._answered = False
        # A forked process must not use its parent's sockets.
        self._idle: dict[int, list[http.client.HTTPConnection]] = {}
        weakref.finalize(self, _close_all, self._idle)

    def request(self, method: str, path: str, body: object = None, key: str | None = None) -> Any:
        """Returns the answer. A request is repeated if need be, under a key that keeps it from counting twice."""
        headers = {"Content-Type": "application/json", "Idempotency-Key": key or os.urandom(16).hex()}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        data = None if body is None else json.dumps(body, allow_nan=False).encode()
        pause, first_failure = 0.0, None
        while True:
            try:
                status, text = self._exchange(method, path, data, headers)
            except (OSError, http.client.HTTPException) as error:
                failure = StudyError(f"the service at {self.url} does not answer: {error}")
            else:
                self._answered = True
                if status not in _PASSING:
                    return self._read(status, text)
                failure = StudyError(f"the service at {self.url} is busy or stopping", status)
            first_failure = first_failure or time.monotonic()
            if not self._may_return() or time.monotonic() - first_failure > _PATIENCE:
                raise failure
            time.sleep(pause)  # none at first, as the service may only have closed an idle connection
            pause = min(2 * pause + 0.05, 2.0)

    def close(self) -> None:
        _close_all(self._idle)

    def _may_return(self) -> bool:
        return self._answered

    def _exchange(self, method: str, path: str, data: bytes | None, headers: dict[str, str]) -> tuple[int, bytes]:
        idle = self._idle.setdefault(os.getpid(), [])
        try:
            link = idle.pop()
        except IndexError:
            kind = http.client.HTTPSConnection if self._address.scheme == "https" else http.client.HTTPConnection
            link = kind(self._address.netloc, timeout=self._timeout)
        try:
            link.request(method, f"{self._address.path.rstrip('/')}/v1/{path}", data, headers)
            response = link.getresponse()
            text = response.read()
        except BaseException:
            link.close()
            _close_all(self._idle)  # which have most likely gone the same way
            raise
        idle.append(link)
        return response.status, text

    def _read(self, status: int, text: bytes) -> Any:
        try:
            answer = json.loads(text)
            if status == http.HTTPStatus.UNAUTHORIZED:
                raise StudyError("the token is missing or wrong; give it as token=, or in BOLAB_TOKEN", status)
            if status >= http.HTTPStatus.MULTIPLE_CHOICES:
                raise StudyError(answer["error"], status)
        except (ValueError, LookupError, TypeError):
            raise StudyError(f"{self.url} does not answer as bolab does: {status} {text[:200]!r}", status) from None
        return answer


def _close_all(idle: dict[int, list[http.client.HTTPConnection]]) -> None:
    for link in idle.pop(os.getpid(), []):
        link.close()
