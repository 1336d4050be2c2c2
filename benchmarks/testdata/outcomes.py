"""Writes outcomes.txt and optima.txt beside this file. Needs ax-platform, mf-prior-bench, moocore and pymoo.

outcomes.txt: name, number of inputs, a point, then its objectives and constraints, from the
library that FUNCTIONS names.
optima.txt: name, then the constrained minimum or the greatest hypervolume, found here by search.
"""

from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import moocore
import numpy as np
import torch
from ax.benchmark.problems.synthetic.hss.jenatton import jenatton_test_function
from botorch import test_functions as bo
from botorch.test_functions import synthetic
from mfpbench.synthetic.hartmann.generators import MFHartmann3, MFHartmann6
from numpy.typing import NDArray
from pymoo.problems import get_problem
from scipy.optimize import minimize

Array = NDArray[np.float64]
Formula = Callable[[Array], Array]  # from rows of inputs to rows of outcomes
rng = np.random.default_rng(0)
torch.set_default_dtype(torch.float64)  # some of BoTorch's constants take this type


def botorch(problem: Any) -> Formula:
    def outcomes(x: Array) -> Array:
        columns = [problem._evaluate_true(torch.tensor(x)).reshape(len(x), -1)]
        if hasattr(problem, "num_constraints"):
            columns.append(-problem._evaluate_slack_true(torch.tensor(x)))
        return np.hstack(columns)

    return outcomes


def by_row(f: Callable[..., Any]) -> Formula:
    return lambda x: np.array([np.atleast_1d(f(*row)) for row in x])


def mfh(generator: Any) -> Formula:
    f = generator(n_fidelities=81, fidelity_bias=2.5, fidelity_noise=0)
    return by_row(lambda *x: f(int(x[-1]), x[:-1]))


def branin_mf(x: Array) -> Array:
    return botorch(bo.AugmentedBranin())(np.column_stack([x[:, :2], np.log(x[:, 2]) / np.log(81)]))


def hartmann6_mixed(x: Array) -> Array:
    levels = np.array([0.5, 0.1, 0.9, 0.3, 0.7])
    return botorch(bo.Hartmann(6))(np.column_stack([x[:, :2] / 10, levels[x[:, 2:4].astype(int)], x[:, 4:]]))


def jenatton(*x: float) -> float:
    names = ["x1", "x2", "x3", "x4", "x5", "x6", "x7", "r8", "r9"]
    return float(jenatton_test_function(**dict(zip(names, x, strict=True))))


UNIT, FIDELITY, SIXTEENTHS = [(0.0, 1.0)], [np.arange(1, 82)], [np.arange(161) / 16]
# An input is a pair of bounds, or an array of its values. No library here has Gardner's two.
FUNCTIONS: list[tuple[str, Formula, list[Any]]] = [
    ("gardner", by_row(lambda a, b: (np.cos(2 * a) * np.cos(b) + np.sin(a), np.cos(a + b) - 0.5)), [(0, 6)] * 2),
    ("gardner2", by_row(lambda a, b: (np.sin(a) + b, np.sin(a) * np.sin(b) + 0.95)), [(0, 6)] * 2),
    ("gramacy", botorch(synthetic.ConstrainedGramacy()), UNIT * 2),
    ("pressure_vessel", botorch(bo.PressureVessel()), [*SIXTEENTHS * 2, (10, 50), (150, 200)]),
    ("branin_currin", botorch(bo.BraninCurrin()), UNIT * 2),
    ("constrained_branin_currin", botorch(bo.ConstrainedBraninCurrin()), UNIT * 2),
    ("vehicle_safety", botorch(bo.VehicleSafety()), [(1, 3)] * 5),
    ("dtlz2", botorch(bo.DTLZ2(6, 2)), UNIT * 6),
    ("dtlz2", botorch(bo.DTLZ2(7, 4)), UNIT * 7),
    # BoTorch's ZDT3 lacks the factor g.
    *((name, get_problem(name, n_var=5).evaluate, UNIT * 5) for name in ["zdt1", "zdt2", "zdt3"]),
    ("branin_mf", branin_mf, [(-5, 10), (0, 15), *FIDELITY]),
    ("hartmann3_mf", mfh(MFHartmann3), UNIT * 3 + FIDELITY),
    ("hartmann6_mf", mfh(MFHartmann6), UNIT * 6 + FIDELITY),
    ("hartmann6_mixed", hartmann6_mixed, [np.arange(11)] * 2 + [np.arange(5)] * 2 + UNIT * 2),
    ("jenatton", by_row(jenatton), [np.arange(2)] * 3 + [(-1, 1)] * 4 + UNIT * 2),
]
FORMULAS = {name: f for name, f, _ in FUNCTIONS}


def sample(inputs: list[Any], n: int) -> Array:
    columns = [rng.uniform(*v, n).round(3) if isinstance(v, tuple) else rng.choice(v, n) for v in inputs]
    return np.column_stack(columns).astype(float)


def constrained_minimum(name: str, bounds: list[Any]) -> float:
    def f(x: Array) -> Array:
        return np.asarray(FORMULAS[name](x[None])[0])

    met = {"type": "ineq", "fun": lambda x: -f(x)[1:]}
    ends = [minimize(lambda x: f(x)[0], x, bounds=bounds, constraints=met, tol=1e-14).x for x in sample(bounds, 40)]
    return float(min(f(x)[0] for x in ends if f(x)[1:].max() < 1e-12))


def vessel_minimum() -> float:
    """Scans the radii that each pair of thicknesses allows, each with the shortest length that holds enough."""
    lowest = np.inf
    for shell, head in product(np.arange(4, 20) / 16, np.arange(2, 12) / 16):  # thicker ones allow no more
        radius = np.linspace(10, min(50, shell / 0.0193, head / 0.00954), 2001)
        length = np.maximum(1296000 / (np.pi * radius**2) - 4 / 3 * radius, 150)
        x = np.column_stack(np.broadcast_arrays(shell, head, radius, length))[length <= 200]
        if len(x):
            lowest = min(lowest, FORMULAS["pressure_vessel"](x)[:, 0].min())
    return float(lowest)


def mixed_minimum() -> float:
    grid = np.linspace(0, 1, 21)
    x = np.array(list(product(range(11), range(11), range(5), range(5), grid, grid)))
    ends = [
        minimize(lambda v, w=w: hartmann6_mixed(np.r_[w[:4], v][None])[0, 0], w[4:], method="Nelder-Mead", tol=1e-12)
        for w in x[np.argsort(hartmann6_mixed(x)[:, 0])[:20]]
    ]
    return float(min(end.fun for end in ends))


def greatest_hypervolume(name: str, bounds: list[Any], reference: list[float], cells: int, halvings: int) -> float:
    """Halves a grid again and again around its Pareto set. The gap halves too, which gives the limit."""
    low, high = np.array(bounds, dtype=float).T
    dim, count = len(bounds), len(reference)
    points, volumes = np.array(list(product(range(cells + 1), repeat=dim))), []
    moves = np.array(list(product(range(-3, 4), repeat=dim))) if dim == 2 else np.vstack([np.eye(dim), -np.eye(dim)])
    for _ in range(halvings):
        fresh, front, values, seen = points, points[:0], np.empty((0, count)), set()
        while len(fresh):
            seen.update(map(bytes, fresh))
            y = FORMULAS[name](low + (high - low) * fresh / cells)
            useful = (y[:, count:] <= 0).all(axis=1) & (y[:, :count] < reference).all(axis=1)
            old, front, values = len(front), np.vstack([front, fresh[useful]]), np.vstack([values, y[useful, :count]])
            kept = moocore.is_nondominated(values)
            near = (front[old:][kept[old:], None] + moves.astype(int)).reshape(-1, dim).clip(0, cells)
            fresh = np.array([x for x in np.unique(near, axis=0) if bytes(x) not in seen])
            front, values = front[kept], values[kept]
        volumes.append(moocore.hypervolume(values, ref=reference))
        print(name, cells, len(front), volumes[-1], 2 * volumes[-1] - volumes[-2:][0], flush=True)
        points, cells = 2 * front, 2 * cells
    return float(2 * volumes[-1] - volumes[-2])


def zdt3_hypervolume() -> float:
    x = np.zeros((4_000_001, 5))
    x[:, 0] = np.linspace(0, 1, len(x))
    fine, coarse = (moocore.hypervolume(FORMULAS["zdt3"](x[::step]), ref=[11, 11]) for step in (1, 2))
    return float(2 * fine - coarse)


def optima() -> Iterator[tuple[str, float]]:
    for name, _, bounds in FUNCTIONS[:3]:
        yield name, constrained_minimum(name, bounds)
    yield "pressure_vessel", vessel_minimum()
    yield "hartmann6_mixed", mixed_minimum()
    yield "zdt3", zdt3_hypervolume()
    for name, problem, cells, halvings in [
        ("branin_currin", bo.BraninCurrin(), 512, 10),
        ("constrained_branin_currin", bo.ConstrainedBraninCurrin(), 512, 8),
        ("vehicle_safety", bo.VehicleSafety(), 12, 7),
    ]:
        yield name, greatest_hypervolume(name, problem._bounds, problem._ref_point, cells, halvings)


def outcomes() -> Iterator[list[object]]:
    for name, f, inputs in FUNCTIONS:
        x = sample(inputs, 16 if name == "jenatton" else 4)
        for row in np.hstack([x, f(x)]).tolist():
            yield [name, len(inputs), *row]


if __name__ == "__main__":
    for file, rows in [("outcomes.txt", outcomes()), ("optima.txt", optima())]:
        Path(__file__).with_name(file).write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
