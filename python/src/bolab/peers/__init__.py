"""Other optimisers as bolab plugins, each at its defaults.

A peer's library comes with an extra of this package, and is imported only when
that peer is used.
"""

import dataclasses
import hashlib
import importlib
import sys
import warnings
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any, NoReturn

import bolab
from bolab._plugin.component import Host, Part
from bolab._plugin.options import Options
from bolab.peers._replay import Replay


@dataclasses.dataclass(frozen=True)
class _Library:
    """What an extra installs, and the module that adapts it."""

    extra: str
    module: str
    packages: tuple[str, ...]

    def load(self, name: str) -> Any:
        try:
            for package in self.packages:
                metadata.version(package)
            return getattr(importlib.import_module(f"bolab.peers._{self.module}"), name)
        except ImportError as error:
            raise bolab.PluginError(
                f"it needs the extra {self.extra} ({error}). "
                f"In a clone of bolab, run: {sys.executable} -m pip install './python[{self.extra}]'"
            ) from error

    def version(self) -> str:
        """Names everything that decides the answers, as the plugin's own digest covers only the script that starts it."""
        try:
            releases = [f"{package} {metadata.version(package)}" for package in self.packages]
        except metadata.PackageNotFoundError:
            return "not installed"
        sources = (Path(__file__).with_name(f"_{name}.py").read_text() for name in ("replay", "space", self.module))
        return f"{', '.join(releases)}, adapter {hashlib.sha256(''.join(sources).encode()).hexdigest()[:8]}"


_OPTUNA = _Library("optuna", "optuna", ("optuna",))
_OPTUNA_GP = _Library("optuna-gp", "optuna", ("optuna", "scipy", "torch"))
_BOTORCH = _Library("botorch", "botorch", ("botorch", "gpytorch", "torch"))
_AX = _Library("ax", "ax", ("ax-platform", "botorch", "torch"))
_SMAC = _Library("smac", "smac", ("smac", "scikit-learn"))
_SKOPT = _Library("skopt", "skopt", ("scikit-optimize", "scikit-learn"))
_HEBO = _Library("hebo", "hebo", ("HEBO", "gpytorch", "torch"))
_VIZIER = _Library("vizier", "vizier", ("google-vizier", "jax"))
_EGOBOX = _Library("egobox", "egobox", ("egobox",))


def components() -> list[bolab.Component]:
    """Returns every peer, installed or not."""
    return [
        _optimizer("optuna-gp", "Optuna's GPSampler.", _OPTUNA_GP, "Optuna", sampler="GPSampler"),
        _optimizer("optuna-tpe", "Optuna's TPESampler.", _OPTUNA, "Optuna", sampler="TPESampler"),
        _optimizer("botorch", "Ten Sobol points, then BoTorch's SingleTaskGP and LogEI.", _BOTORCH, "BoTorch"),
        _optimizer("ax", "Ax's Client.", _AX, "Ax"),
        _optimizer("smac-gp", "SMAC's BlackBoxFacade.", _SMAC, "Smac", facade="BlackBoxFacade"),
        _optimizer(
            "smac-rf",
            "SMAC's HyperparameterOptimizationFacade.",
            _SMAC,
            "Smac",
            facade="HyperparameterOptimizationFacade",
        ),
        _optimizer("skopt-gp", "scikit-optimize's Optimizer with a Gaussian process.", _SKOPT, "Skopt", model="GP"),
        _optimizer("skopt-rf", "scikit-optimize's Optimizer with a random forest.", _SKOPT, "Skopt", model="RF"),
        _optimizer("hebo", "HEBO.", _HEBO, "Hebo"),
        _optimizer("vizier", "Vizier's default designer, GP-UCB-PE.", _VIZIER, "Vizier"),
        _optimizer("egobox", "egobox's Egor.", _EGOBOX, "Egobox"),
    ]


def _optimizer(name: str, doc: str, library: _Library, adapter: str, **settings: str) -> bolab.Component:
    class Optimizer(Replay):
        def __init__(self) -> None:
            super().__init__(partial(library.load(adapter), **settings))

    return dataclasses.replace(bolab.optimizer(Optimizer, name=name, version=library.version()), doc=doc)


def main() -> NoReturn:
    """Serves every peer."""
    if not sys.warnoptions:
        warnings.simplefilter("ignore")  # peers warn at every step, of what a user of their defaults cannot change
    bolab.serve(*components())
