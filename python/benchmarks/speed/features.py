"""The cost of each feature, at a usual size and at ten times that."""

from typing import Any

from harness import Bolab, Table, after, as_plugin, figure

SIZES = 60, 600
PLAIN = {"function": "bbob15", "dim": 5}
NOISY = {**PLAIN, "noise": {"iqr": 0.05}}

# A name, a problem, a method, and further keys of the experiment.
CASES: list[tuple[str, dict[str, Any], dict[str, Any], dict[str, Any]]] = [
    ("default", PLAIN, {}, {}),
    ("12 inputs", {**PLAIN, "dim": 12}, {}, {}),
    ("100 inputs", {"function": "ackley", "dim": 100, "shift": True}, {}, {}),
    ("noise", NOISY, {}, {}),
    ("batches of 10", PLAIN, {}, {"batch": 10}),
    ("batches of 10, noise", NOISY, {}, {"batch": 10}),
    ("failures", {**PLAIN, "failures": 0.2}, {}, {}),
    ("2 constraints", {"function": "gramacy"}, {}, {}),
    ("4 constraints, steps", {"function": "pressure_vessel"}, {}, {}),
    ("2 objectives", {"function": "zdt3"}, {}, {}),
    ("4 objectives", {"function": "dtlz2", "num_objectives": 4}, {}, {}),
    ("8 objectives", {"function": "dtlz2", "dim": 10, "num_objectives": 8}, {}, {}),
    ("choices and integers", {"function": "hartmann6_mixed"}, {}, {}),
    ("conditionals", {"function": "selection"}, {}, {}),
    ("fidelity", {"function": "hartmann6_mf"}, {}, {}),
    ("prior", {**PLAIN, "prior": "good"}, {}, {}),
    ("`cost_aware`", {**PLAIN, "cost_ratio": 100}, {"cost_aware": True}, {}),
    ("`trust_region`", PLAIN, {"trust_region": True}, {}),
    *(
        (f"`gp` + `{name}`", PLAIN, {"surrogate": "gp", "acquisition": name}, {})
        for name in ("ei", "logei", "pi", "ucb", "thompson", "mes", "kg")
    ),
    *(
        (f"`{name}` + `ei`", PLAIN, {"surrogate": name, "acquisition": "ei"}, {})
        for name in ("sparsegp", "randomforest", "cart", "bnn")
    ),
    *((f"`{name}`", PLAIN, {"optimizer": name}, {}) for name in ("tpe", "cmaes")),
]


# Optuna has no counterpart of the other cases, or takes minutes for them.
BESIDE_OPTUNA = {
    *("default", "12 inputs", "100 inputs", "noise", "batches of 10", "2 constraints", "4 constraints, steps"),
    *("2 objectives", "choices and integers", "conditionals"),
}


def table(bolab: Bolab) -> Table:
    """Milliseconds for a suggestion on one core, by the default method unless another is named."""
    yield ["Feature", *(f"n = {n}" for n in SIZES), f"optuna-gp, n = {SIZES[0]}", "Ratio"]
    for name, problem, method, keys in CASES:
        times = [bolab.bench(after(n, problem, method, 2, **keys)).step_ms() for n in SIZES]
        if name in BESIDE_OPTUNA:
            other = bolab.bench(after(SIZES[0], problem, as_plugin("optuna-gp"), 1, **keys)).step_ms()
            times += [other, other / times[0]]
        yield [name, *map(figure, times), "", ""][:5]
