"""A Neo4j database, with the driver's errors turned into the product's."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError
from neo4j.graph import Node, Relationship
from neo4j.graph import Path as GraphPath

from causegraph.errors import DatabaseError
from causegraph.limits import QUERY_SECONDS

T = TypeVar("T")
Row = dict[str, Any]
Run = Callable[..., list[Row]]  # Runs the .cypher file of a name, with keyword parameters.


@cache
def cypher(name: str) -> str:
    return (Path(__file__).parent / "queries" / f"{name}.cypher").read_text("utf-8")


def _check_version(agent: str, address: str) -> None:
    """Aura does not give its version, and is always recent."""
    found = re.match(r"Neo4j/(\d+)\.(\d+)", agent)
    if found and "aura" not in agent and (int(found[1]), int(found[2])) < (5, 26):
        raise DatabaseError(
            f"Neo4j at {address} is version {found[1]}.{found[2]}, and 5.26 or later is needed. "
            "Upgrade it, or unset NEO4J_URI to use the private server."
        )


class _Unprinted(list[Any]):
    """The driver prints all parameters for its log, even when that is off, and vectors are long."""

    def __repr__(self) -> str:
        return f"[{len(self)} items]"


def _run(tx: neo4j.ManagedTransaction, name: str, /, **parameters: Any) -> list[Row]:
    sent = {key: _Unprinted(v) if isinstance(v, list) else v for key, v in parameters.items()}
    return [dict(row) for row in tx.run(cypher(name), sent)]


class Connection:
    def __init__(self, uri: str, auth: tuple[str, str] | None, database: str | None) -> None:
        self._address = uri.rpartition("@")[2]  # A password in the URI must not reach a message.
        self._database = database
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()  # A cluster's readers may lag.
        try:
            parts = urlsplit(uri)
            if not parts.scheme.startswith(("bolt", "neo4j")) or parts.port == 0:
                raise ValueError("not Bolt")  # Over HTTP the driver lacks what is needed here.
            self._driver = neo4j.GraphDatabase.driver(
                uri, auth=auth, telemetry_disabled=True, max_transaction_retry_time=5
            )
        except (ConfigurationError, ValueError):
            raise DatabaseError(
                f"{self._address} is not a Neo4j address. Write NEO4J_URI as bolt://host:7687, and "
                "give the login in NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        try:
            with self._explained():
                _check_version(self._driver.get_server_info().agent, self._address)
        except DatabaseError:
            self.close()
            raise

    def close(self) -> None:
        self._driver.close()

    def _session(self, **options: Any) -> neo4j.Session:
        """Notifications are turned off here, as a server too old for that must first be named."""
        return self._driver.session(
            database=self._database,
            notifications_min_severity="OFF",
            bookmark_manager=self._bookmarks,
            **options,
        )

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        @neo4j.unit_of_work(timeout=None if name == "await_indexes" else QUERY_SECONDS)
        def transaction(tx: neo4j.ManagedTransaction) -> list[Row]:
            return _run(tx, name, **parameters)

        with self._explained(), self._session() as session:
            return session.execute_read(transaction)

    def write(self, work: Callable[[Run], T]) -> T:
        """Do `work` in one transaction. It is repeated after a passing fault."""

        def transaction(tx: neo4j.ManagedTransaction) -> T:
            return work(partial(_run, tx))

        with self._explained(), self._session() as session:
            return session.execute_write(transaction)

    def change_schema(self, statement: str) -> None:
        with self._explained(), self._session() as session:
            try:
                session.execute_write(lambda tx: tx.run(statement).consume())
            except Neo4jError as error:
                if "AlreadyExists" not in str(error.code):  # Another process got there first.
                    raise

    def query(self, text: str, parameters: Row, write: bool, timeout: float) -> list[Row]:
        """Run a user's query. Unless `write`, the server itself refuses any change."""
        mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        with (
            self._explained(),
            self._session(default_access_mode=mode) as session,
        ):
            result = session.run(neo4j.Query(text, timeout=timeout), parameters)
            return [_plain(dict(row)) for row in result]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except AuthError as error:
            raise DatabaseError(
                f"Neo4j at {self._address} refused the login. "
                "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except Neo4jError as error:
            if re.search(
                "No space left|critical error|TransactionLogError", f"{error.code} {error.message}"
            ):
                raise DatabaseError(
                    "Neo4j could not write, most likely as its disk is full. What was committed is "
                    "safe. Free some space, run `causegraph db stop`, and repeat the command."
                ) from error
            cures = {
                "AccessMode": "The query would change the database; add `write` to allow that.",
                "ParameterMissing": "Give each in `parameters`.",
                "TransactionTimedOut": "Narrow the question; `query` also takes `timeout`.",
                "DatabaseNotFound": "Check NEO4J_DATABASE.",
                "OutOfMemory": "Split the document, or narrow the query.",
            }
            cure = next((text for code, text in cures.items() if code in str(error.code)), "")
            raise DatabaseError(f"Neo4j says: {error.message} {cure}".strip()) from error
        except (DriverError, OSError) as error:
            raise DatabaseError(
                f"Cannot reach Neo4j at {self._address} ({str(error).splitlines()[0]}). "
                "Repeat the command; if NEO4J_URI is set, check that the server there runs."
            ) from error
        except (OverflowError, UnicodeEncodeError) as error:
            raise DatabaseError(f"Neo4j cannot take that value ({error}); change it.") from error


def _is_vector(key: str) -> bool:
    return key.rpartition("_")[2] == "embedding"


def _plain(value: Any) -> Any:
    """A result as JSON would hold it. A whole node comes without its vectors."""
    match value:
        case Node():
            return {key: _plain(item) for key, item in value.items() if not _is_vector(key)}
        case Relationship():
            return {"type": value.type} | {key: _plain(item) for key, item in value.items()}
        case GraphPath():
            return {"nodes": _plain(list(value.nodes)), "links": _plain(list(value.relationships))}
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list():
            return [_plain(item) for item in value]
        case None | str() | int() | float():
            return value
    return str(value)
