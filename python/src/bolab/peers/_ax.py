"""Ax, with pending trials as its running ones."""

import logging
from typing import Any

from ax.api.client import Client
from ax.api.configs import ChoiceParameterConfig, RangeParameterConfig
from ax.utils.common.logger import set_ax_logger_levels

from bolab.peers._replay import Outcomes, Run
from bolab.peers._space import Axis, Values


class Ax:
    def __init__(self, run: Run) -> None:
        set_ax_logger_levels(logging.ERROR)
        self._space, self._client = run.space, Client(random_seed=run.seed)
        self._client.configure_experiment([_parameter(axis) for axis in run.space.axes])
        losses, limits = [f"loss{k}" for k in range(run.objectives)], [f"c{j}" for j in range(run.constraints)]
        self._names = losses + limits
        # Ax reads a bound on one of several objectives as its reference.
        bounds = [*zip(losses, run.references, strict=False), *((name, 0) for name in limits)]
        self._client.configure_optimization(
            ", ".join(f"-{name}" for name in losses), [f"{name} <= {top}" for name, top in bounds if top is not None]
        )
        # Otherwise Ax gives no trial while too many of its starting points are pending.
        self._client.configure_generation_strategy(allow_exceeding_initialization_budget=True)

    def ask(self) -> tuple[Any, Values]:
        ((trial, parameters),) = self._client.get_next_trials(1).items()
        return trial, self._space.ordered(parameters)

    def adopt(self, values: Values) -> Any:
        return self._client.attach_trial(self._space.named(values))

    def tell(self, trial: Any, outcomes: Outcomes) -> None:
        self._client.complete_trial(trial, dict(zip(self._names, outcomes, strict=True)))

    def fail(self, trial: Any) -> None:
        self._client.mark_trial_abandoned(trial)  # Ax suggests a merely failed one again

    def drop(self, trial: Any) -> None:
        self._client.mark_trial_failed(trial)

    def recommend(self) -> Any:
        try:
            return self._client.get_best_parameterization()[2]
        except (AssertionError, ValueError):  # its ways of saying that no trial is surely feasible
            return None


def _parameter(axis: Axis) -> Any:
    if axis.kind == "choice":
        return ChoiceParameterConfig(axis.name, list(range(axis.high + 1)), "int", is_ordered=False)
    return RangeParameterConfig(axis.name, (0, axis.high), axis.kind)
