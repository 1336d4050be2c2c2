import os
import shutil
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytest.importorskip("hatchling")
PROJECT = Path(__file__).parents[1]
sys.path.append(str(PROJECT))
import hatch_build  # noqa: E402


def test_a_wheel_has_bolabs_licence(tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(command, cwd=PROJECT, env={**os.environ, "BOLAB_NO_BINARY": "1"}, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.partition(".dist-info/licenses/")[2] for name in wheel.namelist()} == {"", "LICENSE", "NOTICE"}


@pytest.mark.skipif(not shutil.which("go"), reason="Go is not installed")
def test_every_module_in_the_command_has_its_licence(binary):
    names = hatch_build.licences(PROJECT.parent)
    lines = [line.split() for line in hatch_build.go(PROJECT, "version", "-m", str(binary)).splitlines()]
    modules = [f"{words[1]}@{words[2]}/" for words in lines if words[0] == "dep"]
    assert modules
    assert [module for module in modules if not any(name.startswith(module) for name in names)] == []
    assert any(name.endswith("/LICENSE-SIL") for name in names)


@pytest.mark.parametrize("release", [12, 13])
def test_the_macos_tag_follows_the_linker(release):
    header = struct.pack("<8I", 0xFEEDFACF, 0, 0, 2, 2, 48, 0, 0)
    uuid, version = struct.pack("<2I16x", 0x1B, 24), struct.pack("<6I", 0x32, 24, 1, release << 16, 0, 0)
    assert hatch_build.oldest_macos(header + uuid + version) == (release, 0)
