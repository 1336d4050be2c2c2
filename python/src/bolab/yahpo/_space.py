"""A search space from the JSON that the ConfigSpace library writes."""

import json
from typing import Any

from bolab import Choice, Float, Int, PluginError


def parameters(space: dict[str, Any]) -> dict[str, Float | Int | Choice]:
    if space.get("forbiddens"):
        raise PluginError("config_space.json has forbidden clauses, which this plugin cannot express")
    when = {condition["child"]: _expression(condition) for condition in space["conditions"]}
    return {h["name"]: _parameter(h, when.get(h["name"], "")) for h in space["hyperparameters"]}


def _parameter(h: dict[str, Any], when: str) -> Float | Int | Choice:
    match h["type"]:
        case "categorical":
            return Choice(h["choices"], when=when)
        case "uniform_int":
            return Int(h["lower"], h["upper"], log=h["log"], when=when)
        case "uniform_float":
            return Float(h["lower"], h["upper"], log=h["log"], when=when)
    raise PluginError(f"{h['name']} in config_space.json has the type {h['type']}, which this plugin cannot express")


def _expression(condition: dict[str, Any]) -> str:
    match condition["type"]:
        case "AND" | "OR" as operator:
            return f" {operator.lower()} ".join(f"({_expression(part)})" for part in condition["conditions"])
        case "IN":
            return f"`{condition['parent']}` in {json.dumps(condition['values'])}"
        case "EQ":
            return f"`{condition['parent']}` == {json.dumps(condition['value'])}"
    raise PluginError(f"config_space.json has a condition {condition['type']}, which this plugin cannot express")
