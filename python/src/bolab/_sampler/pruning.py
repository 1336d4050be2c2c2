"""What a pruned trial would have scored, had it gone on."""

import math
import statistics
from collections.abc import Mapping

# The number of trials whose curves stand for all.
_REFERENCES = 10


class Curves:
    """The intermediate and final values of the latest trials that have got furthest."""

    def __init__(self) -> None:
        self.horizon = -math.inf
        """The last step that they reached, which is infinite once a trial is complete."""
        self._references: list[tuple[Mapping[int, float], float]] = []
        self._least, self._most = math.inf, -math.inf

    def add(self, curve: Mapping[int, float], value: float, is_complete: bool) -> None:
        reach = math.inf if is_complete else max(curve, default=0)
        if reach < self.horizon or not math.isfinite(value):
            return
        if reach > self.horizon:
            self.horizon, self._references, self._least, self._most = reach, [], value, value
        self._references = [*self._references[1 - _REFERENCES :], (curve, value)]
        self._least, self._most = min(self._least, value), max(self._most, value)

    def extend(self, curve: Mapping[int, float], value: float, goal: str) -> float:
        """Returns a pruned trial's last value, plus the typical change from its last step to the horizon."""
        step = max(curve, default=0)
        if step >= self.horizon:
            return value
        changes = [end - other[step] for other, end in self._references if math.isfinite(other.get(step, math.nan))]
        value += statistics.median(changes or [0])
        # A trial that was cut short must not pass for the best, or the search would stay among those that are pruned.
        if value < self._least if goal == "minimize" else value > self._most:
            return statistics.median(end for _, end in self._references)
        return value
