"""Bayesian optimisation with bolab, and plugins for it.

To optimise a function:

    import bolab

    study = bolab.Study(parameters={"x": {"type": "float", "low": -5, "high": 5}}, objectives={"y": "minimize"})
    study.optimize(lambda trial: (trial["x"] - 2) ** 2, 20)
    print(study.best())

`OptunaSampler` does the same within an Optuna study.

A plugin is a script that hands its components to `serve`:

    def lcb(mean, std, beta=4.0):
        return beta**0.5 * std - mean

    if __name__ == "__main__":
        bolab.serve(bolab.acquisition(lcb))

Every component sees the same simplified problem: outcomes are minimised,
numeric columns lie on the unit interval, and choices are indices.
"""

import importlib
from typing import TYPE_CHECKING

# Names are imported when they are first used, so that neither a client nor a plugin waits for the other's libraries.
if TYPE_CHECKING:
    from bolab._client.errors import FinishedError as FinishedError
    from bolab._client.errors import StudyError as StudyError
    from bolab._client.study import Study as Study
    from bolab._client.trial import Trial as Trial
    from bolab._sampler.sampler import OptunaSampler as OptunaSampler
    from bolab._sdk import *  # noqa: F403
else:
    _CLIENT = {"FinishedError": "errors", "StudyError": "errors", "Study": "study", "Trial": "trial"}

    def __getattr__(name: str) -> object:
        if name == "__all__":  # without the sampler, which needs Optuna
            return [*_CLIENT, *importlib.import_module("bolab._sdk").__all__]
        if name in _CLIENT:
            return getattr(importlib.import_module(f"bolab._client.{_CLIENT[name]}"), name)
        if name == "OptunaSampler":
            return importlib.import_module("bolab._sampler.sampler").OptunaSampler
        if not name.startswith("_") and name in (sdk := importlib.import_module("bolab._sdk")).__all__:
            globals()[name] = getattr(sdk, name)
            return globals()[name]
        raise AttributeError(f"module 'bolab' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __getattr__("__all__")
