"""BoTorch's standard loop as an optimizer, and its standard model as a surrogate."""

from typing import Any

import torch
from botorch.acquisition.analytic import LogExpectedImprovement
from botorch.acquisition.logei import qLogExpectedImprovement
from botorch.fit import fit_gpytorch_mll
from botorch.models import MixedSingleTaskGP, SingleTaskGP
from botorch.optim import optimize_acqf
from botorch.optim.optimize_mixed import optimize_acqf_mixed_alternating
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


class BoTorch(Table):
    """Sees integers on the unit interval, choices as indices, and minus the outcome."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self._axes = run.space.axes
        self._sobol = torch.quasirandom.SobolEngine(len(self._axes), scramble=True, seed=run.seed)
        self._scale = _tensor([axis.high if axis.kind == "int" else 1 for axis in self._axes])

    def propose(self) -> Values:
        if len(self.x) + len(self.pending) < _INITIAL or not self.x:
            draw = zip(self._axes, self._sobol.draw(1, dtype=torch.double)[0].tolist(), strict=True)
            return [u if axis.kind == "float" else int(u * (axis.high + 1)) for axis, u in draw]
        y = -_tensor(self.y)
        model = _fitted(_tensor(self.x) / self._scale, y, list(self._levels("choice")))
        if self.pending:
            acquisition = qLogExpectedImprovement(model, y.max(), X_pending=_tensor(self.pending) / self._scale)
        else:
            acquisition = LogExpectedImprovement(model, y.max())
        best = zip(self._axes, (self._maximize(acquisition)[0] * self._scale).tolist(), strict=True)
        return [value if axis.kind == "float" else round(value) for axis, value in best]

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
