"""HEBO, with pending trials as part of one of its batches."""

from typing import Any

import numpy as np
import pandas as pd
from hebo.design_space.design_space import DesignSpace
from hebo.optimizers.hebo import HEBO

from bolab.peers._replay import Outcomes, Run
from bolab.peers._space import Axis, Values
from bolab.peers._table import Table


class Hebo(Table):
    def __init__(self, run: Run) -> None:
        super().__init__()
        self._space = run.space
        self._hebo = HEBO(DesignSpace().parse([_parameter(axis) for axis in run.space.axes]), scramble_seed=run.seed)

    def propose(self) -> Values:
        return self.first_new(map(self._space.ordered, self._hebo.suggest(len(self.pending) + 1).to_dict("records")))

    def tell(self, trial: Any, outcomes: Outcomes) -> None:
        super().tell(trial, outcomes)
        self._hebo.observe(pd.DataFrame([self._space.named(trial)]), np.array([outcomes]))


def _parameter(axis: Axis) -> dict[str, Any]:
    if axis.kind == "choice":
        return {"name": axis.name, "type": "cat", "categories": list(range(axis.high + 1))}
    return {"name": axis.name, "type": "int" if axis.kind == "int" else "num", "lb": 0, "ub": axis.high}
