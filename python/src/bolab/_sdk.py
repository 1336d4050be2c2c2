"""The public names of the plugin SDK."""

from bolab._plugin.acquisition import Objective, Plan, Situation, acquisition
from bolab._plugin.arrays import Array, Column, Mask
from bolab._plugin.component import Component
from bolab._plugin.errors import OptionError, PluginError, TrialError
from bolab._plugin.optimizer import Efforts, History, Proposal, Record, Status, optimizer
from bolab._plugin.options import Option
from bolab._plugin.problem import Choice, Float, Int, Ordinal, Parameter, Setting, problem
from bolab._plugin.regressor import sklearn_surrogate
from bolab._plugin.relay import Model
from bolab._plugin.scorer import Scores
from bolab._plugin.serve import serve
from bolab._plugin.surrogate import Data, Fit, surrogate
from bolab._plugin.warp import Warp

__all__ = [
    "Array",
    "Choice",
    "Column",
    "Component",
    "Data",
    "Efforts",
    "Fit",
    "Float",
    "History",
    "Int",
    "Mask",
    "Model",
    "Objective",
    "Option",
    "OptionError",
    "Ordinal",
    "Parameter",
    "Plan",
    "PluginError",
    "Proposal",
    "Record",
    "Scores",
    "Setting",
    "Situation",
    "Status",
    "TrialError",
    "Warp",
    "acquisition",
    "optimizer",
    "problem",
    "serve",
    "sklearn_surrogate",
    "surrogate",
]
