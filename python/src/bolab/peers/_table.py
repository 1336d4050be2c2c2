"""Bookkeeping for peers that know only points and results, not trials."""

from typing import Any

from bolab.peers._replay import Outcomes
from bolab.peers._space import Values


class Table:
    """Holds the results and the pending points. A failure is forgotten, as these peers do by default."""

    def __init__(self) -> None:
        self.x: list[Values] = []
        self.outcomes: list[Outcomes] = []
        self.pending: list[Values] = []

    @property
    def y(self) -> list[float]:
        return [outcomes[0] for outcomes in self.outcomes]

    def propose(self) -> Values:
        raise NotImplementedError

    def ask(self) -> tuple[Any, Values]:
        values = self.adopt(self.propose())
        return values, values

    def adopt(self, values: Values) -> Any:
        self.pending.append(list(values))
        return self.pending[-1]

    def tell(self, trial: Any, outcomes: Outcomes) -> None:
        self.drop(trial)
        self.x.append(trial)
        self.outcomes.append(outcomes)

    def drop(self, trial: Any) -> None:
        self.pending.remove(trial)

    fail = drop


class BatchTable(Table):
    """For a peer that has no pending trials, and spreads its points by drawing a whole batch at once."""

    def __init__(self, batch: int) -> None:
        super().__init__()
        self._size, self._rest = batch, list[Values]()

    def draw(self, size: int) -> list[Values]:
        raise NotImplementedError

    def propose(self) -> Values:
        # Where trials overlap without a plan, those that are pending count as the start of a batch.
        batch = self._not_pending(self._rest) or self.draw(max(self._size, len(self.pending) + 1))
        first, *self._rest = self._not_pending(batch) or batch[-1:]
        return first

    def tell(self, trial: Any, outcomes: Outcomes) -> None:
        super().tell(trial, outcomes)
        self._rest = []

    def _not_pending(self, batch: list[Values]) -> list[Values]:
        return [values for values in batch if list(values) not in self.pending]
