import collections
import contextlib
import functools
import json
import math
import os
import pickle
import signal
import subprocess
import sys
import textwrap
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import bolab
from bolab._client.connection import Connection

PLANE = {
    "seed": 1000,
    "parameters": {name: {"type": "float", "low": 0, "high": 1} for name in "xy"},
    "objectives": {"loss": "minimize"},
}
BLIND = PLANE | {"method": {"optimizer": "random"}}
TOKEN = "a-token-for-the-tests"

unix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals or fork")


@pytest.fixture(autouse=True)
def _surroundings(binary, tmp_path, monkeypatch):
    monkeypatch.setenv("BOLAB_BINARY", str(binary))
    monkeypatch.delenv("BOLAB_STORE", raising=False)
    monkeypatch.delenv("BOLAB_TOKEN", raising=False)
    monkeypatch.chdir(tmp_path)


def bowl(trial):
    return (trial["x"] - 0.3) ** 2 + (trial["y"] - 0.6) ** 2


def states(study):
    return [trial.state for trial in study.trials()]


def script(source, **options):
    code = f"import bolab, os, sys, time\nBLIND = {BLIND!r}\n{textwrap.dedent(source)}"
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, **options)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_stored_study_resumes_with_the_points_of_a_temporary_one(lab):
    with bolab.Study(PLANE) as whole:
        whole.optimize(bowl, 16)
        assert whole.best().outcomes["loss"] < 1e-3
        want = whole.trials()
    assert not os.listdir()
    for opening in ({"store": "runs/a b.db", **PLANE}, {"store": Path("runs/a b.db"), **PLANE, "budget": 12}):
        with bolab.Study(**opening) as study:
            study.optimize(bowl, 6)
    with bolab.Study("runs/a b.yaml") as study, pytest.raises(bolab.FinishedError, match="budget reached: 12"):
        study.ask()
    with bolab.Study("runs/a b.yaml", **PLANE, budget=16) as study:
        study.optimize(bowl)
        assert (study.trials(), study.stop_reason) == (want, "budget reached: 16 of 16 trials")
    assert len(json.loads(lab.run("trials", "runs/a b.yaml", "--format=json").stdout)) == 16


def test_files_are_not_lost():
    Path("own.yaml").write_text("# mine")
    with pytest.raises(bolab.StudyError, match="not a file that bolab"):
        bolab.Study(BLIND, store="own.db")
    with bolab.Study("s.yaml", **BLIND) as study:
        study.optimize(bowl, 1)
    before = Path("s.yaml").read_text()
    with pytest.raises(bolab.StudyError, match="recorded to minimize"):
        bolab.Study("s.yaml", **BLIND | {"objectives": {"loss": "maximize"}})
    with pytest.raises(bolab.StudyError, match="budget"):
        bolab.Study("new.yaml", **BLIND, budget=0)
    assert (Path("own.yaml").read_text(), Path("s.yaml").read_text()) == ("# mine", before)
    assert not Path("new.yaml").exists()


@pytest.mark.parametrize(
    ("keys", "error", "message"),
    [
        (BLIND | {"budgte": 3}, bolab.StudyError, '^unknown key "budgte"; did you mean "budget"'),
        (BLIND | {"parameters": {"x": (0, 1)}}, bolab.StudyError, "^parameters.x: expected a dict such as"),
        (BLIND | {"parameters": {"x": bolab.Float(0, 1)}}, bolab.StudyError, "such as {'type': 'float'.*found Float"),
        (BLIND | {"parameters": {"x": {"type": "float", "low": 0, "high": math.inf}}}, bolab.StudyError, "finite"),
        (BLIND | {"store": "postgres://me:secret@db/lab"}, TypeError, "needs a file too"),
        ({"storage": "sqlite:///tune.db"}, TypeError, "no keyword storage=; store= takes a path"),
        (BLIND | {"direction": "minimize"}, TypeError, "give objectives="),
        (BLIND | {"name": "a"}, TypeError, "go with url"),
        ({}, TypeError, "give a study's parameters"),
    ],
)
def test_mistakes(keys, error, message):
    with pytest.raises(error, match=message):
        bolab.Study(**keys)


@pytest.mark.parametrize(
    "address",
    [
        "postgresql+psycopg2://me:secret@/lab",
        "host=/run/postgresql password=secret",
        Path("postgres://me:secret@/lab"),
        "sqlite:///secret.db",
    ],
)
def test_an_address_is_not_taken_for_a_path(address):
    for source, store in [(address, None), (None, address), ("s.yaml", address), ("postgres://me:secret@/lab", None)]:
        with pytest.raises(ValueError, match="store=") as refusal:
            bolab.Study(source, store=store, **BLIND)
        assert "secret" not in str(refusal.value)
    assert not os.listdir()


def test_paths(monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    bolab.Study("~/a.yaml", **BLIND).ask()
    bolab.Study(store="~/b.db", **BLIND).ask()
    assert os.listdir() == ["home"]
    assert {"a.yaml", "a.db", "b.yaml", "b.db"} <= set(os.listdir("home"))
    with pytest.raises(ValueError, match="a store goes in store="):
        bolab.Study("home/a.db")


def test_values_keep_their_python_types():
    choices = [None, True, 3, 0.5, (1, 2), "1.10", "😀\u2028\x85", np.tanh, int]
    parameters = {
        "any": {"type": "choice", "values": choices, "prior": None},
        "width": {"type": "ordinal", "values": np.array([64, 8])},
        "rate": {"type": "ordinal", "values": [1.0, 1e-5]},
        "flag": {"type": "choice", "values": {True, False}},
        "n": {"type": "int", "low": np.int64(1), "high": 3, "when": "flag"},
        "whole": {"type": "float", "low": 1, "high": 1},
    }
    study = bolab.Study(BLIND, parameters=parameters)
    assert study.ask(fix={"any": None, "flag": False})["any"] is None
    trials = study.ask(100)
    assert {id(trial["any"]) for trial in trials} == set(map(id, choices))
    kinds = {(name, type(value)) for trial in trials for name, value in trial.items() if name != "any"}
    assert kinds == {("width", np.int64), ("rate", float), ("flag", bool), ("n", int), ("whole", float)}
    assert all(("n" in trial) == trial["flag"] for trial in trials)
    for value in choices:
        assert study.add(trials[0].parameters | {"any": value}, np.float32(0.5))["any"] is value


def test_tell():
    study = bolab.Study(BLIND, outcomes=["note"])
    trials = study.ask(6)
    assert study.tell(trials[0], np.array(0.1) + 0.2).outcomes == {"loss": 0.1 + 0.2}
    assert study.tell(2, {"loss": 5e-324, "loss_se": 1, "note": math.nan, "note_se": 1}).state == "complete"
    assert study.tell(3, {"loss": -math.inf, "loss_se": 1}).note == "loss was -inf"
    assert study.tell(4, failed=True, note="why").note == "why"
    assert study.tell(5, [2], parameters={"x": 0.5})["x"] == 0.5
    with pytest.raises(bolab.StudyError, match="amend") as conflict:
        study.tell(5, -1)
    assert conflict.value.status == 409
    study.tell(5, -1, amend=True)
    assert study.best().number == 5
    study.retract(5)
    for result, message in [(None, "has no value"), ("1", "must be a number"), ((1, 2), "each of"), ({"z": 1}, "z")]:
        with pytest.raises((bolab.StudyError, TypeError, ValueError), match=message):
            study.tell(6, result)
    assert [trial.number for trial in study.trials("failed", "pending")] == [3, 4, 6]
    outcomes = {"loss": 5e-324, "loss_se": 1.0, "note": None, "bolab_note": ""}
    assert list(study.records()[1].items()) == [*({"trial": 2, "state": "complete", **trials[1]} | outcomes).items()]


def test_named_results_go_by_their_names():
    study = bolab.Study(BLIND, objectives={"loss": "minimize", "time": "minimize"})
    study.tell(study.ask(), collections.namedtuple("Result", "time loss")(2, 1))
    study.tell(study.ask(), collections.namedtuple("Result", "first second")(1, 2))
    study.optimize(lambda trial: collections.namedtuple("Result", "model time loss")(object(), 2, 1), 1)
    assert [trial.outcomes for trial in study.trials()] == [{"loss": 1, "time": 2}] * 3
    with pytest.raises(TypeError, match="no order"):
        study.tell(study.ask(), {1, 2})


def test_the_rows_of_a_data_frame_go_back_in():
    pd = pytest.importorskip("pandas")
    parameters = {
        "n": {"type": "int", "low": 1, "high": 9},
        "size": {"type": "choice", "values": [8, 16, None]},
        "x": {"type": "float", "low": 0, "high": 1, "when": "n > 5"},
    }
    study, other = bolab.Study(BLIND, parameters=parameters), bolab.Study(BLIND, parameters=parameters)
    want = [trial.parameters for trial in study.ask(12)]
    frame = pd.DataFrame(study.records())[["trial", *parameters]]
    assert frame.isna().any().tolist() == [False, False, True, True]
    for table in (frame, frame.convert_dtypes()):
        assert [other.add(row[[*parameters]], 1).parameters for _, row in table.iterrows()] == want
    assert study.tell(frame.iloc[0]["trial"], pd.NA).state == "failed"
    with pytest.raises(ValueError, match="not a trial's number"):
        study.tell(2.5, 1)


def test_objects_without_names_are_known_again():
    def listing(*values):
        return BLIND | {"parameters": {"f": {"type": "choice", "values": values}}}

    runs = [[object(), functools.partial(lambda a: a, 1), "a at 0x1", "a at 0x2"] for _ in range(2)]
    for values in runs:
        with bolab.Study("s.yaml", **listing(*values)) as study:
            study.ask(4)
            assert {trial["f"] for trial in study.trials()} == set(values)
    with pytest.raises(bolab.StudyError, match="list names"):
        bolab.Study(listing(object(), object()))


def test_more_trials_than_a_page():
    study = bolab.Study(BLIND, budget=1500)
    assert len(study.ask(2000)) == 1500
    assert [record["trial"] for record in study.records()] == list(range(1, 1501))
    with pytest.raises(bolab.StudyError, match="no trial has a result"):
        study.best()


def test_several_objectives_with_a_constraint_in_batches():
    objectives = {"a": "minimize", "b": "maximize"}
    study = bolab.Study(PLANE, objectives=objectives, outcomes=["load"], constraints=["load <= 0.5"])
    together = threading.Barrier(4, timeout=60)

    def f(trial):
        together.wait()
        return {"a": trial["x"], "b": trial["x"] - trial["y"], "load": trial["x"], "passed over": "text"}

    study.optimize(f, 16, workers=4)
    front = study.front()
    assert states(study) == ["complete"] * 16
    assert len(front) > 3
    assert all(trial.feasible and trial["x"] <= 0.5 for trial in front)
    with pytest.raises(bolab.StudyError, match="front"):
        study.best()


def test_best_predicted():
    study = bolab.Study(BLIND, noisy=True)
    for x, loss in [(0, 5.2), (0, 4.8), (0.5, 0.1), (0.5, -0.1), (0.5, 0), (1, 5.1), (1, -0.5), (1, 9.9), (1, 5)]:
        study.add({"x": x, "y": 0}, loss)
    predicted = study.best(predicted=True)
    assert (study.best()["x"], predicted["x"]) == (1, 0.5)
    assert predicted.predicted["loss"]["lower"] < predicted.predicted["loss"]["upper"]


def test_failures():
    def f(trial):
        return [1, math.nan, None, 1 / (trial.number - 4) if trial.number == 4 else 1][(trial.number - 1) % 4]

    study = bolab.Study(BLIND)
    study.optimize(f, 5)
    assert states(study) == ["complete", "failed", "failed", "failed", "complete"]
    assert [trial.note for trial in study.trials()[:3]] == ["", "loss was nan", "the function returned None"]
    assert "ZeroDivisionError" in study.trials()[3].note
    for keys, count in [({"n": 100, "catch": ValueError}, 1), ({"n": 3}, 3), ({}, 8)]:
        study = bolab.Study(BLIND)
        with pytest.raises(KeyError, match="typo"):
            study.optimize(lambda trial: trial["typo"], **keys)
        assert states(study) == ["failed"] * count


def test_an_interrupted_or_misreported_trial_runs_again():
    def interrupt(trial):
        raise KeyboardInterrupt

    study = bolab.Study(BLIND)
    with pytest.raises(KeyboardInterrupt):
        study.optimize(interrupt, 3)
    with pytest.raises(bolab.StudyError, match=r"loss has no value.*'lsos': 0.25"):
        study.optimize(lambda trial: {"lsos": 0.25}, 3)
    study.optimize(bowl, 1)
    assert states(study) == ["lost", "lost", "complete"]
    assert len({trial["x"] for trial in study.trials()}) == 1


@unix
def test_a_result_that_comes_after_an_interrupt_is_kept():
    study, interrupted = bolab.Study(BLIND), threading.Event()

    def f(trial):
        time.sleep(0.2)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return interrupted.wait(60)

    with pytest.raises(KeyboardInterrupt):
        study.optimize(f, 1, workers=2)
    assert states(study) == ["pending"]
    interrupted.set()
    eventually(lambda: states(study) == ["complete"])


@unix
@pytest.mark.parametrize("gives_up", [False, True])
def test_closing_stores_the_running_trials_once(monkeypatch, gives_up):
    together, may_end = threading.Barrier(4, timeout=60), threading.Event()

    def ctrl_c():
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    def f(trial):
        if together.wait() == 0:
            ctrl_c()
        may_end.wait(60)
        return 1 / (trial.number - 1)  # the first is cut short, as a child process would be

    # Closing says that it waits.
    monkeypatch.setattr("bolab._client.run._log.warning", lambda *_: ctrl_c() if gives_up else may_end.set())
    with contextlib.suppress(KeyboardInterrupt), bolab.Study("s.yaml", **BLIND) as study:
        with pytest.raises(KeyboardInterrupt):
            study.optimize(f, workers=4)
        study.optimize(bowl, 2)
    may_end.set()
    with bolab.Study("s.yaml") as study:
        assert states(study) == ["lost", *["lost" if gives_up else "complete"] * 3, "complete", "complete"]
        assert len({trial["x"] for trial in study.trials()}) == 6


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("has_arrived", [False, True])
@pytest.mark.parametrize("verb", ["ask", "tell"])
def test_an_interrupted_request_costs_no_budget_and_no_result(monkeypatch, verb, has_arrived, workers):
    study, exchange, evaluated = bolab.Study(BLIND, budget=4), Connection._exchange, []

    def interrupted(self, method, path, *rest):
        if not path.endswith(verb):
            return exchange(self, method, path, *rest)
        monkeypatch.setattr(Connection, "_exchange", exchange)
        if has_arrived:
            exchange(self, method, path, *rest)
        raise KeyboardInterrupt

    def f(trial):
        evaluated.append(trial.number)
        return 1

    monkeypatch.setattr(Connection, "_exchange", interrupted)
    with pytest.raises(KeyboardInterrupt):
        study.optimize(f, workers=workers)
    eventually(lambda: [trial.number for trial in study.trials("complete")] == sorted(evaluated))
    assert not study.trials("pending")
    study.optimize(f)
    assert len(study.trials("complete")) >= 4


@unix
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_at_any_moment(workers):
    sweep = subprocess.run(
        [sys.executable, Path(__file__).with_name("interrupt_sweep.py"), str(workers)], capture_output=True, text=True
    )
    assert (sweep.returncode, sweep.stderr) == (0, "")
    assert int(sweep.stdout) > 50


@unix
def test_a_deferred_ctrl_c_gives_way_to_a_second_and_to_a_fork():
    source = """
        import signal
        from bolab._client.interrupts import deferred
        try:
            with deferred():
                if os.fork():
                    os.wait()
                    signal.raise_signal(signal.SIGINT)
                    print("deferred")
                signal.raise_signal(signal.SIGINT)
                print("too late")
        except KeyboardInterrupt:
            print("interrupted", signal.getsignal(signal.SIGINT) is signal.default_int_handler)
    """
    with script(source) as child:
        assert child.communicate()[0] == "interrupted True\ndeferred\ninterrupted True\n"


def test_time_limit_and_processes():
    study = bolab.Study(BLIND, stop={"time": "0.2s"})
    study.optimize(lambda trial: time.sleep(0.25) or 1)
    assert study.stop_reason.startswith("time is up")
    study = bolab.Study(BLIND)
    with ProcessPoolExecutor(2) as executor:
        study.optimize(len, 5, workers=2, executor=executor)
    assert [trial.outcomes for trial in study.trials()] == [{"loss": 2}] * 5
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(study)
    study.close()
    with pytest.raises(bolab.StudyError, match="closed"):
        study.ask()


def test_a_plugin_and_candidates(lab, capsys):
    Path("rows.csv").write_text("x,y\n" + "".join(f"{i / 10},0\n" for i in range(10)))
    plugin = lab.plugin("""
        def rightmost(mean, std):
            print("scoring")
            return -mean
        bolab.serve(bolab.acquisition(rightmost))
    """)
    study = bolab.Study(PLANE, candidates=Path("rows.csv"), method={"acquisition": {"plugin": plugin}})
    study.optimize(bowl)
    assert sorted(trial["x"] for trial in study.trials()) == [i / 10 for i in range(10)]
    assert "scoring" in capsys.readouterr().err


@pytest.mark.parametrize("workers", [1, 3])
def test_a_broken_method_raises(lab, caplog, workers):
    plugin = lab.plugin("def typo(mean, std):\n    return maen\nbolab.serve(bolab.acquisition(typo))\n")
    study = bolab.Study(PLANE, method={"acquisition": {"plugin": plugin}})
    with pytest.raises(bolab.StudyError, match=r"(?s)3 times in a row.*maen"):
        study.optimize(bowl, 30, workers=workers)
    assert set(states(study)) == {"complete"}
    assert sum("space-filling" in trial.note for trial in study.trials()) == caplog.text.count("space-filling") <= 2
    with pytest.raises(bolab.StudyError, match="maen"):
        study.ask()


def test_best_names_a_result_that_looks_wrong(caplog):
    study = bolab.Study(parameters={"x": {"type": "float", "low": 0, "high": 12}}, objectives={"y": "maximize"})
    for x in range(13):
        study.add({"x": x}, x * (20 - x) * (10 if x == 6 else 1))
    assert study.best().parameters == {"x": 6}
    assert "trial 7 looks wrong" in caplog.text


def test_the_client_imports_no_heavy_library():
    with script("bolab.Study(BLIND).optimize(len, 1); print(*sys.modules)") as child:
        modules = child.communicate()[0].split()
    assert "bolab._client.study" in modules
    assert not {"numpy", "grpc", "google.protobuf", "optuna"} & set(modules)


@unix
def test_the_service_ends_with_a_killed_python_and_its_trial_runs_again(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    source = """
        studies = bolab.Study(BLIND), bolab.Study("s.yaml", **BLIND)
        if (forked := os.fork()) == 0:
            studies[0].ask()
            time.sleep(100)
        studies[1].ask()
        studies[1].optimize(lambda trial: print(forked, flush=True) or time.sleep(100))
    """
    with script(source, env={**os.environ, "TMPDIR": str(temporary)}) as child:
        forked = child.stdout.readline()
        assert any(temporary.iterdir())
        child.kill()
    try:
        eventually(lambda: not any(temporary.iterdir()))
        with bolab.Study("s.yaml") as study:
            eventually(lambda: states(study) == ["pending", "lost"])
            assert study.ask().parameters == study.trials()[1].parameters
    finally:
        os.kill(int(forked), signal.SIGKILL)


@contextlib.contextmanager
def service(binary, address="127.0.0.1:0"):
    command, environment = [binary, "serve", "--listen", address], {**os.environ, "BOLAB_TOKEN": TOKEN}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def test_a_running_service(binary, monkeypatch):
    Path("file.yaml").write_text(json.dumps(BLIND))
    with service(binary) as url:
        with pytest.raises(bolab.StudyError, match="token is missing"):
            bolab.Study(BLIND, url=url, name="a")
        monkeypatch.setenv("BOLAB_TOKEN", TOKEN)
        study = bolab.Study(BLIND, url=url, name="a")
        trial = bolab.Study(BLIND, url=url + "/", name="a").ask()
        with pytest.raises(bolab.StudyError, match="another definition"):
            bolab.Study(BLIND, url=url, name="a", budget=3)
        with pytest.raises(bolab.StudyError, match="does not take this key"):
            bolab.Study(BLIND, url=url, name="b", candidates="rows.csv")
        bolab.Study(BLIND, url=url, name="a", budget=3, replace=True)
        assert bolab.Study("file.yaml", url=url).name == "file"
    telling = threading.Thread(target=study.tell, args=(trial, 0))
    telling.start()
    with service(binary, url.removeprefix("http://")):
        telling.join()
        study.optimize(bowl)
        assert states(bolab.Study(url=url, name="a")) == ["complete"] * 3


def test_an_answer_that_is_lost_makes_no_second_trial(monkeypatch):
    study, exchange, answers = bolab.Study(BLIND), Connection._exchange, []

    def lose_every_other(*arguments):
        answers.append(exchange(*arguments))
        if len(answers) % 2:
            raise ConnectionResetError
        return answers[-1]

    monkeypatch.setattr(Connection, "_exchange", lose_every_other)
    study.optimize(bowl, 2)
    study.add({"x": 0, "y": 0}, 1)
    assert states(study) == ["complete"] * 3


def test_a_study_opened_without_its_keys_has_the_same_values(tmp_path):
    values = {"bias": False, "depth": None, "sizes": (64, 32), "width": 64, "digits": "64"}
    parameters = {name: {"type": "choice", "values": [value]} for name, value in values.items()}
    parameters["kind"] = {"type": "choice", "values": [dict]}
    bolab.Study(tmp_path / "s.yaml", parameters=parameters, objectives={"y": "minimize"}).close()
    with bolab.Study(tmp_path / "s.yaml") as study:
        assert repr(study.ask().parameters) == repr(values | {"kind": "dict"})

    typed = "parameters: {bias: {type: choice, values: [true, false]}}\nobjectives: {y: minimize}"
    (tmp_path / "t.yaml").write_text(typed)
    with bolab.Study(tmp_path / "t.yaml") as study:
        assert {trial["bias"]: bool(trial["bias"]) for trial in study.ask(2)} == {"true": True, "false": False}
