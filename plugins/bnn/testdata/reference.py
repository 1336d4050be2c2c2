"""Write reference.json: the linearised Laplace posterior of small networks, by numpy.

The Jacobian comes from complex steps, and the posterior from inverting the curvature.
"""

import json
from pathlib import Path

import numpy as np

COLUMNS, UNITS, NOISE = 2, 3, 0.02
SIZE = (COLUMNS + 2) * UNITS + 1


def output(weights: np.ndarray, points: np.ndarray) -> np.ndarray:
    inputs = np.column_stack([2 * points - 1, np.ones(len(points))])
    sums = inputs @ weights[: (COLUMNS + 1) * UNITS].reshape(COLUMNS + 1, UNITS)
    return (1 + sums**2) ** -0.5 @ weights[-UNITS - 1 : -1] + weights[-1]


def jacobian(weights: np.ndarray, points: np.ndarray) -> np.ndarray:
    return np.column_stack([output(weights + 1e-30j * e, points).imag / 1e-30 for e in np.eye(SIZE)])


def case(rows: int) -> dict[str, object]:
    rng = np.random.default_rng(rows)
    weights, centre, deviations = rng.normal(size=SIZE), rng.normal(size=SIZE), rng.uniform(0.3, 2, SIZE)
    x, at, y = rng.random((rows, COLUMNS)), rng.random((4, COLUMNS)), rng.normal(size=rows)
    known = np.where(np.arange(rows) % 3 == 0, rng.uniform(0.01, 0.5, rows), -1)
    precision, j, j_at = 1 / np.where(known < 0, NOISE, known), jacobian(weights, x), jacobian(weights, at)
    covariance = np.linalg.inv(j.T * precision @ j + np.diag(deviations**-2))
    shift = covariance @ (j.T @ (precision * (y - output(weights, x))) + (centre - weights) / deviations**2)
    arrays = {
        "Weights": weights,
        "Centre": centre,
        "Deviations": deviations,
        "X": x,
        "Y": y,
        "Known": known,
        "At": at,
        "Mean": output(weights, at) + j_at @ shift,
        "Cov": j_at @ covariance @ j_at.T,
        "Determined": 1 - np.diag(covariance) / deviations**2,
    }
    return {"Units": UNITS, "Noise": NOISE} | {name: a.ravel().tolist() for name, a in arrays.items()}


Path(__file__).with_name("reference.json").write_text(json.dumps([case(5), case(30)]) + "\n")
