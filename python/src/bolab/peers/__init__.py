"""Other optimisers as bolab plugins, each at its defaults.

A peer's library comes with an extra of this package, and is imported only when
that peer is used.
"""

import dataclasses
import sys
import warnings
from functools import partial
from typing import Annotated, Any, NoReturn

import bolab
from bolab._plugin.options import declare_options
from bolab.peers._library import Library
from bolab.peers._replay import Replay

_OPTUNA = Library("optuna", "optuna", ("optuna",))
_OPTUNA_GP = Library("optuna-gp", "optuna", ("optuna", "scipy", "torch"), ("torch", "scipy.optimize", "scipy.stats"))
_BOTORCH = Library("botorch", "botorch", ("botorch", "gpytorch", "torch"))
_AX = Library("ax", "ax", ("ax-platform", "botorch", "torch"))
_SMAC = Library("smac", "smac", ("smac", "scikit-learn"))
_SKOPT = Library("skopt", "skopt", ("scikit-optimize", "scikit-learn"))
_HEBO = Library("hebo", "hebo", ("HEBO", "gpytorch", "torch"))
_VIZIER = Library("vizier", "vizier", ("google-vizier", "jax"))
_EGOBOX = Library("egobox", "egobox", ("egobox",))


def components() -> list[bolab.Component]:
    """Returns every peer, installed or not."""
    return [
        _optimizer("optuna-gp", "Optuna's GPSampler.", _OPTUNA_GP, "Optuna", sampler="GPSampler"),
        _optimizer("optuna-tpe", "Optuna's TPESampler.", _OPTUNA, "Optuna", sampler="TPESampler"),
        _optimizer("botorch", "Ten Sobol points, then BoTorch's SingleTaskGP and LogEI.", _BOTORCH, "BoTorch"),
        _optimizer("ax", "Ax's Client.", _AX, "Ax"),
        _smac_facade("smac-gp", "BlackBoxFacade"),
        _smac_facade("smac-rf", "HyperparameterOptimizationFacade"),
        _optimizer("skopt-gp", "scikit-optimize's Optimizer with a Gaussian process.", _SKOPT, "Skopt", model="GP"),
        _optimizer("skopt-rf", "scikit-optimize's Optimizer with a random forest.", _SKOPT, "Skopt", model="RF"),
        _optimizer("hebo", "HEBO.", _HEBO, "Hebo"),
        _optimizer("vizier", "Vizier's default designer, GP-UCB-PE.", _VIZIER, "Vizier"),
        _optimizer("egobox", "egobox's Egor.", _EGOBOX, "Egobox"),
        _botorch_model(),
    ]


def _optimizer(name: str, doc: str, library: Library, adapter: str, **settings: str) -> bolab.Component:
    class Optimizer(Replay):
        def __init__(self, **options: Any) -> None:
            super().__init__(partial(library.load(adapter), **settings, **options))

    return dataclasses.replace(bolab.optimizer(Optimizer, name=name, version=library.version()), doc=doc)


def _smac_facade(name: str, facade: str) -> bolab.Component:
    def options(
        deterministic: Annotated[
            bool, bolab.Option("if false, SMAC repeats promising points, to allow for noise")
        ] = True,
    ) -> None: ...

    component = _optimizer(name, f"SMAC's {facade}.", _SMAC, "Smac", facade=facade)
    return dataclasses.replace(component, options=declare_options(options))


def _botorch_model() -> bolab.Component:
    class Surrogate:
        """BoTorch's SingleTaskGP, or with choices its MixedSingleTaskGP."""

        def __init__(self) -> None:
            self._model = _BOTORCH.load("Model")()

        def fit(self, x: bolab.Array, y: bolab.Array, data: bolab.Data) -> Any:
            return self._model.fit(x, y, data)

        def predict(self, x: bolab.Array) -> Any:
            return self._model.predict(x)

        def gradients(self, x: bolab.Array) -> Any:
            return self._model.gradients(x)

    return bolab.surrogate(Surrogate, name="botorch", version=_BOTORCH.version())


def main() -> NoReturn:
    """Serves every peer."""
    if not sys.warnoptions:
        warnings.simplefilter("ignore")  # peers warn at every step, of what a user of their defaults cannot change
    bolab.serve(*components())
