"""Writes reference.json: what SciPy makes of some samples. Run it in this folder."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats
from statsmodels.stats.multitest import multipletests

rng = np.random.default_rng(1000)


def wilcoxon(n: int, kind: str) -> dict[str, Any]:
    """The sizes lie on both sides of those at which SciPy changes its method."""
    y = rng.integers(0, 100, n)
    signs = rng.choice([-1, 1], n, p=[0.7, 0.3])
    differences = {
        "plain": signs * rng.permutation(np.arange(1, n + 1)),
        "one-sided": np.arange(1, n + 1),
        "zero": signs * np.arange(n),
        "ties": signs * rng.integers(1, 4, n),
        "both": signs * rng.integers(0, 4, n),
    }[kind]
    x = y + differences
    test = stats.wilcoxon(x, y)
    above = stats.wilcoxon(x, y, alternative="greater").statistic
    below = stats.wilcoxon(y, x, alternative="greater").statistic
    effect = (below - above) / (below + above)
    return {"x": x.tolist(), "y": y.tolist(), "statistic": test.statistic, "p": test.pvalue, "effect": effect}


def friedman(n: int, k: int, levels: int) -> dict[str, Any]:
    blocks = rng.integers(0, levels, (n, k)) + np.arange(k) * levels // (2 * k)
    test = stats.friedmanchisquare(*blocks.T)
    q = stats.studentized_range.ppf(0.95, k, np.inf) / np.sqrt(2)
    return {
        "blocks": blocks.tolist(),
        "ranks": stats.rankdata(blocks, axis=1).mean(axis=0).tolist(),
        "statistic": test.statistic,
        "p": test.pvalue,
        "critical": q * np.sqrt(k * (k + 1) / (6 * n)),
    }


def holm(ps: list[float]) -> dict[str, Any]:
    return {"ps": ps, "adjusted": multipletests(ps, method="holm")[1].tolist()}


def median(n: int) -> dict[str, Any]:
    interval = stats.bootstrap((np.arange(n),), np.median, n_resamples=100_000, method="percentile", rng=rng)
    return {"n": n, "low": interval.confidence_interval.low, "high": interval.confidence_interval.high}


kinds = ["plain", "one-sided", "zero", "ties", "both"]
cases = {
    "wilcoxon": [wilcoxon(n, kind) for n in [2, 5, 10, 13, 14, 50, 51, 120] for kind in kinds],
    "friedman": [friedman(*shape) for shape in [(2, 3, 9), (5, 7, 1000), (10, 4, 3), (40, 12, 6), (3, 100, 50)]],
    "holm": [holm(ps) for ps in [[0.03], [0.01, 0.04, 0.03, 0.005], [0.02, 0.6, 0.02, 1, 0, 0.4]]],
    "median": [median(n) for n in [2, 3, 5, 7, 10, 17, 20, 31, 101]],
}
Path("reference.json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")
