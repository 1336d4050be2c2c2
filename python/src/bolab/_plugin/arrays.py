"""Arrays, points and columns, to and from the wire."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bolab._plugin.errors import PluginError
from bolab._proto import plugin_pb2 as pb

Array: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True)
class Column:
    """One coordinate of a point."""

    name: str
    choice: bool = False
    """Whether the values are the unordered indices 0 to levels - 1. Otherwise they are ordered, in [0, 1]."""
    levels: int = 0
    """The number of legal values, which if ordered are (i + 0.5) / levels. 0 if continuous or unevenly spaced."""
    conditional: bool = False
    """Whether the column can be inactive. It then holds 0.5, or 0 in a choice."""
    fidelity: bool = False
    """Whether it is the effort spent on a measurement, such as epochs. What counts is the outcome at its highest."""


def decode_columns(columns: Iterable[pb.Column]) -> tuple[Column, ...]:
    return tuple(Column(c.name, c.kind == pb.COLUMN_KIND_CHOICE, c.levels, c.conditional, c.fidelity) for c in columns)


def decode(data: bytes, *shape: int) -> Array:
    """Returns an array of its own, which the plugin may keep and modify."""
    return np.frombuffer(data, "<f8").astype(np.float64).reshape(shape or -1)


def decode_points(points: pb.Points, dim: int) -> Array:
    return decode(points.data, -1, dim)


def decode_masked(points: pb.Points, dim: int) -> tuple[Array, Mask]:
    """Returns points, and the mask of their inactive values."""
    x = decode_points(points, dim)
    if not points.inactive:
        return x, np.zeros(x.shape, np.bool_)
    return x, np.frombuffer(points.inactive, np.uint8).astype(np.bool_).reshape(x.shape)


def shaped(name: str, values: ArrayLike | None, *shape: int) -> Array:
    """Returns values in the given shape, from which theirs may differ only by axes of length 1."""
    if values is None:
        raise PluginError(f"{name} is None, want an array of shape {shape}")
    array = np.asarray(values, np.float64)
    if array.shape != shape and array.squeeze().shape != tuple(size for size in shape if size != 1):
        raise PluginError(f"{name} has the shape {array.shape}, want {shape}")
    return array.reshape(shape)


def encode(name: str, values: ArrayLike | None, *shape: int) -> bytes:
    return shaped(name, values, *shape).astype("<f8", copy=False).tobytes()


def encode_points(name: str, x: ArrayLike, dim: int, inactive: Mask | None = None) -> pb.Points:
    rows = len(np.atleast_2d(x))
    mask = b"" if inactive is None else shaped("inactive", inactive, rows, dim).astype(np.bool_).tobytes()
    return pb.Points(dim=dim, data=encode(name, x, rows, dim), inactive=mask)


def pair(method: str, answer: Any, names: str) -> tuple[Any, Any]:
    """Unpacks an answer of two arrays. One array of length 2 is not mistaken for it."""
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise PluginError(f"{method} must return the pair ({names}), not {type(answer).__name__}")
    return answer[0], answer[1]
