"""The space that a define-by-run objective has shown so far."""

import bisect
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bolab._sampler.history import RECENT, Group, Key, Range, Row

# bolab's ints, and the number of steps in its ranges, are smaller than this.
HUGE = 1e15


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
    def infer(cls, groups: Sequence[Group], exact: Mapping[Key, Range]) -> "Space":
        """Takes the parameters of all groups, and those whose presence another explains. Some ranges may be known.

        If one comes or goes for good, the version of the code becomes a parameter that explains it.
        """
        space = cls._explained(groups, exact)
        edits = {edit for key in space.omitted if (edit := _edit(key, groups)) is not None}
        if not edits:
            return space
        dated = replace(space, edits=tuple(sorted(edits)))
        (key,) = dated.version(0)
        # No group spans an edit, as its trials all have the parameter or all lack it.
        groups = [replace(group, values=group.values | {key: {dated.version(group.first)[key]}}) for group in groups]
        return replace(cls._explained(groups, {**exact, key: Range(0, len(edits), 1)}), edits=dated.edits)

    @classmethod
    def _explained(cls, groups: Sequence[Group], exact: Mapping[Key, Range]) -> "Space":
        present: dict[Key, list[Group]] = {}
        for group in groups:
            for key in group.values:
                present.setdefault(key, []).append(group)
        ranges = {key: exact.get(key) or _span(own, key) for key, own in present.items()}
        varied = sorted(key for key, span in ranges.items() if span.low < span.high)
        fit = [key for key in varied if key.type != "int" or max(-ranges[key].low, ranges[key].high) < HUGE]
        conditions: dict[Key, Condition | None] = {key: None for key in fit if len(present[key]) == len(groups)}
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


def _edit(key: Key, groups: Sequence[Group]) -> int | None:
    """Returns the number of the trial at which a parameter came or went for good, if it did."""
    having = [group for group in groups if key in group.values]
    lacking = [group for group in groups if key not in group.values]
    for before, after in [(having, lacking), (lacking, having)]:
        if before and after and max(g.recent[-1].number for g in before) < (first := min(g.first for g in after)):
            return first
    return None


def _span(groups: Sequence[Group], key: Key) -> Range:
    """Returns a range that holds those of the latest trials, as far as they have the steps of the last.

    That of a parameter which has been fixed holds all its earlier values, as their results still depend on them.
    """
    rows = sorted((row for group in groups for row in group.recent), key=lambda row: row.number)[-RECENT:]
    last = rows[-1].ranges[key]
    alike = [span for row in rows if (span := row.ranges[key]).step == last.step and last.has_step_at(span.low)]
    ends = [end for span in alike for end in (span.low, span.high)]
    if any(span.is_single() for span in alike):
        ends += [value for group in groups for value in group.values[key] if last.has_step_at(value)]
    return Range(min(ends), max(ends), last.step)


def _explain(key: Key, parent: Key, present: Mapping[Key, Sequence[Group]]) -> Condition | None:
    """Returns a condition on the parent that holds in just the trials that have the key, if there is one."""
    if any(parent not in group.values for group in present[key]):
        return None
    with_key = {value for group in present[key] for value in group.values[parent]}
    without = {value for group in present[parent] if key not in group.values for value in group.values[parent]}
    if parent.type == "choice":
        return Condition(parent, frozenset(with_key)) if with_key.isdisjoint(without) else None
    if without and min(with_key) > max(without):
        return Condition(parent, low=min(with_key))
    if without and max(with_key) < min(without):
        return Condition(parent, high=max(with_key))
    return None
