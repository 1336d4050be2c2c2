"""Five scikit-learn tuning tasks on its bundled data. Each minimises a cross-validated loss."""

import warnings
from typing import Any

import bolab
from bolab import Choice, Float, Int
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVR

Setting = dict[str, Any]


def loss(model: Any, data: Any, scoring: str, scaler: str = "standard") -> float:
    pipeline = make_pipeline(StandardScaler() if scaler == "standard" else MinMaxScaler(), model)
    folds = KFold(3, shuffle=True, random_state=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # poor settings do not converge, which their loss shows
        score = float(cross_val_score(pipeline, *data, cv=folds, scoring=scoring, error_score="raise").mean())
    return 1 - score if scoring == "accuracy" else -score


def svr_diabetes(setting: Setting) -> float:
    """Support-vector regression of diabetes progression."""
    return loss(SVR(max_iter=5000, **setting), datasets.load_diabetes(return_X_y=True), "neg_root_mean_squared_error")


def boosting_diabetes(setting: Setting) -> float:
    """Gradient-boosted trees on diabetes progression."""
    model = GradientBoostingRegressor(random_state=0, **setting)
    return loss(model, datasets.load_diabetes(return_X_y=True), "neg_root_mean_squared_error")


def mlp_wine(setting: Setting) -> float:
    """A neural network that tells wines apart."""
    options = {name: value for name, value in setting.items() if name != "width"}
    model = MLPClassifier((setting["width"],), max_iter=30, random_state=0, **options)
    return loss(model, datasets.load_wine(return_X_y=True), "neg_log_loss")


def sgd_cancer(setting: Setting) -> float:
    """Logistic regression by stochastic gradient descent, on breast-cancer diagnoses."""
    options = {name: value for name, value in setting.items() if name != "scaler"}
    model = SGDClassifier("log_loss", penalty="elasticnet", max_iter=50, random_state=0, **options)
    return loss(model, datasets.load_breast_cancer(return_X_y=True), "neg_log_loss", setting["scaler"])


def knn_digits(setting: Setting) -> float:
    """Nearest neighbours among the principal components of handwritten digits."""
    components = PCA(setting["components"], whiten=setting["whiten"] == "yes", random_state=0)
    neighbours = KNeighborsClassifier(setting["neighbours"], weights=setting["weights"], metric=setting["metric"])
    model = make_pipeline(components, neighbours)
    return loss(model, datasets.load_digits(return_X_y=True), "accuracy", setting["scaler"])


SCALER = Choice(["standard", "minmax"])
SPACES: dict[Any, dict[str, Any]] = {
    svr_diabetes: {
        "kernel": Choice(["rbf", "poly", "sigmoid"]),
        "C": Float(1e-2, 1e4, log=True),
        "gamma": Float(1e-4, 1, log=True),
        "epsilon": Float(0.1, 100, log=True),
        "degree": Int(1, 4, when='kernel == "poly"'),
    },
    boosting_diabetes: {
        "loss": Choice(["squared_error", "huber"]),
        "learning_rate": Float(5e-3, 1, log=True),
        "n_estimators": Int(5, 50),
        "max_depth": Int(1, 6),
        "min_samples_leaf": Int(1, 60, log=True),
        "max_features": Float(0.1, 1),
    },
    mlp_wine: {
        "activation": Choice(["relu", "tanh", "logistic"]),
        "solver": Choice(["adam", "sgd"]),
        "width": Int(2, 128, log=True),
        "alpha": Float(1e-6, 10, log=True),
        "learning_rate_init": Float(1e-4, 1, log=True),
        "momentum": Float(0, 0.99, when='solver == "sgd"'),
    },
    sgd_cancer: {
        "scaler": SCALER,
        "learning_rate": Choice(["constant", "invscaling", "adaptive"]),
        "eta0": Float(1e-4, 10, log=True),
        "alpha": Float(1e-7, 1, log=True),
        "l1_ratio": Float(0, 1),
    },
    knn_digits: {
        "scaler": SCALER,
        "components": Int(2, 55),
        "whiten": Choice(["yes", "no"]),
        "neighbours": Int(1, 50, log=True),
        "weights": Choice(["uniform", "distance"]),
        "metric": Choice(["euclidean", "manhattan", "cosine"]),
    },
}

if __name__ == "__main__":
    bolab.serve(*(bolab.problem(task, space, {"error": "minimize"}) for task, space in SPACES.items()))
