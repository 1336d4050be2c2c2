"""The order of each network's inputs and outputs in release 1.0 of yahpo_data, whose files do not record it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Scenario:
    name: str
    numbers: tuple[str, ...]
    """The network's continuous inputs."""
    words: tuple[str, ...]
    """Its categorical inputs."""
    outputs: tuple[str, ...]
    objective: str
    """The output to optimise by default."""
    instance: str
    """The parameter that names the data set."""
    fidelity: str
    cost: str
    held: tuple[str, ...] = ()
    """Further fidelities, which stay at their highest."""


def is_maximized(output: str) -> bool:
    return output.endswith("accuracy") or output in ("acc", "bac", "auc", "f1")


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_LCBENCH = Scenario(
    "lcbench",
    _names("epoch batch_size learning_rate momentum weight_decay num_layers max_units max_dropout"),
    ("OpenML_task_id",),
    _names("time val_accuracy val_cross_entropy val_balanced_accuracy test_cross_entropy test_balanced_accuracy"),
    objective="val_accuracy",
    instance="OpenML_task_id",
    fidelity="epoch",
    cost="time",
)

_NB301 = Scenario(
    "nb301",
    ("epoch",),
    tuple(
        f"NetworkSelectorDatasetInfo_COLON_darts_COLON_{part}_{cell}_{i}"
        for part, numbers in (("edge", range(14)), ("inputs_node", range(3, 6)))
        for cell in ("normal", "reduce")
        for i in numbers
    ),
    ("val_accuracy", "runtime"),
    objective="val_accuracy",
    instance="dataset",
    fidelity="epoch",
    cost="runtime",
)

# The next two hold the inputs that end those of every scenario in their family.
_RBV2 = Scenario(
    "rbv2",
    ("trainsize", "repl"),
    ("num.impute.selected.cpo",),
    _names("acc bac auc brier f1 logloss timetrain timepredict memory"),
    objective="acc",
    instance="task_id",
    fidelity="trainsize",
    cost="timetrain",
    held=("repl",),
)

_IAML = Scenario(
    "iaml",
    ("trainsize",),
    (),
    _names("mmce f1 auc logloss ramtrain rammodel rampredict timetrain timepredict mec ias nf"),
    objective="mmce",
    instance="task_id",
    fidelity="trainsize",
    cost="timetrain",
)

# Each learner's continuous and categorical inputs.
_GLMNET = "alpha s", ""
_RPART = "cp maxdepth minbucket minsplit", ""
_XGBOOST = (
    "nrounds eta gamma lambda alpha subsample max_depth min_child_weight colsample_bytree colsample_bylevel "
    "rate_drop skip_drop",
    "booster",
)
_RBV2_LEARNERS = {
    "svm": ("cost gamma tolerance degree", "kernel"),
    "glmnet": _GLMNET,
    "rpart": _RPART,
    "ranger": (
        "num.trees sample.fraction mtry.power min.node.size num.random.splits",
        "respect.unordered.factors splitrule",
    ),
    "aknn": ("k M ef ef_construction", "distance"),
    "xgboost": _XGBOOST,
}
_IAML_LEARNERS = {
    "ranger": (
        "num.trees sample.fraction mtry.ratio min.node.size num.random.splits",
        "replace respect.unordered.factors splitrule",
    ),
    "rpart": _RPART,
    "glmnet": _GLMNET,
    "xgboost": _XGBOOST,
}


def _family(shared: Scenario, learners: dict[str, tuple[str, str]], chooser: str) -> Iterator[Scenario]:
    """Yields a scenario for each learner, and one called super in which a parameter chooses among them in order."""

    def of_all(kind: int) -> str:
        return " ".join(f"{learner}.{name}" for learner, inputs in learners.items() for name in inputs[kind].split())

    for learner, (numbers, words) in {**learners, "super": (of_all(0), f"{chooser} {of_all(1)}")}.items():
        yield replace(
            shared,
            name=f"{shared.name}_{learner}",
            numbers=_names(numbers) + shared.numbers,
            words=(shared.instance, *_names(words), *shared.words),
        )


SCENARIOS = (
    _LCBENCH,
    _NB301,
    *_family(_RBV2, _RBV2_LEARNERS, "learner_id"),
    *_family(_IAML, _IAML_LEARNERS, "learner"),
)
