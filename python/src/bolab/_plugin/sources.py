"""Digests of the modules that decide a plugin's answers, although the host sees only its script."""

import ast
import hashlib
import inspect
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

_LIBRARIES = {"site-packages", "dist-packages"}
_PACKAGE = Path(__file__).parents[1]


def modules_digest() -> str:
    """Digests the modules that the script uses and that are not installed. It is empty if there are none."""
    script = _file(sys.modules["__main__"])
    given = Path(sysconfig.get_path("stdlib")), _PACKAGE

    def own(path: Path) -> bool:
        return _LIBRARIES.isdisjoint(path.parts) and not any(map(path.is_relative_to, given))

    loaded = [_file(module) for module in list(sys.modules.values())]
    return _digest(_used(loaded, list(filter(own, map(Path, sys.path))), own) - {script})


def adapter_digest(*names: str) -> str:
    """Digests some of bolab's modules, such as "peers._hebo", and those that they import."""
    first = [_PACKAGE / f"{name.replace('.', '/')}.py" for name in names]

    def decides(path: Path) -> bool:
        # An __init__.py imports all that is beside it, and the generated messages only carry values.
        carries = path.name == "__init__.py" or path.parent.name == "_proto"
        return path in first or (path.is_relative_to(_PACKAGE) and not carries)

    return _digest(_used(list(first), [_PACKAGE.parent], decides))[:8]


def _used(waiting: list[Path], roots: list[Path], counts: Callable[[Path], bool]) -> set[Path]:
    found: set[Path] = set()
    while waiting:
        path = waiting.pop()
        if path not in found and counts(path) and path.is_file():
            found.add(path)
            waiting.extend(_importable(path, _read(path)[1], roots))
    return found


def _digest(paths: Iterable[Path]) -> str:
    digests = sorted(_read(path)[0] for path in paths)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16] if digests else ""


@cache
def _read(path: Path) -> tuple[bytes, list[ast.Import | ast.ImportFrom]]:
    """Returns a digest of a module that comments and layout do not change, and its imports."""
    code, imports = path.read_bytes(), []
    # An author's docstring may be a prompt or a usage message, and so decide something.
    skips_docstrings = path.is_relative_to(_PACKAGE)

    def shape(node: object) -> object:
        """Is like ast.dump, but leaves out empty fields, which differ between releases of Python."""
        if isinstance(node, list):
            return [shape(item) for item in node if not (skips_docstrings and _is_docstring(item))]
        if not isinstance(node, ast.AST):
            return node
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports.append(node)
        fields = [(name, shape(value)) for name, value in ast.iter_fields(node) if value not in (None, [])]
        return type(node).__name__, fields

    with suppress(SyntaxError, ValueError, RecursionError):  # such as a compiled module, which counts by its bytes
        code = ascii(shape(ast.parse(code))).encode()
    return hashlib.sha256(code).digest(), imports


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _file(module: object) -> Path:
    return Path(str(inspect.getattr_static(module, "__file__", "")))  # getattr would load a lazy module


def _importable(path: Path, imports: list[ast.Import | ast.ImportFrom], roots: list[Path]) -> Iterator[Path]:
    """Yields the files that a module's import statements may mean, since those inside functions have not run yet."""
    for node in imports:
        parent, level = (node.module or "", node.level) if isinstance(node, ast.ImportFrom) else ("", 0)
        for root in path.parents[level - 1 : level] if level else roots:
            for alias in node.names:
                yield from _along(root, f"{parent}.{alias.name}")


def _along(folder: Path, dotted: str) -> Iterator[Path]:
    for name in filter(None, dotted.split(".")):
        yield folder / f"{name}.py"
        folder /= name
        yield folder / "__init__.py"
