"""The transformation of an outcome that a model predicts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bolab._plugin.arrays import Array


class Warp(NamedTuple):
    """Maps inputs[i] to outputs[i], with straight lines between them and past both ends. Empty, it changes nothing."""

    inputs: Array
    outputs: Array

    def apply(self, y: ArrayLike) -> Array:
        """Maps outcomes to the model's scale."""
        return _interpolate(self.inputs, self.outputs, y)

    def undo(self, z: ArrayLike) -> Array:
        """Maps values on the model's scale to one that is linear in the user's units."""
        return _interpolate(self.outputs, self.inputs, z)


def _interpolate(source: Array, target: Array, values: ArrayLike) -> Array:
    x = np.array(values, np.float64)
    if len(source) == 0:
        return x
    i = np.clip(np.searchsorted(source, x) - 1, 0, len(source) - 2)
    return np.asarray(target[i] + (x - source[i]) / np.diff(source)[i] * np.diff(target)[i])
