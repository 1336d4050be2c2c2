"""Bookkeeping for peers that know only points and results, not trials."""

from collections.abc import Iterable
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

    def first_new(self, batch: Iterable[Values]) -> Values:
        """Picks from a batch, which is how a peer without pending trials spreads its points."""
        rows = [list(values) for values in batch]
        return next((values for values in rows if values not in self.pending), rows[-1])
