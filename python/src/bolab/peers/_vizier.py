"""The designer that Vizier's service uses by default, with pending trials as its active ones."""

from typing import Any

import jax
from vizier import algorithms
from vizier import pyvizier as vz
from vizier._src.algorithms.designers.gp_ucb_pe import VizierGPUCBPEBandit

from bolab.peers._replay import Outcomes, Run
from bolab.peers._space import Values


class Vizier:
    def __init__(self, run: Run) -> None:
        jax.config.update("jax_enable_x64", True)  # as the service does
        problem = vz.ProblemStatement()
        problem.metric_information.append(vz.MetricInformation("loss", goal=vz.ObjectiveMetricGoal.MINIMIZE))
        for axis in run.space.axes:
            if axis.kind == "choice":
                problem.search_space.root.add_categorical_param(axis.name, [str(i) for i in range(axis.high + 1)])
            elif axis.kind == "int":
                problem.search_space.root.add_int_param(axis.name, 0, axis.high)
            else:
                problem.search_space.root.add_float_param(axis.name, 0.0, 1.0)
        self._space, self._designer = run.space, VizierGPUCBPEBandit(problem, rng=jax.random.PRNGKey(run.seed))
        self._active: dict[int, Any] = {}
        self._ended: list[Any] = []  # since the last ask
        self._count = 0

    def ask(self) -> tuple[Any, Values]:
        self._designer.update(algorithms.CompletedTrials(self._ended), algorithms.ActiveTrials(self._active.values()))
        self._ended = []
        parameters = self._designer.suggest(1)[0].parameters.as_dict()
        return self._start(parameters), self._space.ordered(parameters)

    def adopt(self, values: Values) -> Any:
        pairs = zip(self._space.axes, values, strict=True)
        return self._start({axis.name: str(value) if axis.kind == "choice" else value for axis, value in pairs})

    def _start(self, parameters: dict[str, Any]) -> int:
        self._count += 1
        self._active[self._count] = vz.Trial(id=self._count, parameters=parameters)
        return self._count

    def tell(self, trial: Any, outcomes: Outcomes) -> None:
        self._ended.append(self._active.pop(trial).complete(vz.Measurement({"loss": outcomes[0]})))

    def fail(self, trial: Any) -> None:
        self._ended.append(self._active.pop(trial).complete(vz.Measurement(), infeasibility_reason="failed"))

    def drop(self, trial: Any) -> None:
        del self._active[trial]
