"""NePS through its AskAndTell, which chooses each trial's fidelity."""

import logging
from typing import Any

import neps
from neps.optimizers import load_optimizer

from bolab.peers._replay import Outcomes, Run
from bolab.peers._space import Axis, Values


class Neps:
    """A trial is NePS's own or, if it was adopted, its configuration: NePS imports only those that have ended."""

    def __init__(self, run: Run, algorithm: str, model_after: float) -> None:
        logging.getLogger("neps").setLevel(logging.ERROR)
        space = neps.SearchSpace({axis.name: _parameter(axis, run) for axis in run.space.axes})
        options = {"bayesian_optimization_kick_in_point": model_after} if model_after else {}
        optimizer, _ = load_optimizer((algorithm, options), space)
        self._space, self._neps = run.space, neps.AskAndTell(optimizer)
        self._fidelity = next(iter(space.fidelities), None)
        # The coordinate of each rung's effort.
        self._rungs = {f: run.efforts.coordinate(f) for f in optimizer.rung_to_fid.values()} if run.efforts else {}

    def ask(self) -> tuple[Any, Values]:
        trial = self._neps.ask()
        config = dict(trial.config)
        if self._fidelity:
            config[self._fidelity] = self._rungs[config[self._fidelity]]
        return trial, self._space.ordered(config)

    def adopt(self, values: Values) -> Any:
        config = self._space.named(values)
        if name := self._fidelity:
            config[name] = min(self._rungs, key=lambda effort: abs(self._rungs[effort] - config[name]))
        return config

    def tell(self, trial: Any, outcomes: Outcomes) -> None:
        if isinstance(trial, neps.Trial):
            self._neps.tell(trial, outcomes[0])
            return
        result = {"objective_to_minimize": outcomes[0]}
        for imported in self._neps.optimizer.import_trials([(trial, result)], self._neps.trials):
            self._neps.tell_custom(config_id=imported.id, config=imported.config, result=result)

    def fail(self, trial: Any) -> None:
        if isinstance(trial, neps.Trial):
            self._neps.tell(trial, RuntimeError("no result"))

    drop = fail  # a bracket waits for all of its trials, and would ask again for one that it lacks


def _parameter(axis: Axis, run: Run) -> Any:
    if axis.kind == "fidelity" and run.efforts:
        return neps.HPOFloat(*run.efforts, is_fidelity=True)
    if axis.kind == "choice":
        return neps.HPOCategorical(list(range(axis.high + 1)))
    return neps.HPOInteger(0, axis.high) if axis.kind == "int" else neps.HPOFloat(0.0, 1.0)
