"""Other optimisers as bolab plugins, each at its defaults.

A peer's library comes with an extra of this package, and is imported only when
that peer is used.
"""

import dataclasses
import os
import sys
import sysconfig
import warnings
from functools import partial
from typing import Annotated, Any, Literal, NoReturn

import bolab
from bolab._plugin.component import Host, Part
from bolab._plugin.options import Options, declare_options
from bolab.peers._library import Library
from bolab.peers._replay import RecommendingReplay, Replay

_OPTUNA = Library("optuna", "optuna", ("optuna",))
_OPTUNA_GP = Library("optuna-gp", "optuna", ("optuna", "scipy", "torch"), ("torch", "scipy.optimize", "scipy.stats"))
_BOTORCH = Library("botorch", "botorch", ("botorch", "gpytorch", "torch"))
_AX = Library("ax", "ax", ("ax-platform", "botorch", "torch"))
_SMAC = Library("smac", "smac", ("smac", "scikit-learn"))
_SKOPT = Library("skopt", "skopt", ("scikit-optimize", "scikit-learn"))
_HEBO = Library("hebo", "hebo", ("HEBO", "gpytorch", "torch"))
_VIZIER = Library("vizier", "vizier", ("google-vizier", "jax"))
_EGOBOX = Library("egobox", "egobox", ("egobox",))
_NEPS = Library("neps", "neps", ("neural-pipeline-search", "botorch", "torch"))
_SEVERAL = ("objectives", "constraints")


def components() -> list[bolab.Component]:
    """Returns every peer, installed or not."""
    return [
        _optimizer("optuna-gp", "Optuna's GPSampler.", _OPTUNA_GP, "Optuna", _SEVERAL, sampler="GPSampler"),
        _optimizer("optuna-tpe", "Optuna's TPESampler.", _OPTUNA, "Optuna", _SEVERAL, sampler="TPESampler"),
        _optimizer(
            "botorch", "BoTorch's SingleTaskGP with LogEI, qLogNEI or qLogNEHVI.", _BOTORCH, "BoTorch", _SEVERAL
        ),
        _optimizer("ax", "Ax's Client.", _AX, "Ax", _SEVERAL, recommends=True),
        _smac_facade("smac-gp", "BlackBoxFacade"),
        _smac_facade("smac-rf", "HyperparameterOptimizationFacade"),
        _optimizer("skopt-gp", "scikit-optimize's Optimizer with a Gaussian process.", _SKOPT, "Skopt", model="GP"),
        _optimizer("skopt-rf", "scikit-optimize's Optimizer with a random forest.", _SKOPT, "Skopt", model="RF"),
        _optimizer("hebo", "HEBO.", _HEBO, "Hebo"),
        _optimizer("vizier", "Vizier's default designer, GP-UCB-PE.", _VIZIER, "Vizier"),
        _optimizer("egobox", "egobox's Egor.", _EGOBOX, "Egobox"),
        _neps(),
        _botorch_model(),
    ]


def _optimizer(
    name: str, doc: str, library: Library, adapter: str, provides: Any = (), recommends: bool = False, **settings: str
) -> bolab.Component:
    class Optimizer(Replay):
        def __init__(self, **options: Any) -> None:
            super().__init__(partial(library.load(adapter), **settings, **options), "fidelity" in provides)

    class Recommender(Optimizer, RecommendingReplay): ...

    source = Recommender if recommends else Optimizer
    component = bolab.optimizer(source, name=name, version=library.version("optimizer"), provides=provides)
    return dataclasses.replace(component, doc=doc)


def _smac_facade(name: str, facade: str) -> bolab.Component:
    def options(
        deterministic: Annotated[
            bool, bolab.Option("if false, SMAC repeats promising points, to allow for noise")
        ] = True,
    ) -> None: ...

    component = _optimizer(name, f"SMAC's {facade}.", _SMAC, "Smac", recommends=True, facade=facade)
    return dataclasses.replace(component, options=declare_options(options))


def _neps() -> bolab.Component:
    def options(
        algorithm: Annotated[
            Literal["auto", "hyperband", "async_hb", "asha", "successive_halving", "priorband"],
            bolab.Option("auto is hyperband, or without a fidelity Bayesian optimisation"),
        ] = "auto",
        model_after: Annotated[
            float, bolab.Option("if not 0, priorband samples from a GP after this many full trials' effort", min=0)
        ] = 0,
    ) -> None:
        if model_after and algorithm != "priorband":
            raise bolab.OptionError("model_after", "it needs the algorithm priorband")

    def open_part(values: Options, host: Host) -> Part:
        options(**values)
        return component.open(values, host)

    component = _optimizer("neps", "NePS's AskAndTell.", _NEPS, "Neps", ["fidelity"])
    return dataclasses.replace(component, options=declare_options(options), open=open_part)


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

    return bolab.surrogate(Surrogate, name="botorch", version=_BOTORCH.version("surrogate"))


def main() -> NoReturn:
    """Serves every peer."""
    if not sys.warnoptions:
        warnings.simplefilter("ignore")  # peers warn at every step, of what a user of their defaults cannot change
    # As in an active environment. Without its ninja, BoTorch does not compile its fast hypervolume kernel.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    bolab.serve(*components())
