"""A study's definition, as Python gives it."""

import ast
import contextlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any

from bolab._client.errors import StudyError

_HEADER = "# bolab.Study wrote this file, and writes it again unless this line is removed.\n"
_LITERALS = "# Python values: "


def label(value: object) -> str:
    """Returns the text by which bolab knows one of a parameter's listed values."""
    value = _native(value)
    if isinstance(value, bool):
        return str(value).lower()  # which an expression can test by itself
    if isinstance(value, str):
        return str(value)
    # An object's address is another in the process that resumes the study.
    return getattr(value, "__name__", None) or re.sub(r" at 0x[0-9a-fA-F]+", "", str(value))


def _native(value: Any) -> Any:
    """Turns the numbers and arrays of NumPy and its like into Python's own."""
    return value.tolist() if hasattr(value, "tolist") and not isinstance(value, type) else value


def _plain(value: Any) -> Any:
    """Returns a value as JSON can hold it. None stands for a key that is left out."""
    value = _native(value)
    if isinstance(value, Mapping):
        return {key: _plain(part) for key, part in value.items() if part is not None}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}s"
    return [_plain(part) for part in value] if _is_list(value) else value


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping)


class Definition:
    """The keys of a study file, with any Python values among those that a parameter lists."""

    def __init__(self, keys: Mapping[str, Any]) -> None:
        # The values that were listed, by their parameter's name and their label.
        self.listed: dict[str, dict[str, Any]] = {}
        keys = dict(keys)
        if isinstance(keys.get("parameters"), Mapping):
            keys["parameters"] = {
                name: self._labelled(name, given) for name, given in keys["parameters"].items() if given is not None
            }
        self.keys: dict[str, Any] = _plain(keys)

    def _labelled(self, name: str, given: Any) -> Any:
        if not isinstance(given, Mapping):
            example = {"type": "float", "low": 0, "high": 1}
            raise StudyError(f"parameters.{name}: expected a dict such as {example}, found {given!r:.80}")
        if not _is_list(given.get("values")):
            return given
        # The order of a set changes from one process to the next.
        values = sorted(given["values"], key=label) if isinstance(given["values"], set) else list(given["values"])
        self.listed[name] = {}
        for value in values:
            if (text := label(value)) in self.listed[name]:
                raise StudyError(f"two values of {name} go by {text!r}; if they differ, list names and look them up")
            self.listed[name][text] = value
        parameter = {**given, "values": [label(value) for value in values]}
        if isinstance(given.get("prior"), Mapping) and "center" in given["prior"]:
            parameter["prior"] = {**given["prior"], "center": label(given["prior"]["center"])}
        elif "prior" in given and (given["prior"] is not None or "None" in self.listed[name]):
            parameter["prior"] = label(given["prior"])
        if "assume" in given:
            parameter["assume"] = label(given["assume"])
        return parameter

    def text(self) -> str:
        """Returns a study file that can lie anywhere, with paths taken to start from the working folder."""
        keys = _plain(self.keys)
        method = keys.get("method")
        parts = method.values() if isinstance(method, dict) else ()
        for holder, key in [(keys, "candidates"), *((part, "plugin") for part in parts)]:
            if isinstance(holder, dict) and isinstance(holder.get(key), str):
                holder[key] = os.path.abspath(os.path.expanduser(holder[key]))
        text = json.dumps(keys, indent=2, ensure_ascii=False)
        # JSON is YAML, but for these characters.
        text = re.sub("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda m: f"\\u{ord(m[0]):04x}", text)
        return f"{_HEADER}{text}\n{self._literals()}"

    def _literals(self) -> str:
        """Returns a comment from which `listed_in` restores such values as None, False and (64, 32)."""
        literals = {
            name: own
            for name, values in self.listed.items()
            if (own := [ascii(_native(value)) for value in values.values() if _needs_literal(value)])
        }
        return f"{_LITERALS}{json.dumps(literals)}\n" if literals else ""

    @contextlib.contextmanager
    def written(self, path: Path) -> Iterator[None]:
        """Writes the study file, and puts back what was there if the block fails."""
        old, new = path.read_bytes() if path.exists() else None, self.text().encode()
        if old is not None and not old.startswith(_HEADER.strip().encode()):
            raise StudyError(f"{path} is not a file that bolab.Study wrote; give its path alone, or choose another")
        if new != old:
            _replace(path, new)
        try:
            yield
        except BaseException:
            if old is None:
                path.unlink(missing_ok=True)
            elif new != old:
                _replace(path, old)
            raise


def _needs_literal(value: Any) -> bool:
    try:
        return not isinstance(value, str) and label(ast.literal_eval(ascii(_native(value)))) == label(value)
    except (SyntaxError, ValueError):
        return False


def listed_in(path: Path) -> dict[str, dict[str, Any]]:
    """Returns what it can of `Definition.listed`, from a file that a definition has written."""
    lines = path.read_bytes().decode(errors="replace").split("\n")
    literals = json.loads(next((line.removeprefix(_LITERALS) for line in lines if line.startswith(_LITERALS)), "{}"))
    return {name: {label(value): value for value in map(ast.literal_eval, texts)} for name, texts in literals.items()}


def _replace(path: Path, text: bytes) -> None:
    """Never lets another process that works on the study see half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}")
    draft.write_bytes(text)
    draft.replace(path)
