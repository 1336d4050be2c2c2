"""A study, as Python sees it."""

import contextlib
import functools
import logging
import os
import threading
import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from typing import Any, NoReturn, overload
from urllib.parse import urlencode

from bolab._client import opening
from bolab._client.definition import Definition, listed_in
from bolab._client.errors import FinishedError, StudyError
from bolab._client.run import Catch, Run
from bolab._client.trial import Codec, Trial

_log = logging.getLogger("bolab")

# The most trials that a service hands out at once.
_MOST = 1000
# The seconds for which an interrupted ask waits to hand its trials back. After that it goes on in the background.
_HANDING_BACK = 2.0


class Study:
    """An optimisation, which any number of threads can work on.

    Give the keys of a study file, as keywords or a dict, for a study that lasts as long as this object:

        Study(parameters={"x": {"type": "float", "low": 0, "high": 1}}, objectives={"loss": "minimize"})

    With a path before them they are written to that file, and the trials are stored beside it or in `store`. A path
    alone is that of an existing file. With `url` the study is the one called `name` in a running service. It is created
    there if need be, and `replace` lets a definition that differs take the place of the service's.
    """

    def __init__(
        self,
        source: "str | os.PathLike[str] | Mapping[str, Any] | None" = None,
        /,
        *,
        store: "str | os.PathLike[str] | None" = None,
        url: str | None = None,
        name: str | None = None,
        token: str | None = None,
        replace: bool = False,
        **keys: Any,
    ) -> None:
        if isinstance(source, Mapping):
            keys = {**source, **keys}
            source = None
        opening.check_keywords(keys)
        complaint = "the first argument is a study's file, and a URL goes in store= or url="
        path = None if source is None else opening.local(source, complaint)
        definition = Definition(keys) if keys else None
        if url is None:
            if name or token or replace:
                raise TypeError("name=, token= and replace= go with url=")
            self._service, self.name = opening.start(path, definition, os.fspath(store) if store else None)
        else:
            if store:
                raise TypeError("store= does not go with url=, as the service has its own")
            self._service, self.name = opening.connect(url, token, name, path, definition, replace)
        self._is_private = url is None
        # A run lives on after an interrupt for as long as its workers do.
        self._runs: weakref.WeakSet[Run] = weakref.WeakSet()
        self._description = self._request("GET", "")
        listed = definition.listed if definition else listed_in(path) if path else {}
        self._codec = Codec(self._description, listed)
        self.stop_reason: str | None = None
        """Why the last ask gave fewer trials than were asked for, or optimize ended early."""

    @property
    def url(self) -> str:
        """That of the service, whose dashboard a browser can open."""
        return self._service.url

    @property
    def token(self) -> str | None:
        """What the service's dashboard and other clients need."""
        return self._service.token

    @overload
    def ask(self, *, fix: Mapping[str, Any] | None = None) -> Trial: ...
    @overload
    def ask(self, n: int, *, fix: Mapping[str, Any] | None = None) -> list[Trial]: ...
    def ask(self, n: int | None = None, *, fix: Mapping[str, Any] | None = None) -> Trial | list[Trial]:
        """Returns a trial to run, or raises FinishedError. With n, returns a list, which may be shorter at the end.

        `fix` holds values that the trials must have. They stay pending until they are told.
        """
        if n is not None:
            return self._ask(n, fix=fix)
        if trials := self._ask(1, fix=fix):
            return trials[0]
        raise FinishedError(self.stop_reason or "")

    def _ask(
        self, n: int, held: set[Trial] | None = None, *, fix: Mapping[str, Any] | None = None, lease: bool = False
    ) -> list[Trial]:
        trials: list[Trial] = []
        wanted, terms = int(n), {"fix": self._codec.setting(fix), "lease": lease}
        sent: dict[str, object] = {}
        try:
            while len(trials) < wanted:
                count, key = min(wanted - len(trials), _MOST), os.urandom(16).hex()
                sent[key] = terms | {"count": count}
                answer = self._request("POST", "/ask", sent[key], key)
                trials += map(self._codec.trial, answer["trials"])
                self.stop_reason = answer.get("stop")
                if len(answer["trials"]) < count:
                    break
            if held is not None:
                held.update(trials)
        except BaseException as error:
            if isinstance(error, StudyError) and not trials:
                raise
            thread = threading.Thread(target=self._hand_back, args=(sent,), daemon=True)
            thread.start()
            thread.join(_HANDING_BACK)
            raise
        return trials

    def _hand_back(self, asks: Mapping[str, object]) -> None:
        """Frees the trials that nobody has received, which would use up budget. The same key gets the same ones."""
        with contextlib.suppress(StudyError):
            for key, body in asks.items():
                for record in self._request("POST", "/ask", body, key)["trials"]:
                    self.abandon(record["trial"], note="the ask was interrupted")

    def tell(
        self,
        trial: Trial | int,
        result: Any = None,
        *,
        failed: bool = False,
        note: str = "",
        parameters: Mapping[str, Any] | None = None,
        amend: bool = False,
    ) -> Trial:
        """Records a result: a number, or one for each objective in order, or a dict of outcomes by name.

        An objective that is NaN or infinite fails the trial. `parameters` holds any that were not quite as suggested.
        The same result again changes nothing, and a different one needs `amend`.
        """
        body = self._report(parameters, result, failed, note) | {"amend": amend}
        return self._codec.trial(self._request("POST", f"/trials/{_number(trial)}/tell", body)["trial"])

    def add(self, parameters: Mapping[str, Any], result: Any = None, *, failed: bool = False, note: str = "") -> Trial:
        """Records a result that was not suggested or, without one, queues a setting to go next."""
        body = self._report(parameters, result, failed, note)
        return self._codec.trial(self._request("POST", "/trials", body)["trial"])

    def _report(self, parameters: Mapping[str, Any] | None, result: Any, failed: bool, note: str) -> dict[str, Any]:
        outcomes, fault = ({}, "") if result is None else self._codec.result(result)
        note = note or fault
        return {"parameters": self._codec.setting(parameters), "outcomes": outcomes, "failed": failed, "note": note}

    def retract(self, trial: Trial | int, *, note: str = "") -> Trial:
        """Withdraws a trial, which then neither informs the method nor uses up budget."""
        return self._codec.trial(self._request("POST", f"/trials/{_number(trial)}/retract", {"note": note})["trial"])

    def abandon(self, trial: Trial | int, *, note: str = "") -> Trial:
        """Marks a pending trial as lost, so that its setting is handed out again."""
        return self._codec.trial(self._request("POST", f"/trials/{_number(trial)}/abandon", {"note": note})["trial"])

    def optimize(
        self,
        f: Callable[[Trial], Any],
        n: int | None = None,
        *,
        workers: int = 1,
        executor: Executor | None = None,
        catch: Catch = Exception,
    ) -> None:
        """Runs `f(trial)` on n more trials, or until the study stops or is interrupted, and tells what it returns.

        A trial fails if f returns NaN or raises, and the rest go on unless the exception is not among those to `catch`.
        An error is raised if all fail, or many in a row, or if the method keeps failing.
        `workers` trials run at a time, in threads or in `executor`.
        """
        if workers < 1:
            raise ValueError(f"workers must be at least 1, not {workers}")
        # A private service ends with this process, so its leases bring back the trials that a crash cuts short.
        run = Run(self, self._codec, functools.partial(self._ask, lease=self._is_private), catch)
        self._runs.add(run)
        run.go(f, n, workers, executor, self._description.get("stop_time"))

    def best(self, *, predicted: bool = False) -> Trial:
        """Returns the best feasible trial, or in a noisy study with `predicted` the best by the model's belief."""
        if len(self._codec.objectives) > 1:
            raise StudyError("with several objectives no one trial is the best; front() returns the Pareto set")
        trials, why = self._front(predicted)
        if not trials:
            raise StudyError(why or "no trial has a result yet")
        return trials[0]

    def front(self, *, predicted: bool = False) -> list[Trial]:
        """Returns the feasible trials that no other beats, in the order of the first objective."""
        return self._front(predicted)[0]

    def _front(self, predicted: bool) -> tuple[list[Trial], str]:
        answer = self._service.request("GET", f"{opening.route(self.name)}/best")
        remarks = "; ".join(answer.get("remarks", ()))
        if remarks and answer["trials"] and (not predicted or "predicted" in answer):
            _log.warning("bolab: %s", remarks)  # otherwise they go into an error
        if not predicted or not answer["trials"]:
            return [self._codec.trial(record) for record in answer["trials"]], remarks
        if "predicted" not in answer:
            raise StudyError(remarks or "only a study with noisy=True has a best predicted trial")
        return [self._codec.trial(best["trial"], best["objectives"]) for best in answer["predicted"]], remarks

    def trials(self, *states: str) -> list[Trial]:
        """Returns the trials in order: all, or those in some states."""
        trials: list[Trial] = []
        page = {"next": 0}
        while "next" in page:
            query = urlencode({"after": page["next"], "state": states}, doseq=True)
            page = answer = self._request("GET", f"/trials?{query}")
            trials += map(self._codec.trial, answer["trials"])
        return trials

    def records(self, *states: str) -> list[dict[str, Any]]:
        """Is like `trials`, with a flat dict for each, as `pandas.DataFrame` takes them."""
        return self._codec.records(self.trials(*states))

    def close(self) -> None:
        """Ends the private service, if there is one, and with it a temporary study.

        First it waits for the results of the trials that an interrupted `optimize` has left running.
        """
        try:
            for run in list(self._runs):
                run.wait()
        finally:
            self._service.close()

    def __enter__(self) -> "Study":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<bolab.Study {self.name!r} at {self.url}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Study cannot be pickled; in the other process, open its file or give its url, name and token"
        )

    def _request(self, method: str, path: str, body: object = None, key: str | None = None) -> Any:
        answer = self._service.request(method, opening.route(self.name) + path, body, key)
        for remark in answer.get("remarks", ()):
            _log.info("%s", remark)
        for warning in answer.get("warnings", ()):
            _log.warning("bolab %s", warning)
        return answer


def _number(trial: Trial | int) -> int:
    if isinstance(trial, Trial):
        return trial.number
    if int(trial) != float(trial):
        raise ValueError(f"{trial!r} is not a trial's number")
    return int(trial)  # a table's row may hold it as a float
