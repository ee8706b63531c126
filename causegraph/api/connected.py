"""What every part of `Library` stands on: its server, its models and its documents' ids."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from causegraph.cypher.connection import Connection, Row, Run
from causegraph.cypher.migrate import migrate
from causegraph.cypher.rows import type_rows
from causegraph.cypher.schemas import write_schemas
from causegraph.cypher.store import Store
from causegraph.cypher.vectors import Vectors
from causegraph.errors import CausegraphError
from causegraph.graph import Document, Graph
from causegraph.hierarchy import parents
from causegraph.loader.schema_file import parse_schemas
from causegraph.models.embedder import Embedder
from causegraph.models.extractor import Extractor
from causegraph.models.graph_embedder import GraphEmbedder
from causegraph.schema import Schema
from causegraph.server.private import USERNAME, PrivateServer

log = logging.getLogger(__name__)

_BATCH = 50


def several(items: Any) -> Iterable[Any]:
    return [items] if isinstance(items, str | Path | Document | Schema) else items


def starter_schemas() -> list[Schema]:
    path = Path(__file__).parent.parent / "schemas" / "starter.toml"
    return parse_schemas(path.read_text("utf-8"), "starter")


class Connected:
    def __init__(
        self,
        home: str | Path | None = None,
        *,
        uri: str | None = None,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
    ) -> None:
        self.server = PrivateServer(home)
        self.uri = uri or (None if home else os.environ.get("NEO4J_URI")) or None
        self._username = username or os.environ.get("NEO4J_USERNAME") or USERNAME
        self._password = password or os.environ.get("NEO4J_PASSWORD")
        self._database = database or os.environ.get("NEO4J_DATABASE") or None
        self._embed = Embedder()
        self._embed_graphs = GraphEmbedder()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnect. A private server keeps running until `server.stop()`."""
        if connection := vars(self).pop("_connection", None):
            connection.close()

    @cached_property
    def _connection(self) -> Connection:
        if self.uri:
            auth = (self._username, self._password) if self._password else None
            connection = Connection(self.uri, auth, self._database)
        else:
            connection = Connection(
                self.server.start().uri, (USERNAME, self.server.password), "neo4j"
            )
        try:
            migrate(connection, self._embed.name, self._embed.dimension)
        except CausegraphError:
            connection.close()
            raise
        return connection

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor()

    @property
    def _vectors(self) -> Vectors:
        return Vectors(self._connection, self._embed_graphs, self._embed.name)

    @property
    def _store(self) -> Store:
        return Store(self._connection, self._vectors)

    def _prepare(self) -> None:
        """Before graphs are embedded or compared: check the model, and stock a new library."""
        self._upgrade()
        self._vectors.check(library := self._vectors.library)
        if not library.get("stocked"):
            self._stock()

    def _upgrade(self) -> None:
        if self._vectors.are_format_1(self._vectors.library):
            log.info(
                "Adding concepts and graph vectors to this library, once. It is safe to interrupt."
            )
            self.reembed()

    def _stock(self) -> None:
        """The hierarchy of types and the starter schemas. One that is deleted stays deleted."""
        starters = starter_schemas()
        made = [
            (s, shape, None)
            for s, shape in zip(starters, self._embed_graphs(starters), strict=True)
        ]

        def work(run: Run) -> None:
            model = self._vectors.lock(run)
            if not run("library")[0]["library"].get("stocked"):
                run("write_types", rows=type_rows(parents()), standard=True)
                write_schemas(run, made, model)
                run("set_library", properties={"stocked": True})

        self._connection.write(work)

    def _store_schemas(self, schemas: Sequence[Schema]) -> None:
        for start in range(0, len(schemas), _BATCH):
            self._store.write_schemas(schemas[start : start + _BATCH])

    def reembed(self, progress: Callable[[int, int], None] = lambda done, of: None) -> int:
        """Replace the vectors that another model made. Counts the graphs and schemas."""
        if self._vectors.are_format_1(self._vectors.library):
            ids = self._all_ids()
            for start in range(0, len(ids), _BATCH):
                self._store.join_concepts(self._graphs(ids[start : start + _BATCH]))
        return self._vectors.replace(progress)

    def _resolve(self, names: str | Iterable[str]) -> list[str]:
        spellings = (
            [str(name), os.path.realpath(str(name).replace("\0", ""))] for name in several(names)
        )
        return list(dict.fromkeys(map(self._store.resolve, spellings)))

    def _all_ids(self) -> list[str]:
        return [row["id"] for row in self._connection.read("document_ids")]

    def _chosen(self, ids: str | Iterable[str]) -> list[str]:
        return self._resolve(ids) or self._all_ids()

    def _graphs(self, ids: Sequence[str]) -> Iterator[Graph]:
        for start in range(0, len(ids), _BATCH):
            yield from self._store.graphs(ids[start : start + _BATCH])

    def is_empty(self) -> bool:
        """Whether it has no document, and no schema but the starters."""
        own = (row for row in self._connection.read("schema_list") if row["source"] != "starter")
        return not self._connection.read("any_document") and not any(own)

    def stats(self) -> dict[str, int]:
        return self._connection.read("stats")[0]

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        timeout: float = 60,
    ) -> list[Row]:
        """The rows of a Cypher query, which may change the database only with `write`."""
        return self._connection.query(cypher, dict(parameters or {}), write, timeout)
