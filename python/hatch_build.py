"""Puts the bolab command and its licences in the wheel, and its source in the sdist."""

import os
import re
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The command is linked statically, so it runs under any C library.
PLATFORMS = {
    ("linux", "amd64"): "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_{}_{}_x86_64",
    ("darwin", "arm64"): "macosx_{}_{}_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}

LICENCE = re.compile(r"(UN)?LICEN[CS]E|COPYING|COPYRIGHT|NOTICE|PATENTS|THIRD_PARTY_LICENSES", re.IGNORECASE)


class Hook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        root = Path(self.root)
        source = root / "go" if (root / "go").is_dir() else root.parent  # in an sdist, or in a clone
        folder = "" if self.target_name == "sdist" else f"bolab-{self.metadata.version}.dist-info/licenses/"
        for name in ("LICENSE", "NOTICE"):
            # An sdist has them beside this file, where Hatch finds them by itself.
            if (source / name).is_file() and not (root / name).is_file():
                build_data["force_include"][str(source / name)] = folder + name
        if os.environ.get("BOLAB_NO_BINARY") or not shutil.which("go") or not (source / "cmd" / "bolab").is_dir():
            self.app.display_warning("Leaving out the bolab command, which needs Go and a clone. Plugins need neither.")
        elif self.target_name == "sdist":
            build_data["force_include"] |= {str(path): f"go/{path.relative_to(source)}" for path in files(source)}
        elif version == "editable":
            build(source, root / "src" / "bolab" / "_bin")
        elif platform := PLATFORMS.get(tuple(go(source, "env", "GOOS", "GOARCH").split())):  # type: ignore[arg-type]
            binary = build(source, Path(self.scratch.name))
            build_data["force_include"][str(binary)] = f"bolab/_bin/{binary.name}"
            build_data["force_include"] |= {str(path): folder + name for name, path in licences(source).items()}
            if "macosx" in platform:
                platform = platform.format(*oldest_macos(binary.read_bytes()))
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


def oldest_macos(binary: bytes) -> tuple[int, int]:
    """Returns the release that a Mach-O file asks for, which depends on the Go that linked it."""
    lc_build_version, offset = 0x32, 32
    for _ in range(struct.unpack_from("<I", binary, 16)[0]):
        command, size, _, oldest = struct.unpack_from("<4I", binary, offset)
        if command == lc_build_version:
            return oldest >> 16, 0  # since macOS 11, pip knows only tags that end in 0
        offset += size
    raise RuntimeError("The bolab command does not say which macOS it needs.")


def licences(source: Path) -> dict[str, Path]:
    """Returns those of Go and of each package in the command, by the module's name and their place in it."""
    goroot = Path(go(source, "env", "GOROOT").strip())
    # Go's own licence is the same as that of golang.org/x, so nothing is lost where a distribution has moved it.
    found = {f"go/{path.name}": path for path in goroot.iterdir() if LICENCE.match(path.name)}
    each = "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
    for line in filter(None, go(source, "list", "-deps", "-f", each, "./cmd/bolab").splitlines()):
        module, top, package = line.split("\t")
        inner = Path(package).relative_to(top)
        for folder in (inner, *inner.parents):
            for path in (top / folder).iterdir():
                if LICENCE.match(path.name) and path.suffix != ".go":
                    found[f"{module}/{(folder / path.name).as_posix()}"] = path
    return found


def files(source: Path) -> set[Path]:
    """Returns those from which the command is built, for any platform."""
    kinds = ("GoFiles", "IgnoredGoFiles", "SFiles", "IgnoredOtherFiles", "EmbedFiles")
    each = "".join(f"{{{{range .{kind}}}}}{{{{$.Dir}}}}/{{{{.}}}}\n{{{{end}}}}" for kind in kinds)
    listing = go(source, "list", "-deps", "-f", f"{{{{if and .Module .Module.Main}}}}{each}{{{{end}}}}", "./cmd/bolab")
    return {source / "go.mod", source / "go.sum", *map(Path, filter(None, listing.splitlines()))}
