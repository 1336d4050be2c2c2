"""What the four kinds of component have in common."""

import inspect
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from bolab._plugin.options import Options, declare_options
from bolab._proto import plugin_pb2 as pb


class Host(Protocol):
    """The other end of a part's stream."""

    def ask(self, query: pb.Query) -> pb.PartRequest: ...


class Part(Protocol):
    """A component with its options set. It has a method for each request that it answers, under the request's name."""

    traits: pb.Traits


@dataclass(frozen=True)
class Component:
    """Something for `serve` to offer. `surrogate`, `acquisition`, `optimizer` and `problem` make these."""

    kind: str
    name: str
    doc: str
    version: str
    options: Sequence[pb.Option]
    traits: pb.Traits
    open: Callable[[Options, Host], Part]


def component(
    kind: str,
    source: Callable[..., Any],
    name: str | None,
    version: str,
    traits: pb.Traits,
    open_part: Callable[[Options, Host], Part],
    supplied: Collection[str] = (),
) -> Component:
    """Describes a class or a function. Supplied names the arguments that a function gets from bolab."""
    options = declare_options(source, () if inspect.isclass(source) else supplied)
    return Component(kind, name or default_name(source), _summary(source), version, options, traits, open_part)


def default_name(source: Callable[..., Any]) -> str:
    """Turns NearestNeighbours into nearest_neighbours."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", source.__name__).lower().strip("<>")


def _summary(source: Callable[..., Any]) -> str:
    doc = inspect.cleandoc(source.__doc__ or "")
    if doc.startswith(source.__name__ + "("):
        return ""  # a dataclass's stand-in
    return " ".join(doc.partition("\n\n")[0].split())


def require(source: type, *methods: str) -> None:
    for method in methods:
        if not callable(getattr(source, method, None)):
            raise TypeError(f"{source.__name__} needs a method {method}")


def check_names(argument: str, given: Sequence[str], known: Sequence[str]) -> None:
    if isinstance(given, str) or not set(given) <= set(known):
        raise ValueError(f"{argument} is {given!r}, want a list of any of {', '.join(known)}")


def parameters(function: Callable[..., Any]) -> frozenset[str]:
    """Returns the names by which a function asks for optional arguments."""
    return frozenset(inspect.signature(function).parameters)


def wanted(names: frozenset[str], **available: Any) -> dict[str, Any]:
    return {name: value for name, value in available.items() if name in names}
