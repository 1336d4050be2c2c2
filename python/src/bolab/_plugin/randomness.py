"""The global random generators, which a plugin may use and still be reproducible."""

import random
import sys
from collections.abc import Callable

import numpy as np


def narrow(seed: int) -> int:
    """Returns a seed of 32 bits, as many libraries demand. A small seed stays as it is."""
    return (seed ^ seed >> 32) & 0xFFFFFFFF


def mix(*seeds: int) -> int:
    """Returns a seed of 32 bits that depends on all of those given."""
    return int(np.random.SeedSequence(seeds).generate_state(1)[0])


def seed_globals(seed: int) -> None:
    """Seeds random, numpy.random and, if it is loaded, torch."""
    random.seed(seed)
    np.random.seed(narrow(seed))
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)


def save_globals() -> Callable[[], None]:
    """Returns a function that puts the global generators back in their present state."""
    python, numpy = random.getstate(), np.random.get_state()
    torch = sys.modules.get("torch")
    tensor = torch and torch.get_rng_state()

    def restore() -> None:
        random.setstate(python)
        np.random.set_state(numpy)
        if torch:
            torch.set_rng_state(tensor)

    return restore
