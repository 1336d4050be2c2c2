"""Times a suggestion at 100 trials through bolab.Study, bolab.OptunaSampler and Optuna's GPSampler.

Each tool optimises Hartmann's function in six dimensions by itself. Over trials 96 to 105 they take turns, so that
other load weighs on all alike, and each is timed from its ask to the end of its tell. It needs the extra optuna-gp.
"""

import argparse
import math
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import optuna

import bolab

NAMES = [f"x{j}" for j in range(6)]
WELLS = [
    (1.0, (10, 3, 17, 3.5, 1.7, 8), (0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886)),
    (1.2, (0.05, 10, 17, 0.1, 8, 14), (0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991)),
    (3.0, (3, 3.5, 1.7, 10, 17, 8), (0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650)),
    (3.2, (17, 8, 0.05, 10, 0.1, 14), (0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381)),
]
PEER = "optuna GPSampler"


def hartmann(x: Sequence[float]) -> float:
    return -sum(
        depth * math.exp(-sum(a * (v - p) ** 2 for a, v, p in zip(scales, x, centre, strict=True)))
        for depth, scales, centre in WELLS
    )


def through_client(seed: int, path: Path | None = None) -> Callable[[], object]:
    parameters = {name: {"type": "float", "low": 0, "high": 1} for name in NAMES}
    study = bolab.Study(path, seed=seed, parameters=parameters, objectives={"y": "minimize"})
    return lambda: study.tell(trial := study.ask(), hartmann([trial[name] for name in NAMES]))


def through_optuna(sampler: Any) -> Callable[[], object]:
    study = optuna.create_study(sampler=sampler)
    return lambda: study.tell(trial := study.ask(), hartmann([trial.suggest_float(name, 0, 1) for name in NAMES]))


def measure(seed: int, folder: Path, times: dict[str, list[float]]) -> None:
    steps = {
        PEER: through_optuna(optuna.samplers.GPSampler(seed=seed)),
        "bolab.Study": through_client(seed),
        "bolab.Study, stored": through_client(seed, folder / f"{seed}.yaml"),
        "bolab.OptunaSampler": through_optuna(bolab.OptunaSampler(seed=seed)),
    }
    for step in steps.values():
        for _ in range(95):
            step()
    for _ in range(10):
        for name, step in steps.items():
            start = time.perf_counter()
            step()
            times.setdefault(name, []).append(1000 * (time.perf_counter() - start))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=range(5))
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    times: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for seed in parser.parse_args().seeds:
            measure(seed, Path(folder), times)
    print(f"{'':20} {'mean ms':>8} {'median':>8} {'least':>8}   speed-up of the mean")
    for name, own in times.items():
        mean, gain = statistics.mean(own), statistics.mean(times[PEER]) / statistics.mean(own)
        print(f"{name:20} {mean:8.1f} {statistics.median(own):8.1f} {min(own):8.1f}   {gain:.1f}")


if __name__ == "__main__":
    main()
