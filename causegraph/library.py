"""The public Python API, which the command line calls."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from causegraph.answers import Chain
from causegraph.cypher import search
from causegraph.cypher.connection import Connection, Row
from causegraph.cypher.migrate import migrate
from causegraph.cypher.rows import content_checksum, input_checksum
from causegraph.cypher.search import Match
from causegraph.cypher.store import Store
from causegraph.cypher.walk import Limits, Walk
from causegraph.errors import CausegraphError
from causegraph.graph import Document, Graph
from causegraph.ingestion import Ingestion, Report
from causegraph.loader.files import Source, read_documents, read_graphs
from causegraph.models.embedder import Embedder
from causegraph.models.extractor import Extractor
from causegraph.server.private import USERNAME, PrivateServer

log = logging.getLogger(__name__)

GraphSource = str | Path | Graph
Chains = list[Chain]
Matches = list[Match]
Rows = list[Row]
Ids = list[str]

_EXPORT_BATCH = 50


def _several(items: Any) -> Iterable[Any]:
    return [items] if isinstance(items, str | Path | Document) else items


class Library:
    """A library of causal graphs in Neo4j. It connects on first use.

    With no arguments it uses the server in `NEO4J_URI`, if that is set, and else the private server
    of `CAUSEGRAPH_HOME`. A `home` or a `uri` given here overrides the environment.
    """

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

    @property
    def _store(self) -> Store:
        return Store(self._connection, self._embed)

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor()

    def extract(
        self, sources: Source | Iterable[Source], *, extractor: Extractor | None = None
    ) -> Iterator[Graph]:
        """The graphs of files, folders or documents. No database is touched."""
        return (extractor or self._extractor).extract(read_documents(_several(sources)))

    def ingest(
        self,
        sources: Source | Iterable[Source],
        *,
        extractor: Extractor | None = None,
        id_prefix: str = "",
        replace: bool = False,
        progress: Callable[[Report], None] | None = None,
    ) -> Report:
        """Extract and store files, folders or documents. Bad input is listed in the report.

        An id that another source holds with other text is refused, unless `replace`.
        """
        extract = extractor or self._extractor
        job = Ingestion[Document](
            self._store,
            lambda document, held: held.input == input_checksum(document, extract.provenance),
            extract,
            id_prefix,
            replace,
            progress,
            extract.batch_characters,
        )
        return job.run(read_documents(_several(sources), job.fail))

    def import_graphs(
        self,
        sources: GraphSource | Iterable[GraphSource],
        *,
        id_prefix: str = "",
        replace: bool = False,
        progress: Callable[[Report], None] | None = None,
    ) -> Report:
        """Store graph files or graphs as they are. The options are those of `ingest`."""
        job = Ingestion[Graph](
            self._store,
            lambda graph, held: held.content == content_checksum(graph),
            lambda graphs, _: graphs,
            id_prefix,
            replace,
            progress,
        )
        return job.run(read_graphs(_several(sources), job.fail))

    def export(self, ids: str | Iterable[str] = ()) -> Iterator[Graph]:
        """The graphs of some documents, or of all."""
        wanted = self._resolve(ids) or [row["id"] for row in self.list()]
        for start in range(0, len(wanted), _EXPORT_BATCH):
            yield from self._store.graphs(wanted[start : start + _EXPORT_BATCH])

    def delete(self, ids: str | Iterable[str]) -> Ids:
        """Remove documents and all that came from them. If any is unknown, none is removed."""
        found = self._resolve(ids)
        self._store.delete(found)
        return found

    def show(self, id: str) -> Graph:
        """One document's graph. A file's path or name, or a title, serves as its id."""
        return next(self.export([id]))

    def _resolve(self, names: str | Iterable[str]) -> Ids:
        spellings = ([str(name), os.path.realpath(name)] for name in _several(names))
        return list(dict.fromkeys(map(self._store.resolve, spellings)))

    def list(self) -> Rows:
        """Each document's id, title, date and source, and its numbers of nodes and links."""
        return self._store.documents()

    def stats(self) -> dict[str, int]:
        return self._connection.read("stats")[0]

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        timeout: float = 60,
    ) -> Rows:
        """The rows of a Cypher query, which may change the database only with `write`."""
        return self._connection.query(cypher, dict(parameters or {}), write, timeout)

    def find(self, text: str) -> Matches:
        """The events and participants that a question may mean, closest first."""
        subject = search.subject(text)
        found = search.matches(self._connection, subject, self._embed([subject])[0])
        if not found:
            empty = not self.stats()["documents"]
            log.info(
                "The library is empty. Add documents with `causegraph ingest PATH`."
                if empty
                else f'Nothing in the library is close to "{text}". Try other words.'
            )
        return found

    def why(
        self,
        text: str,
        *,
        depth: int = 4,
        top: int = 10,
        min_confidence: float = 0,
        hypothetical: bool = False,
    ) -> Chains:
        """The chains, of up to `depth` links, that end at the event that `text` names.

        Links below `min_confidence` are not followed, nor proposals unless `hypothetical`.
        """
        walk = Walk(self._connection, Limits(depth, top, min_confidence, hypothetical), False)
        return _noted(walk.outward(found := self.find(text)), found, "no cause of")

    def effects(
        self,
        text: str,
        *,
        depth: int = 4,
        top: int = 10,
        min_confidence: float = 0,
        hypothetical: bool = False,
    ) -> Chains:
        """The chains that start at the event that `text` names. The options are those of `why`."""
        walk = Walk(self._connection, Limits(depth, top, min_confidence, hypothetical), True)
        return _noted(walk.outward(found := self.find(text)), found, "no effect of")

    def chains(
        self,
        source: str,
        target: str,
        *,
        depth: int = 6,
        top: int = 10,
        min_confidence: float = 0,
        hypothetical: bool = False,
    ) -> Chains:
        """The chains from one event to another in a document. The options are those of `why`."""
        walk = Walk(self._connection, Limits(depth, top, min_confidence, hypothetical), False)
        if not (sources := self.find(source)):
            return []
        chains = walk.between(sources, targets := self.find(target))
        return _noted(chains, targets, f'no chain from "{sources[0].name}" to')

    def stops(self, text: str, *, top: int = 10, min_confidence: float = 0) -> Chains:
        """What ended or prevented an event, failed to, or was only proposed: one link each."""
        walk = Walk(self._connection, Limits(1, top, min_confidence, True), False)
        return _noted(walk.blockers(found := self.find(text)), found, "nothing that stopped")


def _noted(chains: Chains, found: Matches, lack: str) -> Chains:
    if found and not chains:
        log.info(f'The library holds {lack} "{found[0].name}", the closest match.')
    return chains
