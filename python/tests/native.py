"""Each peer as its own users would script it, minimising f on the unit square for n evaluations."""

import random
import tempfile
from pathlib import Path

import numpy as np


def optuna(f, n, seed, sampler):
    import optuna

    study = optuna.create_study(sampler=getattr(optuna.samplers, sampler)(seed=seed))
    study.optimize(lambda trial: f(trial.suggest_float("x0", 0, 1), trial.suggest_float("x1", 0, 1)), n)


def botorch(f, n, seed):
    import torch
    from botorch.acquisition.analytic import LogExpectedImprovement
    from botorch.fit import fit_gpytorch_mll
    from botorch.models import SingleTaskGP
    from botorch.optim import optimize_acqf
    from gpytorch.mlls import ExactMarginalLogLikelihood

    torch.manual_seed(seed)
    x = torch.quasirandom.SobolEngine(2, scramble=True, seed=seed).draw(10, dtype=torch.double)
    y = [[-f(*point)] for point in x.tolist()]
    while len(y) < n:
        model = SingleTaskGP(x, torch.tensor(y, dtype=torch.double))
        fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
        acquisition = LogExpectedImprovement(model, torch.tensor(y, dtype=torch.double).max())
        square = torch.tensor([[0, 0], [1, 1]], dtype=torch.double)
        best, _ = optimize_acqf(acquisition, square, q=1, num_restarts=10, raw_samples=512)
        x, y = torch.cat([x, best]), [*y, [-f(*best[0].tolist())]]


def ax(f, n, seed):
    from ax import Client, RangeParameterConfig

    client = Client(random_seed=seed)
    client.configure_experiment([RangeParameterConfig(name, (0, 1), "float") for name in ("x0", "x1")])
    client.configure_optimization("-loss")
    for _ in range(n):
        for trial, point in client.get_next_trials(1).items():
            client.complete_trial(trial, {"loss": f(point["x0"], point["x1"])})


def smac(f, n, seed, facade):
    import smac
    from ConfigSpace import ConfigurationSpace

    with tempfile.TemporaryDirectory() as folder:
        space = ConfigurationSpace({"x0": (0.0, 1.0), "x1": (0.0, 1.0)})
        scenario = smac.Scenario(space, output_directory=Path(folder), deterministic=True, n_trials=n, seed=seed)
        getattr(smac, facade)(scenario, lambda config, seed: f(config["x0"], config["x1"])).optimize()


def skopt(f, n, seed, model):
    import skopt

    skopt.Optimizer([(0.0, 1.0)] * 2, model, random_state=seed).run(lambda point: f(*point), n)


def hebo(f, n, seed, batch=1):
    import torch
    from hebo.design_space.design_space import DesignSpace
    from hebo.optimizers.hebo import HEBO

    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)
    space = DesignSpace().parse([{"name": name, "type": "num", "lb": 0, "ub": 1} for name in ("x0", "x1")])
    optimizer = HEBO(space, scramble_seed=seed)
    for _ in range(n // batch):
        points = optimizer.suggest(batch)
        optimizer.observe(points, np.array([[f(*point)] for point in points.to_numpy(float).tolist()]))


def vizier(f, n, seed):
    import jax
    from vizier import algorithms
    from vizier import pyvizier as vz
    from vizier._src.algorithms.designers.gp_ucb_pe import VizierGPUCBPEBandit

    jax.config.update("jax_enable_x64", True)
    problem = vz.ProblemStatement()
    problem.metric_information.append(vz.MetricInformation("loss", goal=vz.ObjectiveMetricGoal.MINIMIZE))
    for name in ("x0", "x1"):
        problem.search_space.root.add_float_param(name, 0.0, 1.0)
    designer = VizierGPUCBPEBandit(problem, rng=jax.random.PRNGKey(seed))
    for i in range(n):
        trial = designer.suggest(1)[0].to_trial(i + 1)
        trial.complete(vz.Measurement({"loss": f(trial.parameters["x0"].value, trial.parameters["x1"].value)}))
        designer.update(algorithms.CompletedTrials([trial]), algorithms.ActiveTrials([]))


def egobox(f, n, seed, batch=1):
    import egobox

    square = [[0.0, 1.0]] * 2
    x = egobox.lhs(square, 5, seed)
    y = [[f(*point)] for point in x.tolist()]
    while len(y) < n:
        egor = egobox.Egor(square, qei_config=egobox.QEiConfig(batch=batch))
        x = np.vstack([x, egor.suggest(x, np.array(y), seed + len(y))])
        y += [[f(*point)] for point in x[len(y) :].tolist()]


def neps(f, n, seed):
    import neps
    import torch

    class Space(neps.PipelineSpace):
        x0, x1 = neps.Float(0, 1), neps.Float(0, 1)

    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)
    optimizer = neps.AskAndTell(neps.algorithms.bayesian_optimization(Space()))
    for _ in range(n):
        trial = optimizer.ask()
        optimizer.tell(trial, f(trial.config["x0"], trial.config["x1"]))
