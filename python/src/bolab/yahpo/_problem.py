"""One data set of one scenario, evaluated by its network."""

import json
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bolab import Choice, OptionError, PluginError
from bolab.yahpo import _space
from bolab.yahpo._scenarios import Scenario, is_maximized

_SOURCE = "release 1.0 of https://github.com/slds-lmu/yahpo_data"
_INACTIVE = "#na#"
_LEAST_COST = 1e-3  # a network may predict a time of 0 or below


class Instance:
    """A problem for `bolab.problem`, whose attributes are that function's arguments."""

    def __init__(
        self, scenario: Scenario, data: Path, instance: str, objectives: Sequence[str], fidelity: bool, costs: bool
    ) -> None:
        if not objectives or not set(objectives) <= set(scenario.outputs):
            raise OptionError("objectives", f"want one or more of {' '.join(scenario.outputs)}")
        self._scenario, self._network = scenario, _load(scenario, data / scenario.name)
        self.parameters: dict[str, Any] = dict(self._network.parameters)
        self.objectives = {name: "maximize" if is_maximized(name) else "minimize" for name in objectives}
        self.fidelity, self.cost = scenario.fidelity if fidelity else "", "cost" if costs else ""
        held = scenario.held if fidelity else (*scenario.held, scenario.fidelity)
        self._fixed = {name: self.parameters.pop(name).high for name in held}
        known = self.parameters.pop(scenario.instance, Choice([instance])).values
        if instance not in known and (instance or len(known) > 1):
            raise OptionError("instance", f"want one of {' '.join(sorted(known))}")
        self._fixed[scenario.instance] = instance or known[0]

    def evaluate(self, setting: Mapping[str, Any]) -> dict[str, float]:
        outputs = self._network.predict({**setting, **self._fixed})
        return {**outputs, "cost": max(outputs[self._scenario.cost], _LEAST_COST)}


class _Network:
    def __init__(self, scenario: Scenario, folder: Path) -> None:
        try:
            import onnxruntime
        except ImportError as error:
            raise PluginError(
                f"it needs the extra yahpo ({error}). "
                f"In a clone of bolab, run: {sys.executable} -m pip install './python[yahpo]'"
            ) from error
        self._scenario = scenario
        self.parameters = _space.parameters(json.loads((folder / "config_space.json").read_bytes()))
        self._codes = json.loads((folder / "encoding.json").read_bytes())
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            (folder / "model.onnx").read_bytes(), options, ["CPUExecutionProvider"]
        )

    def suits_scenario(self) -> bool:
        s, ports = self._scenario, self._session.get_inputs() + self._session.get_outputs()
        return (
            [port.shape[-1] for port in ports] == [len(s.words), len(s.numbers), len(s.outputs)]
            and {*self.parameters, s.instance} == {*s.numbers, *s.words, s.instance}
            and set(s.words) <= set(self._codes)
        )

    def predict(self, setting: Mapping[str, Any]) -> dict[str, float]:
        s = self._scenario
        words = np.array([[self._codes[name][setting.get(name, _INACTIVE)] for name in s.words]], np.int32)
        numbers = np.array([[setting.get(name, 0) for name in s.numbers]], np.float32)
        first, second = (port.name for port in self._session.get_inputs())
        return dict(
            zip(s.outputs, self._session.run(None, {first: words, second: numbers})[0][0].tolist(), strict=True)
        )


@cache
def _load(scenario: Scenario, folder: Path) -> _Network:
    try:
        network = _Network(scenario, folder)
    except FileNotFoundError as error:
        raise OptionError("data", f"there is no {error.filename}; name a folder that holds {_SOURCE}") from error
    if not network.suits_scenario():
        raise OptionError("data", f"the files in {folder} have other inputs or outputs than those in {_SOURCE}")
    return network
