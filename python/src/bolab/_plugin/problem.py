"""Problems: things to optimise in an experiment."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any, Literal, TypeAlias

from bolab._plugin.arrays import encode, shaped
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


@dataclass(frozen=True)
class _Outline:
    """What a problem declares, under the names of the arguments of `problem`."""

    parameters: Mapping[str, Parameter]
    objectives: _Goals
    optimum: float | None
    references: Mapping[str, float]
    constraints: Sequence[str]
    fidelity: str
    cost: str


def problem(
    source: Callable[..., Any],
    parameters: Mapping[str, Parameter] | None = None,
    objectives: _Goals | None = None,
    optimum: float | None = None,
    *,
    references: Mapping[str, float] | None = None,
    constraints: Sequence[str] = (),
    fidelity: str = "",
    cost: str = "",
    name: str | None = None,
    version: str = "",
) -> Component:
    """Makes a problem of a function of `setting`, or of a class with a method `evaluate(setting)`.

    A setting maps the name of each active parameter to its value. Either also
    gets a `seed` if it names one. It returns a number, a mapping by name, or a
    sequence of the objectives, the constraints and the cost. TrialError or NaN
    fails just that trial. The default is one objective, `value`, to minimise.

    `references` gives each of several objectives the value beyond which a result
    adds no hypervolume. `constraints` names outcomes that must be at most 0, `cost`
    the outcome that says what an evaluation cost, and `fidelity` the parameter
    that is the effort spent on it.

    Keyword defaults are the options. An instance's attributes with the names of
    the arguments from `parameters` to `cost` replace them, and may depend on the options.
    """
    if inspect.isclass(source):
        require(source, "evaluate")
    goals: _Goals = objectives or {"value": "minimize"}
    outline = _Outline(parameters or {}, goals, optimum, references or {}, constraints, fidelity, cost)

    def open_part(options: Options, _: Host) -> _Part:
        seed_globals(0)  # a problem that draws its own coefficients is the same in every process
        instance: Any = source(**options) if inspect.isclass(source) else None
        own = {field.name: getattr(instance, field.name) for field in fields(outline) if hasattr(instance, field.name)}
        return _Part(partial(source, **options) if instance is None else instance.evaluate, replace(outline, **own))

    return component("problem", source, name, version, pb.Traits(), open_part, ("setting", "seed"))


class _Part:
    def __init__(self, function: Callable[..., Any], outline: _Outline) -> None:
        self.traits, self._function, self._names = pb.Traits(), function, names_of(function)
        self._declaration, self._parameters = _encode_outline(outline), dict(outline.parameters)
        self._outcomes = [*outline.objectives, *outline.constraints, *([outline.cost] if outline.cost else [])]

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
        return pb.PartResponse(result=self._encode_result(result))

    def _encode_result(self, result: Any) -> pb.Result:
        if isinstance(result, Mapping):
            if missing := [name for name in self._outcomes if name not in result]:
                raise PluginError(f"the result has no {', '.join(missing)}")
            result = [result[name] for name in self._outcomes]
        values = shaped("the result", result, len(self._outcomes)).tolist()
        cost = values.pop() if self._declaration.costs else 0
        return pb.Result(values=encode("the result", values, len(values)), cost=cost)


def _encode_outline(outline: _Outline) -> pb.Declaration:
    if unknown := [name for name in outline.references if name not in outline.objectives]:
        raise PluginError(f"{unknown[0]} has a reference, but is no objective")
    if isinstance(outline.constraints, str | Mapping):
        raise PluginError(f"constraints is {outline.constraints!r}, want a list of outcomes that must be at most 0")
    if not isinstance(outline.cost, str):
        raise PluginError(f"cost is {outline.cost!r}, want the name of an outcome")
    return pb.Declaration(
        parameters=[_encode_parameter(*item) for item in outline.parameters.items()],
        objectives=[_encode_objective(*item, outline.references.get(item[0])) for item in outline.objectives.items()],
        optimum=outline.optimum,
        constraints=outline.constraints,
        fidelity=outline.fidelity,
        costs=bool(outline.cost),
    )


def _encode_parameter(name: str, p: Parameter) -> pb.Parameter:
    if not isinstance(p, Parameter):
        raise PluginError(f"parameter {name} is {p!r}, want a bolab.Float, Int, Ordinal or Choice")
    kind = type(p).__name__.lower()
    if isinstance(p, Ordinal | Choice):
        return pb.Parameter(name=name, type=kind, values=map(str, p.values), when=p.when)
    return pb.Parameter(name=name, type=kind, low=p.low, high=p.high, step=p.step, log=p.log, when=p.when)


def _encode_objective(name: str, goal: str, reference: float | None) -> pb.Objective:
    if goal not in ("minimize", "maximize"):
        raise PluginError(f"objective {name} has the goal {goal!r}, want minimize or maximize")
    return pb.Objective(name=name, maximize=goal == "maximize", reference=reference)


def _decode(parameter: Parameter, value: Any) -> object:
    if isinstance(parameter, Ordinal | Choice):
        return next(each for each in parameter.values if str(each) == value)
    return round(value) if isinstance(parameter, Int) else value
