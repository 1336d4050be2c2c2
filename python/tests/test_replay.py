import dataclasses
import random

import numpy as np
import pytest

from bolab import Column, History, Record, Status
from bolab.peers._replay import RecommendingReplay, Replay
from bolab.peers._space import Space
from bolab.peers._table import BatchTable


class Diary:
    """A peer that draws from the global generator and writes down every call."""

    def __init__(self, run):
        self.calls = []

    def ask(self):
        values = [random.random()]
        self.calls.append(("ask", values))
        return values[0], values

    def adopt(self, values):
        self.calls.append(("adopt", values))
        return values[0]

    def __getattr__(self, name):
        return lambda *arguments: self.calls.append((name, *arguments))


class Host:
    def __init__(self):
        self.x, self.y, self.records, self.peers = [], [], [], []
        self.replay = self.restarted()

    def restarted(self):
        def new(run):
            self.peers.append(Diary(run))
            return self.peers[-1]

        return Replay(new)

    def history(self):
        x, y = np.reshape(self.x, (-1, 1)), np.reshape(self.y, (-1, 1))
        return History(
            (Column("a"),), x, np.zeros(x.shape, bool), y, np.empty((len(y), 0)), tuple(self.records), seed=5
        )

    def add(self, x, proposed=False):
        self.x.append(x)
        self.y.append(np.nan)
        self.records.append(Record(Status.PENDING, proposed, 0))

    def ask(self, shift=0.0):
        random.seed()  # as another part of the same process might
        (x,) = self.replay.suggest(self.history())
        self.add(x + shift, proposed=True)
        return x

    def end(self, i, y=np.nan, status=Status.COMPLETE):
        record = self.records[i]
        self.y[i], self.records[i] = (
            y,
            dataclasses.replace(record, status=status, ended_at=record.ended_at or len(self.x)),
        )


@pytest.fixture
def host():
    return Host()


def test_a_fresh_peer_gets_the_calls_that_the_live_one_got(host):
    a, b = host.ask(), host.ask()
    host.end(1, 7.0)
    host.add(0.25)
    c = host.ask()
    host.end(0, status=Status.FAILED)
    host.end(2, 1.0)
    host.end(3, status=Status.WITHDRAWN)
    d = host.replay.suggest(host.history())[0]
    assert host.restarted().suggest(host.history())[0] == d
    live, fresh = host.peers
    assert live.calls == fresh.calls
    assert live.calls == [
        ("ask", [a]), ("ask", [b]), ("tell", b, [7.0]), ("adopt", [0.25]), ("ask", [c]),
        ("fail", a), ("tell", 0.25, [1.0]), ("drop", c), ("ask", [d]),
    ]  # fmt: skip
    native = random.Random(5)
    assert [a, b, c, d] == [native.random() for _ in range(4)]


def test_a_rounded_point_stays_the_peers_own_but_a_moved_one_does_not(host):
    a, b = host.ask(1e-16), host.ask(-0.01)
    host.end(0, 1.0)
    host.end(1, 2.0)
    host.ask()
    assert host.peers[0].calls[2:-1] == [
        ("drop", b),
        ("adopt", [b - 0.01]),
        ("tell", a, [1.0]),
        ("tell", b - 0.01, [2.0]),
    ]


def test_an_amended_result_rebuilds_the_peer(host):
    a = host.ask()
    host.end(0, 1.0)
    host.ask()
    host.end(0, 9.0)
    host.ask()
    assert [call for call in host.peers[-1].calls if call[0] == "tell"] == [("tell", a, [9.0])]


def test_the_same_history_twice_gives_the_same_point(host):
    host.ask()
    assert host.replay.suggest(host.history()) == host.replay.suggest(host.history())


def test_a_result_beyond_the_bounds_is_left_out(host):
    host.add(1.5)
    host.end(0, 1.0)
    x = host.ask()
    assert host.peers[0].calls == [("ask", [x])]


def test_constraints_follow_the_objectives_and_an_unmeasured_one_is_a_failure(host):
    for i, x in enumerate([0.25, 0.75]):
        host.add(x)
        host.end(i, 1.0)
    host.replay.suggest(dataclasses.replace(host.history(), c=np.array([[-2, 3], [0, np.nan]])))
    assert host.peers[0].calls[:-1] == [
        ("adopt", [0.25]),
        ("tell", 0.25, [1, -2, 3]),
        ("adopt", [0.75]),
        ("fail", 0.75),
    ]


def test_a_trial_stays_the_peers_own_whatever_fidelity_it_is_given(host):
    def history():
        plain = host.history()
        x = np.column_stack([plain.x, np.full(len(plain.x), 0.1)])
        columns = Column("a"), Column("epochs", fidelity=True)
        return dataclasses.replace(plain, columns=columns, x=x, inactive=np.zeros(x.shape, bool))

    a, _ = host.replay.suggest(history())
    host.add(a, proposed=True)
    host.end(0, 1.0)
    host.replay.suggest(history())
    assert host.peers[0].calls[:-1] == [("ask", [a]), ("tell", a, [1.0])]


def test_columns_become_floats_integers_and_categories():
    space = Space((Column("f"), Column("one", levels=1), Column("i", levels=4), Column("c", choice=True, levels=3)))
    assert [(axis.kind, axis.high) for axis in space.axes] == [("float", 1), ("int", 3), ("choice", 2)]
    assert space.point([0.3, 3, 2]).tolist() == [0.3, 0.5, 0.875, 2]
    assert space.values(np.array([0.3, 0.5, 0.875, 2])) == [0.3, 3, 2]


class Batches(BatchTable):
    """Draws the points 0.01, 0.02 and so on."""

    def __init__(self, run):
        super().__init__(run.batch)
        self.count = 0

    def draw(self, size):
        self.count += size
        return [[(k + 1) / 100] for k in range(self.count - size, self.count)]


def test_a_batch_is_drawn_once_and_its_rest_is_dropped_after_a_result(host):
    host.replay, plain = Replay(Batches), host.history
    host.history = lambda: dataclasses.replace(plain(), batch=3)
    assert [host.ask(), host.ask(), host.ask()] == [0.01, 0.02, 0.03]
    for i in range(3):
        host.end(i, 1.0)
    assert host.ask() == 0.04
    host.end(3, 1.0)
    assert host.ask() == 0.07


def test_a_recommendation_names_the_peers_trial_and_changes_no_later_point(host):
    class Second(Diary):
        def recommend(self):
            random.random()
            return [call[1] for call in self.calls if call[0] == "tell"][1]

    peers = []
    host.replay = RecommendingReplay(lambda run: peers.append(Second(run)) or peers[-1])
    for _ in range(3):
        host.ask()
    host.end(0, status=Status.FAILED)
    host.end(1, 1.0)
    host.end(2, 2.0)
    assert host.replay.recommend(host.history()) == 2
    assert host.replay.suggest(host.history()) == host.restarted().suggest(host.history())
    assert len(peers) == 1
