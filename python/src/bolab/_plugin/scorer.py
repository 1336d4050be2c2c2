"""Calls a prepared acquisition, and finds the derivatives of its scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bolab._plugin.arrays import Array, decode, encode, shaped
from bolab._plugin.differences import differentiate
from bolab._plugin.randomness import seed_globals
from bolab._proto import plugin_pb2 as pb

_LEAST_STD = 1e-12  # so that a formula may divide by it
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Scores:
    """Scores with their exact derivatives, each shaped like the argument that it belongs to."""

    value: ArrayLike
    d_mean: ArrayLike
    d_std: ArrayLike
    d_cov: ArrayLike | None = None


class Scorer:
    """Holds predictions as a table of shape (k, 2 + p, m): per objective the mean, the std and p covariances."""

    def __init__(self, function: Callable[..., Any], seed: int, scale: pb.Scale, gradients: bool) -> None:
        self._function, self._seed, self._scale, self._gradients = function, seed, scale, gradients
        self._exact: bool | None = None  # whether the function returns Scores, once that is known

    def score(self, predictions: Sequence[pb.Prediction]) -> pb.Scores:
        table = np.array([_decode(prediction) for prediction in predictions])
        m = table.shape[2]
        if self._exact is None:
            self._exact = isinstance(self._call(table), Scores)
        if not self._gradients:
            return pb.Scores(value=self._encode(self._values(table)))
        value, slopes = self._given(table) if self._exact else self._differences(table)
        partials = [
            pb.Partials(
                mean=encode("", rows[0], m), std=encode("", rows[1], m), cov=encode("", rows[2:].T, m, len(rows) - 2)
            )
            for rows in slopes
        ]
        return pb.Scores(value=self._encode(value), partials=partials)

    def _encode(self, value: Array) -> bytes:
        if self._scale == pb.SCALE_POSITIVE:
            # The textbook EI can round to just below 0, which the host would read as the logarithm of nearly 1.
            value = np.where((value < 0) & (value > -_ROUNDING), 0.0, value)
        return encode("the score", value, len(value))

    def _call(self, table: Array) -> Any:
        table = table[0].copy() if len(table) == 1 else table.copy()
        arguments = [table[..., 0, :], table[..., 1, :]]
        if table.shape[-2] > 2:
            arguments.append(table[..., 2:, :].swapaxes(-1, -2))
        seed_globals(self._seed)
        return self._function(*arguments)

    def _values(self, table: Array) -> Array:
        scores = self._call(table)
        return shaped("the score", scores.value if self._exact else scores, table.shape[2])

    def _given(self, table: Array) -> tuple[Array, Array]:
        (k, rows, m), scores = table.shape, self._call(table)
        objectives = (k,) if k > 1 else ()
        slopes = np.empty_like(table)
        slopes[:, 0] = shaped("d_mean", scores.d_mean, *objectives, m)
        slopes[:, 1] = shaped("d_std", scores.d_std, *objectives, m)
        if rows > 2:
            slopes[:, 2:] = shaped("d_cov", scores.d_cov, *objectives, m, rows - 2).swapaxes(-1, -2)
        return shaped("the score", scores.value, m), slopes

    def _differences(self, table: Array) -> tuple[Array, Array]:
        k, rows, m = table.shape
        # A score changes on the scale of the deviation. The other term keeps a step above rounding errors.
        steps = np.repeat(1e-5 * table[:, 1:2] + 1e-9 * (1 + np.abs(table[:, :1])), rows, axis=1)
        floors = np.full_like(table, -np.inf)
        floors[:, 1] = table[:, 1] / 2
        value, slopes = differentiate(
            lambda flat: self._values(flat.reshape(k, rows, -1)), *(a.reshape(-1, m) for a in (table, steps, floors))
        )
        return value, slopes.reshape(table.shape)


def _decode(prediction: pb.Prediction) -> Array:
    mean = decode(prediction.mean)
    cov = decode(prediction.cov, len(mean), -1)
    return np.concatenate([[mean, np.maximum(decode(prediction.std), _LEAST_STD)], cov.T])
