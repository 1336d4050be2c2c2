"""A component's options, read from the keyword defaults of its class or function."""

import inspect
import numbers
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Annotated, Any, Literal, TypeAlias, get_args, get_origin

from bolab._proto import plugin_pb2 as pb

Options: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Option:
    """Documents and limits an option: `beta: Annotated[float, Option("weight of the variance", min=0)] = 4`."""

    doc: str = ""
    min: float | None = None
    max: float | None = None


def declare_options(source: Callable[..., Any], supplied: Collection[str] = ()) -> list[pb.Option]:
    """Returns an option for each parameter of source that bolab does not supply itself.

    A parameter whose default is not a number, a bool, a text or a path just keeps that default.
    """
    declared = []
    for name, parameter in inspect.signature(source).parameters.items():
        if name in supplied or parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if parameter.default is parameter.empty:
            others = f", or to be one of {', '.join(supplied)}" if supplied else ""
            raise TypeError(f"parameter {name} of {source.__name__} needs a default{others}")
        if encode_value(parameter.default) is not None:
            declared.append(_declare(name, parameter.default, _resolve(parameter.annotation, source)))
    return declared


def _resolve(hint: Any, source: Callable[..., Any]) -> Any:
    """Evaluates a postponed annotation. Those of other parameters may name what only a type checker imports."""
    if not isinstance(hint, str):
        return hint
    return eval(hint, getattr(inspect.unwrap(source), "__globals__", None) or vars(inspect.getmodule(source)))


def _declare(name: str, default: Any, hint: Any) -> pb.Option:
    option = Option()
    if get_origin(hint) is Annotated:
        hint, *notes = get_args(hint)
        option = next((note for note in notes if isinstance(note, Option)), option)
    return pb.Option(
        name=name,
        doc=option.doc,
        default_value=encode_value(float(default) if hint is float else default),
        min=option.min,
        max=option.max,
        choices=get_args(hint) if get_origin(hint) is Literal and isinstance(default, str) else (),
        path=isinstance(default, PurePath),
    )


def encode_value(value: object) -> pb.Value | None:
    """Returns None for a value that no option can hold."""
    if isinstance(value, bool):
        return pb.Value(flag=value)
    if isinstance(value, str):
        return pb.Value(text=value)
    if isinstance(value, PurePath):
        return pb.Value(text=value.as_posix())
    if isinstance(value, numbers.Integral):
        return pb.Value(integer=int(value))
    if isinstance(value, numbers.Real) and abs(float(value)) < float("inf"):
        return pb.Value(number=float(value))
    return None


def decode_value(value: pb.Value) -> Any:
    field = value.WhichOneof("value")
    return field and getattr(value, field)


def decode_options(values: Mapping[str, pb.Value], declared: Collection[pb.Option]) -> Options:
    paths = {option.name for option in declared if option.path}
    return {name: Path(values[name].text) if name in paths else decode_value(values[name]) for name in sorted(values)}
