"""Puts the bolab command in the wheel, and its source in the sdist."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The command is linked statically, so it runs under any C library. Go needs macOS 12.
PLATFORMS = {
    ("linux", "amd64"): "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}


class Hook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        root = Path(self.root)
        source = root / "go" if (root / "go").is_dir() else root.parent  # in an sdist, or in a clone
        if os.environ.get("BOLAB_NO_BINARY") or not shutil.which("go") or not (source / "cmd" / "bolab").is_dir():
            self.app.display_warning("Leaving out the bolab command, which needs Go and a clone. Plugins need neither.")
        elif self.target_name == "sdist":
            build_data["force_include"] |= {str(path): f"go/{path.relative_to(source)}" for path in files(source)}
        elif version == "editable":
            build(source, root / "src" / "bolab" / "_bin")
        elif platform := PLATFORMS.get(tuple(go(source, "env", "GOOS", "GOARCH").split())):  # type: ignore[arg-type]
            binary = build(source, Path(self.scratch.name))
            build_data["force_include"][str(binary)] = f"bolab/_bin/{binary.name}"
            build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()


def go(source: Path, *arguments: str, **variables: str) -> str:
    environment = {**os.environ, "CGO_ENABLED": "0", **variables}
    done = subprocess.run(["go", *arguments], cwd=source, env=environment, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        raise RuntimeError("Go failed, as it says above. With BOLAB_NO_BINARY=1 the package is built without it.")
    return done.stdout


def build(source: Path, folder: Path) -> Path:
    binary = folder / f"bolab{go(source, 'env', 'GOEXE').strip()}"
    go(source, "build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", str(binary), "./cmd/bolab")
    return binary


def files(source: Path) -> set[Path]:
    """Returns those from which the command is built, for any platform."""
    kinds = ("GoFiles", "IgnoredGoFiles", "SFiles", "IgnoredOtherFiles", "EmbedFiles")
    each = "".join(f"{{{{range .{kind}}}}}{{{{$.Dir}}}}/{{{{.}}}}\n{{{{end}}}}" for kind in kinds)
    listing = go(source, "list", "-deps", "-f", f"{{{{if and .Module .Module.Main}}}}{each}{{{{end}}}}", "./cmd/bolab")
    return {source / "go.mod", source / "go.sum", *map(Path, filter(None, listing.splitlines()))}
