"""HEBO, through its own batches."""

from typing import Any

import numpy as np
import pandas as pd
from hebo.design_space.design_space import DesignSpace
from hebo.optimizers.hebo import HEBO

from bolab.peers._replay import Outcomes, Run
from bolab.peers._space import Axis, Values
from bolab.peers._table import BatchTable


class Hebo(BatchTable):
    def __init__(self, run: Run) -> None:
        super().__init__(run.batch)
        self._space = run.space
        self._hebo = HEBO(DesignSpace().parse([_parameter(axis) for axis in run.space.axes]), scramble_seed=run.seed)

    def draw(self, size: int) -> list[Values]:
        return [self._space.ordered(row) for row in self._hebo.suggest(size).to_dict("records")]

    def tell(self, trial: Any, outcomes: Outcomes) -> None:
        super().tell(trial, outcomes)
        self._hebo.observe(pd.DataFrame([self._space.named(trial)]), np.array([outcomes]))


def _parameter(axis: Axis) -> dict[str, Any]:
    if axis.kind == "choice":
        return {"name": axis.name, "type": "cat", "categories": list(range(axis.high + 1))}
    return {"name": axis.name, "type": "int" if axis.kind == "int" else "num", "lb": 0, "ub": axis.high}
