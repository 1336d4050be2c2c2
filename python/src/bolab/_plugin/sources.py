"""The author's own modules, which decide a plugin's answers although the host sees only its script."""

import ast
import hashlib
import inspect
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

_LIBRARIES = {"site-packages", "dist-packages"}


def modules_digest() -> str:
    """Digests the modules that the script uses and that are not installed. It is empty if there are none."""
    script = _file(sys.modules["__main__"])
    given = Path(sysconfig.get_path("stdlib")), Path(__file__).parents[1]

    def own(path: Path) -> bool:
        return _LIBRARIES.isdisjoint(path.parts) and not any(map(path.is_relative_to, given))

    roots = list(filter(own, map(Path, sys.path)))
    waiting = [_file(module) for module in list(sys.modules.values())]
    sources: dict[Path, bytes] = {}
    while waiting:
        path = waiting.pop()
        if path not in sources and own(path) and path.is_file():
            sources[path] = path.read_bytes()
            waiting.extend(_importable(path, sources[path], roots))
    sources.pop(script, None)
    digests = sorted(hashlib.sha256(source).digest() for source in sources.values())
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16] if digests else ""


def _file(module: object) -> Path:
    return Path(str(inspect.getattr_static(module, "__file__", "")))  # getattr would load a lazy module


def _importable(path: Path, source: bytes, roots: list[Path]) -> Iterator[Path]:
    """Yields the files that a module's import statements may mean, since those inside functions have not run yet."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # a compiled module, or a mistake that importing it will report
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            parent, level = (node.module or "", node.level) if isinstance(node, ast.ImportFrom) else ("", 0)
            for root in path.parents[level - 1 : level] if level else roots:
                for alias in node.names:
                    yield from _along(root, f"{parent}.{alias.name}")


def _along(folder: Path, dotted: str) -> Iterator[Path]:
    for name in filter(None, dotted.split(".")):
        yield folder / f"{name}.py"
        folder /= name
        yield folder / "__init__.py"
