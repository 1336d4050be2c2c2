"""Plugins as bolab itself runs them."""

import re

import pytest
from conftest import ROOT


def documented(name):
    """Returns the example in the manual that begins with a comment giving its file's name."""
    return re.search(rf"```python\n(# {name}\n.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)[1]


def last_regret(rows):
    return sorted(float(row["regret"]) for row in rows if row["evaluation"] == rows[-1]["evaluation"])[1]


@pytest.mark.parametrize(
    ("kind", "name", "rest"),
    [
        ("surrogate", "kriging.py", {"acquisition": "ei"}),
        ("acquisition", "lcb.py", {"surrogate": "gp"}),
        ("acquisition", "plugin_ei.py", {"surrogate": "gp"}),
        ("optimizer", "hill.py", {}),
    ],
)
def test_the_manuals_methods_beat_random_search(lab, kind, name, rest):
    (lab.folder / name).write_text(documented(name), "utf-8")
    methods = {"mine": {kind: {"plugin": name}, **rest}, "random": {"optimizer": "random"}}
    rows = lab.trials(methods, "hartmann3", seeds=3, budget=50)
    assert last_regret(rows["mine"]) < last_regret(rows["random"])


def test_the_manuals_forest_runs_on_its_problem(lab):
    pytest.importorskip("sklearn")
    for name in "forest.py", "cake.py":
        (lab.folder / name).write_text(documented(name), "utf-8")
    methods = {"forest": {"surrogate": {"plugin": "forest.py", "n_estimators": 5}, "acquisition": "ei"}}
    rows = lab.trials(methods, {"plugin": "cake.py"}, budget=12)["forest"]
    assert float(rows[-1]["regret"]) == pytest.approx(10 - max(float(row["value"]) for row in rows if row["value"]))


def test_the_manuals_objectives_beat_random_search_and_pass_the_checks(lab):
    for name in "ray.py", "beam.py":
        (lab.folder / name).write_text(documented(name), "utf-8")
        done = lab.run("plugin", "check", name)
        assert done.returncode == 0, done.stdout
    methods = {"ray": {"acquisition": {"plugin": "ray.py"}, "schedule": "none"}, "random": {"optimizer": "random"}}
    methods["random"]["schedule"] = "none"
    rows = lab.trials(methods, {"plugin": "beam.py"}, budget=30)
    assert {(row["feasible"], row["cost"]) for row in rows["random"]} == {("true", "81"), ("false", "81")}
    assert float(rows["ray"][-1]["best"]) > float(rows["random"][-1]["best"])


def test_prints_and_tracebacks_reach_the_user(lab):
    plugin = lab.plugin("""
        print("chatty import", end="")

        def broken(mean, std):
            print("scoring now")
            return 1 // 0

        bolab.serve(bolab.acquisition(broken))
    """)
    done = lab.bench({"mine": {"surrogate": "gp", "acquisition": {"plugin": plugin}}})
    assert done.returncode == 1
    for text in "[mine] chatty import", "[mine] scoring now", "ZeroDivisionError", 'mine.py", line 8, in broken':
        assert text in done.stderr


def test_an_option_error_points_at_its_line(lab):
    plugin = lab.plugin("""
        class Picky:
            def __init__(self, size=2):
                if size % 2:
                    raise bolab.OptionError("size", "it must be even")

            def suggest(self, history): ...

        bolab.serve(bolab.optimizer(Picky))
    """)
    done = lab.bench({"mine": {"optimizer": {"plugin": plugin, "size": 3}}})
    lines = (lab.folder / "experiment.yaml").read_text().splitlines()
    line = next(i for i, text in enumerate(lines, 1) if "size" in text)
    assert done.returncode == 2
    assert re.search(rf"experiment.yaml:{line}: .*it must be even", done.stderr)


def test_parts_of_one_process_with_global_generators_are_reproducible(lab):
    plugin = lab.plugin("""
        import random

        class Wobbly:
            def fit(self, x, y):
                self.centre = x[y.argmin()] + 0.1 * np.random.normal(size=x.shape[1])

            def predict(self, x):
                return ((x - self.centre) ** 2).sum(axis=1), x[:, 0]

        class Moody:
            def prepare(self, situation):
                situation.objective.model.predict(situation.x)
                weight = random.random()
                print("weight", weight)
                return lambda mean, std: 0.1 * weight * std - mean

        bolab.serve(bolab.surrogate(Wobbly), bolab.acquisition(Moody))
    """)
    methods = {"mine": {"surrogate": {"plugin": plugin}, "acquisition": {"plugin": plugin}}}
    weights = re.findall(r"weight (\S+)", lab.bench(methods, out="one", seeds=3).stderr)
    assert len(set(weights)) == len(weights) > 20
    lab.trials(methods, out="two", seeds=3, workers=2)
    assert (lab.folder / "one/trials.csv").read_bytes() == (lab.folder / "two/trials.csv").read_bytes()


def test_a_peer_that_dies_is_rebuilt(lab):
    pytest.importorskip("optuna")
    plugin = lab.plugin("""
        import os, pathlib
        import bolab.peers
        from bolab.peers._replay import Replay

        suggest = Replay.suggest

        def mortal(self, history):
            if len(history.records) == 17 and not pathlib.Path("died").exists():
                pathlib.Path("died").touch()
                os._exit(1)
            return suggest(self, history)

        Replay.suggest = mortal
        bolab.peers.main()
    """)
    methods = {"tpe": {"optimizer": {"plugin": plugin, "name": "optuna-tpe"}}}
    interrupted = lab.trials(methods, out="one", budget=30, batch=3)
    assert (lab.folder / "died").exists()
    assert interrupted == lab.trials(methods, out="two", budget=30, batch=3)


@pytest.mark.parametrize(
    ("top", "inner", "helper"),
    [
        ("from helper import WEIGHT", "", "helper.py"),
        ("", "from helper import WEIGHT", "helper.py"),
        ("", "from kit.front import WEIGHT", "kit/back.py"),
        ("import sys; sys.path.append('kit'); WEIGHT = __import__('back').WEIGHT", "", "kit/back.py"),
    ],
)
def test_editing_an_imported_module_repeats_the_runs(lab, top, inner, helper):
    plugin = lab.plugin(f"""
        {top}

        def bound(mean, std):
            {inner}
            return WEIGHT * std - mean

        bolab.serve(bolab.acquisition(bound))
    """)
    (lab.folder / "kit").mkdir()
    (lab.folder / "kit/front.py").write_text("from .back import WEIGHT")

    def bench(name, text):
        (lab.folder / name).write_text(text)
        done = lab.bench({"mine": {"acquisition": {"plugin": plugin}}}, budget=8, initial=4)
        assert done.returncode == 0, done.stderr
        return done.stderr

    bench(helper, "WEIGHT = 1")
    assert "0 to make" in bench("unrelated.py", "WEIGHT = 2")
    assert "1 to make" in bench(helper, "WEIGHT = 30")


@pytest.mark.parametrize("name", ["bolab.py", "random.py"])
def test_a_script_that_hides_a_module_is_told_to_change_its_name(lab, name):
    plugin = lab.plugin("bolab.serve(bolab.acquisition(lambda mean: -mean))", name)
    assert f"rename {name}" in lab.run("plugin", "check", plugin).stderr


def test_an_optimizer_recommends_and_knows_the_batch(lab):
    plugin = lab.plugin("""
        class Worst:
            def suggest(self, history):
                assert history.batch == 2
                return history.rng().random(len(history.columns))

            def recommend(self, history):
                return np.nanargmax(history.y[:, 0])

        bolab.serve(bolab.optimizer(Worst))
    """)
    rows = lab.trials({"worst": {"optimizer": {"plugin": plugin}}}, {"function": "branin", "noise": 1}, batch=2)
    assert rows["worst"][-1]["best"] == max(rows["worst"], key=lambda row: float(row["observed"]))["value"]
