"""Take a stream of documents into the store: skip, extract, write, count."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from causegraph.batching import BATCH_CHARACTERS, in_batches
from causegraph.cypher.rows import checksum
from causegraph.cypher.store import Held, Store, Stored
from causegraph.errors import InputError, OnError
from causegraph.graph import Document, Graph
from causegraph.shape import Shape

D = TypeVar("D", bound=Document)


class Made(NamedTuple):
    """A batch of graphs, with their shapes if they have been embedded."""

    graphs: Sequence[Graph]
    shapes: Sequence[Shape] = ()


Stage = Callable[[Iterable[Sequence[D]], OnError], Generator[Made, None, None]]


@dataclass
class Report:
    """How many documents met each end, and a message for each file or line that was refused."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    failures: list[str] = field(default_factory=list)
    schemas: int = 0


@dataclass
class Ingestion(Generic[D]):
    """One run of `ingest` or `import`. `progress` hears of each commit and each failure."""

    store: Store
    is_unchanged: Callable[[D, Stored], bool]
    make: Stage[D]
    id_prefix: str
    replace: bool
    progress: Callable[[Report], None] | None
    batch_characters: Callable[[], int] = lambda: BATCH_CHARACTERS
    report: Report = field(default_factory=Report)
    _writing: tuple[Sequence[Graph], Future[Held]] | None = None

    def fail(self, error: InputError) -> None:
        self.report.failures.append(str(error))
        self._tell()

    def run(self, documents: Iterable[D]) -> Report:
        """One batch is committed while the next is made. A commit that has begun is finished."""
        with (
            closing(self.make(self._wanted(documents), self.fail)) as batches,
            ThreadPoolExecutor(1, "writer") as writer,
        ):
            try:
                for graphs, shapes in batches:
                    commit = self.store.prepare(graphs, self.replace, shapes)
                    self._await_write()
                    self._writing = graphs, writer.submit(commit)
            finally:
                self._await_write()
        return self.report

    def _wanted(self, documents: Iterable[D]) -> Iterator[list[D]]:
        for batch in in_batches(self._distinct(documents), self.batch_characters):
            if self._writing and self._writing[1].done():
                self._await_write()
            held = self.store.states(document.id for document in batch)
            if wanted := [d for d in batch if self._is_wanted(d, held.get(d.id))]:
                yield wanted
            else:
                self._tell()

    def _tell(self) -> None:
        if self.progress:
            self.progress(self.report)

    def _distinct(self, documents: Iterable[D]) -> Iterator[D]:
        seen: dict[int, int] = {}  # Digests, as this alone grows with the run.
        for document in documents:
            document = document.model_copy(update={"id": self.id_prefix + document.id})
            id, content = (int(checksum(x)[:30], 16) for x in (document.id, document.model_dump()))
            if id not in seen:
                seen[id] = content
                yield document
            elif seen[id] == content:
                self.report.unchanged += 1
            else:
                self._refuse(
                    document,
                    "was already used in this run for a different document; give each its own id, "
                    "or load the files one at a time with --id-prefix",
                )

    def _is_wanted(self, document: D, held: Stored | None) -> bool:
        if held and self.is_unchanged(document, held):
            self.report.unchanged += 1
            return False
        return not self._is_refused(document, held)

    def _is_refused(self, document: Document, held: Stored | None) -> bool:
        if self.replace or not held or not held.clashes_with(document):
            return False
        self._refuse(
            document,
            f"is held by {held.origin or 'a program'} with other text; "
            "use --id-prefix to keep both, or --replace to take this one",
        )
        return True

    def _refuse(self, document: Document, why: str) -> None:
        self.fail(InputError(f"{document.origin or 'document'}: the id {document.id!r} {why}"))

    def _await_write(self) -> None:
        if not self._writing:
            return
        graphs, commit = self._writing
        before, self._writing = commit.result(), None
        for graph in graphs:
            if graph.id not in before:
                self.report.added += 1
            elif not self._is_refused(graph, before[graph.id]):  # Another writer may have won.
                self.report.replaced += 1
        self._tell()
