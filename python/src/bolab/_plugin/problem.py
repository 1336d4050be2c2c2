"""Problems: things to optimise in an experiment."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeAlias

from bolab._plugin.arrays import encode
from bolab._plugin.component import Component, Host, component, require, wanted
from bolab._plugin.component import parameters as names_of
from bolab._plugin.errors import PluginError, TrialError, valid_text
from bolab._plugin.options import Options, decode_value
from bolab._plugin.randomness import narrow, seed_globals
from bolab._proto import plugin_pb2 as pb


@dataclass(frozen=True)
class Float:
    """A number from low to high. Like every parameter, it may apply only `when` an expression holds."""

    low: float
    high: float
    step: float = 0
    log: bool = False
    when: str = ""


@dataclass(frozen=True)
class Int:
    """A whole number from low to high, both included."""

    low: int
    high: int
    step: int = 0
    log: bool = False
    when: str = ""


@dataclass(frozen=True)
class Ordinal:
    """One of some ordered values, which `str` must tell apart."""

    values: Sequence[object]
    when: str = ""


@dataclass(frozen=True)
class Choice:
    """One of some unordered values, which `str` must tell apart."""

    values: Sequence[object]
    when: str = ""


Parameter: TypeAlias = Float | Int | Ordinal | Choice
Setting: TypeAlias = dict[str, Any]
_Goals: TypeAlias = Mapping[str, Literal["minimize", "maximize"]]


def problem(
    source: Callable[..., Any],
    parameters: Mapping[str, Parameter] | None = None,
    objectives: _Goals | None = None,
    optimum: float | None = None,
    *,
    name: str | None = None,
    version: str = "",
) -> Component:
    """Makes a problem of a function of `setting`, or of a class with a method `evaluate(setting)`.

    A setting maps the name of each active parameter to its value. Either also
    gets a `seed` if it names one. It returns a number or, for several objectives,
    a sequence or a mapping by name. TrialError or NaN fails just that trial.

    Keyword defaults are the options. An instance's attributes `parameters`,
    `objectives` and `optimum`, which may depend on them, replace those given
    here. The default is one objective, `value`, to minimise.
    """
    if inspect.isclass(source):
        require(source, "evaluate")

    def open_part(options: Options, _: Host) -> _Part:
        seed_globals(0)  # a problem that draws its own coefficients is the same in every process
        instance: Any = source(**options) if inspect.isclass(source) else None
        return _Part(
            partial(source, **options) if instance is None else instance.evaluate,
            getattr(instance, "parameters", parameters) or {},
            getattr(instance, "objectives", objectives) or {"value": "minimize"},
            getattr(instance, "optimum", optimum),
        )

    return component("problem", source, name, version, pb.Traits(), open_part, ("setting", "seed"))


class _Part:
    def __init__(
        self, function: Callable[..., Any], parameters: Mapping[str, Parameter], goals: _Goals, optimum: float | None
    ) -> None:
        self.traits, self._function, self._names = pb.Traits(), function, names_of(function)
        self._parameters, self._objectives = dict(parameters), list(goals)
        self._declaration = pb.Declaration(
            parameters=[_encode_parameter(*item) for item in parameters.items()],
            objectives=[_encode_objective(*item) for item in goals.items()],
            optimum=optimum,
        )

    def declare(self, _: pb.Declare) -> pb.PartResponse:
        return pb.PartResponse(declaration=self._declaration)

    def evaluate(self, request: pb.Setting) -> pb.PartResponse:
        setting = {
            name: _decode(parameter, value)
            for (name, parameter), value in zip(
                self._parameters.items(), map(decode_value, request.values), strict=True
            )
            if value is not None
        }
        seed = narrow(request.seed)
        seed_globals(seed)
        try:
            result = self._function(setting, **wanted(self._names, seed=seed))
        except TrialError as error:
            return pb.PartResponse(result=pb.Result(failure=valid_text(str(error)) or "the trial failed"))
        if isinstance(result, Mapping):
            if missing := [name for name in self._objectives if name not in result]:
                raise PluginError(f"the result has no {', '.join(missing)}")
            result = [result[name] for name in self._objectives]
        return pb.PartResponse(result=pb.Result(values=encode("the result", result, len(self._objectives))))


def _encode_parameter(name: str, p: Parameter) -> pb.Parameter:
    if not isinstance(p, Parameter):
        raise PluginError(f"parameter {name} is {p!r}, want a bolab.Float, Int, Ordinal or Choice")
    kind = type(p).__name__.lower()
    if isinstance(p, Ordinal | Choice):
        return pb.Parameter(name=name, type=kind, values=map(str, p.values), when=p.when)
    return pb.Parameter(name=name, type=kind, low=p.low, high=p.high, step=p.step, log=p.log, when=p.when)


def _encode_objective(name: str, goal: str) -> pb.Objective:
    if goal not in ("minimize", "maximize"):
        raise PluginError(f"objective {name} has the goal {goal!r}, want minimize or maximize")
    return pb.Objective(name=name, maximize=goal == "maximize")


def _decode(parameter: Parameter, value: Any) -> object:
    if isinstance(parameter, Ordinal | Choice):
        return next(each for each in parameter.values if str(each) == value)
    return round(value) if isinstance(parameter, Int) else value
