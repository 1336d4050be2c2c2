"""YAHPO's scenarios, on small linear networks in the place of its own."""

import json
import math

import numpy as np
import pytest
from conftest import ROOT

from bolab.yahpo._scenarios import SCENARIOS

onnx = pytest.importorskip("onnx")
pytest.importorskip("onnxruntime")

PLUGIN = str(ROOT / "python/yahpo")
RANDOM = {"random": "random"}


def write_scenario(folder, hyperparameters, conditions, weights):
    """Writes a network whose outputs are the categories' codes and then the numbers, times the weights."""
    folder.mkdir(parents=True)
    space = {"hyperparameters": hyperparameters, "conditions": conditions, "forbiddens": []}
    codes = {
        h["name"]: {value: i for i, value in enumerate(["#na#", *sorted(h["choices"])])}
        for h in hyperparameters
        if "choices" in h and h["name"] != "dataset"
    }
    (folder / "config_space.json").write_text(json.dumps(space))
    (folder / "encoding.json").write_text(json.dumps(codes))
    helper, real = onnx.helper, onnx.TensorProto.FLOAT
    nodes = [
        helper.make_node("Cast", ["x_cat"], ["codes"], to=real),
        helper.make_node("Concat", ["codes", "x_cont"], ["x"], axis=1),
        helper.make_node("MatMul", ["x", "weights"], ["output"]),
    ]
    inputs = [
        helper.make_tensor_value_info("x_cat", onnx.TensorProto.INT32, ["n", len(codes)]),
        helper.make_tensor_value_info("x_cont", real, ["n", len(weights) - len(codes)]),
    ]
    output = helper.make_tensor_value_info("output", real, ["n", weights.shape[1]])
    constant = onnx.numpy_helper.from_array(weights.astype(np.float32), "weights")
    graph = helper.make_graph(nodes, "linear", inputs, [output], [constant])
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]), folder / "model.onnx"
    )


def number(name, low, high, log=False):
    kind = "uniform_int" if isinstance(low, int) else "uniform_float"
    return {"name": name, "type": kind, "lower": low, "upper": high, "log": log}


def choice(name, *values):
    return {"name": name, "type": "categorical", "choices": values}


@pytest.fixture
def svm(lab):
    """An rbv2_svm whose data lie beside an experiment in a folder of its own."""
    hyperparameters = [
        number("cost", 0.01, 100.0, log=True),
        choice("kernel", "radial", "linear", "polynomial"),
        choice("num.impute.selected.cpo", "impute.mean", "impute.hist"),
        number("repl", 1, 10),
        choice("task_id", "31", "1067"),
        number("tolerance", 0.1, 2.0),
        number("trainsize", 0.03, 1.0),
        number("degree", 2, 5),
        number("gamma", 1.0, 2.0),
    ]
    both = [
        {"child": "gamma", "parent": "kernel", "type": "IN", "values": ["radial", "linear"]},
        {"child": "gamma", "parent": "num.impute.selected.cpo", "type": "EQ", "value": "impute.hist"},
    ]
    conditions = [
        {"child": "degree", "parent": "kernel", "type": "EQ", "value": "polynomial"},
        {"child": "gamma", "type": "AND", "conditions": both},
    ]
    weights = np.zeros((9, 9))
    weights[:, 0], weights[3, 5], weights[7, 6] = range(1, 10), 1, 60  # acc, logloss and timetrain
    write_scenario(lab.folder / "suite/data/rbv2_svm", hyperparameters, conditions, weights)

    def bench(*problems, methods=RANDOM, **keys):
        problems = [{"plugin": PLUGIN, "name": "rbv2_svm", "data": "data", **p} for p in problems]
        experiment = {"seeds": 1, "budget": 20, "problems": problems, "methods": methods, **keys}
        (lab.folder / "suite/e.yaml").write_text(json.dumps(experiment, indent=1))
        return lab.run("bench", "suite/e.yaml", "--out", "out", "--workers", "1", "--no-report")

    return bench


def stored(lab):
    return [json.loads(path.read_text()) for path in lab.folder.glob("out/runs/*/0.json")]


def accuracy(task, setting):
    kernel = ["linear", "polynomial", "radial"].index(setting["kernel"]) + 1
    impute = ["impute.hist", "impute.mean"].index(setting["num.impute.selected.cpo"]) + 1
    numbers = [setting.get(name, 0) for name in ("cost", "gamma", "tolerance", "degree")]
    return np.dot([task, kernel, impute, *numbers, setting.get("trainsize", 1), 10], range(1, 10))


def test_instances_give_the_networks_values(lab, svm):
    done = svm({"instance": 1067}, {"instance": 31})
    assert done.returncode == 0, done.stderr
    runs = {run["series"]["problem"]: run["trials"] for run in stored(lab)}
    for task, name in enumerate(["rbv2_svm_1067", "rbv2_svm_31"], 1):
        for trial in runs[name]:
            setting = trial["parameters"]
            assert trial["value"] == pytest.approx([accuracy(task, setting)])
            assert ("degree" in setting) == (setting["kernel"] == "polynomial")
            assert ("gamma" in setting) == ("degree" not in setting and "hist" in setting["num.impute.selected.cpo"])
        assert trial["best"] == max(trial["value"][0] for trial in runs[name])
    assert "0 to make" in svm({"instance": 1067}, {"instance": 31}).stderr


def test_a_fidelity_costs_and_several_objectives(lab, svm):
    problem = {"instance": 31, "fidelity": True, "costs": True, "objectives": "acc, logloss"}
    done = svm(problem, methods={"halving": {"optimizer": "random", "schedule": "halving"}})
    assert done.returncode == 0, done.stderr
    (run,) = stored(lab)
    assert [(o["name"], o["maximize"]) for o in run["objectives"]] == [("acc", True), ("logloss", False)]
    first = run["trials"][0]
    assert (first["fidelity"], first["cost"]) == pytest.approx((1 / 27, 60 / 27))
    for trial in run["trials"]:
        assert trial["value"] == pytest.approx([accuracy(2, trial["parameters"]), trial["parameters"]["cost"]])


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        ({}, "want one of 1067 31"),
        ({"instance": 3}, "want one of 1067 31"),
        ({"instance": 31, "objectives": "accuracy"}, "want one or more of acc bac"),
        ({"instance": 31, "data": "elsewhere"}, "config_space.json; name a folder"),
        ({"instance": 31, "name": "rbv2_aknn"}, "other inputs or outputs"),
    ],
)
def test_mistakes_name_their_cause(lab, svm, problem, words):
    if "name" in problem:
        (lab.folder / "suite/data/rbv2_svm").rename(lab.folder / "suite/data" / problem["name"])
    done = svm(problem)
    assert done.returncode == 2
    assert words in done.stderr


def test_every_scenario_is_served(lab):
    for s in SCENARIOS:
        words = [choice(name, "7") if name == s.instance else choice(name, "0_1", "TRUE") for name in s.words]
        words += [] if s.instance in s.words else [choice(s.instance, "CIFAR10")]
        weights = np.ones((len(s.words) + len(s.numbers), len(s.outputs)))
        write_scenario(lab.folder / "yahpo_data" / s.name, words + [number(n, 1, 9) for n in s.numbers], [], weights)
    problems = [{"plugin": PLUGIN, "name": s.name, "fidelity": True, "costs": True} for s in SCENARIOS]
    rows = lab.trials(RANDOM, budget=1, problems=problems)["random"]
    assert len(rows) == 14
    assert all(math.isclose(float(row["value"]), float(row["cost"])) for row in rows)
