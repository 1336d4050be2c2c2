"""egobox through Egor.suggest, in its own batches."""

from typing import Any

import egobox
import numpy as np

from bolab.peers._replay import Run
from bolab.peers._space import Axis, Values
from bolab.peers._table import BatchTable


class Egobox(BatchTable):
    def __init__(self, run: Run) -> None:
        super().__init__(run.batch)
        self._specs, self._seed = [_spec(axis) for axis in run.space.axes], run.seed
        self._initial = max(len(self._specs) + 1, 5, run.batch)  # as in Egor.minimize, but at least the first batch
        self._design: list[Values] = []
        self._asks = -1

    def propose(self) -> Values:
        self._asks += 1
        if len(self.x) + len(self.pending) < self._initial or len(self.x) < 2:
            self._design = self._design or egobox.lhs(self._specs, self._initial, self._seed + self._asks).tolist()
            return self._design.pop(0)
        return super().propose()

    def draw(self, size: int) -> list[Values]:
        egor = egobox.Egor(self._specs, qei_config=egobox.QEiConfig(batch=size))
        # A new seed each time, because the search starts from a sample that it draws from the seed.
        return list(egor.suggest(np.array(self.x, float), np.array(self.y)[:, None], self._seed + self._asks).tolist())


def _spec(axis: Axis) -> Any:
    if axis.kind == "choice":
        return egobox.XSpec(egobox.XType.ENUM, [axis.high + 1])
    return egobox.XSpec(egobox.XType.INT if axis.kind == "int" else egobox.XType.FLOAT, [0, axis.high])
