"""Bring a library up to this release's format, or refuse it."""

from pathlib import Path

from causegraph.cypher.connection import Connection, Run
from causegraph.errors import FormatError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.cypher"))
FORMAT = len(MIGRATIONS)


def _check(found: int) -> None:
    if found > FORMAT:
        raise FormatError(
            f"This library has format {found}, and this release knows only up to {FORMAT}. "
            "Nothing was changed. Upgrade causegraph to open it."
        )


def lock(run: Run) -> None:
    """Start a write: wait for other writers, one of which may have been a newer release."""
    for library in run("lock"):
        _check(library["format"])


def migrate(connection: Connection, model: str, dimension: int) -> None:
    """`model` and `dimension` describe the vectors that this release writes and searches with."""
    found = 0
    for library in connection.read("library_format"):
        _check(found := library["format"])
        if (library["model"], library["dimension"]) != (model, dimension):
            raise FormatError(
                f"This library's vectors are by {library['model']}, and this release uses {model}. "
                "Open it with the release that made it."
            )
    for number, path in enumerate(MIGRATIONS[found:], found + 1):
        for statement in filter(str.strip, path.read_text("utf-8").split(";\n")):
            connection.change_schema(statement)
        connection.read("await_indexes")
        _record(connection, number, model, dimension)


def _record(connection: Connection, number: int, model: str, dimension: int) -> None:
    connection.write(lambda run: run("set_format", format=number, model=model, dimension=dimension))
