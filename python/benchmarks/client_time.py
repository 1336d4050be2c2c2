"""Times what the client and the sampler add to a method's own work, on studies of 100 and 10,000 trials.

The method is random search, which takes no time. "python" is this process's CPU time, and the rest of "wall" is the
service's. Each figure is the least of 5 rounds. It needs the extra optuna.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import optuna

import bolab

NAMES = [f"x{j}" for j in range(6)]
METHOD = {"optimizer": "random"}
STEPS = 10


def show(name: str, size: int, act: Callable[[], object], per: int = 1, rounds: int = 5) -> None:
    walls, owns = [], []
    for _ in range(rounds):
        wall, own = time.perf_counter(), time.process_time()
        act()
        walls.append(time.perf_counter() - wall)
        owns.append(time.process_time() - own)
    print(f"{name:32} {size:7} {1000 * min(walls) / per:9.2f} {1000 * min(owns) / per:9.2f}")


def time_client(size: int) -> None:
    parameters = {name: {"type": "float", "low": 0, "high": 1} for name in NAMES}
    with bolab.Study(seed=1000, parameters=parameters, objectives={"y": "minimize"}, method=METHOD) as study:
        for trial in study.ask(size):
            study.tell(trial, trial["x0"])
        show("trials()", size, study.trials)
        show("records()", size, study.records)
        show("best()", size, study.best)
        show("ask and tell", size, lambda: [study.tell(study.ask(), 1) for _ in range(STEPS)], STEPS)
        show("optimize, a trial", size, lambda: study.optimize(len, STEPS), STEPS)
        show("optimize with 4 workers", size, lambda: study.optimize(len, STEPS, workers=4), STEPS)


def objective(trial: Any) -> float:
    return float(sum(trial.suggest_float(name, 0, 1) for name in NAMES))


def time_sampler(size: int) -> None:
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(1000))
    study.optimize(objective, size)
    show("optuna RandomSampler, a trial", size, lambda: study.optimize(objective, STEPS), STEPS)
    study.sampler = bolab.OptunaSampler(seed=1000, method=METHOD)
    show("OptunaSampler, joining", size, lambda: study.optimize(objective, 1), rounds=1)
    show("OptunaSampler, a trial", size, lambda: study.optimize(objective, STEPS), STEPS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100, 10_000])
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    print(f"{'':32} {'trials':>7} {'wall ms':>9} {'python':>9}")
    for size in parser.parse_args().sizes:
        time_client(size)
        time_sampler(size)


if __name__ == "__main__":
    main()
