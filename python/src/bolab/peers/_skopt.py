"""scikit-optimize, with its constant liar for pending trials."""

from typing import Any

import skopt
from skopt.space import Categorical, Integer, Real

from bolab.peers._replay import Run
from bolab.peers._space import Axis, Values
from bolab.peers._table import Table


class Skopt(Table):
    def __init__(self, run: Run, model: str) -> None:
        super().__init__()
        self._optimizer = skopt.Optimizer([_dimension(axis) for axis in run.space.axes], model, random_state=run.seed)

    def propose(self) -> Values:
        optimizer = self._optimizer
        if untold := self.x[len(optimizer.Xi) :]:
            optimizer.tell(untold, self.y[len(optimizer.Xi) :])
        if self.pending:
            # As ask(n_points) does, but that cannot add to a batch that has begun.
            optimizer = optimizer.copy(random_state=optimizer.rng.randint(2**31 - 1))
            optimizer.tell(self.pending, [min(self.y, default=0.0)] * len(self.pending))
        return list(optimizer.ask())

    def fail(self, trial: Any) -> None:
        # It has no failures, and would ask for the same point until it is told something.
        if self.y:
            self.tell(trial, [max(self.y)])
        else:
            self.drop(trial)


def _dimension(axis: Axis) -> Any:
    if axis.kind == "choice":
        return Categorical(list(range(axis.high + 1)))
    return Integer(0, axis.high) if axis.kind == "int" else Real(0.0, 1.0)
