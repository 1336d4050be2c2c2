"""The comparisons with other tools."""

import re
import statistics
import subprocess
import sys
from typing import Any

import peer
import yaml
from harness import CLONE, Bolab, Experiment, Table, after, as_plugin, figure, pinned

SIZES = (6, 25), (6, 100), (20, 200), (6, 500), (6, 1000), (6, 2000)
FOREST = {"surrogate": "randomforest", "acquisition": "ei"}


def suggestion(bolab: Bolab) -> Table:
    """Milliseconds for a suggestion by the default method."""
    return _beside(bolab, {}, [("optuna-gp", 1), ("optuna-gp", 2), ("egobox", 1), ("egobox", 2)])


def forest(bolab: Bolab) -> Table:
    """Milliseconds for a suggestion by randomforest and ei."""
    return _beside(bolab, FOREST, [("skopt-rf", 1), ("smac-rf", 1)])


def _beside(bolab: Bolab, method: dict[str, Any], peers: list[tuple[str, int]]) -> Table:
    """A peer is stopped once it cannot be the fastest."""
    yield ["d, n", "bolab, 1 core", "2 cores", *(f"{name}, {cores}" for name, cores in peers), "Ratio"]
    for dim, n in SIZES:
        own = [bolab.bench(after(n, peer.levy(dim), method), cores) for cores in (1, 2)]
        cells, fastest = [], 60_000.0
        for name, cores in peers:
            ms = peer.step_ms(name, bolab.binary, own[0].runs[0][:n], cores, fastest)
            cells.append(figure(ms) if ms else "slower")
            fastest = min(fastest, ms or fastest)
        yield [f"{dim}, {n}", *(figure(o.step_ms()) for o in own), *cells, figure(fastest / own[0].step_ms())]


def _yardstick(method: dict[str, Any], seeds: int) -> Experiment:
    experiment = yaml.safe_load((CLONE / "experiments/yardstick.yaml").read_text())
    return {**experiment, "seeds": seeds, "methods": {"m": method}}


def yardstick(bolab: Bolab) -> Table:
    """Seconds for a seed of the yardstick on one core: bolab's whole process and report, a peer's suggestions alone."""
    yield ["Method", "Seeds", "Seconds", "Times bolab's"]
    own = bolab.bench(_yardstick({}, 10), report=True).seconds / 10
    yield ["default", "10", figure(own), ""]
    for name in "optuna-gp", "egobox":
        runs = bolab.bench(_yardstick(as_plugin(name), 1)).runs
        seconds = sum(trial["suggesting"] for trials in runs for trial in trials)
        yield [name, "1", figure(seconds), figure(seconds / own)]


def workers(bolab: Bolab) -> Table:
    """Seconds for 10 seeds of the yardstick, as the median of three turns."""
    yield ["One worker on one core", "Two on two", "Ratio"]
    turns = [[bolab.bench(_yardstick({}, 10), count, count).seconds for count in (1, 2)] for _ in range(3)]
    one, two = map(statistics.median, zip(*turns, strict=True))
    yield [figure(one), figure(two), figure(one / two)]


def memory(bolab: Bolab) -> Table:
    """Peak memory of the host and its plugins together, in megabytes."""
    yield ["n", "Memory"]
    for n in 100, 2000:
        yield [str(n), figure(bolab.peak_megabytes(after(n, peer.levy(6), {}, seeds=1)))]


_MATRIX = "import numpy; x = numpy.random.rand(1000, 1000); a = numpy.asfortranarray(x @ x.T + 1000 * numpy.eye(1000))"
_LIBRARIES = {
    "OpenBLAS, in SciPy": ("from scipy.linalg.lapack import dpotrf", "dpotrf(a, lower=1, clean=0)"),
    "MKL, in PyTorch": ("import torch; a = torch.from_numpy(a); u = a.clone()", "torch.linalg.cholesky(a, out=u)"),
}


def cholesky(_: Bolab) -> Table:
    """Milliseconds to copy and factorise a matrix of order 1,000 on one core, as the best of five means of 20."""
    yield ["Library", "Time", "Times bolab's"]
    go = ["go", "test", "./internal/linalg", "-run=^$", "-bench=Cholesky$/^1000$/done=0", "-benchtime=20x", "-count=5"]
    printed = subprocess.check_output([*go, "-exec", " ".join(pinned(1))], cwd=CLONE, text=True)
    own = min(map(float, re.findall(r"(\d+) ns/op", printed))) / 1e6
    yield ["bolab", figure(own), ""]
    for name, (setup, call) in _LIBRARIES.items():
        timeit = [sys.executable, "-m", "timeit", "-n20", "-r5", "-umsec", "-s", _MATRIX, "-s", setup, call]
        ms = float(subprocess.check_output([*pinned(1), *timeit], text=True).split("5: ")[1].split()[0])
        yield [name, figure(ms), figure(ms / own)]
