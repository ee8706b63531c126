"""The public Python API, which the command line calls. Its other parts are in `api/`."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from causegraph.api.bridges import Bridges
from causegraph.api.connected import several
from causegraph.api.reports import Reports
from causegraph.api.review import Review
from causegraph.cypher.connection import Row
from causegraph.cypher.rows import content_checksum, input_checksum
from causegraph.errors import InputError
from causegraph.graph import Document, Graph
from causegraph.ingestion import Ingestion, Made, Report
from causegraph.loader.files import Source, read_documents, read_records
from causegraph.loader.tables import Columns
from causegraph.models.extractor import Extractor
from causegraph.schema import Schema

GraphSource = str | Path | Graph | Schema
Rows = list[Row]
Ids = list[str]


class Library(Reports, Review, Bridges):
    """A library of causal graphs in Neo4j. It connects on first use.

    With no arguments it uses the server in `NEO4J_URI`, if that is set, and else the private server
    of `CAUSEGRAPH_HOME`. A `home` or a `uri` given here overrides the environment.
    """

    def extract(
        self,
        sources: Source | Iterable[Source],
        *,
        extractor: Extractor | None = None,
        columns: Columns | None = None,
    ) -> Iterator[Graph]:
        """The graphs of files, folders or documents. No database is touched."""
        return (extractor or self._extractor).extract(
            read_documents(several(sources), columns=columns)
        )

    def ingest(
        self,
        sources: Source | Iterable[Source],
        *,
        extractor: Extractor | None = None,
        columns: Columns | None = None,
        id_prefix: str = "",
        replace: bool = False,
        progress: Callable[[Report], None] | None = None,
        ray: bool | str = False,
        actors: int | None = None,
    ) -> Report:
        """Extract and store files, folders or documents. Bad input is listed in the report.

        An id that another source holds with other text is refused, unless `replace`. With `ray`,
        or a cluster's address there, the work is shared among `actors` replicas of the models.
        """
        if actors is not None and not (ray and actors > 0):
            raise InputError("--actors is a number of Ray's actors. Give 1 or more, with --ray.")
        extract = extractor or self._extractor
        job = Ingestion[Document](
            self._store,
            lambda document, held: held.input == input_checksum(document, extract.provenance),
            lambda batches, fail: (Made(each) for each in extract.stream(batches, fail)),
            id_prefix,
            replace,
            progress,
            extract.batch_characters,
        )
        self._prepare()
        if not ray:
            return job.run(read_documents(several(sources), job.fail, columns))

        from causegraph.distributed.cluster import joined

        with joined(None if ray is True else ray):
            from causegraph.distributed import stages, workers

            job.make = partial(stages.make, workers.Models.of(extract, self._embed_graphs), actors)
            return job.run(stages.read(several(sources), job.fail, columns))

    def import_graphs(
        self,
        sources: GraphSource | Iterable[GraphSource],
        *,
        id_prefix: str = "",
        replace: bool = False,
        progress: Callable[[Report], None] | None = None,
    ) -> Report:
        """Store graphs and schemas, or files of them, as they are. The options are `ingest`'s.

        A schema takes the place of one with its id.
        """
        self._prepare()
        job = Ingestion[Graph](
            self._store,
            lambda graph, held: held.content == content_checksum(graph),
            lambda batches, _: (Made(each) for each in batches),
            id_prefix,
            replace,
            progress,
        )
        schemas: dict[str, Schema] = {}

        def graphs() -> Iterator[Graph]:
            for record in read_records(several(sources), job.fail):
                if isinstance(record, Graph):
                    yield record
                else:
                    schemas[record.id] = record.prefixed(id_prefix)

        job.run(graphs())
        job.report.schemas = len(schemas)
        self._store_schemas([*schemas.values()])  # Last, as they may name any of the documents.
        return job.report

    def export(self, ids: str | Iterable[str] = ()) -> Iterator[Graph]:
        """The graphs of some documents, or of all."""
        yield from self._graphs(self._chosen(ids))

    def delete(self, ids: str | Iterable[str]) -> Ids:
        """Remove documents and all that came from them. If any is unknown, none is removed."""
        found = self._resolve(ids)
        self._store.delete(found)
        return found

    def show(self, id: str) -> Graph:
        """One document's graph. A file's path or name, or a title, serves as its id."""
        return next(self.export([id]))

    def list(self) -> Rows:
        """Each document's id, title, date and source, and its numbers of nodes and links."""
        return self._store.documents()
