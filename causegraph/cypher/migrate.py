"""Bring a library up to this release's format, or refuse it."""

import re
from pathlib import Path

from causegraph.cypher.connection import Connection
from causegraph.errors import FormatError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.cypher"))
FORMAT = len(MIGRATIONS)


def check_format(found: int) -> None:
    if found > FORMAT:
        raise FormatError(
            f"This library has format {found}, and this release knows only up to {FORMAT}. "
            "Nothing was changed. Upgrade causegraph to open it."
        )


def migrate(connection: Connection, model: str, dimension: int) -> None:
    """`model` and `dimension` describe the node vectors that a new library will hold."""
    found = 0
    for row in connection.read("library"):
        check_format(found := row["library"]["format"])
    for number, path in enumerate(MIGRATIONS[found:], found + 1):
        script = path.read_text("utf-8")
        for statement in filter(str.strip, script.split(";\n")):
            connection.change_schema(statement)
        connection.read("await_indexes", names=re.findall(r"INDEX (\w+) IF", script))
        _record(connection, number, model, dimension)


def _record(connection: Connection, number: int, model: str, dimension: int) -> None:
    connection.write(lambda run: run("set_format", format=number, model=model, dimension=dimension))
