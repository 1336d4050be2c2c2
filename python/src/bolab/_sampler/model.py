"""A bolab study that mirrors one of Optuna's, as far as one space goes."""

import http
import itertools
import json
import logging
import math
import os
from collections.abc import Mapping, Sequence
from typing import Any

from bolab._client import opening
from bolab._client.connection import Connection
from bolab._client.errors import StudyError
from bolab._sampler.history import History, Key, Range, Row
from bolab._sampler.pruning import Curves
from bolab._sampler.space import HUGE, Condition, Space

_log = logging.getLogger("bolab")

# A request may have 1,000 trials and 1 MiB, of which a named value takes at most 36 bytes.
_MOST_TRIALS, _MOST_VALUES = 1000, 28_000


class Model:
    """Optuna's names and choices can be anything, so bolab gets numbered ones."""

    def __init__(self, service: Connection, goals: Sequence[str], constraints: Sequence[str], keys: Mapping[str, Any]):
        self._service, self._name, self._constraints = service, os.urandom(8).hex(), constraints
        self._keys = {
            **keys,
            "objectives": {f"y{k}": goal for k, goal in enumerate(goals)},
            "outcomes": [f"c{k}" for k in range(len(constraints))],
            "constraints": [f"c{k} <= 0" for k in range(len(constraints))],
        }
        self._space, self._curves = Space({}, {}), Curves()
        self._aliases: dict[Key, str] = {}
        # By Optuna's numbers: the study's own for the trials that it has as pending.
        self._pending: dict[int, int] = {}
        # It has done with so many of Optuna's first trials, but for those that were running.
        self._seen = 0
        self._running: list[int] = []

    def check(self) -> None:
        """Raises an error if the method is wrong, or does not suit the objectives."""
        key = Key("", "float")
        self.use(Space({key: None}, {key: Range(0, 1, None)}))

    def use(self, space: Space) -> None:
        """Takes up a space, which may differ from the last in all but its conditions and edits."""
        if space == self._space:
            return
        is_new, self._space = not self._aliases, space
        self._aliases = {key: f"x{j}" for j, key in enumerate(sorted(space.conditions))}
        parameters = {alias: self._parameter(key) for key, alias in self._aliases.items()}
        definition = {**self._keys, "parameters": parameters, "noisy": self._keys["noisy"] or bool(space.omitted)}
        try:
            opening.join(self._service, self._name, definition, replace=True)
        except StudyError:
            if is_new:
                raise
            # The range has moved too far from some of the trials, which a new study will leave out.
            self._name, self._pending, self._seen, self._running = os.urandom(8).hex(), {}, 0, []
            opening.join(self._service, self._name, definition, replace=False)

    def _parameter(self, key: Key) -> dict[str, Any]:
        span, condition = self._space.ranges[key], self._space.conditions[key]
        parameter: dict[str, Any] = {"type": key.type} | ({"when": self._when(condition)} if condition else {})
        if key.type == "choice":
            return parameter | {"values": [_choice(index) for index in range(key.choices)]}
        is_stepped = (
            span.step and not (key.type == "int" and span.step == 1) and span.high - span.low < HUGE * span.step
        )
        return (
            parameter
            | {"low": span.low, "high": span.high, "log": key.log}
            | ({"step": span.step} if is_stepped else {})
        )

    def _when(self, condition: Condition) -> str:
        parent = self._aliases[condition.parent]
        if condition.choices:
            return f"{parent} in {json.dumps([_choice(index) for index in sorted(condition.choices)])}"
        return f"{parent} >= {condition.low:.0f}" if condition.high == math.inf else f"{parent} <= {condition.high:.0f}"

    def catch_up(self, history: History, asking: int) -> None:
        """Takes all of Optuna's trials, and the number of the one that is about to get a suggestion."""
        rows, self._curves = history.rows, history.curves
        news = [*(rows[number] for number in self._running), *rows[self._seen :]]
        self._seen, self._running = len(rows), [row.number for row in news if row.is_running]
        for are_new, stretch in itertools.groupby(
            news, lambda row: not (row.is_running or row.number in self._pending)
        ):
            if are_new:
                self._add([result for result in map(self._result, stretch) if "parameters" in result])
                continue
            for row in stretch:
                if not row.is_running:
                    self._settle(row)
                elif row.number != asking and row.number not in self._pending:
                    self._expect(row)

    def _add(self, results: Sequence[Mapping[str, Any]]) -> None:
        """Adds those that the study takes, in few requests."""
        width = len(self._aliases) + len(self._keys["objectives"]) + len(self._constraints) + 1
        size = min(max(_MOST_VALUES // width, 1), _MOST_TRIALS)
        for start in range(0, len(results), size):
            if not self._offer("add", {"trials": results[start : start + size]}):
                for result in results[start : start + size]:
                    self._offer("trials", result)

    def _expect(self, row: Row) -> None:
        """Has the method keep away from a trial that somebody else is running."""
        values = self._space.active(row)
        if values is not None and self._offer("trials", {"parameters": self._setting(values)}):
            for queued in self._post("ask", {})["trials"]:
                self._pending[row.number] = queued["trial"]

    def _settle(self, row: Row) -> None:
        """Ends a trial that the study has as pending."""
        own, result = self._pending.pop(row.number), self._result(row)
        # A trial may fail before it has asked for all that was planned.
        if ("parameters" not in result and "outcomes" in result) or not self._offer(f"trials/{own}/tell", result):
            self._post(f"trials/{own}/retract", {})

    def _result(self, row: Row) -> dict[str, Any]:
        """Returns what to tell of an ended trial. It has no parameters if the trial lies outside the space."""
        result: dict[str, Any] = {"failed": True}
        if row.objectives is not None:
            result = {"outcomes": self._outcomes(row, row.objectives)}
        if (values := self._space.active(row)) is not None:
            result["parameters"] = self._setting(values)
        return result

    def _outcomes(self, row: Row, objectives: Sequence[float]) -> dict[str, float | None]:
        if row.is_pruned:
            objectives = [self._curves.extend(row.curve, objectives[0], self._keys["objectives"]["y0"])]
        outcomes = {f"y{k}": value for k, value in enumerate(objectives)}
        for k, name in enumerate(self._constraints):
            value = row.constraints.get(name, math.nan)
            outcomes[f"c{k}"] = 0 if value == -math.inf else value
        return {name: float(value) if math.isfinite(value) else None for name, value in outcomes.items()}

    def suggest(self, number: int, chosen: Mapping[Key, float]) -> dict[Key, float]:
        """Returns values for a trial that has some already, or none if every such setting has been tried."""
        if (earlier := self._pending.pop(number, None)) is not None:
            self._post(f"trials/{earlier}/retract", {})
        answer = self._post("ask", {"fix": self._setting(self._space.version(number) | dict(chosen))})
        for warning in answer.get("warnings", ()):
            _log.warning("trial %d %s", number, warning)
        for trial in answer["trials"]:
            self._pending[number] = trial["trial"]
            given = {key: trial["parameters"].get(alias) for key, alias in self._aliases.items()}
            return {key: int(v[1:]) if key.type == "choice" else v for key, v in given.items() if v is not None}
        return {}

    def _setting(self, values: Mapping[Key, float]) -> dict[str, float | str]:
        return {
            self._aliases[key]: _choice(value) if key.type == "choice" else value
            for key, value in values.items()
            if key in self._aliases
        }

    def _post(self, path: str, body: object) -> Any:
        return self._service.request("POST", f"{opening.route(self._name)}/{path}", body)

    def _offer(self, path: str, body: object) -> bool:
        """Reports whether the study took a trial, which it does not if a value is too far out of range."""
        try:
            self._post(path, body)
        except StudyError as error:
            if error.status != http.HTTPStatus.BAD_REQUEST:
                raise
            return False
        return True


def _choice(index: float) -> str:
    return f"v{index:.0f}"
