"""Surrogates: classes with fit and predict."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bolab._plugin.arrays import (
    Column,
    Mask,
    decode,
    decode_columns,
    decode_masked,
    decode_points,
    encode,
    pair,
    shaped,
)
from bolab._plugin.component import Component, component, parameters, require, wanted
from bolab._plugin.errors import PluginError
from bolab._plugin.randomness import mix, narrow, seed_globals
from bolab._proto import plugin_pb2 as pb


@dataclass(frozen=True)
class Data:
    """The circumstances of a fit, given to a `fit` that has a parameter named `data`."""

    columns: tuple[Column, ...]
    inactive: Mask
    """Marks the entries of x whose parameter does not apply."""
    seed: int = 0
    """Below 2**32, and the same for every fit of one outcome in one run."""
    state: bytes = b""
    """The state of an earlier Fit of this outcome, or empty."""
    unit: float = 1.0
    """One unit of y in the user's units."""
    assumed: int = 0
    """How many of the last rows are stand-ins for pending and failed trials."""
    neutral: bool = False
    """Asks for the most truthful model, without any bias that is meant to guide a search."""
    noisy: bool = False
    """The user expects repeated measurements to differ."""
    listed: bool = False
    """Suggestions come from a table of candidates, not from a whole box."""


@dataclass(frozen=True)
class Fit:
    """What `fit` may return to say more about its model."""

    noise: float = 0.0
    """The variance of a new measurement, on the warped scale."""
    warp: tuple[ArrayLike, ArrayLike] | None = None
    """Increasing values of y, and the increasing values that the model predicts for them. Straight lines join them."""
    length_scales: ArrayLike | None = None
    """Per column, a distance over which the outcome changes markedly."""
    state: bytes = b""
    """A few bytes, such as a warm start, for the next fit."""
    note: str = ""
    """Tells the user of an approximation."""
    outliers: Mapping[int, float] | None = None
    """For each row whose outcome the model disbelieves, the value of y that it takes instead."""


def surrogate(source: type, *, name: str | None = None, version: str = "") -> Component:
    """Makes a surrogate of a class, whose constructor's keyword defaults are its options.

    Each fit gets a new instance. With n known points, m queried ones, p others and d columns, its methods are:

        fit(x, y)                           x is (n, d), y is (n,); may return a Fit
        predict(x) -> mean, std             (m,) each, of the noise-free outcome
        gradients(x) -> d_mean, d_std       optional; (m, d) each
        covariance(x, against)              optional; (m, p)
        covariance_gradients(x, against)    needed beside both of the above; (m, p, d)
        draw(x, seed)                       optional; (m,) values of the function that the seed picks
        draw_gradients(x, seed)             needed beside draw and gradients; (m, d)

    By naming them as parameters, fit also gets `data`, a Data, and `noise`, the
    (n,) known variances with NaN where there is none. The others can get `inactive`, a mask of x.
    """
    if not inspect.isclass(source):
        raise TypeError(f"a surrogate is a class with fit and predict, not {source!r}")
    require(source, "fit", "predict")
    signatures = {m: parameters(getattr(source, m)) for m in _METHODS if callable(getattr(source, m, None))}
    if "gradients" in signatures:
        require(source, *(f"{method}_gradients" for method in ("covariance", "draw") if method in signatures))
    provides = [capability for method, capability in _CAPABILITIES.items() if method in signatures]
    traits = pb.Traits(provides=[*provides, "known_noise"] if "noise" in signatures["fit"] else provides)
    return component(
        "surrogate",
        source,
        name,
        version,
        traits,
        lambda options, _: _Part(partial(source, **options), signatures, traits),
    )


_METHODS = ("fit", "predict", "gradients", "covariance", "covariance_gradients", "draw", "draw_gradients")
_CAPABILITIES = {"gradients": "gradients", "covariance": "covariance", "draw": "draws"}


class _Part:
    def __init__(self, new: Callable[[], Any], signatures: dict[str, frozenset[str]], traits: pb.Traits) -> None:
        new()  # the constructor checks the options
        self.traits, self._new, self._signatures = traits, new, signatures
        self._models: dict[int, tuple[Any, Data]] = {}

    def fit(self, request: pb.Data) -> pb.PartResponse:
        self._models.pop(request.outcome, None)
        columns = decode_columns(request.columns)
        (x, inactive), y, seed = decode_masked(request.x, len(columns)), decode(request.y), narrow(request.seed)
        hints = request.assumed, request.neutral, request.noisy, request.listed
        data = Data(columns, inactive, seed, request.state, request.unit, *hints)
        noise = decode(request.noise) if request.noise else np.full(len(y), np.nan)
        noise[noise < 0] = np.nan
        seed_globals(seed)
        model = self._new()
        fit = model.fit(x, y, **wanted(self._signatures["fit"], data=data, noise=noise))
        self._models[request.outcome] = model, data
        # Anything else is ignored, because a fit in the style of scikit-learn returns self.
        return pb.PartResponse(fit=_encode_fit(fit if isinstance(fit, Fit) else Fit(), len(columns)))

    def predict(self, request: pb.Query) -> pb.PartResponse:
        if request.model not in self._models:
            raise PluginError(f"there is no model of outcome {request.model}")
        model, data = self._models[request.model]
        x, inactive = decode_masked(request.x, len(data.columns))

        def call(method: str, *arguments: Any) -> Any:
            return getattr(model, method)(x.copy(), *arguments, **wanted(self._signatures[method], inactive=inactive))

        frozen = inactive | [column.choice for column in data.columns]
        return pb.PartResponse(prediction=(_draw if request.draw else _believe)(call, request, data.seed, frozen))


def _believe(call: Callable[..., Any], request: pb.Query, seed: int, frozen: Mask) -> pb.Prediction:
    m, d = frozen.shape
    against = decode_points(request.against, d)
    seed_globals(seed)
    mean, std = pair("predict", call("predict"), "mean, std")
    answer = pb.Prediction(mean=encode("mean", mean, m), std=encode("std", std, m))
    if p := len(against):
        answer.cov = encode("the covariance", call("covariance", against.copy()), m, p)
    if request.gradients:
        d_mean, d_std = pair("gradients", call("gradients"), "d_mean, d_std")
        answer.mean_grad = _encode_gradient("mean", d_mean, frozen, m, d)
        answer.std_grad = _encode_gradient("std", d_std, frozen, m, d)
        if p:
            d_cov = call("covariance_gradients", against)
            answer.cov_grad = _encode_gradient("covariance", d_cov, frozen[:, None], m, p, d)
    return answer


def _draw(call: Callable[..., Any], request: pb.Query, seed: int, frozen: Mask) -> pb.Prediction:
    m, d = frozen.shape
    seed = mix(seed, request.draw)  # a plan asks every objective's model for the same draw, and they are independent
    seed_globals(seed)
    answer = pb.Prediction(mean=encode("the draw", call("draw", seed), m), std=np.zeros(m).tobytes())
    if request.gradients:
        seed_globals(seed)
        answer.mean_grad = _encode_gradient("draw", call("draw_gradients", seed), frozen, m, d)
        answer.std_grad = np.zeros((m, d)).tobytes()
    return answer


def _encode_gradient(of: str, values: ArrayLike, frozen: Mask, *shape: int) -> bytes:
    """Zeroes the derivatives by choices and inactive values, so that no model has to."""
    name = f"the gradient of the {of}"
    return encode(name, np.where(frozen, 0.0, shaped(name, values, *shape)), *shape)


def _encode_fit(fit: Fit, dim: int) -> pb.Fit:
    message = pb.Fit(noise=fit.noise, state=fit.state, note=fit.note)
    if fit.warp is not None:
        inputs, outputs = fit.warp
        message.warp_from = encode("the warp's inputs", inputs, np.size(inputs))
        message.warp_to = encode("the warp's outputs", outputs, np.size(inputs))
    if fit.length_scales is not None:
        message.length_scales = encode("length_scales", fit.length_scales, dim)
    message.outliers.extend(pb.Outlier(row=row, value=value) for row, value in sorted((fit.outliers or {}).items()))
    return message
