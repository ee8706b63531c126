"""The stages of an ingest, in order. An import runs the same ones but for extraction."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from causegraph.cypher.documents import Documents, StoredState
from causegraph.cypher.keys import content_checksum, input_checksum
from causegraph.cypher.schemas import read_schemas
from causegraph.errors import CausegraphError, InputError, OnError
from causegraph.ingest.choosing import Chooser, prefixed
from causegraph.ingest.identity import Identities
from causegraph.ingest.report import Progress, Report
from causegraph.ingest.writing import GraphBatch, GraphWriter, embedded
from causegraph.loader.files import Source, read_documents, read_records
from causegraph.loader.tables import Columns
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.models.extractor import Extractor
from causegraph.records.graph import Document, Graph
from causegraph.records.schema import Instance, Schema

GraphSource = str | Path | Graph | Schema


class Stages(NamedTuple):
    """The stages that Ray can share out. Its workers embed the graphs as they extract them."""

    read: Callable[[Iterable[Source], OnError, Columns | None], Iterator[Document]]
    extract: Callable[[Iterable[Sequence[Document]], OnError], Generator[GraphBatch, None, None]]


def choose_stages(
    extractor: Extractor, embed: GraphEmbedder, ray: bool | str, actors: int | None
) -> AbstractContextManager[Stages]:
    """On Ray if `ray` is true or a cluster's address, and else in this process."""
    if actors is not None and not (ray and actors > 0):
        raise InputError("`actors` is a number of Ray's actors. Give 1 or more, with `ray`.")
    if not ray:
        stages = Stages(
            read_documents,
            lambda batches, fail: (GraphBatch(each) for each in extractor.stream(batches, fail)),
        )
        return nullcontext(stages)
    if not find_spec("ray"):
        raise CausegraphError("Ray is absent. Run: pip install 'causegraph[ray]'")
    from causegraph.ingest.on_ray.stages import ray_stages  # noqa: PLC0415 - Ray is optional.

    return ray_stages(None if ray is True else ray, actors, extractor, embed)


class Pipeline:
    """One run of `ingest` or `import`."""

    def __init__(
        self,
        documents: Documents,
        writer: GraphWriter,
        id_prefix: str,
        replace: bool,
        progress: Callable[[Report], None] | None,
    ) -> None:
        self._documents, self._writer = documents, writer
        self._id_prefix, self._replace = id_prefix, replace
        self.progress = Progress(progress)
        self._chooser = Chooser(documents, self.progress, replace)

    def ingest(
        self,
        sources: Iterable[Source],
        columns: Columns | None,
        extractor: Extractor,
        stages: Stages,
        prune: bool,
    ) -> None:
        """Read, choose what changed, extract, embed and write. Each stage streams into the next."""

        def is_unchanged(document: Document, held: StoredState) -> bool:
            return held.input == input_checksum(document, extractor.provenance)

        identities = Identities(self._documents, self._id_prefix, self.progress.report)
        read = stages.read(sources, self.progress.fail, columns)
        identified = identities.assign(prefixed(read, self._id_prefix))
        changed = self._chooser.changed(identified, is_unchanged, extractor.batch_characters)
        with closing(stages.extract(changed, self.progress.fail)) as extracted:
            self._embed_and_write(extracted)
        identities.settle_missing_rows(prune)

    def import_records(self, sources: Iterable[GraphSource]) -> None:
        schemas: dict[str, Schema] = {}

        def graphs() -> Iterator[Graph]:
            for record in read_records(sources, self.progress.fail):
                if isinstance(record, Graph):
                    yield record
                else:
                    schemas[record.id] = record.prefixed(self._id_prefix)

        changed = self._chooser.changed(
            prefixed(graphs(), self._id_prefix),
            lambda graph, held: held.content == content_checksum(graph),
        )
        self._embed_and_write(map(GraphBatch, changed))
        self._import_schemas(schemas.values())  # Last, as they may name any of the documents.

    def _embed_and_write(self, batches: Iterable[GraphBatch]) -> None:
        with_vectors = (embedded(batch, self._writer.embed) for batch in batches)
        self._writer.write_all(with_vectors, self._replace, self.progress.count)

    def _import_schemas(self, given: Iterable[Schema]) -> None:
        """A schema takes the place, and the documents, of one with its id."""
        schemas = {schema.id: schema for schema in given}
        for held in read_schemas(self._documents.database.read, list(schemas)):
            new = schemas[held.id]
            if held.source == "induced" != new.source and not self._replace:
                why = f"{held.id} is a schema that you induced; choose another id, or use `replace`"
                self.progress.fail(InputError(f"{new.source}: {why}"))
                del schemas[held.id]
            elif not new.instances:
                # An induced schema that was exported and edited is about the same stories still.
                if not new.text_embedding and new.outcome_kinds() == held.outcome_kinds() != set():
                    new.text_embedding, new.cohesion = held.text_embedding, held.cohesion
                new.instances = [
                    Instance(document=i.document, score=i.score) for i in held.instances
                ]
                self.progress.replaced |= {instance.document for instance in held.instances}
        self.progress.report.schemas = len(schemas)
        self._writer.write_schemas(list(schemas.values()))
