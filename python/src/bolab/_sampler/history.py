"""Optuna's trials, each read once, so that a suggestion takes no longer in a long study."""

import bisect
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# A range that changes from trial to trial is taken to span those of so many of the latest.
RECENT = 10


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


@dataclass
class Group:
    """The complete trials that have just the same parameters."""

    # The number of the earliest, and the latest few in order.
    first: int
    recent: list[Row] = field(default_factory=list)
    values: dict[Key, set[float]] = field(default_factory=dict)
    constraints: set[str] = field(default_factory=set)

    def add(self, row: Row) -> None:
        self.first = min(self.first, row.number)
        bisect.insort(self.recent, row, key=lambda row: row.number)
        del self.recent[:-RECENT]
        for key, value in row.values.items():
            self.values.setdefault(key, set()).add(value)
        self.constraints.update(row.constraints)


class History:
    """One study's trials."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.groups: dict[frozenset[Key], Group] = {}
        self._running: list[int] = []

    def update(self, trials: Sequence[Any]) -> None:
        """Takes all of the study's trials, in order."""
        known = len(self.rows)
        for number in self._running:
            self.rows[number] = Row.of(trials[number])
        self.rows += map(Row.of, trials[known:])
        changed = [self.rows[number] for number in self._running] + self.rows[known:]
        self._running = [row.number for row in changed if row.is_running]
        for row in changed:
            if row.objectives is not None:
                self.groups.setdefault(frozenset(row.values), Group(row.number)).add(row)
