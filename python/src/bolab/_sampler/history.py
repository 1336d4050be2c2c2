"""Optuna's trials, each read once, so that a suggestion takes no longer in a long study."""

import bisect
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bolab._sampler.pruning import Curves

# A range that changes from trial to trial is taken to span those of so many of the latest.
RECENT = 10
# Beyond this many, a list of choices would crowd a study's definition, so their index is modelled as an int.
_MOST_CHOICES = 50_000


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

    def is_single(self) -> bool:
        return self.low == self.high

    def has_step_at(self, value: float) -> bool:
        steps = (value - self.low) / self.step if self.step else 0
        return math.isclose(steps, round(steps), rel_tol=1e-15, abs_tol=1e-8)

    def allows(self, value: float) -> bool:
        return self.low <= value <= self.high and self.has_step_at(value)

    def nearest(self, value: float) -> float:
        if self.step and not self.has_step_at(value):
            value = self.low + round((value - self.low) / self.step) * self.step
        return min(max(value, self.low), self.high)

    def covers(self, other: "Range") -> bool:
        return self.low <= other.low and other.high <= self.high and self.step == other.step


def describe(name: str, distribution: Any) -> tuple[Key, Range]:
    if hasattr(distribution, "choices"):
        count = len(distribution.choices)
        return Key(name, "choice" if count <= _MOST_CHOICES else "int", choices=count), Range(0, count - 1, 1)
    kind = "int" if isinstance(distribution.low, int) else "float"
    return Key(name, kind, distribution.log), Range(distribution.low, distribution.high, distribution.step)


@dataclass(frozen=True)
class Row:
    """One of Optuna's trials."""

    number: int
    values: dict[Key, float]
    ranges: dict[Key, Range]
    is_running: bool
    is_pruned: bool
    # Those of a pruned trial are its last intermediate value. They are None if it has no result.
    objectives: Sequence[float] | None
    constraints: Mapping[str, float]
    curve: Mapping[int, float]

    @classmethod
    def of(cls, trial: Any) -> "Row":
        values, ranges = {}, {}
        for name, value in trial.params.items():
            key, span = describe(name, trial.distributions[name])
            values[key], ranges[key] = trial.distributions[name].to_internal_repr(value), span
        is_running, is_pruned = not trial.state.is_finished(), trial.state.name == "PRUNED"
        has_result = trial.state.name == "COMPLETE" or (is_pruned and trial.values is not None)
        objectives, constraints = (trial.values, trial.constraints) if has_result else (None, {})
        return cls(
            trial.number, values, ranges, is_running, is_pruned, objectives, constraints, trial.intermediate_values
        )


@dataclass
class Group:
    """The trials with results that have just the same parameters."""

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
        self.curves = Curves()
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
                self.curves.add(row.curve, row.objectives[0], not row.is_pruned)
