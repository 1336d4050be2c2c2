import csv
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def binary(tmp_path_factory):
    """The bolab command: BOLAB_BINARY, or one built from this clone."""
    if path := os.environ.get("BOLAB_BINARY"):
        return Path(path).absolute()
    folder = tmp_path_factory.mktemp("bin")
    subprocess.run(["go", "build", "-o", f"{folder}{os.sep}", "./cmd/bolab"], cwd=ROOT, check=True)
    return next(folder.iterdir())


class Lab:
    """A folder in which to write plugins and run experiments."""

    def __init__(self, binary, folder):
        self.binary, self.folder = binary, folder

    def plugin(self, source, name="mine.py"):
        (self.folder / name).write_text("import bolab\nimport numpy as np\n" + textwrap.dedent(source))
        return name

    def run(self, *arguments, **environment):
        environment = {**os.environ, "BOLAB_PYTHON": sys.executable, **environment}
        return subprocess.run(
            [self.binary, *arguments], cwd=self.folder, env=environment, capture_output=True, text=True
        )

    def bench(self, methods, problem="branin", out="out", workers=1, **keys):
        experiment = {"seeds": 1, "budget": 20, "problems": [problem], "methods": methods, **keys}
        (self.folder / "experiment.yaml").write_text(json.dumps(experiment, indent=1))
        return self.run("bench", "experiment.yaml", "--out", out, "--workers", str(workers), "--no-report")

    def trials(self, methods, problem="branin", out="out", **keys):
        """Runs an experiment that must succeed, and returns the rows of each method."""
        done = self.bench(methods, problem, out, **keys)
        assert done.returncode == 0, done.stderr
        return {name: [row for row in self.rows(out) if row["method"] == name] for name in methods}

    def rows(self, out="out"):
        with (self.folder / out / "trials.csv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def lab(binary, tmp_path):
    return Lab(binary, tmp_path)
