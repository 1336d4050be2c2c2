"""Peers as their users would script them, on the first k of f's two objectives and under its constraint."""

import random
from functools import partial

import numpy as np

REFERENCE = 3.0, 1.5


def _optuna(sampler, f, k, n, seed):
    import optuna

    def objective(trial):
        *y, c = f(trial.suggest_float("x0", 0, 1), trial.suggest_float("x1", 0, 1))
        trial.set_constraint("c", c)
        return y[:k]

    study = optuna.create_study(sampler=getattr(optuna.samplers, sampler)(seed=seed), directions=["minimize"] * k)
    study.optimize(objective, n)


optuna_tpe, optuna_gp = partial(_optuna, "TPESampler"), partial(_optuna, "GPSampler")


def botorch(f, k, n, seed):
    import torch
    from botorch.acquisition.analytic import LogConstrainedExpectedImprovement
    from botorch.acquisition.multi_objective.logei import qLogNoisyExpectedHypervolumeImprovement
    from botorch.acquisition.multi_objective.objective import IdentityMCMultiOutputObjective
    from botorch.fit import fit_gpytorch_mll
    from botorch.models import ModelListGP, SingleTaskGP
    from botorch.optim import optimize_acqf
    from gpytorch.mlls import SumMarginalLogLikelihood

    def measure(points):
        rows = [f(*point) for point in points.tolist()]
        return torch.tensor([[*(-y for y in row[:k]), row[2]] for row in rows], dtype=torch.double)

    torch.manual_seed(seed)
    x = torch.quasirandom.SobolEngine(2, scramble=True, seed=seed).draw(10, dtype=torch.double)
    y = measure(x)
    while len(y) < n:
        model = ModelListGP(*(SingleTaskGP(x, y[:, [j]]) for j in range(k + 1)))
        fit_gpytorch_mll(SumMarginalLogLikelihood(model.likelihood, model))
        rest = {"X_baseline": x, "constraints": [lambda samples: samples[..., k]], "prune_baseline": True}
        if k == 1:
            acquisition = LogConstrainedExpectedImprovement(model, y[y[:, 1] <= 0, 0].max(), 0, {1: (None, 0.0)})
        else:
            both, reference = IdentityMCMultiOutputObjective([0, 1]), [-value for value in REFERENCE]
            acquisition = qLogNoisyExpectedHypervolumeImprovement(model, reference, objective=both, **rest)
        square = torch.tensor([[0, 0], [1, 1]], dtype=torch.double)
        best, _ = optimize_acqf(acquisition, square, q=1, num_restarts=10, raw_samples=512)
        x, y = torch.cat([x, best]), torch.cat([y, measure(best)])


def ax(f, k, n, seed):
    from ax import Client, RangeParameterConfig

    client = Client(random_seed=seed)
    client.configure_experiment([RangeParameterConfig(name, (0, 1), "float") for name in ("x0", "x1")])
    if k == 1:
        client.configure_optimization("-loss0", ["c0 <= 0"])
    else:
        bounds = [f"loss0 <= {REFERENCE[0]}", f"loss1 <= {REFERENCE[1]}", "c0 <= 0"]
        client.configure_optimization("-loss0, -loss1", bounds)
    for _ in range(n):
        for trial, point in client.get_next_trials(1).items():
            *y, c = f(point["x0"], point["x1"])
            client.complete_trial(trial, {f"loss{j}": y[j] for j in range(k)} | {"c0": c})


def neps(f, algorithm, n, seed):
    """Minimises f(a, b, epochs)."""
    import neps
    import torch

    class Space(neps.PipelineSpace):
        x0, x1, epochs = neps.Float(0, 1), neps.Float(0, 1), neps.IntegerFidelity(1, 27)

    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)
    optimizer = neps.AskAndTell(getattr(neps.algorithms, "hyperband" if algorithm == "auto" else algorithm)(Space()))
    for _ in range(n):
        trial = optimizer.ask()
        optimizer.tell(trial, f(trial.config["x0"], trial.config["x1"], trial.config["epochs"]))
