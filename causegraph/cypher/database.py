"""The Neo4j that holds a library. Reading a library that is not there never creates it."""

import atexit
import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from tempfile import mkdtemp
from typing import Any, TypeVar

from causegraph.cypher.connection import Connection, Row, Run
from causegraph.cypher.kinds import note_change
from causegraph.cypher.migrate import FORMAT, check_format, migrate
from causegraph.errors import FormatError, NotFoundError
from causegraph.server.private import USERNAME, PrivateServer

log = logging.getLogger(__name__)

T = TypeVar("T")


@dataclass
class Login:
    uri: str
    username: str
    password: str | None = field(repr=False)
    database: str | None

    @classmethod
    def outside(
        cls, uri: str, username: str | None, password: str | None, database: str | None
    ) -> "Login":
        """What is not given comes from the environment."""
        return cls(
            uri,
            username or os.environ.get("NEO4J_USERNAME") or USERNAME,
            password or os.environ.get("NEO4J_PASSWORD"),
            database or os.environ.get("NEO4J_DATABASE") or None,
        )

    @classmethod
    def of(cls, server: PrivateServer) -> "Login":
        """This starts the server."""
        return cls(server.start().uri, USERNAME, server.password, "neo4j")

    def connect(self) -> Connection:
        auth = (self.username, self.password) if self.password else None
        return Connection(self.uri, auth, self.database)


class Database:
    """The `outside` server if there is one, or else the private one. It connects on first use.

    `node_model` has the name and dimension of the node vectors that a new library will hold.
    """

    def __init__(
        self, server: PrivateServer, outside: Login | None, node_model: tuple[str, int]
    ) -> None:
        self.server, self.outside, self._node_model = server, outside, node_model
        self._connection: Connection | None = None
        self._temporary: PrivateServer | None = None
        self._asked: list[tuple[str, Row]] | None = None
        self._has_told_of_absence = False

    @property
    def exists(self) -> bool:
        return bool(self.outside) or self.server.store.exists()

    @property
    def _absence(self) -> str:
        return f"There is no library in {self.server.home}. Check CAUSEGRAPH_HOME, if it is set."

    def login(self) -> Login:
        return self.outside or Login.of(self.server)

    def require(self) -> None:
        if not self.exists:
            raise NotFoundError(f"{self._absence} `causegraph ingest PATH` starts a library.")

    def create(self) -> Connection:
        """Connect to the library, which is made if it is not there."""
        if self._temporary:
            self.close()
        return self._connection or self._connect(self.login())

    def create_temporary(self) -> Connection:
        """Connect to the library, or if there is none, to an empty one that lasts until `close`."""
        if connection := self._opened():
            return connection
        self._temporary = PrivateServer(mkdtemp(prefix="causegraph-"))
        atexit.register(self.close)
        return self._connect(Login.of(self._temporary))

    def _opened(self) -> Connection | None:
        if self.exists:
            return self.create()
        if not self._has_told_of_absence:
            self._has_told_of_absence = True
            log.info(self._absence)
        return self._connection

    def _connect(self, login: Login) -> Connection:
        connection = login.connect()
        try:
            migrate(connection, *self._node_model)
        except BaseException:
            connection.close()
            raise
        self._connection = connection
        return connection

    @property
    def is_open(self) -> bool:
        return self._opened() is not None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        if self._temporary:
            self._temporary.stop()
            shutil.rmtree(self._temporary.home, ignore_errors=True)
        self._connection = self._temporary = None

    def is_empty(self) -> bool:
        """It does not upgrade the library, so that a backup can be taken before that."""
        if not self.exists:
            return True
        with closing(self.login().connect()) as connection:
            return not connection.read("any_content")

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        """The rows of a .cypher file. A library that is not there has none."""
        if self._asked is not None:
            self._asked.append((name, parameters))
        return connection.read(name, **parameters) if (connection := self._opened()) else []

    @contextmanager
    def noting_reads(self) -> Iterator[list[tuple[str, Row]]]:
        """The name and parameters of each query that reads the library meanwhile."""
        self._asked = []
        try:
            yield self._asked
        finally:
            self._asked = None

    def write(self, work: Callable[[Run], T]) -> T:
        """Do `work` in one transaction, after any other writer, which may be a newer release.

        Each write leaves a tally of the library. If the next finds another, someone has changed
        the library in Cypher, and what is derived from it is worked out again.
        """

        def locked(run: Run) -> T:
            library = next((row["library"] for row in run("lock")), {"format": FORMAT})
            check_format(library["format"])
            if library.get("tally") != run("tally")[0]["tally"]:
                _recount(run)
            result = work(run)
            run("set_library", properties=run("tally")[0])
            return result

        return (self._opened() or self.create()).write(locked)

    def change(self, name: str, /, **parameters: Any) -> None:
        """Run one .cypher file that writes."""
        self.write(lambda run: run(name, **parameters))

    def properties(self) -> Row:
        """Those of the library's own node."""
        return next((row["library"] for row in self.read("library")), {})

    def catch_up(self) -> None:
        """Before counts are read: take in any change that was made in Cypher."""
        for row in self.read("tally"):
            if row["tally"] != self.properties().get("tally"):
                self.write(lambda run: None)

    def query(self, text: str, parameters: Row, write: bool, timeout: float) -> list[Row]:
        """Run a user's query."""
        connection = self.create() if write else self.create_temporary()
        rows = connection.query(text, parameters, write, timeout)
        if write:
            with suppress(FormatError):
                self.write(_recount)
        return rows


def _recount(run: Run) -> None:
    [row] = run("delete_orphans")
    for name in "refresh_support", "refresh_clusters", "refresh_concepts":
        run(name, uids=row["uids"])
    run("delete_unused_types")
    run("delete_unused_kinds")
    note_change(run)
