"""Times bolab beside other tools, and prints the tables of docs/performance.md.

It needs Linux, Go, two idle cores and the extras optuna-gp, egobox, smac and skopt.
"""

import argparse
import os
import tempfile
from pathlib import Path

import features
import tables
from harness import Bolab

TABLES = {
    "suggestion": tables.suggestion,
    "yardstick": tables.yardstick,
    "forest": tables.forest,
    "workers": tables.workers,
    "cholesky": tables.cholesky,
    "memory": tables.memory,
    "features": features.table,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="speed", description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"{', '.join(TABLES)}; the default is all")
    names = parser.parse_args().tables or list(TABLES)
    if unknown := set(names) - set(TABLES):
        parser.error(f"there is no table {', '.join(sorted(unknown))}")
    for name in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE":  # these can force a peer onto slower kernels
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as folder:
        bolab = Bolab(Path(folder))
        for name in names:
            print(f"\n{TABLES[name].__doc__}\n")
            for i, row in enumerate(TABLES[name](bolab)):
                print("|", " | ".join(row), "|" + ("\n" + "|---" * len(row) + "|" if i == 0 else ""), flush=True)


if __name__ == "__main__":
    main()
