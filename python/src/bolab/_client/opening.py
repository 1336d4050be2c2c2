"""The ways to come by a study."""

import http
import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bolab._client.connection import Connection
from bolab._client.definition import Definition
from bolab._client.errors import StudyError
from bolab._client.private import PrivateService

# What to write in place of the keywords of Optuna's create_study.
_FROM_OPTUNA = {
    "storage": 'store= takes a path, such as "tune.db", or a URL that starts with postgres://',
    "study_name": 'a study goes by its file, as in Study("tune.yaml", ...), or in a service by name=',
    "direction": 'give objectives={"loss": "minimize"}',
    "directions": 'give objectives={"loss": "minimize", "speed": "maximize"}',
    "sampler": "method= says how points are chosen",
    "pruner": "with fidelity=, poor settings get less effort",
    "load_if_exists": "leave it out, as a stored study always resumes",
}


def check_keywords(keywords: Iterable[str]) -> None:
    for keyword in keywords:
        if keyword in _FROM_OPTUNA:
            raise TypeError(f"Study has no keyword {keyword}=; {_FROM_OPTUNA[keyword]}")


def route(name: str) -> str:
    return f"studies/{quote(name, safe='')}"


def local(given: "str | os.PathLike[str]", complaint: str) -> Path:
    """Returns a path, unless it is a database's address, whose password would end up in the names of folders."""
    text = os.fspath(given)
    if not text.startswith("./") and re.search(r"(?i)^\s*[\w+]{2,}:(/|.*@)|password\s*=", text):
        raise ValueError(f"{complaint}; start a path with ./ to say that it is one")
    return Path(text).expanduser()


def start(path: Path | None, definition: Definition | None, store: str | None) -> tuple[Connection, str]:
    """Starts a private service on a study's file, and returns it with the study's name."""
    is_database = store is not None and store.lstrip().lower().startswith(("postgres://", "postgresql://"))
    if store is not None and not is_database:
        store = str(local(store, "store= takes a path or a URL that starts with postgres://").absolute())
    if path is None and store is not None:
        if is_database:
            raise TypeError('a study in a database needs a file too, as in Study("tune.yaml", store=..., ...)')
        path = Path(store.removesuffix(".db") + ".yaml")
    if path is None:
        if definition is None:
            raise TypeError("give a study's parameters and objectives, or the path of its file, or url= and name=")
        return _start_temporary(definition), "study"
    if path.suffix == ".db":
        raise ValueError(f"the first argument is a study's file, such as {path.stem}.yaml; a store goes in store=")
    # Other users can see a command line, and a URL may hold a password.
    variables = {"BOLAB_STORE": store} if store and is_database else {}
    store_flag = "--own-store" if is_database else f"--store={store}"
    arguments = ["--dir=", *([store_flag] if store else []), str(path.absolute())]
    if definition is None:
        return PrivateService(*arguments, **variables), path.stem
    with definition.written(path):
        return PrivateService(*arguments, **variables), path.stem


def _start_temporary(definition: Definition) -> Connection:
    # The service needs the file only to start, and removes the rest even if this process is killed.
    with tempfile.TemporaryDirectory() as folder, definition.written(path := Path(folder, "study.yaml")):
        try:
            return PrivateService("--temporary", str(path))
        except StudyError as error:
            raise StudyError(re.sub(re.escape(str(path)) + r"(:\d+)?: ", "", str(error))) from None


def join(connection: Connection, name: str, definition: Any, replace: bool) -> None:
    """Creates a study in a service, unless it is there already."""
    try:
        connection.request("POST", "studies", {"name": name, "definition": definition})
    except StudyError as error:
        if error.status != http.HTTPStatus.CONFLICT or not replace:
            raise
        connection.request("PUT", route(name), {"definition": definition})


def connect(
    url: str, token: str | None, name: str | None, path: Path | None, definition: Definition | None, replace: bool
) -> tuple[Connection, str]:
    """Returns a running service, with the name of the study in it."""
    name = name or (path.stem if path else None)
    if not name:
        raise TypeError("a study in a service needs a name=")
    if path and definition:
        raise TypeError("with url=, give either a study's file or its keys")
    connection = Connection(url, token or os.environ.get("BOLAB_TOKEN"))
    if path:
        join(connection, name, path.read_text(encoding="utf-8-sig"), replace)
    elif definition:
        join(connection, name, definition.keys, replace)
    return connection, name
