"""Drives an optimiser that keeps its own state, by replaying the run to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias, cast

import numpy as np

from bolab import Array, Efforts, History, Mask, Status
from bolab._plugin.randomness import narrow, save_globals, seed_globals
from bolab.peers._space import Space, Values

_ROUNDING = 1e-9  # how far a coordinate may move on its way to the user's units and back

Outcomes: TypeAlias = Sequence[float]
"""The objectives, and then the constraints, which are met at or below 0."""


@dataclass(frozen=True)
class Run:
    """What a peer is told at the start."""

    space: Space
    seed: int
    budget: int
    objectives: int
    constraints: int
    references: tuple[float | None, ...]
    efforts: Efforts | None
    batch: int


class Peer(Protocol):
    """Another library's ask/tell interface, for minimising. A trial is whatever the peer needs to know it again."""

    def ask(self) -> tuple[Any, Values]:
        """Returns a new pending trial and its values."""

    def adopt(self, values: Values) -> Any:
        """Returns a new pending trial that the peer did not propose."""

    def tell(self, trial: Any, outcomes: Outcomes) -> None: ...

    def fail(self, trial: Any) -> None: ...

    def drop(self, trial: Any) -> None:
        """Ends a trial that was never run, or that is to be ignored."""


class RecommendingPeer(Peer, Protocol):
    def recommend(self) -> Any:
        """Returns the trial that the library itself calls its best, or None."""


class _Event(NamedTuple):
    """Something that happened to a trial. Equal lists of these leave a peer in equal states."""

    kind: Literal["ask", "place", "end"]
    trial: int
    numbers: bytes = b""
    status: Status = Status.PENDING


def _events(history: History) -> list[_Event]:
    """Lists the run in its order."""
    timed: list[tuple[float, _Event]] = []
    outcomes = np.hstack([history.y, history.c])
    for i, record in enumerate(history.records):
        if record.proposed:
            timed.append((i, _Event("ask", i)))
        timed.append((i, _Event("place", i, history.x[i].tobytes())))
        if record.status is not Status.PENDING:
            timed.append((max(record.ended_at - 0.5, i), _Event("end", i, outcomes[i].tobytes(), record.status)))
    timed.sort(key=lambda pair: pair[0])
    return [event for _, event in timed]


class Replay:
    """An optimizer that passes on to a peer what is new, and starts it afresh when the past has changed."""

    def __init__(self, new: Callable[[Run], Peer], with_fidelity: bool = False) -> None:
        self._new, self._with_fidelity = new, with_fidelity
        self._player: _Player | None = None

    def suggest(self, history: History) -> Array:
        space = Space(history.columns, self._with_fidelity)
        if not space.axes:
            return space.point([])
        return self._play(space, [*_events(history), _Event("ask", len(history.records))], history).asked

    def _play(self, space: Space, events: list[_Event], history: History) -> "_Player":
        counts = history.y.shape[1], history.c.shape[1]
        seed = narrow(history.seed)
        run = Run(space, seed, history.budget, *counts, history.references, history.efforts, history.batch)
        player, self._player = self._player, None  # an exception leaves the peer in an unknown state
        if player is None or player.run != run or events[: len(player.events)] != player.events:
            player = _Player(self._new, run)
        player.play(events, history)
        self._player = player
        return player


class RecommendingReplay(Replay):
    """Drives a RecommendingPeer."""

    def recommend(self, history: History) -> int | None:
        space = Space(history.columns, self._with_fidelity)
        # A peer that does not see the fidelity would compare results at different ones.
        if not space.axes or (history.efforts and not self._with_fidelity):
            return None
        return self._play(space, _events(history), history).recommend()


class _Player:
    def __init__(self, new: Callable[[Run], Peer], run: Run) -> None:
        self.run, self.events = run, list[_Event]()
        # Some peers draw from the global generators, which must run on from the seed as in a script of their own.
        seed_globals(run.seed)
        self._peer = new(run)
        self._restore = save_globals()
        self._pending: dict[int, Any] = {}
        self._complete: dict[int, Any] = {}
        self.asked: Array = np.empty(0)

    def play(self, events: list[_Event], history: History) -> None:
        self._restore()
        for kind, i, numbers, status in events[len(self.events) :]:
            if kind == "ask":
                self._pending[i], values = self._peer.ask()
                self.asked = self.run.space.point(values)
            elif kind == "place":
                self._place(i, history.x[i], history.inactive[i])
            elif i in self._pending:
                self._end(i, status, np.frombuffer(numbers).tolist())
        self.events, self._restore = events, save_globals()

    def recommend(self) -> int | None:
        best = cast(RecommendingPeer, self._peer).recommend()
        return next((i for i, trial in self._complete.items() if trial == best), None)

    def _place(self, i: int, point: Array, inactive: Mask) -> None:
        """Tells the peer where a trial really is, unless that is where it asked."""
        if i in self._pending:
            # bolab rounds a fidelity that is a whole number, and sets that of a peer that has none.
            fidelity = [column.fidelity for column in self.run.space.columns]
            if np.all(inactive | fidelity | (np.abs(point - self.asked) <= _ROUNDING)):
                return
            self._peer.drop(self._pending.pop(i))
        if (values := self.run.space.values(point)) is not None:
            self._pending[i] = self._peer.adopt(values)

    def _end(self, i: int, status: Status, outcomes: Outcomes) -> None:
        trial = self._pending.pop(i)
        if status is Status.WITHDRAWN:
            self._peer.drop(trial)
        elif np.isnan(outcomes).any():  # also for a constraint that was not measured, which peers refuse
            self._peer.fail(trial)
        else:
            self._peer.tell(trial, outcomes)
            self._complete[i] = trial
