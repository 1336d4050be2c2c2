"""BoTorch's standard loop as an optimizer, and its standard model as a surrogate."""

from operator import itemgetter
from typing import Any

import torch
from botorch.acquisition import analytic
from botorch.acquisition.logei import qLogExpectedImprovement, qLogNoisyExpectedImprovement
from botorch.acquisition.multi_objective.logei import qLogNoisyExpectedHypervolumeImprovement
from botorch.acquisition.multi_objective.objective import IdentityMCMultiOutputObjective
from botorch.acquisition.objective import GenericMCObjective
from botorch.fit import fit_gpytorch_mll
from botorch.models import MixedSingleTaskGP, ModelListGP, SingleTaskGP
from botorch.optim import optimize_acqf
from botorch.optim.optimize_mixed import optimize_acqf_mixed_alternating
from botorch.utils.multi_objective import infer_reference_point, is_non_dominated
from gpytorch.mlls import ExactMarginalLogLikelihood

from bolab import Array, Data, Fit
from bolab.peers._replay import Run
from bolab.peers._space import Values
from bolab.peers._table import Table

_INITIAL = 10
_SEARCH = {"q": 1, "num_restarts": 10, "raw_samples": 512}


def _fitted(x: Any, y: Any, choices: list[int]) -> Any:
    model = MixedSingleTaskGP(x, y[:, None], choices) if choices else SingleTaskGP(x, y[:, None])
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    return model


def _constrained(model: Any, y: Any) -> Any:
    limits, feasible = dict.fromkeys(range(1, y.shape[1]), (None, 0.0)), y[(y[:, 1:] <= 0).all(dim=1), 0]
    if len(feasible) == 0:
        return analytic.LogProbabilityOfFeasibility(model, limits)
    return analytic.LogConstrainedExpectedImprovement(model, feasible.max(), 0, limits)


class BoTorch(Table):
    """Sees integers on the unit interval, choices as indices, and minus the objectives."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self._run, self._axes = run, run.space.axes
        self._sobol = torch.quasirandom.SobolEngine(len(self._axes), scramble=True, seed=run.seed)
        self._scale = _tensor([axis.high if axis.kind == "int" else 1 for axis in self._axes])

    def propose(self) -> Values:
        if len(self.x) + len(self.pending) < _INITIAL or not self.x:
            draw = zip(self._axes, self._sobol.draw(1, dtype=torch.double)[0].tolist(), strict=True)
            return [u if axis.kind == "float" else int(u * (axis.high + 1)) for axis, u in draw]
        best = zip(self._axes, (self._maximize(self._acquisition())[0] * self._scale).tolist(), strict=True)
        return [value if axis.kind == "float" else round(value) for axis, value in best]

    def _acquisition(self) -> Any:
        x, y, k = _tensor(self.x) / self._scale, _tensor(self.outcomes), self._run.objectives
        y[:, :k] *= -1
        pending = _tensor(self.pending) / self._scale if self.pending else None
        models = [_fitted(x, outcome, list(self._levels("choice"))) for outcome in y.T.contiguous()]
        if len(models) == 1 and pending is None:
            return analytic.LogExpectedImprovement(models[0], y.max())
        if len(models) == 1:
            return qLogExpectedImprovement(models[0], y.max(), X_pending=pending)
        if k == 1 and pending is None:
            return _constrained(ModelListGP(*models), y)
        constraints = [itemgetter((..., j)) for j in range(k, len(models))] or None
        shared = {"X_baseline": x, "X_pending": pending, "constraints": constraints, "prune_baseline": True}
        if k == 1:
            first = GenericMCObjective(lambda samples, X=None: samples[..., 0])  # noqa: N803
            return qLogNoisyExpectedImprovement(ModelListGP(*models), objective=first, **shared)
        objective, reference = IdentityMCMultiOutputObjective(list(range(k))), self._reference(y[:, :k])
        return qLogNoisyExpectedHypervolumeImprovement(ModelListGP(*models), reference, objective=objective, **shared)

    def _reference(self, y: Any) -> list[float]:
        reference: list[float] = infer_reference_point(y[is_non_dominated(y)]).tolist()
        for k, given in enumerate(self._run.references):
            reference[k] = reference[k] if given is None else -given
        return reference

    def _maximize(self, acquisition: Any) -> Any:
        bounds = _tensor([[0] * len(self._axes), [axis.high for axis in self._axes]]) / self._scale
        integers, choices = self._levels("int"), self._levels("choice")
        if integers or choices:
            return optimize_acqf_mixed_alternating(acquisition, bounds, integers, choices, **_SEARCH)[0]
        return optimize_acqf(acquisition, bounds, **_SEARCH)[0]

    def _levels(self, kind: str) -> dict[int, list[float]]:
        axes = ((j, axis) for j, axis in enumerate(self._axes) if axis.kind == kind)
        return {j: (_tensor(range(axis.high + 1)) / self._scale[j]).tolist() for j, axis in axes}


class Model:
    def fit(self, x: Array, y: Array, data: Data) -> Fit:
        self._model = _fitted(_tensor(x), _tensor(y), [j for j, column in enumerate(data.columns) if column.choice])
        return Fit(noise=(self._model.likelihood.noise * self._model.outcome_transform.stdvs**2).item())

    def predict(self, x: Array) -> tuple[Array, Array]:
        with torch.no_grad():
            mean, std = self._marginals(_tensor(x))
        return mean.numpy(), std.numpy()

    def gradients(self, x: Array) -> tuple[Array, Array]:
        points = _tensor(x).requires_grad_()
        mean, std = self._marginals(points)
        return _gradient(mean, points), _gradient(std, points)

    def _marginals(self, x: Any) -> tuple[Any, Any]:
        posterior = self._model.posterior(x[:, None])  # a batch per point, to spare their joint covariance
        return posterior.mean.flatten(), posterior.variance.flatten().sqrt()


def _gradient(values: Any, points: Any) -> Any:
    """Each value depends on its own point alone, so their sum's gradient holds them all."""
    (gradient,) = torch.autograd.grad(values.sum(), points, retain_graph=True, materialize_grads=True)
    return gradient.numpy()


def _tensor(values: Any) -> Any:
    return torch.tensor(values, dtype=torch.double)
