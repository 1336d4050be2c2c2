"""The values that a trial will get without the sampler being asked, to which its other parameters must be suited."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bolab._sampler.history import RECENT, Key, Row, describe


def expected(study: Any, number: int, trials: Sequence[Any], rows: Sequence[Row]) -> dict[Key, float]:
    """Returns those of one trial. Later sources take precedence here, as they do in Optuna."""
    named = dict(_fixed_by(study.sampler))
    enqueued = trials[number].system_attrs.get("fixed_params", {})
    return _internal(named, trials) | _narrowed(rows) | _internal(enqueued, trials)


def _fixed_by(sampler: Any) -> Iterator[tuple[str, Any]]:
    """Yields the values of any PartialFixedSamplers round this one, from the innermost out. Optuna passes on none."""
    if inner := getattr(sampler, "_base_sampler", None):
        yield from _fixed_by(inner)
        yield from getattr(sampler, "_fixed_params", {}).items()


def _narrowed(rows: Sequence[Row]) -> dict[Key, float]:
    """Returns the parameters whose range has lately shrunk to one value and stayed so, as in suggest_float("y", 3, 3).

    One that is free again in between depends on other parameters, and is not fixed.
    """
    values: dict[Key, float] = {}
    fickle: set[Key] = set()
    for row in rows[-RECENT:]:
        for key, span in row.ranges.items():
            if span.is_single():
                values[key] = row.values[key]
            elif key in values:
                fickle.add(key)
    return {key: value for key, value in values.items() if key not in fickle}


def _internal(named: Mapping[str, Any], trials: Sequence[Any]) -> dict[Key, float]:
    """Converts the values of the parameters that have a known distribution."""
    values = {}
    for name, value in named.items():
        distribution = next((other.distributions[name] for other in reversed(trials) if name in other.params), None)
        if distribution is not None:
            with contextlib.suppress(ValueError):  # which Optuna raises itself, if the trial asks for the parameter
                values[describe(name, distribution)[0]] = distribution.to_internal_repr(value)
    return values
