"""Writes reference.json: scikit-learn's Gaussian process at fixed hyperparameters."""

import json
from pathlib import Path

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern

ROWS, QUERIES, LEVELS = 37, 5, 3
SCALES = [0.3, 0.8, 1.7, 1.2]  # three numeric columns, then a choice
VARIANCE = 1.9


def one_hot(x: np.ndarray) -> np.ndarray:
    """Puts different choices at a distance of 1."""
    return np.hstack([x[:, :-1], np.eye(LEVELS)[x[:, -1].astype(int)] / np.sqrt(2)])


def main() -> None:
    rng = np.random.default_rng(0)
    points = np.hstack([rng.random((ROWS + QUERIES, 3)), rng.integers(LEVELS, size=(ROWS + QUERIES, 1))])
    x, queries = points[:ROWS], points[ROWS:]
    y = np.sin(5 * x[:, 0]) + x[:, 1] ** 2 + 0.3 * x[:, 3] + 0.05 * rng.standard_normal(ROWS)
    noise = 10 ** rng.uniform(-4, -1, ROWS)
    scales = SCALES[:-1] + SCALES[-1:] * LEVELS
    kernels = {"rbf": RBF(scales)} | {f"matern{k}2": Matern(scales, nu=k / 2) for k in (1, 3, 5)}
    cases = {}
    for name, kernel in kernels.items():
        prior = ConstantKernel(VARIANCE) * kernel
        weights = np.linalg.solve(prior(one_hot(x)) + np.diag(noise), np.ones(ROWS))
        constant = weights @ y / weights.sum()  # generalised least squares
        model = GaussianProcessRegressor(prior, alpha=noise, optimizer=None).fit(one_hot(x), y - constant)
        mean, cov = model.predict(one_hot(queries), return_cov=True)
        cases[name] = {
            "mean": (mean + constant).tolist(),
            "cov": cov.ravel().tolist(),
            "logLikelihood": model.log_marginal_likelihood_value_,
        }
    data = {"x": x, "y": y, "noise": noise, "queries": queries, "scales": np.array(SCALES)}
    reference = {name: values.ravel().tolist() for name, values in data.items()}
    text = json.dumps({**reference, "variance": VARIANCE, "levels": LEVELS, "kernels": cases})
    Path(__file__).with_suffix(".json").write_text(text + "\n")


if __name__ == "__main__":
    main()
