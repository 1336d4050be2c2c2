"""Optimizers: whole methods that propose points themselves."""

import enum
import inspect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from bolab._plugin.arrays import Array, Column, Mask, decode, decode_columns, decode_masked, encode
from bolab._plugin.component import Component, check_names, component, require
from bolab._plugin.errors import PluginError
from bolab._plugin.options import Options
from bolab._plugin.randomness import mix, seed_globals
from bolab._proto import plugin_pb2 as pb

_Offer = Literal["objectives", "constraints", "fidelity"]


class Status(enum.Enum):
    """What has become of a trial."""

    PENDING = pb.STATUS_PENDING
    COMPLETE = pb.STATUS_COMPLETE
    FAILED = pb.STATUS_FAILED
    WITHDRAWN = pb.STATUS_WITHDRAWN
    """To be ignored."""


@dataclass(frozen=True)
class Record:
    """The circumstances of a trial, from which a run can be replayed in its order."""

    status: Status
    proposed: bool
    """Whether the optimizer proposed the trial itself."""
    ended_at: int
    """The number of trials that existed when this one ended; 0 while it is pending."""


class Efforts(NamedTuple):
    """The lowest and the highest fidelity, in the user's units."""

    low: float
    high: float

    def coordinate(self, effort: float) -> float:
        """Returns what to propose in the fidelity column, for a trial with that effort."""
        return math.log(effort / self.low) / math.log(self.high / self.low)


@dataclass(frozen=True)
class History:
    """A run so far, with its n trials in the order in which they were made."""

    columns: tuple[Column, ...]
    x: Array
    """(n, d)"""
    inactive: Mask
    y: Array
    """(n, objectives), in the user's units but with lower always better. NaN unless the trial is complete."""
    c: Array
    """(n, constraints), each met at or below 0. NaN unless the trial is complete and measured it."""
    records: tuple[Record, ...]
    budget: int = 0
    """The planned number of suggestions, or 0."""
    seed: int = 0
    """The run's seed, exactly as the user gave it."""
    state: bytes = b""
    """The state of the last Proposal."""
    references: tuple[float | None, ...] = ()
    """Empty, or per objective the value, like those in y, beyond which a result is of no use, if one is given."""
    efforts: Efforts | None = None
    """The range of the fidelity column, if there is one."""
    batch: int = 0
    """The planned number of suggestions between one arrival of results and the next, or 0."""

    @property
    def complete(self) -> Mask:
        """Marks the trials that have a result."""
        complete = Status.COMPLETE  # looking up a member is slow
        return np.frombuffer(bytearray([record.status is complete for record in self.records]), np.bool_)

    @property
    def feasible(self) -> Mask:
        """Marks the trials that have a result and meet every constraint."""
        return np.logical_and(self.complete, (self.c <= 0).all(axis=1), dtype=np.bool_)

    def rng(self) -> np.random.Generator:
        """Returns a new generator that depends only on the run's seed and the number of trials."""
        return np.random.default_rng([self.seed, len(self.records)])


@dataclass(frozen=True)
class Proposal:
    """A point, with a few bytes that come back as the next History's state."""

    point: ArrayLike
    state: bytes = b""


def optimizer(
    source: Callable[..., Any], *, name: str | None = None, version: str = "", provides: Sequence[_Offer] = ()
) -> Component:
    """Makes an optimizer of a function of `history`, or of a class with a method `suggest(history)`.

    Either returns d numbers, which bolab moves to the nearest legal point, or a
    Proposal. Keyword defaults are the options. An instance serves one run, but a
    resumed run gets a new one, so whatever it keeps must follow from the history.

    A class may also have `recommend(history)`, which returns the index of the
    complete trial that it believes to be the best, or None to stand by the best
    measurement. Calling it must not change later suggestions.

    `provides` says that it handles several "objectives" or "constraints" on
    outcomes, or that it chooses each trial's "fidelity" itself.
    """
    check_names("provides", provides, get_args(_Offer))
    traits = pb.Traits(provides=provides)
    if inspect.isclass(source):
        require(source, "suggest")
        if hasattr(source, "recommend"):
            traits.provides.append("recommendation")

    def new(options: Options) -> Any:
        if inspect.isclass(source):
            return source(**options)
        return SimpleNamespace(suggest=lambda history: source(history=history, **options))

    return component(
        "optimizer",
        source,
        name,
        version,
        traits,
        lambda options, _: OptimizerPart(partial(new, options), traits),
        ["history"],
    )


class OptimizerPart:
    def __init__(self, new: Callable[[], Any], traits: pb.Traits) -> None:
        self.traits, self._new = traits, new
        self._optimizer = new()  # the constructor checks the options
        self._mirror = _Mirror((), 0, 0)

    def suggest(self, request: pb.HistoryUpdate) -> pb.PartResponse:
        history = self._catch_up(request)
        answer = self._optimizer.suggest(history)
        proposal = answer if isinstance(answer, Proposal) else Proposal(answer)
        point = encode("the point", proposal.point, len(history.columns))
        return pb.PartResponse(proposal=pb.Proposal(point=point, state=proposal.state))

    def recommend(self, request: pb.HistoryUpdate) -> pb.PartResponse:
        history = self._catch_up(request)
        trial = self._optimizer.recommend(history)
        if trial is not None and not (isinstance(trial, int | np.integer) and 0 <= trial < len(history.records)):
            raise PluginError(f"the recommendation is {trial!r}, want the index of a complete trial, or None")
        return pb.PartResponse(recommendation=pb.Recommendation(trial=None if trial is None else int(trial)))

    def _catch_up(self, request: pb.HistoryUpdate) -> History:
        if request.restart:
            self._mirror = _Mirror(decode_columns(request.columns), request.objectives, request.constraints)
            seed_globals(request.seed)
            self._optimizer = self._new()
        history = self._mirror.update(request)
        # Not the first draw of history.rng(), which the optimizer may use too.
        seed_globals(mix(history.seed, len(history.records), 1))
        return history


class _Mirror:
    """The plugin's copy of a run's trials."""

    def __init__(self, columns: tuple[Column, ...], objectives: int, constraints: int) -> None:
        self._columns, self._records = columns, list[Record]()
        self._x: Array = np.empty((0, len(columns)))
        self._y: Array = np.empty((0, objectives))
        self._c: Array = np.empty((0, constraints))
        self._inactive: Mask = np.empty((0, len(columns)), np.bool_)

    def update(self, request: pb.HistoryUpdate) -> History:
        rows = [record.index for record in request.records]
        for record in request.records:
            at = slice(record.index, record.index + 1)  # which appends a new trial
            self._records[at] = [Record(Status(record.status), record.proposed, record.ended_at)]
        x, inactive = decode_masked(request.x, len(self._columns))
        y, c = decode(request.y, len(rows), self._y.shape[1]), decode(request.c, len(rows), self._c.shape[1])
        unknown = [record.status != pb.STATUS_COMPLETE for record in request.records]
        y[unknown], c[unknown] = np.nan, np.nan
        self._x, self._inactive = self._with(self._x, rows, x), self._with(self._inactive, rows, inactive)
        self._y, self._c = self._with(self._y, rows, y), self._with(self._c, rows, c)
        n = len(self._records)
        arrays = self._x[:n].copy(), self._inactive[:n].copy(), self._y[:n].copy(), self._c[:n].copy()
        return History(
            self._columns,
            *arrays,
            records=tuple(self._records),
            budget=request.budget,
            seed=request.seed,
            state=request.state,
            references=tuple(None if math.isnan(value) else value for value in decode(request.references).tolist()),
            efforts=Efforts(*decode(request.efforts).tolist()) if request.efforts else None,
            batch=request.batch,
        )

    def _with(self, array: Any, rows: list[int], values: Any) -> Any:
        """Sets some rows. The array may have more than there are trials, so that it seldom grows."""
        if len(array) < len(self._records):
            array = np.concatenate([array, np.empty((len(self._records), array.shape[1]), array.dtype)])
        array[rows] = values
        return array
