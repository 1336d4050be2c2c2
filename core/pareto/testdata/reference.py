"""Writes reference.json: hypervolumes by Optuna's implementation of the WFG algorithm."""

import json
from pathlib import Path

import numpy as np
from optuna._hypervolume import compute_hypervolume

rng = np.random.default_rng(0)
cases = []
for dim in range(2, 8):
    for digits in (1, 4):  # One digit makes ties.
        points = np.abs(rng.normal(size=(40, dim)))
        points *= rng.uniform(1, 1.2, size=(40, 1)) / np.linalg.norm(points, axis=1, keepdims=True)
        points = (points - 0.5).round(digits)
        reference = rng.uniform(0.4, 0.9, size=dim).round(digits)
        want = compute_hypervolume(points[(points < reference).all(axis=1)], reference)
        cases.append(json.dumps({"points": points.tolist(), "reference": reference.tolist(), "want": want}))
Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(cases) + "\n]\n")
