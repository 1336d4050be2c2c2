"""Acquisitions: functions of a prediction, or classes that prepare one."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, get_args

from numpy.typing import ArrayLike

from bolab._plugin.arrays import Array, Column, Mask, decode, decode_columns, decode_masked
from bolab._plugin.component import Component, Host, check_names, component, parameters, require, wanted
from bolab._plugin.errors import PluginError
from bolab._plugin.options import Options
from bolab._plugin.randomness import narrow, seed_globals
from bolab._plugin.relay import Model, encode_draw, encode_masked
from bolab._plugin.scorer import Scorer, Scores
from bolab._plugin.warp import Warp
from bolab._proto import plugin_pb2 as pb

_SCALES = {"signed": pb.SCALE_SIGNED, "positive": pb.SCALE_POSITIVE, "logarithmic": pb.SCALE_LOGARITHMIC}
_Need = Literal["gradients", "covariance", "draws", "sample"]
_Offer = Literal["objectives", "conditioning"]


@dataclass(frozen=True)
class Objective:
    """The state of one objective, on its model's scale."""

    model: Model
    y: Array
    """The outcome at each known point."""
    best: float
    """The value to improve on."""
    noise: float
    """The variance of a new measurement."""
    warp: Warp
    """Leads to the model's scale from one that is linear in the user's units."""
    reference: float
    """With several objectives, the value beyond which a result adds no hypervolume."""


@dataclass(frozen=True)
class Situation:
    """What an acquisition may know before a search."""

    columns: tuple[Column, ...]
    x: Array
    """The (n, d) points to improve on: the feasible results, and then stand-ins for pending trials."""
    inactive: Mask
    pending: Array
    """The points under evaluation, of which the models know nothing. Empty unless it provides "conditioning"."""
    pending_inactive: Mask
    sample: Array
    """Points that may be suggested, spread over the space. Empty unless it needs "sample"."""
    sample_inactive: Mask
    objectives: tuple[Objective, ...]
    seed: int
    """Below 2**32, and different at every step."""

    @property
    def objective(self) -> Objective:
        """The only objective."""
        if len(self.objectives) != 1:
            raise PluginError(f"it handles one objective, not {len(self.objectives)}")
        return self.objectives[0]


@dataclass(frozen=True)
class Plan:
    """A prepared acquisition that asks more of the model than its mean and deviation."""

    score: Callable[..., ArrayLike | Scores]
    against: ArrayLike | None = None
    """p points. If there are any, it is `score(mean, std, cov)`, with each point's (m, p) covariance with them."""
    inactive: Mask | None = None
    draw: int | None = None
    """A seed. The mean that is scored is then the function that `Model.draw` gives for it."""


def acquisition(
    source: Callable[..., Any],
    *,
    name: str | None = None,
    version: str = "",
    scale: Literal["signed", "positive", "logarithmic"] = "signed",
    needs: Sequence[_Need] = (),
    provides: Sequence[_Offer] = (),
    gradients: bool = True,
) -> Component:
    """Makes an acquisition of a function or a class, whose keyword defaults are its options.

    A function takes `mean` and `std`, which are (m,) arrays, and if it names them
    the numbers `best` and `noise`. It returns m scores, higher being better, each
    depending on its own point alone. A class has a method `prepare(situation)`,
    which returns a function of mean and std, or a Plan. With k > 1 objectives,
    that function's arguments have a first axis of length k.

    `scale` says whether scores are comparable with minus the outcome, are gains
    or probabilities, or are logarithms of those. `needs` lists what the surrogate
    must provide, and "sample" for the situation's sample. A class says in `provides`
    that it handles several "objectives", or by "conditioning" the pending points.
    Derivatives come from differences unless the function returns Scores;
    `gradients=False` does without them.
    """
    if scale not in _SCALES:
        raise ValueError(f"scale is {scale!r}, want one of {', '.join(_SCALES)}")
    check_names("needs", needs, get_args(_Need))
    check_names("provides", provides, get_args(_Offer))
    if inspect.isclass(source):
        require(source, "prepare")
    elif provides:
        raise TypeError(f"to provide {provides[0]}, {source.__name__} must be a class with a method prepare")
    traits = pb.Traits(provides=["gradients", *provides] if gradients else provides, needs=needs)

    def open_part(options: Options, host: Host) -> _Part:
        new = partial(source, **options) if inspect.isclass(source) else partial(_Formula, source, options)
        return _Part(new, host, _SCALES[scale], traits)

    return component("acquisition", source, name, version, traits, open_part, ("mean", "std", "best", "noise"))


class _Formula:
    def __init__(self, function: Callable[..., Any], options: Options) -> None:
        self._function, self._names = partial(function, **options), parameters(function)

    def prepare(self, situation: Situation) -> Callable[[Array, Array], Any]:
        best, noise = situation.objective.best, situation.objective.noise
        return lambda mean, std: self._function(**wanted(self._names, mean=mean, std=std, best=best, noise=noise))


class _Part:
    def __init__(self, new: Callable[[], Any], host: Host, scale: pb.Scale, traits: pb.Traits) -> None:
        new()  # the constructor checks the options
        self.traits, self._new, self._host, self._scale = traits, new, host, scale
        self._scorer: Scorer | None = None

    def prepare(self, request: pb.Situation) -> pb.PartResponse:
        self._scorer = None
        situation = _decode_situation(request, self._host)
        seed_globals(situation.seed)
        try:
            prepared = self._new().prepare(situation)
        finally:
            for objective in situation.objectives:
                objective.model._close()
        plan = pb.Plan(scale=self._scale)
        if isinstance(prepared, Plan):
            if prepared.against is not None:
                plan.against.CopyFrom(encode_masked("against", prepared.against, situation.columns, prepared.inactive))
            if prepared.draw is not None:
                plan.draw = encode_draw(prepared.draw)
            prepared = prepared.score
        if not callable(prepared):
            raise PluginError(f"prepare must return a function or a Plan, not {type(prepared).__name__}")
        self._scorer = Scorer(prepared, situation.seed, self._scale, "gradients" in self.traits.provides)
        return pb.PartResponse(plan=plan)

    def score(self, request: pb.Predictions) -> pb.PartResponse:
        if self._scorer is None:
            raise PluginError("the acquisition is not prepared")
        return pb.PartResponse(scores=self._scorer.score(request.objectives))


def _decode_situation(request: pb.Situation, host: Host) -> Situation:
    columns = decode_columns(request.columns)
    x, pending, sample = (decode_masked(each, len(columns)) for each in (request.x, request.pending, request.sample))
    objectives = tuple(
        _decode_objective(state, Model(host, k, columns, state.traits)) for k, state in enumerate(request.objectives)
    )
    return Situation(columns, *x, *pending, *sample, objectives, narrow(request.seed))


def _decode_objective(state: pb.ObjectiveState, model: Model) -> Objective:
    warp = Warp(decode(state.warp_from), decode(state.warp_to))
    return Objective(model, decode(state.y), state.best, state.noise, warp, state.reference)
