"""Optuna, with pending trials as its running ones."""

from typing import Any

import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

from bolab.peers._replay import Outcomes, Run
from bolab.peers._space import Axis, Values


class Optuna:
    def __init__(self, run: Run, sampler: str) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self._space, self._objectives = run.space, run.objectives
        self._distributions = {axis.name: _distribution(axis) for axis in run.space.axes}
        self._study = optuna.create_study(
            sampler=getattr(optuna.samplers, sampler)(seed=run.seed), directions=["minimize"] * run.objectives
        )

    def ask(self) -> tuple[Any, Values]:
        trial = self._study.ask(self._distributions)
        return trial, self._space.ordered(trial.params)

    def adopt(self, values: Values) -> Any:
        self._study.enqueue_trial(self._space.named(values))
        return self._study.ask(self._distributions)

    def tell(self, trial: Any, outcomes: Outcomes) -> None:
        for j, value in enumerate(outcomes[self._objectives :]):
            trial.set_constraint(f"c{j}", value)
        self._study.tell(trial, outcomes[: self._objectives])

    def fail(self, trial: Any) -> None:
        self._study.tell(trial, state=optuna.trial.TrialState.FAIL)

    drop = fail  # the samplers ignore failed trials


def _distribution(axis: Axis) -> Any:
    if axis.kind == "choice":
        return CategoricalDistribution(range(axis.high + 1))
    return IntDistribution(0, axis.high) if axis.kind == "int" else FloatDistribution(0, 1)
