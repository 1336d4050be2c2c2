"""The four kinds of part, driven by the protocol's messages without a process."""

import math
import random
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import pytest

import bolab
from bolab._plugin.options import decode_value
from bolab._plugin.session import Session
from bolab._proto import plugin_pb2 as pb

NUMERIC = pb.Column(name="a", kind=pb.COLUMN_KIND_NUMERIC)
CHOICE = pb.Column(name="b", kind=pb.COLUMN_KIND_CHOICE, levels=3)
X = np.array([[0.1, 0], [0.5, 1], [0.9, 2], [0.3, 1]])
Y = np.array([1.0, -1, 0.5, 0])


def raw(values):
    return np.asarray(values, "<f8").tobytes()


def points(x):
    return pb.Points(dim=2, data=raw(x))


def talk(component, *requests, **options):
    """Opens a part, and returns the responses to requests given as (name, message)."""
    values = {option.name: option.default_value for option in component.options} | options
    requests = [("open", pb.Open(kind=component.kind, name=component.name, options=values)), *requests]
    return list(Session([component], (pb.PartRequest(**{name: m}) for name, m in requests)).responses())


def fit(**fields):
    return "fit", pb.Data(**{"columns": [NUMERIC, CHOICE], "x": points(X), "y": raw(Y), **fields})


def predict(x=X, **fields):
    return "predict", pb.Query(x=points(x), **fields)


def prepare(objectives=1):
    state = pb.ObjectiveState(y=raw(Y), best=-1)
    return "prepare", pb.Situation(columns=[NUMERIC, CHOICE], x=points(X), objectives=[state] * objectives, seed=1)


def score(mean, std, cov=(), objectives=1):
    return "score", pb.Predictions(objectives=[pb.Prediction(mean=raw(mean), std=raw(std), cov=raw(cov))] * objectives)


class Mean:
    def fit(self, x, y):
        self.mean = y.mean()
        return self

    def predict(self, x):
        return np.full(len(x), self.mean), np.ones(len(x))


def test_options_come_from_fields_and_annotations():
    @dataclass
    class NearestMean(Mean):
        """The summary,
        on two lines.

        The rest."""

        width: Annotated[float, bolab.Option("how wide", min=0, max=2)] = 1
        count: int = 3
        kernel: "Literal['rbf', 'box']" = "box"
        fast: bool = False
        other: object = None
        covariance: None = None

    component = bolab.surrogate(NearestMean)
    assert (component.name, component.doc) == ("nearest_mean", "The summary, on two lines.")
    assert list(component.options) == [
        pb.Option(name="width", doc="how wide", default_value=pb.Value(number=1), min=0, max=2),
        pb.Option(name="count", default_value=pb.Value(integer=3)),
        pb.Option(name="kernel", default_value=pb.Value(text="box"), choices=["rbf", "box"]),
        pb.Option(name="fast", default_value=pb.Value(flag=False)),
    ]


def test_a_misspelt_argument_is_refused_at_once():
    with pytest.raises(TypeError, match="parameter sigma of <lambda> needs a default, or to be one of mean, std"):
        bolab.acquisition(lambda mean, sigma: sigma - mean)


def test_each_outcome_has_its_own_model():
    *_, first, second = talk(bolab.surrogate(Mean), fit(), fit(outcome=1, y=raw(Y + 1)), predict(), predict(model=1))
    assert (first.prediction.mean, second.prediction.mean) == (raw([0.125] * 4), raw([1.125] * 4))


def test_a_surrogate_opts_in_by_naming_things():
    seen = {}

    class Plane:
        def fit(self, x, y, noise, data):
            seen.update(noise=noise, data=data)
            return bolab.Fit(noise=0.5, warp=([0, 1], [0, 2]), length_scales=[1, 2], state=data.state + b"!")

        def predict(self, x):
            return x.sum(axis=1, keepdims=True), x[:, 0]

        def gradients(self, x):
            return np.ones_like(x), 2 * np.ones_like(x)

        def covariance(self, x, against):
            return x @ against.T

        def covariance_gradients(self, x, against):
            return np.tile(against, (len(x), 1, 1))

    data, query = fit(noise=raw([1, -1, 0, 2]), state=b"s", seed=7), predict(gradients=True, against=points(X[:3]))
    opened, fitted, answer = talk(bolab.surrogate(Plane), data, query)
    assert opened.opened.traits.provides == ["gradients", "covariance", "known_noise"]
    np.testing.assert_equal(seen["noise"], [1, np.nan, 0, 2])
    assert (seen["data"].seed, seen["data"].columns[1]) == (7, bolab.Column("b", choice=True, levels=3))
    assert fitted.fit == pb.Fit(
        noise=0.5, warp_from=raw([0, 1]), warp_to=raw([0, 2]), length_scales=raw([1, 2]), state=b"s!"
    )
    assert answer.prediction == pb.Prediction(
        mean=raw(X.sum(axis=1)),
        std=raw(X[:, 0]),
        cov=raw(X @ X[:3].T),
        mean_grad=raw([[1, 0]] * 4),
        std_grad=raw([[2, 0]] * 4),
        cov_grad=raw([[[0.1, 0], [0.5, 0], [0.9, 0]]] * 4),
    )


@pytest.mark.parametrize(
    ("method", "answer", "message"),
    [
        ("predict", np.zeros(2), "predict must return the pair (mean, std), not ndarray"),
        ("predict", (np.zeros(3), np.zeros(4)), "mean has the shape (3,), want (4,)"),
        ("predict", (np.zeros(4), None), "std is None, want an array of shape (4,)"),
        ("gradients", (np.zeros((2, 4)),) * 2, "the gradient of the mean has the shape (2, 4), want (4, 2)"),
    ],
)
def test_a_wrong_shape_is_named(method, answer, message):
    wrong = type("Wrong", (Mean,), {method: lambda self, x: answer})
    assert talk(bolab.surrogate(wrong), fit(), predict(gradients=True))[-1].failure == pb.Failure(message=message)


@pytest.mark.parametrize("error", [SystemExit(3), ValueError("caf\udce9"), StopIteration()])
def test_any_exception_leaves_the_stream_usable(error):
    class Fussy(Mean):
        def fit(self, x, y):
            if y[0] > 1:
                raise error
            super().fit(x, y)

    _, failed, _, answer = talk(bolab.surrogate(Fussy), fit(y=raw(Y + 1)), fit(), predict())
    assert failed.failure.message.startswith(type(error).__name__)
    assert "raise error" in failed.failure.trace
    assert "session.py" not in failed.failure.trace
    assert answer.HasField("prediction")


def test_global_generators_follow_the_seed_alone():
    class Lucky:
        def fit(self, x, y):
            self.mean = random.random()

        def predict(self, x):
            return np.full(len(x), self.mean), np.random.random(len(x))

    requests = [request for seed in (1, 2**40 + 1, 1) for request in (fit(seed=seed), predict())]
    first, other, again = (response.prediction for response in talk(bolab.surrogate(Lucky), *requests)[2::2])
    assert first == again
    assert first.mean != other.mean
    assert first.std != other.std


cdf = np.vectorize(lambda z: math.erfc(-z / math.sqrt(2)) / 2)


def pdf(z):
    return np.exp(-z * z / 2) / math.sqrt(2 * math.pi)


def ei(mean, std, best):
    z = (best - mean) / std
    return std * (z * cdf(z) + pdf(z))


def test_differences_match_the_derivatives_of_ei():
    mean, std = np.array([-1, 0, 3, -1.0001, -2, 0]), np.array([1, 0.3, 0.5, 1e-4, 0, 0])
    scores = talk(bolab.acquisition(ei, scale="positive"), prepare(), score(mean, std))[-1].scores
    z = (-1 - mean) / np.maximum(std, 1e-12)
    assert scores.value == raw(ei(mean, np.maximum(std, 1e-12), -1))
    np.testing.assert_allclose(np.frombuffer(scores.partials[0].mean), -cdf(z), rtol=1e-6)
    np.testing.assert_allclose(np.frombuffer(scores.partials[0].std), pdf(z), rtol=1e-6)


def test_a_positive_score_that_rounds_below_zero_is_zero():
    component = bolab.acquisition(lambda mean: mean, scale="positive")
    assert talk(component, prepare(), score([-1e-17, 2, -800], [1, 1, 1]))[-1].scores.value == raw([0, 2, -800])


@pytest.mark.parametrize("exact", [False, True])
def test_a_prepared_acquisition_queries_the_model_and_gets_covariances(exact):
    class Linear:
        def prepare(self, situation):
            weights, _ = situation.objective.model.predict(situation.x[:2])

            def linear(mean, std, cov):
                value = 3 * std - mean + cov @ weights
                return bolab.Scores(value, [-1] * 3, [3] * 3, [weights] * 3) if exact else value

            return bolab.Plan(linear, against=situation.x[:2])

    reply = "prediction", pb.Prediction(mean=raw([5, 7]), std=raw([1, 1]))
    batch = score([0, 1, 2], [1, 1, 2], [[1, 0], [0, 1], [1, 1]])
    _, query, plan, answer = talk(bolab.acquisition(Linear, needs=["covariance"]), prepare(), reply, batch)
    assert query.query.x == plan.plan.against == points(X[:2])
    assert answer.scores.value == raw([8, 9, 16])
    (partials,) = answer.scores.partials
    np.testing.assert_allclose(
        np.frombuffer(partials.mean + partials.std + partials.cov), [-1] * 3 + [3] * 3 + [5, 7] * 3
    )


def test_a_failed_query_fails_the_preparation_and_a_late_one_is_refused():
    class Curious:
        def prepare(self, situation):
            situation.objective.model.predict(X)
            return lambda mean, std: situation.objective.model.predict(X)

    refusal, reply = ("failure", pb.Failure(message="no")), ("prediction", pb.Prediction())
    responses = talk(bolab.acquisition(Curious), prepare(), refusal, prepare(), reply, score([0], [1]))
    assert responses[2].failure.message == "no"
    assert "only until prepare returns" in responses[5].failure.message


def test_several_objectives_get_an_axis_or_a_refusal():
    class Sum:
        def prepare(self, situation):
            return lambda mean, std: std[0] - 2 * mean[1]

    scores = talk(bolab.acquisition(Sum, provides=["objectives"]), prepare(2), score([1], [3], objectives=2))[-1].scores
    np.testing.assert_allclose([np.frombuffer(p.mean + p.std) for p in scores.partials], [[0, 1], [-2, 0]])
    assert talk(bolab.acquisition(ei), prepare(2))[-1].failure.message == "it handles one objective, not 2"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: bolab.acquisition(ei, provides=["objectives"]), "ei must be a class"),
        (lambda: bolab.acquisition(ei, needs=["draw"]), "want a list of any of gradients, covariance, draws, sample"),
        (lambda: bolab.optimizer(lambda history: 0, provides="fidelity"), "provides is 'fidelity', want a list"),
        (lambda: bolab.surrogate(type("Half", (Mean,), {"gradients": ei, "draw": ei})), "method draw_gradients"),
    ],
)
def test_a_capability_that_cannot_work_is_refused_at_once(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_a_draw_follows_its_seed_and_its_outcome():
    class Line(Mean):
        def gradients(self, x): ...

        def draw(self, x, seed):
            return np.random.default_rng(seed).normal() * x.sum(axis=1)

        def draw_gradients(self, x, seed):
            return np.full(x.shape, np.random.default_rng(seed).normal())

    queries = predict(draw=5, gradients=True), predict(draw=6), predict(draw=5, model=1), predict(draw=5)
    opened, _, _, *answers = talk(bolab.surrogate(Line), fit(seed=1), fit(outcome=1, seed=2), *queries)
    assert opened.opened.traits.provides == ["gradients", "draws"]
    first, other_seed, other_outcome, again = (answer.prediction for answer in answers)
    assert first.mean == again.mean
    assert len({first.mean, other_seed.mean, other_outcome.mean}) == 3
    slope = np.frombuffer(first.mean)[0] / X[0].sum()
    np.testing.assert_allclose(np.frombuffer(first.mean_grad), [slope, 0] * 4)
    assert (first.std, first.std_grad) == (raw([0] * 4), raw([0] * 8))


@pytest.mark.parametrize("seed", [0, np.uint32(7)])
def test_a_plan_scores_the_draw_that_was_queried(seed):
    class Gain:
        def prepare(self, situation):
            lowest = situation.objective.model.draw(situation.x, seed).min()
            return bolab.Plan(lambda mean, std: lowest - mean, draw=seed)

    reply = "prediction", pb.Prediction(mean=raw(Y), std=raw([0] * 4))
    _, query, plan, answer = talk(bolab.acquisition(Gain, needs=["draws"]), prepare(), reply, score([3], [0]))
    assert query.query.draw == plan.plan.draw != 0
    assert not plan.plan.HasField("against")
    assert answer.scores.value == raw([-4])
    np.testing.assert_allclose(np.frombuffer(answer.scores.partials[0].mean), [-1], rtol=1e-6)


def test_the_situation_has_pending_points_a_sample_warps_and_references():
    seen = []

    class Watch:
        def prepare(self, situation):
            seen.append(situation)
            return lambda mean, std: -mean[0]

    name, request = prepare(2)
    request.pending.CopyFrom(pb.Points(dim=2, data=raw(X[:1]), inactive=b"\0\1"))
    request.sample.CopyFrom(points(X[1:]))
    request.columns[0].fidelity = True
    request.objectives[1].MergeFrom(pb.ObjectiveState(warp_from=raw([0, 1, 3]), warp_to=raw([0, 2, 3]), reference=4))
    component = bolab.acquisition(Watch, needs=["sample"], provides=["objectives", "conditioning"], gradients=False)
    opened, *_ = talk(component, (name, request), prepare())
    assert opened.opened.traits == pb.Traits(provides=["objectives", "conditioning"], needs=["sample"])
    full, bare = seen
    np.testing.assert_equal([full.pending, full.pending_inactive, full.sample], [X[:1], [[False, True]], X[1:]])
    assert bare.pending.shape == bare.sample.shape == (0, 2)
    assert [column.fidelity for column in full.columns] == [True, False]
    plain, warped = full.objectives
    outcomes, levels = [-1, 0, 0.5, 2, 5], [-2, 0, 1, 2.5, 4]
    np.testing.assert_equal([warped.warp.apply(outcomes), warped.warp.undo(levels)], [levels, outcomes])
    assert (warped.warp.undo(warped.reference), plain.warp.apply(7)) == (5, 7)


def test_the_history_has_constraints_references_and_efforts():
    seen = []

    def watch(history):
        seen.append(history)
        return [history.efforts.coordinate(9), 0]

    statuses = pb.STATUS_COMPLETE, pb.STATUS_COMPLETE, pb.STATUS_COMPLETE, pb.STATUS_PENDING
    update = pb.HistoryUpdate(
        restart=True, columns=[NUMERIC, CHOICE], objectives=2, constraints=1,
        records=[pb.Record(index=i, status=status) for i, status in enumerate(statuses)],
        x=points(X), y=raw(X), c=raw([0, 1, np.nan, 0]), references=raw([np.nan, 3]), efforts=raw([1, 81]),
    )  # fmt: skip
    opened, answer = talk(bolab.optimizer(watch, provides=["constraints", "fidelity"]), ("suggest", update))
    assert opened.opened.traits.provides == ["constraints", "fidelity"]
    np.testing.assert_equal(seen[0].c, [[0], [1], [np.nan], [np.nan]])
    assert (seen[0].feasible.tolist(), seen[0].references) == ([True, False, False, False], (None, 3))
    np.testing.assert_allclose(np.frombuffer(answer.proposal.point), [0.5, 0])


def test_the_history_follows_its_updates():
    seen = []

    def watch(history):
        seen.append(history)
        return bolab.Proposal([0.5, 1], history.state + b"+")

    def update(records, x, y, **fields):
        records = [pb.Record(index=i, status=status) for i, status in records]
        return "suggest", pb.HistoryUpdate(records=records, x=points(x), y=raw(y), state=b"s", **fields)

    start = {"restart": True, "columns": [NUMERIC, CHOICE], "objectives": 1}
    responses = talk(
        bolab.optimizer(watch),
        update([(0, pb.STATUS_PENDING), (1, pb.STATUS_FAILED)], X[:2], [0, 0], **start),
        update([(0, pb.STATUS_COMPLETE), (2, pb.STATUS_PENDING)], X[[0, 2]], [4, 0]),
        update([], [], [], **start),
    )
    assert responses[-1].proposal == pb.Proposal(point=raw([0.5, 1]), state=b"s+")
    np.testing.assert_equal(seen[1].x, X[:3])
    np.testing.assert_equal(seen[1].y, [[4], [np.nan], [np.nan]])
    assert [history.complete.tolist() for history in seen] == [[False, False], [True, False, False], []]


def test_a_problem_gets_its_own_values_back():
    seen = []

    class Tuning:
        def __init__(self, most=8):
            self.parameters = {
                "n": bolab.Int(1, most),
                "w": bolab.Ordinal([64, 128]),
                "m": bolab.Float(0, 1, when="n > 4"),
            }
            self.objectives = {"gain": "maximize", "cost": "minimize"}

        def evaluate(self, setting, seed):
            seen.append((setting, seed))
            return {"cost": 1, "gain": 2}

    setting = pb.Setting(values=[pb.Value(number=3), pb.Value(text="128"), pb.Value()], seed=9)
    requests = ("declare", pb.Declare()), ("evaluate", setting)
    _, declared, answer = talk(bolab.problem(Tuning), *requests, most=pb.Value(integer=5))
    assert declared.declaration.parameters[0] == pb.Parameter(name="n", type="int", low=1, high=5)
    assert declared.declaration.objectives[0] == pb.Objective(name="gain", maximize=True)
    assert repr(seen) == "[({'n': 3, 'w': 128}, 9)]"
    assert answer.result.values == raw([2, 1])


@pytest.mark.parametrize("result", [[1, 2, 3, 4], {"hours": 4, "stress": 3, "b": 2, "a": 1}])
def test_a_problem_has_references_constraints_a_fidelity_and_a_cost(result):
    parameters, goals = {"x": bolab.Float(0, 1), "mesh": bolab.Int(1, 9)}, {"a": "minimize", "b": "maximize"}
    extras = {"references": {"b": 0}, "constraints": ["stress"], "fidelity": "mesh", "cost": "hours"}
    requests = ("declare", pb.Declare()), ("evaluate", pb.Setting(values=[pb.Value(number=1)] * 2))
    _, declared, answer = talk(bolab.problem(lambda setting: result, parameters, goals, **extras), *requests)
    declared.declaration.ClearField("parameters")
    objectives = pb.Objective(name="a"), pb.Objective(name="b", maximize=True, reference=0)
    want = pb.Declaration(objectives=objectives, constraints=["stress"], fidelity="mesh", costs=True)
    assert declared.declaration == want
    assert answer.result == pb.Result(values=raw([1, 2, 3]), cost=4)


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({"references": {"valeu": 1}}, "valeu has a reference, but is no objective"),
        ({"constraints": "stress"}, "want a list of outcomes"),
        ({"constraints": {"stress": 250}}, "must be at most 0"),
        ({"cost": True}, "want the name of an outcome"),
    ],
)
def test_a_mistaken_declaration_is_named(extra, message):
    (opened,) = talk(bolab.problem(lambda setting: 0, {"x": bolab.Float(0, 1)}, **extra))
    assert message in opened.failure.message


def test_a_forest_is_seeded_and_sees_choices_one_hot():
    ensemble = pytest.importorskip("sklearn.ensemble")
    component = bolab.sklearn_surrogate(ensemble.RandomForestRegressor(50))
    assert {option.name: decode_value(option.default_value) for option in component.options}["n_estimators"] == 50
    answer = talk(component, fit(seed=4), predict(), n_estimators=pb.Value(integer=7))[-1].prediction
    features = np.column_stack([X[:, 0], np.eye(3)[[0, 1, 2, 1]]])
    forest = ensemble.RandomForestRegressor(7, random_state=4).fit(features, Y)
    np.testing.assert_allclose(np.frombuffer(answer.mean), forest.predict(features))
    np.testing.assert_allclose(np.frombuffer(answer.std), np.std([t.predict(features) for t in forest], axis=0))


def test_pipelines_and_bags_give_deviations_and_other_regressors_are_refused():
    pytest.importorskip("sklearn")
    from sklearn.ensemble import BaggingRegressor, GradientBoostingRegressor
    from sklearn.linear_model import BayesianRidge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures

    features = np.column_stack([X[:, 0], np.eye(3)[[0, 1, 2, 1]]])
    for model in make_pipeline(PolynomialFeatures(), BayesianRidge()), BaggingRegressor(max_features=2, random_state=0):
        answer = talk(bolab.sklearn_surrogate(model), fit(), predict())[-1].prediction
        np.testing.assert_allclose(np.frombuffer(answer.mean), model.fit(features, Y).predict(features))
        assert np.frombuffer(answer.std).max() > 0
    with pytest.raises(TypeError, match="GradientBoostingRegressor gives no deviation"):
        bolab.sklearn_surrogate(GradientBoostingRegressor())
