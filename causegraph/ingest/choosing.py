"""Choose the documents that are new or have changed, before any model loads."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from causegraph.cypher.documents import Documents, StoredState
from causegraph.cypher.keys import checksum
from causegraph.ingest.report import Progress
from causegraph.records.batching import BATCH_CHARACTERS, in_batches
from causegraph.records.graph import Document

D = TypeVar("D", bound=Document)


def prefixed(documents: Iterable[D], prefix: str) -> Iterator[D]:
    return (each.model_copy(update={"id": prefix + each.id}) for each in documents)


def _distinct(documents: Iterable[D], progress: Progress) -> Iterator[D]:
    seen: dict[int, int] = {}  # Digests, as this grows with the run.
    for document in documents:
        id, content = (int(checksum(x)[:30], 16) for x in (document.id, document.model_dump()))
        if id not in seen:
            seen[id] = content
            yield document
        elif seen[id] == content:
            progress.report.unchanged += 1
        else:
            progress.refuse(
                document,
                "was already used in this run for a different document; give each its own id, "
                "or load the files one at a time with `id_prefix`",
            )


@dataclass
class Chooser:
    """Unless `replace`, a document is refused if its id holds what may be another report."""

    documents: Documents
    progress: Progress
    replace: bool

    def changed(
        self,
        documents: Iterable[D],
        is_unchanged: Callable[[D, StoredState], bool],
        batch_characters: Callable[[], int] = lambda: BATCH_CHARACTERS,
    ) -> Iterator[list[D]]:
        for batch in in_batches(_distinct(documents, self.progress), batch_characters):
            states, wanted = self.documents.states(document.id for document in batch), []
            for document in batch:
                held = states.get(document.id)
                if held and is_unchanged(document, held):
                    self.progress.report.unchanged += 1
                elif held and not self.replace and held.clashes_with(document):
                    self.progress.refuse_clash(document, held)
                else:
                    wanted.append(document)
            if wanted:
                yield wanted
            else:
                self.progress.tell()
