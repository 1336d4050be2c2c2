"""Each test of a peer skips unless its extra is installed."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import native
import numpy as np
import pytest
from conftest import ROOT

import bolab.peers

SEED = 3
# Each peer's own loop, and enough evaluations to take it a few steps past its starting points.
NATIVE = {
    "optuna-gp": (partial(native.optuna, sampler="GPSampler"), 14),
    "optuna-tpe": (partial(native.optuna, sampler="TPESampler"), 30),
    "botorch": (native.botorch, 13),
    "ax": (native.ax, 8),
    "smac-gp": (partial(native.smac, facade="BlackBoxFacade"), 8),
    "smac-rf": (partial(native.smac, facade="HyperparameterOptimizationFacade"), 16),
    "skopt-gp": (partial(native.skopt, model="GP"), 13),
    "skopt-rf": (partial(native.skopt, model="RF"), 13),
    "hebo": (native.hebo, 6),
    "vizier": (native.vizier, 3),
    "egobox": (native.egobox, 9),
    "neps": (native.neps, 5),
}
INSTALLED = {component.name for component in bolab.peers.components() if component.version != "not installed"}


def needing(name):
    return pytest.mark.skipif(name not in INSTALLED, reason=f"{name} is not installed")


PEERS = [pytest.param(name, marks=needing(name)) for name in NATIVE]


def served(name):
    return {"plugin": str(ROOT / "python/peers"), "name": name}


def valley(a, b):
    return (a - 0.3) * (a - 0.3) + 5 * (b - a * a - 0.5) * (b - a * a - 0.5)


def print_native(name, n, batch):
    def f(a, b):
        print("value", float(valley(a, b)))
        return valley(a, b)

    NATIVE[name][0](f, n, SEED, **({"batch": batch} if batch > 1 else {}))


CURVES = [*((name, n, 1) for name, (_, n) in NATIVE.items()), ("egobox", 15, 5), ("hebo", 10, 5)]


@pytest.mark.parametrize(("name", "n", "batch"), [pytest.param(*curve, marks=needing(curve[0])) for curve in CURVES])
def test_gives_the_native_curve(lab, name, n, batch, monkeypatch):
    """On the unit square no coordinate is rescaled, so with the host's one thread every bit agrees."""
    for library in ("OMP", "MKL", "OPENBLAS", "RAYON"):
        monkeypatch.setenv(f"{library}_NUM_THREADS", "1")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONHASHSEED", "0")  # SMAC iterates over a set
    script = f"import test_peers; test_peers.print_native({name!r}, {n}, {batch})"
    lines = subprocess.check_output([sys.executable, "-c", script], cwd=lab.folder, text=True).splitlines()
    want = [float(line.split()[1]) for line in lines if line.startswith("value ")]

    problem = lab.plugin("""
        from test_peers import valley
        square = {"a": bolab.Float(0, 1), "b": bolab.Float(0, 1)}
        bolab.serve(bolab.problem(lambda setting: valley(**setting), square))
    """)
    methods, seeds = {name: {"optimizer": served(name)}}, {"from": SEED, "count": 1}
    rows = lab.trials(methods, {"plugin": problem}, budget=n, batch=batch, seeds=seeds)[name]
    assert [float(row["value"]) for row in rows] == want


MIXED = """
    calls = []

    def mixed(setting):
        calls.append(setting)
        if len(calls) in (3, 7):
            raise bolab.TrialError("no result")
        return (setting["x"] - 1) ** 2 + setting["n"] + (setting["kind"] != "b") + np.log(setting["size"])

    bolab.serve(bolab.problem(mixed, {
        "x": bolab.Float(-2, 3), "n": bolab.Int(1, 6), "kind": bolab.Choice("abc"), "fixed": bolab.Int(2, 2),
        "size": bolab.Int(1, 100, log=True), "extra": bolab.Float(0, 1, when='kind == "a"'),
    }))
"""


@pytest.mark.parametrize("name", PEERS)
def test_takes_mixed_spaces_batches_failures_and_others_points(lab, name):
    budget = 8 if name == "vizier" else 16
    problem = {"plugin": lab.plugin(MIXED)}
    rows = lab.trials({name: {"optimizer": served(name)}}, problem, budget=budget, batch=4, initial=4)[name]
    assert [row["state"] for row in rows] == ["failed" if i in (2, 6) else "complete" for i in range(budget)]
    assert len({row["value"] for row in rows[-4:]}) == 4, "a batch repeats itself"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        pytest.param("ax", {}, marks=needing("ax")),
        pytest.param("smac-rf", {"deterministic": False}, marks=needing("smac-rf")),
    ],
)
def test_recommends_a_trial_of_its_own_without_changing_the_run(lab, name, options):
    methods, problem = {name: {"optimizer": served(name) | options}}, {"function": "sphere", "dim": 1, "noise": 4}
    own, measured = (
        lab.trials(methods, problem, budget=14, scored_on=rule)[name] for rule in ("recommendation", "measurement")
    )
    assert [row["value"] for row in own] == [row["value"] for row in measured]
    assert [row["best"] for row in own] != [row["best"] for row in measured]


@needing("botorch")
def test_botorch_model_guides_a_search(lab):
    methods = {"model": {"surrogate": served("botorch"), "acquisition": "logei"}}
    assert float(lab.trials(methods, budget=30)["model"][-1]["regret"]) < 0.2


@needing("botorch")
def test_botorch_model_has_true_gradients():
    from bolab.peers._botorch import Model

    x = np.column_stack([np.random.default_rng(0).random((12, 2)), np.arange(12) % 3])
    columns = bolab.Column("a"), bolab.Column("b"), bolab.Column("c", choice=True, levels=3)
    model, at, step = Model(), np.array([[0.2, 0.9, 1], [0.6, 0.1, 2]]), np.array([0, 1e-5, 0])
    model.fit(x, np.sin(6 * x[:, 1]) + x[:, 0] + x[:, 2], bolab.Data(columns, np.zeros(x.shape, bool)))
    want = np.subtract(model.predict(at + step), model.predict(at - step)) / 2e-5
    np.testing.assert_allclose(np.array(model.gradients(at))[:, :, 1], want, rtol=1e-3, atol=1e-6)


def test_names_the_extra_of_a_missing_peer(lab):
    name = next(name for name in ("hebo", "vizier", "ax") if name not in INSTALLED)
    done = lab.bench({"peer": {"optimizer": served(name)}})
    assert done.returncode == 2
    assert f"pip install './python[{name}]'" in done.stderr
    assert "Traceback" not in done.stderr


@needing("optuna-tpe")
def test_is_found_by_name_on_the_plugin_path(lab, monkeypatch):
    monkeypatch.setenv("BOLAB_PLUGIN_PATH", str(Path(sys.executable).parent))
    assert len(lab.trials({"tpe": {"optimizer": "optuna-tpe"}})["tpe"]) == 20
