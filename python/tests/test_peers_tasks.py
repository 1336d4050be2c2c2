"""Peers on constraints, several objectives and a fidelity. Each test skips unless its peer is installed."""

import json
import os
import subprocess
import sys
from pathlib import Path

import native_tasks
import pytest
from test_peers import SEED, needing, served, valley

import bolab

SQUARE = {"a": bolab.Float(0, 1), "b": bolab.Float(0, 1)}


def trade(a, b):
    """Two objectives and a constraint."""
    print("at", float(a), float(b))
    return valley(a, b), 1 - a + b * b, 0.8 - a - b


def curve(a, b, epochs):
    print("at", float(a), float(b), round(epochs))
    return valley(a, b) + 1 / round(epochs)


def serve(task):
    two, references = {"y0": "minimize", "y1": "minimize"}, dict(zip(["y0", "y1"], native_tasks.REFERENCE, strict=True))
    problems = {
        1: bolab.problem(lambda setting: trade(**setting)[::2], SQUARE, constraints=["c"]),
        2: bolab.problem(lambda setting: trade(**setting), SQUARE, two, references=references, constraints=["c"]),
        "fidelity": bolab.problem(
            lambda setting: curve(**setting), SQUARE | {"epochs": bolab.Int(1, 27)}, fidelity="epochs"
        ),
    }
    bolab.serve(problems[task])


@pytest.fixture(autouse=True)
def _as_in_a_plugin(monkeypatch):
    for library in ("OMP", "MKL", "OPENBLAS"):
        monkeypatch.setenv(f"{library}_NUM_THREADS", "1")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def native(call):
    script = f"from native_tasks import *; from test_peers_tasks import curve, trade; {call}"
    lines = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    return [tuple(map(float, line.split()[1:])) for line in lines if line.startswith("at ")]


def bench(lab, optimizer, task, budget, **keys):
    problem = lab.plugin(f"from test_peers_tasks import serve; serve({task!r})")
    methods, seeds = {"peer": {"optimizer": optimizer}}, {"from": SEED, "count": 1}
    done = lab.bench(methods, {"plugin": problem}, budget=budget, seeds=seeds, **keys)
    assert done.returncode == 0, done.stderr
    (run,) = lab.folder.glob("out/runs/*/*.json")
    asked = [tuple(trial["parameters"].values()) for trial in json.loads(run.read_text())["trials"]]
    assert len(asked) == budget
    return asked


@pytest.mark.parametrize("objectives", [1, 2])
@pytest.mark.parametrize(
    ("name", "loop", "n"),
    [
        pytest.param("optuna-tpe", "optuna_tpe", 25, marks=needing("optuna-tpe")),
        pytest.param("optuna-gp", "optuna_gp", 13, marks=needing("optuna-gp")),
        pytest.param("botorch", "botorch", 11, marks=needing("botorch")),
        pytest.param("ax", "ax", 6, marks=needing("ax")),
    ],
)
def test_asks_for_the_native_points_under_a_constraint(lab, name, loop, n, objectives):
    assert bench(lab, served(name), objectives, n) == native(f"{loop}(trade, {objectives}, {n}, {SEED})")


@needing("neps")
@pytest.mark.parametrize("algorithm", ["auto", "asha"])
def test_neps_asks_for_the_native_points_and_is_charged_only_for_what_a_promotion_adds(lab, algorithm):
    asked = bench(lab, served("neps") | {"algorithm": algorithm}, "fidelity", 45)
    assert asked == native(f"neps(curve, {algorithm!r}, 45, {SEED})")
    reached, costs = {}, []
    for a, b, epochs in asked:
        costs.append(epochs - reached.get((a, b), 0))
        reached[a, b] = epochs
    assert len(reached) < 35
    assert [float(row["cost"]) for row in lab.rows()] == costs


@needing("neps")
def test_neps_takes_batches_and_others_points_with_a_fidelity(lab):
    asked = bench(lab, served("neps") | {"algorithm": "async_hb"}, "fidelity", 40, batch=4, initial=4)
    assert len(set(asked)) == 40
    assert {epochs for _, _, epochs in asked[4:]} == {1, 3, 9, 27}
