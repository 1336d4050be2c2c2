"""Runs `bolab bench` as a user would, and reads its times."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CLONE = Path(__file__).resolve().parents[3]
STEPS = 20

Experiment = dict[str, Any]
Table = Iterator[list[str]]
"""Rows, of which the first is the header."""


def pinned(cores: int) -> list[str]:
    """Returns the start of a command that may use only so many cores."""
    return ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))]


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def after(n: int, problem: dict[str, Any], method: dict[str, Any], seeds: int = 3, **keys: Any) -> Experiment:
    """Returns an experiment that takes STEPS steps after n starting points."""
    return {"seeds": seeds, "initial": n, "budget": n + STEPS, "problems": [problem], "methods": {"m": method}, **keys}


def as_plugin(peer: str) -> dict[str, Any]:
    """Returns the method that is another tool."""
    return {"optimizer": {"plugin": str(CLONE / "python/peers"), "name": peer}}


@dataclass
class Outcome:
    seconds: float
    """Of the whole process."""
    runs: list[list[dict[str, Any]]]
    """Each run's trials."""

    def step_ms(self) -> float:
        return 1000 * statistics.fmean(trial["suggesting"] for trials in self.runs for trial in trials[-STEPS:])


class Bolab:
    """The clone's own build, or the program that BOLAB_BINARY names."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._benches = folder, 0
        self.binary = os.environ.get("BOLAB_BINARY") or str(folder / "bolab")
        if not os.environ.get("BOLAB_BINARY"):
            subprocess.run(["go", "build", "-o", self.binary, "./cmd/bolab"], cwd=CLONE, check=True)

    def bench(self, experiment: Experiment, cores: int = 1, workers: int = 1, report: bool = False) -> Outcome:
        start = time.perf_counter()
        with self._running(experiment, cores, workers, report) as (_, out):
            pass
        seconds = time.perf_counter() - start
        return Outcome(seconds, [json.loads(path.read_text())["trials"] for path in sorted(out.glob("runs/*/*.json"))])

    def peak_megabytes(self, experiment: Experiment) -> float:
        """Adds up the peak resident memory of the host and of each plugin, so shared pages count several times."""
        peaks: dict[int, int] = {}
        with self._running(experiment, cores=2, workers=1, report=False) as (process, _):
            while process.poll() is None:
                peaks.update(_peak_kilobytes(process.pid))
        return sum(peaks.values()) * 1024 / 1e6

    @contextlib.contextmanager
    def _running(
        self, experiment: Experiment, cores: int, workers: int, report: bool
    ) -> Iterator[tuple["subprocess.Popen[bytes]", Path]]:
        self._benches += 1
        out = self._folder / str(self._benches)
        file, log = out.with_suffix(".yaml"), out.with_suffix(".log")
        file.write_text(json.dumps(experiment))
        command = [*pinned(cores), self.binary, "bench", str(file), "--out", str(out), "--workers", str(workers)]
        command += [] if report else ["--no-report"]
        environment = {**os.environ, "BOLAB_PYTHON": sys.executable}
        with log.open("w") as sink, subprocess.Popen(command, stdout=sink, stderr=sink, env=environment) as process:
            yield process, out
        if process.returncode:
            sys.exit(log.read_text())


def _peak_kilobytes(pid: int) -> Iterator[tuple[int, int]]:
    """Yields the peak of a process and of each descendant that is still alive."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                yield pid, int(line.split()[1])
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from _peak_kilobytes(int(child))
