"""One call of Study.optimize."""

import contextlib
import logging
import math
import queue
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from bolab._client import interrupts
from bolab._client.errors import StudyError
from bolab._client.trial import Codec, Trial

if TYPE_CHECKING:
    from bolab._client.study import Study

Catch = type[Exception] | tuple[type[Exception], ...]
# Returns up to so many trials, which it has also added to the set by the time that an interrupt could strand them.
Ask = Callable[[int, set[Trial]], list[Trial]]

_log = logging.getLogger("bolab")

# As bolab run does, stop after so many failures in a row: before any success, and after one.
_FIRST_STREAK, _LATER_STREAK = 8, 16
# The characters of a traceback that a trial's note keeps.
_NOTE = 2000


class _InThisThread(Executor):
    """Leaves a function with its caller's signals, debugger and thread-local state."""

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> "Future[Any]":
        future: Future[Any] = Future()
        try:
            future.set_result(fn(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


class Run:
    """Keeps workers busy, and however it ends leaves no trial pending but those that are still running.

    An interrupt within concurrent.futures can leave one of its locks held, and a worker waiting for it for ever.
    So Ctrl-C is deferred round every use of an executor or a running future, and the wait is on a plain queue.
    """

    def __init__(self, study: "Study", codec: Codec, ask: Ask, catch: Catch) -> None:
        self._study, self._codec, self._ask, self._catch = study, codec, ask, catch
        self._untold: set[Trial] = set()
        self._running: dict[Future[Any], Trial] = {}
        self._ended: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        # For each trial that runs on after the run has ended, a lock that is held until it has been dealt with.
        self._stragglers: dict[Trial, threading.Lock] = {}
        self._has_succeeded, self._streak = False, 0
        self._last_failure: BaseException | None = None
        # What to raise once the trials that are running have ended.
        self._fatal: BaseException | None = None

    def go(
        self, f: Callable[[Trial], Any], n: int | None, workers: int, executor: Executor | None, seconds: float | None
    ) -> None:
        own = ThreadPoolExecutor(workers) if workers > 1 else _InThisThread()
        try:
            self._drive(f, math.inf if n is None else n, workers, executor or own, seconds or math.inf)
        finally:
            with interrupts.deferred():
                own.shutdown(wait=False)
                self._tidy()
        if self._fatal:
            raise self._fatal
        if self._last_failure and not self._has_succeeded and not self._study.trials("complete", "stopped"):
            raise self._last_failure

    def _drive(self, f: Callable[[Trial], Any], left: float, workers: int, executor: Executor, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while True:
            if time.monotonic() > deadline:
                left, self._study.stop_reason = 0, f"time is up: {seconds:g} seconds have passed"
            # A study that has stopped may go on after all, once a running trial has its result.
            trials = self._next(int(min(workers - len(self._running), left)))
            left -= len(trials)
            for trial in trials:
                self._start(f, trial, executor)
            if not self._running:
                return
            ended = [self._next_ended() for _ in range(max(1, self._ended.qsize()))]
            for future in sorted(ended, key=self._number):
                self._settle(future)
                del self._running[future]  # only now, so that an interrupted tell is made again

    def _next_ended(self) -> "Future[Any]":
        # An interrupt that comes just as an endless wait begins would go unnoticed until a trial ends.
        while True:
            with contextlib.suppress(queue.Empty):
                return self._ended.get(timeout=0.1)

    def _next(self, count: int) -> list[Trial]:
        try:
            return [] if self._fatal else self._ask(count, self._untold)
        except StudyError as error:
            self._fatal = error
            return []

    def _start(self, f: Callable[[Trial], Any], trial: Trial, executor: Executor) -> None:
        with contextlib.nullcontext() if isinstance(executor, _InThisThread) else interrupts.deferred():
            future = executor.submit(f, trial)
            self._running[future] = trial
            future.add_done_callback(self._ended.put)

    def _number(self, future: "Future[Any]") -> int:
        return self._running[future].number

    def _settle(self, future: "Future[Any]") -> None:
        trial, error = self._running[future], future.exception()
        if error is None:
            self._record(trial, future.result())
        elif isinstance(error, BrokenExecutor) or not isinstance(error, Exception):
            self._fatal = self._fatal or error  # which says nothing of the trial's setting
        else:
            summary = "".join(traceback.format_exception_only(error)).strip()
            story = "".join(traceback.format_exception(error))
            note = f"{summary[:_NOTE]}\n{story[-_NOTE:]}".encode(errors="replace").decode()
            self._study.tell(trial, failed=True, note=note)
            self._count_failure(trial, error)
            if not isinstance(error, self._catch):
                self._fatal = self._fatal or error

    def _record(self, trial: Trial, result: Any) -> None:
        kept = self._codec.named(result)
        if hasattr(kept, "keys"):
            names = {key for name in self._codec.outcomes for key in (name, f"{name}_se")}
            kept = {name: value for name, value in dict(kept).items() if name in names}
        try:
            note = "the function returned None" if result is None else ""
            told = self._study.tell(trial, kept, failed=result is None, note=note)
        except (StudyError, TypeError, ValueError) as error:
            message = f"the result of trial {trial.number} could not be stored: {error}. It was {result!r:.1000}"
            self._fatal = self._fatal or StudyError(message, getattr(error, "status", None))
            _log.error("%s", message)
            return
        if told.state == "failed":
            self._count_failure(trial, StudyError(f"the function returned {result!r:.200}"))
        else:
            self._untold.discard(trial)
            self._has_succeeded, self._streak = True, 0
            _log.info("trial %d: %s at %s", told.number, told.outcomes, told.parameters)

    def _count_failure(self, trial: Trial, error: Exception) -> None:
        self._untold.discard(trial)
        self._last_failure, self._streak = error, self._streak + 1
        _log.warning("trial %d failed, at %s: %r", trial.number, trial.parameters, error)
        if self._streak >= (_LATER_STREAK if self._has_succeeded else _FIRST_STREAK) and not self._fatal:
            _log.error("stopping, as %d trials in a row have failed", self._streak)
            self._fatal = error

    def _tidy(self) -> None:
        """Keeps the trials that are running pending, so that nobody repeats them, and has the rest run again later."""
        running = {future: trial for future, trial in self._running.items() if not future.cancel()}
        self._abandon(self._untold - set(running.values()))
        for future, trial in running.items():
            self._stragglers[trial] = threading.Lock()
            self._stragglers[trial].acquire()
            future.add_done_callback(self._keep)

    def _keep(self, future: "Future[Any]") -> None:
        trial = self._running[future]
        try:
            if future.exception() is None:  # which an interrupt may have caused
                self._record(trial, future.result())
            self._abandon(self._untold & {trial})
        finally:
            self._stragglers[trial].release()

    def wait(self) -> None:
        """Returns once the trials that were left running have been dealt with. An interrupt gives them up."""
        busy = {trial: lock for trial, lock in list(self._stragglers.items()) if lock.locked()}
        try:
            if busy:
                numbers = ", ".join(str(trial.number) for trial in busy)
                _log.warning("waiting to store the trials that are still running (%s); Ctrl-C gives them up", numbers)
            for lock in busy.values():
                with lock:
                    pass
        except BaseException:
            self._abandon(set(busy))
            raise

    def _abandon(self, trials: set[Trial]) -> None:
        for trial in trials:
            try:
                self._study.abandon(trial, note="optimize ended before it had a result")
            except StudyError as error:
                # It has a result after all, or the service is away, as the error that has ended the run will say.
                if error.status is None or error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                    break
