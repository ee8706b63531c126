"""Look after the private server of a library: its status, its backups and its end."""

from pathlib import Path

from causegraph.cypher.database import Database
from causegraph.errors import DatabaseError, InputError
from causegraph.server import backup
from causegraph.server.private import USERNAME, PrivateServer


def private_server(database: Database) -> PrivateServer:
    if database.outside:
        raise DatabaseError(
            "NEO4J_URI names an outside server, which causegraph does not stop, copy or replace. "
            "Unset it for the private server; `export` and `import` work with any."
        )
    return database.server


def server_status(database: Database) -> dict[str, str | int]:
    if database.outside:
        database.create()  # Fails with the cause if the server cannot be used.
        uri = database.outside.uri.rpartition("@")[2]
        return {"status": "running", "server": "outside", "uri": uri}
    server = database.server
    running = server.status()
    facts: dict[str, str | int] = {"status": "running" if running else "stopped"}
    facts |= {"server": "private", "home": str(server.home)}
    if running:
        facts |= {"uri": running.uri, "browser": running.browser, "pid": running.pid}
        facts |= {"username": USERNAME, "password_file": str(server.password_file)}
    return facts


def back_up_library(database: Database, file: Path) -> None:
    server = private_server(database)
    database.require()
    if file.exists() and database.is_empty():
        raise InputError(
            f"The library in {server.home} is empty, so {file} was left as it is. "
            "Check CAUSEGRAPH_HOME, or name a new file."
        )
    database.close()
    backup.back_up(server, file)


def restore_library(database: Database, file: Path, replace: bool) -> None:
    server = private_server(database)
    if not (replace or database.is_empty()):
        raise InputError(
            "The library is not empty. Add `replace` to discard what it holds, "
            "or set CAUSEGRAPH_HOME to a new folder."
        )
    database.close()
    backup.restore(server, file)
