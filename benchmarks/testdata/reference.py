"""Writes the reference values beside this file. Needs coco-experiment and mpmath.

bbob.txt: function, instance, dimension, minimum, then the values at probe points 0 to 3
and at a point near the minimiser, all from cocoex.
classics.txt: name, dimension, minimum, the value at probe point 1, then a minimiser, all
from the usual definitions at 50 digits.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import cocoex
from mpmath import cos, diff, e, exp, findroot, fprod, mp, mpf, pi, sin, sqrt

Real = Any  # mpmath has no type stubs
Formula = Callable[..., Real]


def probe(k: int, dim: int, low: float, high: float) -> list[float]:
    """A scattered point that every language computes alike."""
    return [low + (high - low) * ((37 * k + 61 * j + 17 * j * j * k + 5) % 128 / 128) for j in range(dim)]


def bbob_rows() -> Iterator[list[object]]:
    for number in range(1, 25):
        for instance, dim in [(1, 2), (2, 3), (3, 5), (15, 10), (80, 20), (7, 40)]:
            f = cocoex.BareProblem("bbob", number, dim, instance)
            points = [probe(k, dim, -5, 5) for k in range(3)] + [probe(3, dim, -7, 7)]
            points.append(
                [round(b, 2) + v for b, v in zip(f.best_parameter(), probe(4, dim, -0.02, 0.02), strict=False)]
            )
            yield [number, instance, dim, f.best_value(), *(float(f(x)) for x in points)]


def reals(text: str) -> list[Real]:
    return [mpf(word) for word in text.split()]


def hartmann(sharpness: str, centres: str) -> Formula:
    wells = list(
        zip(reals("1 1.2 3 3.2"), map(reals, sharpness.split(";")), map(reals, centres.split(";")), strict=False)
    )
    return lambda *x: (
        -sum(h * exp(-sum(a * (v - p / 10**4) ** 2 for v, a, p in zip(x, s, c, strict=False))) for h, s, c in wells)
    )


def shekel(*x: Real) -> Real:
    centres = zip(reals("4 1 8 6 3 2 5 8 6 7"), reals("4 1 8 6 7 9 3 1 2 3.6"), strict=False)
    widths = reals("1 2 2 4 4 6 3 7 5 5")
    return -sum(
        1 / (sum((v - p) ** 2 for v, p in zip(x, c * 2, strict=False)) + w / 10)
        for c, w in zip(centres, widths, strict=False)
    )


def levy(*x: Real) -> Real:
    *w, last = (1 + (v - 1) / 4 for v in x)
    middle = sum((v - 1) ** 2 * (1 + 10 * sin(pi * v + 1) ** 2) for v in w)
    return sin(pi * w[0]) ** 2 + middle + (last - 1) ** 2 * (1 + sin(2 * pi * last) ** 2)


def squares(*x: Real) -> Real:
    return sum(v * v for v in x)


def zakharov(*x: Real) -> Real:
    s = sum(i * v / 2 for i, v in enumerate(x, 1))
    return squares(*x) + s**2 + s**4


def eggholder(a: Real, b: Real) -> Real:
    return -(b + 47) * sin(sqrt(abs(b + a / 2 + 47))) - a * sin(sqrt(abs(a - b - 47)))


def goldstein_price(a: Real, b: Real) -> Real:
    first = 1 + (a + b + 1) ** 2 * (19 - 14 * a + 3 * a**2 - 14 * b + 6 * a * b + 3 * b**2)
    return first * (30 + (2 * a - 3 * b) ** 2 * (18 - 32 * a + 12 * a**2 + 48 * b - 36 * a * b + 27 * b**2))


def colville(a: Real, b: Real, c: Real, d: Real) -> Real:
    valleys = 100 * (a * a - b) ** 2 + 90 * (c * c - d) ** 2 + squares(a - 1, c - 1)
    return valleys + (101 * squares(b - 1, d - 1) + 198 * (b - 1) * (d - 1)) / 10


def stationary(f: Formula, start: str) -> list[Real]:
    """The point near start where f's gradient vanishes."""
    x = reals(start)
    orders = [tuple(int(i == j) for j in range(len(x))) for i in range(len(x))]
    return list(findroot([lambda *v, n=n: diff(f, v, n) for n in orders], x, solver="mdnewton"))


def classics() -> Iterator[tuple[str, Formula, str | Sequence[Real]]]:
    """Each function with its minimiser: exact as a list, or as text a place to refine it from."""
    yield (
        "ackley",
        lambda *x: 20 + e - 20 * exp(-sqrt(squares(*x) / 3) / 5) - exp(sum(cos(2 * pi * v) for v in x) / 3),
        [0] * 3,
    )
    yield "alpine1", lambda *x: sum(abs(v * sin(v) + v / 10) for v in x), [0] * 3
    yield "alpine2", lambda *x: -fprod(sqrt(v) * sin(v) for v in x), "7.917 7.917 7.917"
    yield "beale", lambda a, b: squares(1.5 - a + a * b, 2.25 - a + a * b**2, 2.625 - a + a * b**3), [3, 0.5]
    yield "bohachevsky", lambda a, b: a * a + 2 * b * b + (7 - 3 * cos(3 * pi * a) - 4 * cos(4 * pi * b)) / 10, [0, 0]
    yield "booth", lambda a, b: squares(a + 2 * b - 7, 2 * a + b - 5), [1, 3]
    yield (
        "branin",
        lambda a, b: (b - 51 * a * a / (40 * pi**2) + 5 * a / pi - 6) ** 2 + (10 - 10 / (8 * pi)) * cos(a) + 10,
        "-3.14 12.27",
    )
    yield "bukin6", lambda a, b: 100 * sqrt(abs(b - a * a / 100)) + abs(a + 10) / 100, [-10, 1]
    yield "colville", colville, [1] * 4
    yield (
        "cross_in_tray",
        lambda a, b: -((abs(sin(a) * sin(b) * exp(abs(100 - sqrt(a * a + b * b) / pi))) + 1) ** mpf("0.1")) / 10**4,
        "1.349 1.349",
    )
    yield (
        "dixon_price",
        lambda a, b, c: (a - 1) ** 2 + 2 * (2 * b * b - a) ** 2 + 3 * (2 * c * c - b) ** 2,
        "1 0.707 0.595",
    )
    yield "dropwave", lambda *x: -(1 + cos(12 * sqrt(squares(*x)))) / (squares(*x) / 2 + 2), [0, 0]
    yield "easom", lambda a, b: -cos(a) * cos(b) * exp(-squares(a - pi, b - pi)), [pi, pi]
    yield "eggholder", eggholder, [512, *stationary(lambda b: eggholder(512, b), "404.23")]
    yield "forrester", lambda v: (6 * v - 2) ** 2 * sin(12 * v - 4), "0.757"
    yield "goldstein_price", goldstein_price, [0, -1]
    yield "gramacy_lee", lambda v: sin(10 * pi * v) / (2 * v) + (v - 1) ** 4, "0.5486"
    yield "griewank", lambda *x: squares(*x) / 4000 - fprod(cos(v / sqrt(i)) for i, v in enumerate(x, 1)) + 1, [0] * 3
    yield (
        "hartmann3",
        hartmann(
            "3 10 30; .1 10 35; 3 10 30; .1 10 35", "3689 1170 2673; 4699 4387 7470; 1091 8732 5547; 381 5743 8828"
        ),
        ".1146 .5556 .8525",
    )
    yield (
        "hartmann6",
        hartmann(
            "10 3 17 3.5 1.7 8; .05 10 17 .1 8 14; 3 3.5 1.7 10 17 8; 17 8 .05 10 .1 14",
            "1312 1696 5569 124 8283 5886; 2329 4135 8307 3736 1004 9991; "
            "2348 1451 3522 2883 3047 6650; 4047 8828 8732 5743 1091 381",
        ),
        ".2017 .15 .4769 .2753 .3117 .6573",
    )
    yield "himmelblau", lambda a, b: squares(a * a + b - 11, a + b * b - 7), [3, 2]
    yield "holder_table", lambda a, b: -abs(sin(a) * cos(b) * exp(abs(1 - sqrt(a * a + b * b) / pi))), "8.055 9.665"
    yield "levy", levy, [1] * 3
    yield "mccormick", lambda a, b: sin(a + b) + (a - b) ** 2 - 1.5 * a + 2.5 * b + 1, "-.547 -1.547"
    yield (
        "michalewicz",
        lambda *x: -sum(sin(v) * sin(i * v * v / pi) ** 20 for i, v in enumerate(x, 1)),
        "2.203 1.571 1.285 1.923 1.720",
    )
    yield (
        "powell",
        lambda a, b, c, d: (a + 10 * b) ** 2 + 5 * (c - d) ** 2 + (b - 2 * c) ** 4 + 10 * (a - d) ** 4,
        [0] * 4,
    )
    yield "rastrigin", lambda *x: 30 + sum(v * v - 10 * cos(2 * pi * v) for v in x), [0] * 3
    yield "rosenbrock", lambda *x: sum(100 * (b - a * a) ** 2 + (a - 1) ** 2 for a, b in pairwise(x)), [1] * 3
    yield "schwefel", lambda *x: 3 * mpf("418.9829") - sum(v * sin(sqrt(abs(v))) for v in x), "421 421 421"
    yield "shekel", shekel, "4 4 4 4"
    yield (
        "six_hump_camel",
        lambda a, b: (4 - 21 * a * a / 10 + a**4 / 3) * a * a + a * b + (4 * b * b - 4) * b * b,
        ".0898 -.7126",
    )
    yield "sphere", squares, [0] * 3
    yield "styblinski_tang", lambda *x: sum(v**4 - 16 * v * v + 5 * v for v in x) / 2, "-2.9 -2.9 -2.9"
    yield "three_hump_camel", lambda a, b: 2 * a * a - 21 * a**4 / 20 + a**6 / 6 + a * b + b * b, [0, 0]
    yield "trid", lambda *x: sum((v - 1) ** 2 for v in x) - sum(a * b for a, b in pairwise(x)), "1 1 1 1 1 1"
    yield "zakharov", zakharov, [0] * 3


def classic_rows() -> Iterator[list[object]]:
    for name, f, start in classics():
        best = stationary(f, start) if isinstance(start, str) else [mpf(v) for v in start]
        elsewhere = f(*map(mpf, probe(1, len(best), 0.25, 2.25)))
        yield [name, len(best), float(mp.chop(f(*best), 1e-30)), float(elsewhere), *map(float, best)]


if __name__ == "__main__":
    mp.dps = 50
    for file, rows in [("bbob.txt", bbob_rows()), ("classics.txt", classic_rows())]:
        Path(__file__).with_name(file).write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
