"""Writes reference.json: the acquisitions and their derivatives, from their definitions at 120 digits."""

import json
from collections.abc import Callable
from pathlib import Path

import mpmath as mp

mp.mp.dps = 120
BEST, XI, BETA = 0.25, 0.125, 9
ZS = [30, 8, 3, 1, 0.1, 0, -0.5, -1, -2.5, -3.999, -4.001, -5, -7, -12, -25, -36, -39, -50, -1e3, -1e6, -1e12]


def log_ei(mean: mp.mpf, std: mp.mpf) -> mp.mpf:
    z = (BEST - XI - mean) / std
    return mp.log(std * (mp.npdf(z) + z * mp.ncdf(z)))


def log_pi(mean: mp.mpf, std: mp.mpf) -> mp.mpf:
    return mp.log(mp.ncdf((BEST - XI - mean) / std))


def positive(log: Callable[[mp.mpf, mp.mpf], mp.mpf]) -> Callable[[mp.mpf, mp.mpf], mp.mpf]:
    """A score below exp(-700) is given as its logarithm."""
    return lambda mean, std: mp.exp(log(mean, std)) if log(mean, std) >= -700 else log(mean, std)


def ucb(mean: mp.mpf, std: mp.mpf) -> mp.mpf:
    return mp.sqrt(BETA) * std - mean


def main() -> None:
    rows = []
    for name, f in {"ei": positive(log_ei), "logei": log_ei, "pi": positive(log_pi), "ucb": ucb}.items():
        for std in (2.0**-20, 1.5):
            for z in ZS:
                at = (BEST - XI - z * std, std)
                values = [float(mp.diff(f, at, order)) for order in ((0, 0), (1, 0), (0, 1))]
                rows.append(json.dumps({"name": name, "mean": at[0], "std": std, "want": values}))
    Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(rows) + "\n]\n")


if __name__ == "__main__":
    main()
