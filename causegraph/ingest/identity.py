"""Give each document of a file the id under which the library already knows it.

A row with no id is numbered when it is first seen. From then on its id follows its content.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby, islice

from causegraph.cypher.documents import Documents
from causegraph.cypher.keys import checksum
from causegraph.cypher.store import delete_documents
from causegraph.ingest.edits import pair_edited_rows
from causegraph.ingest.moves import follow_move
from causegraph.ingest.report import Report
from causegraph.records.graph import Document

log = logging.getLogger(__name__)

_SAMPLE = 50


def _fingerprint(row: Document) -> str:
    """Of its cells, whichever of them is taken as the text, and however they are spaced."""
    cells = [row.text, row.title, row.own_date(), *row.metadata.values()]
    parts = (part for cell in cells if cell is not None for part in str(cell).split("\n\n"))
    return checksum(sorted(" ".join(part.split()) for part in parts))[:24]


class Identities:
    """For one run, whose `report` counts the documents that have moved or gone."""

    def __init__(self, store: Documents, id_prefix: str, report: Report) -> None:
        self._store, self._id_prefix, self._report = store, id_prefix, report
        self._missing: dict[str, list[str]] = {}

    def assign(self, documents: Iterable[Document]) -> Iterator[Document]:
        for file, own in groupby(documents, lambda document: document.text_file):
            if not file:
                yield from own
                continue
            self._report.files_read.add(file)
            sample = list(islice(own, _SAMPLE))
            self._report.moved += follow_move(self._store, file, sample)
            if sample[0].id == self._id_prefix + file:
                yield from chain(sample, own)  # noqa: B031
            else:
                table = _HeldRows(self._store, file, self._id_prefix)
                yield from table.identified(chain(sample, own))  # noqa: B031
                self._missing[file] = table.missing()

    def settle_missing_rows(self, prune: bool) -> None:
        """A row that could not be read has not left its table, so its file is not pruned."""
        for file, ids in self._missing.items():
            if ids and prune and file not in self._report.files_with_faults:
                delete_documents(self._store.database, ids)
                self._report.pruned += len(ids)
            elif ids:
                self._report.missing += len(ids)
                cure = "Mend the file first" if prune else "`prune` removes them"
                log.warning(
                    f"{file}: {len(ids)} of the rows that it had are no longer in it. "
                    f"They stay in the library. {cure}."
                )


class _HeldRows:
    """The rows that the library holds of one file, as they are found in it again."""

    def __init__(self, store: Documents, file: str, id_prefix: str) -> None:
        self._store = store
        self._last_numbers: dict[str, int] = defaultdict(int)  # For each sheet.
        self._numbered: dict[str, list[str]] = defaultdict(list)  # Ids, by their fingerprint.
        self._named: dict[str, str] = {}  # Rows that have their own id, with their fingerprint.
        self._unchanged: list[str] = []
        self._seen: set[str] = set()
        for row in store.texts([id for id in store.in_file(file) if id.startswith(id_prefix)]):
            row.text_file = file
            if not (place := row.row_number()):
                self._named[row.id] = _fingerprint(row)
            elif place[0].startswith(id_prefix + file):
                self._numbered[_fingerprint(row)].append(row.id)
                self._last_numbers[place[0]] = max(self._last_numbers[place[0]], place[1])

    def identified(self, rows: Iterable[Document]) -> Iterator[Document]:
        """A row that may be an edit of an old one waits until the whole file has been read."""
        waiting = []
        for row in rows:
            fingerprint = _fingerprint(row)
            if self._named:
                self._seen.add(fingerprint)
            if not row.row_number():
                self._named.pop(row.id, None)
                yield row
            elif not self._numbered:
                yield self._with_new_id(row)
            elif ids := self._numbered.get(fingerprint):
                ids.remove(id := row.id if row.id in ids else ids[0])
                if not ids:
                    del self._numbered[fingerprint]
                self._unchanged.append(id)
                yield row.model_copy(update={"id": id})
            else:
                waiting.append(row)
        edited = self._edited(waiting)
        for row in waiting:
            if row.id in edited:
                yield row.model_copy(update={"id": edited[row.id]})
            else:
                yield self._with_new_id(row)

    def _edited(self, rows: list[Document]) -> Mapping[str, str]:
        if not (rows and self._numbered):
            return {}
        old = list(self._store.texts([*chain(*self._numbered.values())]))
        unchanged = [row.text for row in self._store.texts(self._unchanged)]
        pairs = pair_edited_rows(old, rows, unchanged)
        found = set(pairs.values())
        for ids in self._numbered.values():
            ids[:] = [id for id in ids if id not in found]
        return pairs

    def _with_new_id(self, row: Document) -> Document:
        """Its place in the file, unless that number may be another row's."""
        sheet, number = row.row_number() or (row.id, 0)
        self._last_numbers[sheet] = max(self._last_numbers[sheet] + 1, number)
        return row.model_copy(update={"id": f"{sheet}{self._last_numbers[sheet]}"})

    def missing(self) -> list[str]:
        """A row that is still there under another id was loaded with another prefix, and stays."""
        named = (id for id, fingerprint in self._named.items() if fingerprint not in self._seen)
        return sorted(chain(named, *self._numbered.values()))
