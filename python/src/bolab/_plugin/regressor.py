"""scikit-learn regressors as surrogates."""

import dataclasses
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from bolab._plugin.arrays import Array, Column
from bolab._plugin.component import Component, default_name
from bolab._plugin.options import encode_value
from bolab._plugin.surrogate import Data, surrogate
from bolab._proto import plugin_pb2 as pb

# Settings that are bolab's to make, or that change no prediction.
_NOT_OPTIONS = {"random_state", "n_jobs", "verbose", "warm_start", "copy_X", "copy_X_train", "name", "plugin"}


def sklearn_surrogate(regressor: Any, *, name: str | None = None, version: str = "") -> Component:
    """Makes a surrogate of a scikit-learn regressor, or of a pipeline that ends in one.

    The regressor's predict must take `return_std`, unless it is a forest or a
    bagging ensemble, whose deviation is that among its members. Each fit gets a
    clone, seeded from the run, and sees choices one-hot. The regressor's
    parameters that are set to numbers, bools or texts become options.
    """
    import sklearn

    final = _split(regressor)[1]
    predict = _predictor(final)

    class Regressor:
        def __init__(self, **options: Any) -> None:
            self._model = sklearn.clone(regressor)
            _split(self._model)[1].set_params(**options)

        def fit(self, x: Array, y: Array, data: Data) -> None:
            seeds = [key for key in self._model.get_params() if key.rpartition("__")[2] == "random_state"]
            self._columns = data.columns
            self._model.set_params(**dict.fromkeys(seeds, data.seed)).fit(one_hot(x, data.columns), y)

        def predict(self, x: Array) -> tuple[Array, Array]:
            transform, model = _split(self._model)
            return predict(model, transform(one_hot(x, self._columns)))

    values = {key: encode_value(value) for key, value in final.get_params(deep=False).items()}
    return dataclasses.replace(
        surrogate(Regressor, name=name or default_name(type(final))),
        doc=f"scikit-learn's {type(final).__name__}.",
        version=f"{version} scikit-learn {sklearn.__version__}".strip(),
        options=[
            pb.Option(name=k, default_value=v) for k, v in values.items() if v is not None and k not in _NOT_OPTIONS
        ],
    )


def one_hot(x: Array, columns: tuple[Column, ...]) -> Array:
    """Replaces each choice's column by one per value."""
    if not any(column.choice for column in columns):
        return x
    blocks = [x[:, [j]] == np.arange(c.levels) if c.choice else x[:, [j]] for j, c in enumerate(columns)]
    return np.hstack(blocks).astype(np.float64)


def _split(model: Any) -> tuple[Callable[[Array], Any], Any]:
    """Returns a pipeline's transformation and its last step."""
    steps = getattr(model, "steps", [("", model)])
    return model[:-1].transform if len(steps) > 1 else np.asarray, steps[-1][1]


def _predictor(regressor: Any) -> Callable[[Any, Any], tuple[Array, Array]]:
    from sklearn.ensemble import BaggingRegressor, ExtraTreesRegressor, RandomForestRegressor

    if "return_std" in inspect.signature(regressor.predict).parameters:
        return lambda model, x: model.predict(x, return_std=True)
    if isinstance(regressor, RandomForestRegressor | ExtraTreesRegressor):
        return _predict_forest
    if isinstance(regressor, BaggingRegressor):
        return _predict_bag
    raise TypeError(
        f"{type(regressor).__name__} gives no deviation: its predict has no return_std, and it is no forest. "
        "Wrap it in sklearn.ensemble.BaggingRegressor"
    )


def _predict_forest(forest: Any, x: Any) -> tuple[Array, Array]:
    x = np.ascontiguousarray(x, np.float32)  # once, where each tree would check and convert it again
    return _spread([tree.predict(x, check_input=False) for tree in forest.estimators_])


def _predict_bag(bag: Any, x: Any) -> tuple[Array, Array]:
    members = zip(bag.estimators_, bag.estimators_features_, strict=True)
    return _spread([member.predict(x[:, features]) for member, features in members])


def _spread(predictions: list[Array]) -> tuple[Array, Array]:
    table = np.column_stack(predictions)  # a row per point, so that its sums do not depend on the batch's size
    return table.mean(axis=1), table.std(axis=1)
