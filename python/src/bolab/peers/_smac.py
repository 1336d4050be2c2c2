"""SMAC, with pending trials as its running ones."""

import logging
import os
import tempfile
from pathlib import Path
from typing import Any

import smac
from ConfigSpace import Categorical, Configuration, ConfigurationSpace, Float, Integer
from smac.runhistory import StatusType, TrialInfo, TrialValue

from bolab.peers._replay import Outcomes, Run
from bolab.peers._space import Axis, Values


class Smac:
    def __init__(self, run: Run, facade: str, deterministic: bool) -> None:
        logging.getLogger("smac").setLevel(logging.ERROR)
        self._space, self._configurations = run.space, ConfigurationSpace()
        self._configurations.add([_hyperparameter(axis) for axis in run.space.axes])
        # SMAC insists on writing files. The host removes this parent even if the plugin is killed.
        self._folder = tempfile.TemporaryDirectory(dir=os.environ.get("PLUGIN_UNIX_SOCKET_DIR"))
        scenario = smac.Scenario(
            self._configurations,
            output_directory=Path(self._folder.name),
            deterministic=deterministic,
            n_trials=run.budget or smac.Scenario.n_trials,
            seed=run.seed,
        )
        self._smac = getattr(smac, facade)(scenario, logging_level=False, overwrite=True)
        self._seed = 0 if deterministic else run.seed  # a deterministic scenario runs every trial with seed 0
        self._worst: float | None = None
        self._complete: list[Any] = []

    def ask(self) -> tuple[Any, Values]:
        trial = self._smac.ask()
        return trial, self._space.ordered(trial.config)

    def adopt(self, values: Values) -> Any:
        return TrialInfo(Configuration(self._configurations, self._space.named(values)), seed=self._seed)

    def tell(self, trial: Any, outcomes: Outcomes) -> None:
        (y,) = outcomes
        self._worst = y if self._worst is None else max(self._worst, y)
        self._smac.tell(trial, TrialValue(y), save=False)
        self._complete.append(trial)

    def fail(self, trial: Any) -> None:
        # A crash needs a cost, and SMAC's models cannot fit its default of infinity.
        if self._worst is not None:
            self._smac.tell(trial, TrialValue(self._worst, status=StatusType.CRASHED), save=False)

    def drop(self, trial: Any) -> None:
        """Leaves the trial running, which keeps it out of the model."""

    def recommend(self) -> Any:
        incumbent = self._smac.intensifier.get_incumbent()
        return next((trial for trial in self._complete if trial.config == incumbent), None)


def _hyperparameter(axis: Axis) -> Any:
    if axis.kind == "choice":
        return Categorical(axis.name, list(range(axis.high + 1)))
    return Integer(axis.name, (0, axis.high)) if axis.kind == "int" else Float(axis.name, (0, 1))
