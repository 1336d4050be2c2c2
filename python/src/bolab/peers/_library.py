"""A peer's library, which may not be installed."""

import dataclasses
import importlib
import sys
from importlib import metadata
from typing import Any

from bolab import PluginError
from bolab._plugin.sources import adapter_digest


@dataclasses.dataclass(frozen=True)
class Library:
    """What an extra installs, and the module that adapts it."""

    extra: str
    module: str
    packages: tuple[str, ...]
    late_imports: tuple[str, ...] = ()
    """Modules that the peer imports at its first fit, where they would count as time spent suggesting."""

    def load(self, name: str) -> Any:
        try:
            for package in self.packages:
                metadata.version(package)
            for module in self.late_imports:
                importlib.import_module(module)
            return getattr(importlib.import_module(f"bolab.peers._{self.module}"), name)
        except ImportError as error:
            raise PluginError(
                f"it needs the extra {self.extra} ({error}). "
                f"In a clone of bolab, run: {sys.executable} -m pip install './python[{self.extra}]'"
            ) from error

    def version(self, role: str) -> str:
        """Names what decides the answers, as the host digests only the script that starts the plugin."""
        try:
            releases = [f"{package} {metadata.version(package)}" for package in self.packages]
        except metadata.PackageNotFoundError:
            return "not installed"
        return f"{', '.join(releases)}, adapter {adapter_digest(f'peers._{self.module}', f'_plugin.{role}')}"
