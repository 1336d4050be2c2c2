"""The space that a define-by-run objective has shown so far."""

import bisect
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

# A range that changes from trial to trial is taken to span those of so many of the latest.
_RECENT = 10
# bolab's ints are smaller than this.
_HUGE = 1e15


class Key(NamedTuple):
    """What makes values comparable from one trial to another."""

    name: str
    type: str
    log: bool = False
    choices: int = 0
    is_version: bool = False


@dataclass(frozen=True)
class Range:
    """The legal values, which for a choice are its indices."""

    low: float
    high: float
    step: float | None

    def has_step_at(self, value: float) -> bool:
        steps = (value - self.low) / self.step if self.step else 0
        return math.isclose(steps, round(steps), rel_tol=1e-15, abs_tol=1e-8)

    def allows(self, value: float) -> bool:
        return self.low <= value <= self.high and self.has_step_at(value)

    def covers(self, other: "Range") -> bool:
        return self.low <= other.low and other.high <= self.high and self.step == other.step


def describe(name: str, distribution: Any) -> tuple[Key, Range]:
    if hasattr(distribution, "choices"):
        return Key(name, "choice", choices=len(distribution.choices)), Range(0, len(distribution.choices) - 1, 1)
    kind = "int" if isinstance(distribution.low, int) else "float"
    return Key(name, kind, distribution.log), Range(distribution.low, distribution.high, distribution.step)


@dataclass(frozen=True)
class Row:
    """One of Optuna's trials."""

    number: int
    values: dict[Key, float]
    ranges: dict[Key, Range]
    is_running: bool
    # The objectives are None unless it is complete.
    objectives: Sequence[float] | None
    constraints: Mapping[str, float]

    @classmethod
    def of(cls, trial: Any) -> "Row":
        values, ranges = {}, {}
        for name, value in trial.params.items():
            key, span = describe(name, trial.distributions[name])
            values[key], ranges[key] = trial.distributions[name].to_internal_repr(value), span
        is_complete = trial.state.name == "COMPLETE"
        objectives, constraints = (trial.values, trial.constraints) if is_complete else (None, {})
        return cls(trial.number, values, ranges, not trial.state.is_finished(), objectives, constraints)


@dataclass(frozen=True)
class Condition:
    """A parameter is active when its parent has one of some choices, or else an int in an interval."""

    parent: Key
    choices: frozenset[float] = frozenset()
    low: float = -math.inf
    high: float = math.inf

    def holds(self, values: Mapping[Key, float]) -> bool:
        value = values.get(self.parent)
        return value is not None and (value in self.choices if self.choices else self.low <= value <= self.high)


@dataclass(frozen=True)
class Space:
    """The parameters to model together, with parents before their children."""

    conditions: dict[Key, Condition | None]
    ranges: dict[Key, Range]
    # The parameters that are left out, though the results depend on them.
    omitted: frozenset[Key] = frozenset()
    # The numbers of the trials at which the objective's code gained or lost parameters.
    edits: tuple[int, ...] = ()

    @classmethod
    def infer(cls, rows: Sequence[Row], exact: Mapping[Key, Range]) -> "Space":
        """Takes the parameters of all rows, and those whose presence another explains. Some ranges may be known.

        If one comes or goes for good, the version of the code becomes a parameter that explains it.
        """
        space = cls._explained(rows, exact)
        edits: set[int] = set()
        for key in space.omitted:
            changes = [b.number for a, b in itertools.pairwise(rows) if (key in a.values) != (key in b.values)]
            edits.update(changes if len(changes) == 1 else ())
        if not edits:
            return space
        dated = replace(space, edits=tuple(sorted(edits)))
        versions = dict.fromkeys(dated.version(0), Range(0, len(edits), 1))
        rows = [
            replace(row, values=row.values | dated.version(row.number), ranges=row.ranges | versions) for row in rows
        ]
        return replace(cls._explained(rows, exact), edits=dated.edits)

    @classmethod
    def _explained(cls, rows: Sequence[Row], exact: Mapping[Key, Range]) -> "Space":
        present: dict[Key, list[Row]] = {}
        for row in rows:
            for key in row.values:
                present.setdefault(key, []).append(row)
        ranges = {key: exact.get(key) or _span(own, key) for key, own in present.items()}
        varied = sorted(key for key, span in ranges.items() if span.low < span.high)
        fit = [key for key in varied if key.type != "int" or max(-ranges[key].low, ranges[key].high) < _HUGE]
        conditions: dict[Key, Condition | None] = {key: None for key in fit if len(present[key]) == len(rows)}
        # Each parameter that joins is tried as the parent of those that are left.
        parents = sorted(conditions, key=lambda key: not key.is_version)
        for parent in parents:
            for key in fit if parent.type != "float" else ():
                if key not in conditions and (condition := _explain(key, parent, present)):
                    conditions[key] = condition
                    parents.append(key)
        return cls(conditions, {key: ranges[key] for key in conditions}, frozenset(varied) - conditions.keys())

    def version(self, number: int) -> dict[Key, float]:
        """Returns the value that a trial has of the parameter for the code's version, if there is one."""
        key = Key("", "choice", choices=len(self.edits) + 1, is_version=True)
        return {key: bisect.bisect(self.edits, number)} if self.edits else {}

    def active(self, row: Row) -> dict[Key, float] | None:
        """Returns a row's values of the active parameters, or None if one has none."""
        values = row.values | self.version(row.number)
        keys = [key for key, condition in self.conditions.items() if condition is None or condition.holds(values)]
        return {key: values[key] for key in keys} if all(key in values for key in keys) else None


def _span(rows: Sequence[Row], key: Key) -> Range:
    """Returns a range that holds those of the latest rows, as far as they have the steps of the last."""
    last = rows[-1].ranges[key]
    alike = [
        span for row in rows[-_RECENT:] if (span := row.ranges[key]).step == last.step and last.has_step_at(span.low)
    ]
    return Range(min(span.low for span in alike), max(span.high for span in alike), last.step)


def _explain(key: Key, parent: Key, present: Mapping[Key, Sequence[Row]]) -> Condition | None:
    """Returns a condition on the parent that holds in just the rows that have the key, if there is one."""
    if any(parent not in row.values for row in present[key]):
        return None
    with_key = {row.values[parent] for row in present[key]}
    without = {row.values[parent] for row in present[parent] if key not in row.values}
    if parent.type == "choice":
        return Condition(parent, frozenset(with_key)) if with_key.isdisjoint(without) else None
    if without and min(with_key) > max(without):
        return Condition(parent, low=min(with_key))
    if without and max(with_key) < min(without):
        return Condition(parent, high=max(with_key))
    return None
