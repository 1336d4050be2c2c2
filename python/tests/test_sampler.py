import math
import pickle
import shutil

import pytest

import bolab

optuna = pytest.importorskip("optuna")

from optuna.distributions import FloatDistribution  # noqa: E402

from bolab._sampler.history import History, Key, Range  # noqa: E402
from bolab._sampler.model import Model  # noqa: E402
from bolab._sampler.space import Condition, Space  # noqa: E402


@pytest.fixture(autouse=True)
def _surroundings(binary, monkeypatch):
    monkeypatch.setenv("BOLAB_BINARY", str(binary))
    optuna.logging.set_verbosity(optuna.logging.ERROR)


def create(seed=1000, sampling=None, **options):
    return optuna.create_study(sampler=bolab.OptunaSampler(seed=seed, **sampling or {}), **options)


def bowl(trial):
    return (trial.suggest_float("x", 0, 1) - 0.3) ** 2 + (trial.suggest_float("y", 0, 1) - 0.6) ** 2


def mirrors(study):
    """Returns the trials of each study that the sampler has in bolab."""
    cache = study.sampler._cache
    return [cache.service.request("GET", f"studies/{model._name}/trials")["trials"] for model in cache.models.values()]


def assert_legal(study):
    for trial in study.trials:
        for name, distribution in trial.distributions.items():
            assert distribution._contains(distribution.to_internal_repr(trial.params[name])), trial


def test_it_optimises_repeatably_in_either_direction():
    low, high, other = create(), create(direction="maximize"), create(seed=1001)
    low.optimize(bowl, 18)
    high.optimize(lambda trial: -bowl(trial), 18)
    other.optimize(bowl, 3)
    assert low.best_value < 1e-4  # which 18 random points reach one time in 170
    assert [trial.params for trial in low.trials] == [trial.params for trial in high.trials]
    assert other.trials[2].params != low.trials[2].params


@pytest.mark.filterwarnings("ignore:Choices for a categorical")
def test_every_kind_of_parameter():
    choices = [None, math.nan, "", (1, 2), [3], math.sin, True]

    def objective(trial):
        trial.suggest_int("huge", 0, 2**62)
        trial.suggest_float("single", 2, 2)
        return (
            math.log10(trial.suggest_float("state", 1e-5, 1e-1, log=True) / 1e-3) ** 2
            + abs(trial.suggest_float(" a <= b ", 0.1, 1.0, step=0.3) - 1)
            + abs(trial.suggest_int("", -10, 10, step=5) - 5) / 5
            + math.log(trial.suggest_int("n", 1, 1000, log=True)) / 5
            + (trial.suggest_categorical("any", choices) is not math.sin)
        )

    study = create()
    study.optimize(objective, 50)
    assert_legal(study)
    assert study.best_value < 0.3
    assert len(mirrors(study)) == 1


def branches(trial):
    if trial.suggest_categorical("model", ["svm", "net", "none"]) == "svm":
        return 0.5 + (trial.suggest_float("c", 0, 1) - 0.5) ** 2
    if trial.params["model"] == "none":
        return 1
    widths = [trial.suggest_float(f"width {i}", 0, 1) for i in range(trial.suggest_int("layers", 1, 3))]
    return abs(len(widths) - 2) / 4 + sum((width - 0.8) ** 2 for width in widths)


def infer(history, study):
    history.update(study.trials)
    return Space.infer(list(history.groups.values()), {})


def test_conditions_are_inferred():
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(1000))
    study.optimize(branches, 60)
    space = infer(History(), study)
    model, layers = Key("model", "choice", choices=3), Key("layers", "int")
    assert {key.name: condition for key, condition in space.conditions.items()} == {
        "model": None,
        "c": Condition(model, frozenset({0})),
        "layers": Condition(model, frozenset({1})),
        "width 0": Condition(model, frozenset({1})),
        "width 1": Condition(layers, low=2),
        "width 2": Condition(layers, low=3),
    }
    assert not space.omitted


def test_trials_that_end_late_count_in_their_own_order():
    study, history = optuna.create_study(sampler=optuna.samplers.RandomSampler(1000)), History()
    (late := study.ask()).suggest_float("x", -9, 9)
    study.optimize(lambda trial: trial.suggest_float("x", 0, 1), 2)
    study.optimize(bowl, 10)
    before = infer(history, study)
    assert (before.edits, before.ranges[Key("x", "float")]) == ((3,), Range(0, 1, None))
    study.tell(late, 0)
    assert infer(history, study) == before
    study.optimize(lambda trial: trial.suggest_float("x", 0, 1), 1)
    assert infer(history, study).omitted == {Key("y", "float")}


def test_a_conditional_space():
    study = create()
    study.optimize(branches, 45)
    assert study.best_value < 1e-3


def test_spaces_that_change():
    def dependent(trial):
        x = trial.suggest_float("x", 0, 1)
        return (x - 0.3) ** 2 + (trial.suggest_float("y", x, 1) - 0.6) ** 2

    def wider(trial):
        y = trial.suggest_float("y", 1, 3)
        return (y - 2) ** 2 + (trial.suggest_float("z", 0, 1) - 0.9) ** 2 - 1

    study = create()
    study.optimize(dependent, 25)
    assert study.best_value < 1e-3
    study.optimize(wider, 30)
    assert study.best_value < -0.99
    study.optimize(lambda trial: trial.suggest_float("y", 0, 1e-12), 3)
    assert_legal(study)


def test_it_learns_from_the_trials_that_a_study_has():
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(1000))
    study.optimize(bowl, 20)
    for state in (optuna.trial.TrialState.FAIL, optuna.trial.TrialState.PRUNED):
        bowl(trial := study.ask())
        study.tell(trial, state=state)
    bowl(trial := study.ask())
    study.tell(trial, math.inf)
    bowl(running := study.ask())
    study.tell(study.ask(), state=optuna.trial.TrialState.FAIL)

    study.sampler = bolab.OptunaSampler(seed=1000)
    study.optimize(bowl, 3)
    assert study.best_value < 1e-3
    assert [trial["state"] for trial in mirrors(study)[0][19:24]] == ["complete", *["failed"] * 3, "pending"]
    study.tell(running, 7)
    study.enqueue_trial({"y": 0.125})
    study.optimize(bowl, 1)
    assert mirrors(study)[0][23]["outcomes"] == {"y0": 7}
    assert mirrors(study)[0][-1]["parameters"] == {"x0": study.trials[-1].params["x"], "x1": 0.125}


def test_joining_a_long_study_takes_few_requests(monkeypatch):
    study = create(sampling={"method": {"optimizer": "random"}})
    spans = dict.fromkeys((f"p{j}" for j in range(80)), FloatDistribution(-1, 1))
    values = [-math.pi * 1e-300 * k for k in range(1, 901)]  # which take the most digits
    for v in values:
        study.add_trial(optuna.create_trial(params=dict.fromkeys(spans, v), distributions=spans, value=v))
    paths, post = [], Model._post
    monkeypatch.setattr(Model, "_post", lambda self, path, body: paths.append(path) or post(self, path, body))
    study.ask(spans)
    assert paths == ["add", "add", "add", "ask"]
    assert [trial["outcomes"].get("y0") for trial in mirrors(study)[0]] == [*values, None]


def test_pruning_and_early_failure():
    def objective(trial):
        if trial.suggest_float("x", 0, 1) > 0.7:
            raise ValueError
        for step in range(4):
            trial.report(bowl(trial), step)
            if trial.should_prune():
                raise optuna.TrialPruned
        return bowl(trial)

    study = create(study_name="brackets", pruner=optuna.pruners.HyperbandPruner(1, 4, 2))
    study.optimize(objective, 30, catch=ValueError)
    assert study.best_value < 1e-2
    assert len(mirrors(study)) == 1


def test_a_small_space_is_covered_before_it_is_repeated():
    study = create()
    study.optimize(lambda trial: trial.suggest_int("a", 0, 2) + trial.suggest_categorical("b", [0, 5]), 9)
    assert len({tuple(trial.params.values()) for trial in study.trials[:6]}) == 6


@pytest.mark.parametrize("by_function", [False, True])
def test_constraints(by_function):
    def objective(trial):
        value = bowl(trial)
        if not by_function:
            trial.set_constraint("far right", 0.8 - trial.params["x"])
        return value

    study = create(sampling={"constraints_func": lambda trial: [0.8 - trial.params["x"]]} if by_function else {})
    study.optimize(objective, 25)
    assert 0.25 <= study.best_value < 0.26


def test_several_objectives_in_threads():
    def objective(trial):
        x, y = trial.suggest_float("x", 0, 1), trial.suggest_float("y", 0, 1)
        return x + y, x - y

    study = create(directions=["minimize", "maximize"])
    study.optimize(objective, 32, n_jobs=4)
    assert len({tuple(trial.params.values()) for trial in study.trials}) == 32
    assert sum(trial.params["y"] < 0.01 for trial in study.trials) > 10


def test_pickling_and_resumed_storage(tmp_path):
    storage = f"sqlite:///{tmp_path}/optuna.db"
    study = create(study_name="s", storage=storage)
    study.optimize(bowl, 3)
    for sampler in (bolab.OptunaSampler(seed=1000), pickle.loads(pickle.dumps(study.sampler))):
        study = optuna.load_study(study_name="s", storage=storage, sampler=sampler)
        study.optimize(bowl, 8)
    assert len({trial.params["x"] for trial in study.trials}) == 19
    assert study.best_value < 1e-3

    # The sampler takes nothing of that study to another of its name.
    other = optuna.create_study(study_name="s", sampler=sampler)
    other.optimize(lambda trial: -bowl(trial), 4)
    assert len(mirrors(other)[-1]) == 4


def ridge(trial, low=-5, high=5):
    x, y = trial.suggest_float("x", -5, 5), trial.suggest_float("y", low, high)
    return (x - y) ** 2 + y**2


def fixes_of(monkeypatch):
    """Returns a list that gains the fixed values of each ask."""
    fixes, post = [], Model._post

    def spy(self, path, body):
        if "fix" in body:
            fixes.append(body["fix"])
        return post(self, path, body)

    monkeypatch.setattr(Model, "_post", spy)
    return fixes


@pytest.mark.filterwarnings("ignore:PartialFixedSampler is experimental")
def test_free_parameters_are_chosen_for_those_of_a_partial_fixed_sampler(monkeypatch):
    study = create(pruner=optuna.pruners.HyperbandPruner(1, 4, 2))
    study.optimize(ridge, 6)
    fixes = fixes_of(monkeypatch)
    study.sampler = optuna.samplers.PartialFixedSampler({"y": 3}, study.sampler)
    study.optimize(ridge, 3)
    study.enqueue_trial({"y": 1})
    study.optimize(ridge, 1)
    assert fixes == [{"x1": 3}] * 3 + [{"x1": 1}]


def test_free_parameters_are_chosen_for_a_range_of_one_value(monkeypatch):
    study = create()
    study.optimize(ridge, 6)
    fixes = fixes_of(monkeypatch)
    study.optimize(lambda trial: ridge(trial, 3, 3), 14)
    assert fixes == [{}] + [{"x1": 3}] * 13  # nothing tells the first that y will be fixed
    (mirror,) = mirrors(study)
    assert [trial["parameters"]["x1"] for trial in mirror[:19]] == [trial.params["y"] for trial in study.trials[:19]]
    study.optimize(ridge, 2)
    assert fixes[-2:] == [{"x0": study.trials[-2].params["x"]}, {}]


def test_it_learns_from_pruned_trials_before_any_is_complete():
    def objective(trial):
        loss = sum((trial.suggest_float(f"x{j}", 0, 1) - 0.3) ** 2 for j in range(5))
        for step in range(4):
            trial.report(loss * (1 + 1 / (step + 1)), step)
            if trial.should_prune():
                raise optuna.TrialPruned
        return loss

    study = create(pruner=optuna.pruners.ThresholdPruner(upper=0.02))
    study.optimize(objective, 45)
    assert {trial.state.name for trial in study.trials[:5]} == {"PRUNED"}
    assert study.best_value < 0.01  # which 45 random points reach one time in 400


@pytest.mark.parametrize("sign", [1, -1])
def test_a_pruned_trial_gets_the_value_that_it_was_heading_for(sign):
    study, spans = create(direction="minimize" if sign > 0 else "maximize"), {"x": FloatDistribution(0, 1)}
    curves = [[9], [5, 2, 1], [7, 4, 3], [8, 6], [0], [math.nan], []]
    for i, curve in enumerate(curves):
        state = optuna.trial.TrialState.COMPLETE if len(curve) == 3 else optuna.trial.TrialState.PRUNED
        study.enqueue_trial({"x": i / 10})
        trial = study.ask(spans)
        for step, value in enumerate(curve):
            trial.report(sign * value, step)
        study.tell(trial, sign * curve[-1] if len(curve) == 3 else None, state)
    study.ask(spans)
    told = [trial["outcomes"].get("y0") for trial in mirrors(study)[-1][:7]]
    assert told == [sign * 5, sign * 1, sign * 3, sign * 5, sign * 2, None, None]


@pytest.mark.parametrize("choices", [30_000, 120_000])
def test_huge_lists_and_tiny_steps(choices):
    def objective(trial):
        return trial.suggest_categorical("c", range(choices)) % 7 + trial.suggest_float("x", 0, 1000, step=1e-13)

    study = create()
    study.optimize(objective, 8)
    assert [len(trials) for trials in mirrors(study)] == [8]


def test_mistakes_cost_no_trial(monkeypatch):
    with pytest.raises(bolab.StudyError, match='did you mean "ucb"'):
        bolab.OptunaSampler(method={"acquisition": "ubc"})
    study = create(sampling={"method": {"trust_region": True}}, directions=["minimize"] * 2)
    with pytest.raises(bolab.StudyError, match="several objectives"):
        study.optimize(bowl, 1)
    for wrong in ("no-such-bolab", shutil.which("true"), shutil.which("echo")):
        monkeypatch.setenv("BOLAB_BINARY", wrong or "absent")
        with pytest.raises(bolab.StudyError, match="check BOLAB_BINARY"):
            bolab.OptunaSampler()


def test_a_broken_method_raises(lab, monkeypatch, caplog):
    source = "def typo(mean, std):\n    return maen\nbolab.serve(bolab.acquisition(typo))\n"
    lab.plugin(source, "bolab-plugin-typo.py")
    monkeypatch.setenv("BOLAB_PLUGIN_PATH", str(lab.folder))
    with pytest.raises(bolab.StudyError, match=r"(?s)3 times in a row.*maen"):
        create(sampling={"method": {"acquisition": "typo"}}).optimize(bowl, 30)
    assert caplog.text.count("space-filling") == 2


def test_an_older_optuna_is_refused_before_any_trial(monkeypatch):
    monkeypatch.setattr(optuna, "__version__", "4.5.0")
    with pytest.raises(ImportError, match="Optuna 5 or later"):
        bolab.OptunaSampler()
