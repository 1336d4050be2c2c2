"""A run's columns, as the floats, integers and categories that peers know."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np

from bolab import Array, Column

Values: TypeAlias = Sequence[Any]
"""Per axis, a float in [0, 1] or an int from 0 to its `high`."""
_Kind: TypeAlias = Literal["float", "int", "choice", "fidelity"]


@dataclass(frozen=True)
class Axis:
    """A column that has more than one value."""

    name: str
    """Not the user's name, which a peer may refuse or parse. Sorting these keeps their order."""
    kind: _Kind
    high: int
    column: int

    @property
    def is_discrete(self) -> bool:
        return self.kind in ("int", "choice")


@dataclass(frozen=True)
class Space:
    columns: tuple[Column, ...]
    with_fidelity: bool = False
    """Whether a fidelity column is an axis. Otherwise the peer does not see it, and bolab's schedule sets it."""

    @cached_property
    def axes(self) -> tuple[Axis, ...]:
        digits = len(str(len(self.columns) - 1))
        return tuple(
            Axis(f"x{j:0{digits}}", _kind(c), max(c.levels - 1, 1), j)
            for j, c in enumerate(self.columns)
            if c.levels != 1 and (self.with_fidelity or not c.fidelity)
        )

    def point(self, values: Values) -> Array:
        point = np.array([0.0 if column.choice else 0.5 for column in self.columns])
        for axis, value in zip(self.axes, values, strict=True):
            number = round(float(value)) if axis.is_discrete else float(value)
            point[axis.column] = (number + 0.5) / (axis.high + 1) if axis.kind == "int" else number
        return point

    def values(self, point: Array) -> Values | None:
        """Returns the nearest values, or None for a point beyond the bounds, which peers refuse."""
        values: list[float] = []
        for axis in self.axes:
            u = float(point[axis.column])
            if axis.kind != "choice" and not 0 <= u <= 1:
                return None
            index = min(int(u * (axis.high + 1)), axis.high) if axis.kind == "int" else round(u)
            values.append(index if axis.is_discrete else u)
        return values

    def named(self, values: Values) -> dict[str, Any]:
        return {axis.name: value for axis, value in zip(self.axes, values, strict=True)}

    def ordered(self, named: Mapping[str, Any]) -> Values:
        return [named[axis.name] for axis in self.axes]


def _kind(column: Column) -> _Kind:
    if column.fidelity:
        return "fidelity"
    return "choice" if column.choice else "int" if column.levels else "float"
