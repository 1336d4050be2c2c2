"""The partial derivatives of scores, by central differences."""

from collections.abc import Callable

import numpy as np

from bolab._plugin.arrays import Array

_CALL_SIZE = 1 << 20  # the most numbers to score at once


def differentiate(score: Callable[[Array], Array], table: Array, steps: Array, floors: Array) -> tuple[Array, Array]:
    """Scores the m columns of a table of q rows, and returns the (m,) scores and their (q, m) derivatives.

    No entry is moved below its floor. A call costs more than a point does, so
    the table and its shifted copies are scored together where they fit.
    """
    q, m = table.shape
    above, below = table + steps, np.maximum(table - steps, floors)
    slopes = np.empty((q, m))
    stride = max(1, _CALL_SIZE // (2 * table.size))
    for first in range(0, q, stride):
        rows = range(first, min(first + stride, q))
        copies = np.repeat(table[:, None], 1 + 2 * len(rows), axis=1)
        for i, row in enumerate(rows):
            copies[row, 2 * i + 1], copies[row, 2 * i + 2] = above[row], below[row]
        values = score(copies.reshape(q, -1)).reshape(-1, m)
        slopes[first : rows.stop] = values[1::2] - values[2::2]
    slopes /= above - below
    slopes[~np.isfinite(slopes)] = 0  # at the edge of the score's domain
    return values[0], slopes
