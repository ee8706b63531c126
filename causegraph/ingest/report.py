"""What came of an ingest or an import."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field

from causegraph.cypher.documents import StoredState
from causegraph.errors import InputError, PassedOver
from causegraph.ingest.writing import Written
from causegraph.records.graph import Document
from causegraph.review.replay import is_stale

log = logging.getLogger(__name__)


@dataclass
class Report:
    """How many documents met each end, and a message for each file or line that was refused.

    Documents that `moved` with their file are also counted by their end. Rows that have left their
    table are `missing`, or with that option `pruned`. `stale_corrections` need another look.

    `files_read` gave a document, `files_with_faults` had a failure, and `files_passed_over` are of
    kinds that are not read.
    """

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    failures: list[str] = field(default_factory=list)
    schemas: int = 0
    moved: int = 0
    missing: int = 0
    pruned: int = 0
    stale_corrections: list[str] = field(default_factory=list)
    files_read: set[str] = field(default_factory=set, compare=False)
    files_with_faults: set[str] = field(default_factory=set, compare=False)
    files_passed_over: int = field(default=0, compare=False)


@dataclass
class Progress:
    """A run's `report` as it grows. `listener` hears of each commit and each failure.

    `replaced` has the ids of the documents that changed.
    """

    listener: Callable[[Report], None] | None = None
    report: Report = field(default_factory=Report)
    replaced: set[str] = field(default_factory=set)

    def tell(self) -> None:
        if self.listener:
            self.listener(self.report)

    def fail(self, error: InputError) -> None:
        if isinstance(error, PassedOver):
            self.report.files_passed_over += error.count
            log.warning(error)
            return
        self.report.failures.append(str(error))
        if error.file:
            self.report.files_with_faults.add(error.file)
        self.tell()

    def refuse(self, document: Document, why: str) -> None:
        error = InputError(f"{document.origin or 'document'}: the id {document.id!r} {why}")
        error.file = document.origin
        self.fail(error)

    def refuse_clash(self, document: Document, held: StoredState) -> None:
        self.refuse(
            document,
            f"is held by {held.origin or 'a program'} with other text; "
            "use `id_prefix` to keep both, or `replace` to take this one",
        )

    def count(self, written: Written) -> None:
        for document, held in written.refused:  # Another writer took the id meanwhile.
            self.refuse_clash(document, held)
        self.report.replaced += len(written.replaced)
        self.report.added += len(written.graphs) - len(written.replaced)
        self.replaced |= written.replaced
        for id, schemas in written.lost_schemas.items():
            log.warning(f"{id} has changed, and no longer fits {', '.join(schemas)}.")
        for graph in written.graphs:
            for each in graph.corrections:
                if is_stale(graph, each):
                    self.report.stale_corrections.append(each.id)
                    log.warning(
                        f"{graph.id}: the text behind the correction {each.id} ({each}) has "
                        "changed. Look at it again with `causegraph review`."
                    )
        self.tell()
