"""The scenarios of YAHPO Gym (Pfisterer and others, 2022) as problems: networks fitted to real training runs."""

import dataclasses
from importlib import metadata
from pathlib import Path
from typing import Annotated, NoReturn

import bolab
from bolab import Option
from bolab._plugin.sources import adapter_digest
from bolab.yahpo._problem import Instance
from bolab.yahpo._scenarios import SCENARIOS, Scenario


def main() -> NoReturn:
    version = _version()
    bolab.serve(*(_component(scenario, version) for scenario in SCENARIOS))


def _component(scenario: Scenario, version: str) -> bolab.Component:
    class Problem(Instance):
        def __init__(
            self,
            data: Annotated[Path, Option("the folder that holds a folder for each scenario")] = Path("yahpo_data"),
            instance: Annotated[str, Option("the data set, by its ID in config_space.json")] = "",
            objectives: Annotated[str, Option(f"any of {' '.join(scenario.outputs)}")] = scenario.objective,
            fidelity: Annotated[bool, Option(f"let methods choose {scenario.fidelity}")] = False,
            costs: Annotated[bool, Option(f"charge each evaluation its {scenario.cost}")] = False,
        ) -> None:
            super().__init__(scenario, data, instance, objectives.replace(",", " ").split(), fidelity, costs)

    component = bolab.problem(Problem, name=scenario.name, version=version)
    return dataclasses.replace(component, doc=f"YAHPO Gym's scenario {scenario.name}.")


def _version() -> str:
    """Names what decides the answers, as the host digests only the script that starts the plugin."""
    try:
        release = metadata.version("onnxruntime")
    except metadata.PackageNotFoundError:
        return "not installed"
    return f"onnxruntime {release}, adapter {adapter_digest('yahpo.__init__', '_plugin.problem')}"
