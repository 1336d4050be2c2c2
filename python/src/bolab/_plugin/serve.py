"""The start and the end of a plugin's process."""

import dataclasses
import os
import sys
from typing import NoReturn

from bolab._plugin.component import Component
from bolab._plugin.sources import modules_digest


def serve(*components: Component) -> NoReturn:
    """Offers the components to the bolab that started this program, and exits when bolab is done with it."""
    for component in components:
        if not isinstance(component, Component):
            raise TypeError(f"wrap {component!r} in bolab.surrogate, acquisition, optimizer or problem to serve it")
    if os.environ.get("BOLAB_PLUGIN") != "bolab.plugin":
        usage = f"This is a plugin, which bolab starts by itself. To try it, run: bolab plugin check {sys.argv[0]}"
        print(usage, file=sys.stderr)
        sys.exit(2)
    if digest := modules_digest():
        components = tuple(dataclasses.replace(c, version=f"{c.version} modules {digest}".strip()) for c in components)
    # gRPC reads these when it is imported. Its fork handlers print, or hang, when a plugin starts a process.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    from bolab._plugin.server import run

    run(components)
    sys.exit(0)
