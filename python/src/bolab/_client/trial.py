"""Trials, and their passage to and from JSON."""

import math
from collections.abc import Iterator, Mapping, Set, Sized
from dataclasses import dataclass
from typing import Any

from bolab._client.definition import label


@dataclass(frozen=True)
class Trial(Mapping[str, Any]):
    """A trial as it was when it was fetched. As a mapping it holds the active parameters, so `f(**trial)` works."""

    number: int
    state: str
    parameters: dict[str, Any]
    outcomes: dict[str, float]
    feasible: bool | None = None
    """Whether its result meets the constraints on outcomes, if there are any."""
    continues: int | None = None
    """The trial that this one takes to a higher fidelity."""
    note: str = ""
    predicted: dict[str, dict[str, float | None]] | None = None
    """For a best predicted trial, the mean, lower and upper of each objective's true value."""

    def __getitem__(self, name: str) -> Any:
        return self.parameters[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.parameters)

    def __len__(self) -> int:
        return len(self.parameters)

    def __hash__(self) -> int:
        return self.number


class _FalseText(str):
    """A choice that a file spells as false. It is text like the others, but must not pass an `if`."""

    def __bool__(self) -> bool:
        return False


class Codec:
    """Translates for one study, given the service's description of it and the values that Python listed."""

    def __init__(self, description: Mapping[str, Any], listed: Mapping[str, Mapping[str, Any]]) -> None:
        self.types = {parameter["name"]: parameter["type"] for parameter in description["parameters"]}
        self.objectives = [objective["name"] for objective in description["objectives"]]
        self.outcomes = self.objectives + description["outcomes"]
        self._listed = listed
        self._by_number: dict[str, dict[float, Any]] = {}

    def trial(self, record: Mapping[str, Any], predicted: Any = None) -> Trial:
        return Trial(
            number=record["trial"],
            state=record["state"],
            parameters={name: self._value(name, value) for name, value in record["parameters"].items()},
            outcomes={name: float(value) for name, value in record["outcomes"].items()},
            feasible=record.get("feasible"),
            continues=record.get("continues"),
            note=record.get("note", ""),
            predicted=predicted,
        )

    def _value(self, name: str, value: Any) -> Any:
        if isinstance(value, str):
            return self._listed.get(name, {}).get(value, _FalseText(value) if value.lower() == "false" else value)
        if name in self._listed:  # an ordinal of numbers
            if name not in self._by_number:
                self._by_number[name] = {float(text): own for text, own in self._listed[name].items()}
            return self._by_number[name].get(value, value)
        return float(value) if self.types.get(name) == "float" else value

    def setting(self, values: Mapping[str, Any] | None) -> dict[str, str]:
        """None and a table's other blanks stand for an inactive parameter, unless they are listed values."""
        given = {} if values is None else dict(values)
        return {name: text for name, value in given.items() if (text := self._text(name, value)) is not None}

    def _text(self, name: str, value: Any) -> str | None:
        text, listed = label(value), self._listed.get(name, {})
        if text in listed:
            return text
        if _is_blank(value):
            return "None" if "None" in listed else None
        # A table's row or column makes floats of whole numbers.
        whole = text.removesuffix(".0")
        return whole if isinstance(value, float) and whole in listed else text

    def result(self, result: Any) -> tuple[dict[str, float | None], str]:
        """Takes outcomes by name, the objectives in order, or the only one. Returns them by name, and why they fail."""
        if isinstance(result, Set):
            raise TypeError("a result cannot be a set, which has no order")
        result = self.named(result)
        if not hasattr(result, "keys"):
            is_list = isinstance(result, Sized) and not isinstance(result, str) and getattr(result, "ndim", 1) > 0
            values = list(result) if is_list else [result]
            if len(values) != len(self.objectives):
                raise ValueError(f"the result {result!r:.100} must have a value for each of {self.objectives}")
            result = dict(zip(self.objectives, values, strict=True))
        given = dict(result)
        outcomes = {name: _finite(name, value) for name, value in given.items()}
        faults = [f"{name} was {given[name]}" for name in self.objectives if outcomes.get(name, 0) is None]
        unmeasured = {f"{name}_se" for name, value in outcomes.items() if value is None}
        return {name: None if name in unmeasured else value for name, value in outcomes.items()}, ", ".join(faults)

    def named(self, result: Any) -> Any:
        """Returns a dict for a named tuple whose fields are outcomes, as their order may not be the study's."""
        return result._asdict() if set(getattr(result, "_fields", ())) & set(self.outcomes) else result

    def records(self, trials: list[Trial]) -> list[dict[str, Any]]:
        """Returns a flat record for each trial, all with the same keys."""
        measured = {name for trial in trials for name in trial.outcomes}
        outcomes = [key for name in self.outcomes for key in (name, f"{name}_se") if key == name or key in measured]
        columns = {}
        for field in ("feasible", "continues", "note"):
            if any(getattr(trial, field) not in (None, "") for trial in trials):
                columns[f"bolab_{field}" if field in self.types or field in outcomes else field] = field
        return [
            {"trial": trial.number, "state": trial.state}
            | {name: trial.get(name) for name in self.types}
            | {name: trial.outcomes.get(name) for name in outcomes}
            | {column: getattr(trial, field) for column, field in columns.items()}
            for trial in trials
        ]


def _is_blank(value: Any) -> bool:
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>"))


def _finite(name: str, value: Any) -> float | None:
    try:
        return float(value) if not _is_blank(value) and math.isfinite(value) else None
    except TypeError:
        raise TypeError(f"{name} must be a number, not {value!r:.100}") from None
