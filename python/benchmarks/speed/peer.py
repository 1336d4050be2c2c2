"""Times another tool in a process of its own, with nothing of bolab's protocol in the way."""

import importlib
import json
import signal
import subprocess
import sys
import time
import warnings
from typing import Any

from harness import STEPS, pinned

from bolab import Column
from bolab.peers._replay import Peer, Run
from bolab.peers._space import Space

LOW, HIGH = -5, 15
ADAPTERS: dict[str, tuple[str, dict[str, Any]]] = {
    "optuna-gp": ("Optuna", {"sampler": "GPSampler"}),
    "egobox": ("Egobox", {}),
    "smac-rf": ("Smac", {"facade": "HyperparameterOptimizationFacade", "deterministic": True}),
    "skopt-rf": ("Skopt", {"model": "RF"}),
}


def levy(dim: int) -> dict[str, Any]:
    return {"function": "levy", "dim": dim, "bounds": [LOW, HIGH]}


def step_ms(name: str, binary: str, trials: list[dict[str, Any]], cores: int, limit_ms: float) -> float | None:
    """Returns the mean time of STEPS steps after the given trials of `levy`, or None once it must be above a limit."""
    history = [([(x - LOW) / (HIGH - LOW) for x in t["parameters"].values()], t["value"][0]) for t in trials]
    command = [*pinned(cores), sys.executable, __file__, name, binary, str(limit_ms * STEPS / 1000)]
    done = subprocess.run(command, input=json.dumps(history), stdout=subprocess.PIPE, text=True)
    if done.returncode == -signal.SIGALRM:
        return None
    done.check_returncode()
    return 1000 * float(done.stdout.splitlines()[-1]) / STEPS


def _informed(name: str, history: list[tuple[list[float], float]]) -> Peer:
    adapter, settings = ADAPTERS[name]
    space = Space(tuple(Column(f"x{j}") for j in range(len(history[0][0]))))
    # SMAC spends a quarter of the budget on starting points of its own, whatever it has been told.
    run = Run(space, seed=0, budget=4, objectives=1, constraints=0, references=(None,), efforts=None, batch=1)
    peer: Peer = getattr(importlib.import_module(f"bolab.peers._{adapter.lower()}"), adapter)(run, **settings)
    for point, value in history:
        peer.tell(peer.adopt(point), [value])
    return peer


def _seconds(peer: Peer, binary: str, steps: int, limit: float) -> float:
    """Times the asks and the tells. The alarm's default action ends the process, even inside native code."""
    spent = 0.0
    for _ in range(steps):
        signal.setitimer(signal.ITIMER_REAL, max(limit - spent, 1e-3))
        start = time.perf_counter()
        trial, point = peer.ask()
        spent += time.perf_counter() - start
        signal.setitimer(signal.ITIMER_REAL, 0)
        inputs = [repr(LOW + (HIGH - LOW) * float(u)) for u in point]
        value = float(subprocess.check_output([binary, "eval", "levy", "--dim", str(len(inputs)), "--", *inputs]))
        start = time.perf_counter()
        peer.tell(trial, [value])
        spent += time.perf_counter() - start
    return spent


def _main(name: str, binary: str, limit: str) -> None:
    warnings.simplefilter("ignore")
    history = json.load(sys.stdin)
    _seconds(_informed(name, history[:12]), binary, steps=2, limit=3600)  # imports and other first calls
    print(_seconds(_informed(name, history), binary, STEPS, float(limit)))


if __name__ == "__main__":
    _main(*sys.argv[1:])
