"""The models that the host holds, as an acquisition sees them."""

import numpy as np
from numpy.typing import ArrayLike

from bolab._plugin.arrays import Array, Column, Mask, decode, encode_points
from bolab._plugin.component import Host
from bolab._plugin.errors import PluginError
from bolab._plugin.randomness import save_globals
from bolab._proto import plugin_pb2 as pb


class Model:
    """An objective's fitted model. It can be queried until `prepare` returns, and each query is a round trip."""

    def __init__(self, host: Host, index: int, columns: tuple[Column, ...], traits: pb.Traits) -> None:
        self.provides = frozenset(traits.provides)
        """The capabilities of the surrogate, such as "covariance"."""
        self._host: Host | None = host
        self._index, self._columns = index, columns

    def predict(self, x: ArrayLike, inactive: Mask | None = None) -> tuple[Array, Array]:
        """Returns the (m,) mean and deviation at the (m, d) points x."""
        answer = self._ask(pb.Query(x=encode_masked("x", x, self._columns, inactive)))
        return decode(answer.mean), decode(answer.std)

    def gradients(self, x: ArrayLike, inactive: Mask | None = None) -> tuple[Array, Array]:
        """Returns the (m, d) gradients of the mean and of the deviation."""
        answer = self._ask(pb.Query(x=encode_masked("x", x, self._columns, inactive), gradients=True))
        return decode(answer.mean_grad, -1, len(self._columns)), decode(answer.std_grad, -1, len(self._columns))

    def covariance(
        self, x: ArrayLike, against: ArrayLike, inactive: Mask | None = None, against_inactive: Mask | None = None
    ) -> Array:
        """Returns the (m, p) covariance of the outcomes at two sets of points."""
        others = encode_masked("against", against, self._columns, against_inactive)
        answer = self._ask(pb.Query(x=encode_masked("x", x, self._columns, inactive), against=others))
        return decode(answer.cov, len(decode(answer.mean)), -1)

    def draw(self, x: ArrayLike, seed: int, inactive: Mask | None = None) -> Array:
        """Returns the (m,) values of one function drawn from the model. Equal seeds give the same function."""
        query = pb.Query(x=encode_masked("x", x, self._columns, inactive), draw=encode_draw(seed))
        return decode(self._ask(query).mean)

    def _ask(self, query: pb.Query) -> pb.Prediction:
        if self._host is None:
            raise PluginError("a model can be queried only until prepare returns")
        query.model = self._index
        restore = save_globals()  # the surrogate may live in this process, and seed them
        reply = self._host.ask(query)
        restore()
        if not reply.HasField("prediction"):
            raise PluginError(reply.failure.message)
        return reply.prediction

    def _close(self) -> None:
        self._host = None


def encode_draw(seed: int) -> int:
    """Makes 0 a seed like any other, though on the wire it means no draw."""
    return int(seed) % (2**64 - 1) + 1


def encode_masked(name: str, x: ArrayLike, columns: tuple[Column, ...], inactive: Mask | None) -> pb.Points:
    """Encodes points, which have a mask exactly when a column is conditional."""
    if not any(column.conditional for column in columns):
        inactive = None
    elif inactive is None:
        inactive = np.zeros(np.shape(x), np.bool_)
    return encode_points(name, x, len(columns), inactive)
