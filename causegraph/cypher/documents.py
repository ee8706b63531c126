"""Read the library's documents, and find one by any of its names."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path

from causegraph.cypher.connection import Row, Run
from causegraph.cypher.database import Database
from causegraph.cypher.graph_reading import to_graph
from causegraph.cypher.keys import checksum, uid
from causegraph.cypher.kinds import to_story
from causegraph.errors import EMPTY, NotFoundError
from causegraph.records.batching import chunks
from causegraph.records.corrections import Correction, is_correction
from causegraph.records.graph import Document, Graph
from causegraph.records.story import Story

_BATCH = 50
_EVERY = 10**9
_COUNTED = "documents", "events", "participants", "enables", "blocks", "event_types", "schemas"


@dataclass
class StoredState:
    """Where a stored document came from, and the checksums of its `text`, `input` and `content`."""

    id: str
    origin: str | None
    text_file: str | None
    text: str
    input: str
    content: str
    corrections: list[Correction]

    def clashes_with(self, document: Document) -> bool:
        """Whether the document may be another report, which must not take this one's place."""
        if self.text == checksum(document.text):
            return False
        if document.text_file and document.text_file == document.origin:
            return document.origin not in (self.origin, self.text_file)
        # In a graph file, a row's number says nothing of which report it is.
        return self.origin != document.origin or document.row_number() is not None


Held = Mapping[str, StoredState]


def document_uids(ids: Iterable[str]) -> list[str]:
    return [uid("document", id) for id in ids]


def read_states(run: Run, ids: Iterable[str]) -> Held:
    states = {}
    for row in run("document_states", uids=document_uids(ids)):
        listed = filter(is_correction, json.loads(row.pop("corrections")))
        states[row["id"]] = StoredState(**row, corrections=[Correction(**each) for each in listed])
    return states


class Documents:
    def __init__(self, database: Database) -> None:
        self.database = database

    def ids(self) -> list[str]:
        return [id for row in self.database.read("document_ids") for id in row["ids"]]

    def counts(self) -> dict[str, int]:
        return next(iter(self.database.read("stats")), dict.fromkeys(_COUNTED, 0))

    def states(self, ids: Iterable[str]) -> Held:
        return read_states(self.database.read, ids)

    def graphs(self, ids: Iterable[str]) -> Iterator[Graph]:
        for some in chunks(ids, _BATCH):
            yield from map(to_graph, self.database.read("graphs", uids=document_uids(some)))

    def stories(self, ids: Iterable[str], links: bool = False) -> Iterator[list[Story]]:
        """In batches. The next is fetched while one is in use."""

        def read(some: Sequence[str]) -> list[Row]:
            return self.database.read("stories", uids=document_uids(some), links=links)

        with ThreadPoolExecutor(1, "reader") as thread:
            fetches = (thread.submit(read, some) for some in chunks(ids, 10 * _BATCH))
            for fetch, _ in pairwise(chain(fetches, [None])):
                assert fetch
                yield [to_story(each) for row in fetch.result() for each in row["stories"]]

    def candidates(
        self, kinds: Iterable[str], words: str = '""', limit: int | None = None
    ) -> dict[str, bool]:
        """The ids of those with one of the kinds or with the `words`, and whose text has those."""
        uids = [uid("kind", id) for id in sorted(kinds)]
        rows = self.database.read("case_candidates", uids=uids, words=words, limit=limit or _EVERY)
        return {id: has_words for row in rows for id, has_words in row["found"]}

    def in_file(self, file: str) -> dict[str, str]:
        """The ids of the documents whose text is in a file, each with its text's checksum."""
        return {row["id"]: row["text"] for row in self.database.read("file_documents", file=file)}

    def files_like(self, file: str, texts: Iterable[str]) -> list[Row]:
        """The other files with this one's name, or with how many of its `texts` they have."""
        checksums = sorted(set(map(checksum, texts)))
        name = Path(file).name
        return self.database.read("files_with_texts", file=file, name=name, texts=checksums)

    def texts(self, ids: Sequence[str]) -> Iterator[Document]:
        for some in chunks(ids, 10 * _BATCH):
            for row in self.database.read("texts", uids=document_uids(some)):
                metadata = json.loads(row["document"]["metadata"])
                yield Document(**row["document"] | {"metadata": metadata})

    def resolve(self, name: str) -> str:
        """The id that a name stands for: an id, a former id, a title, or a file's path or name."""
        return _only(self._named(str(name))[:6], name)

    def resolve_all(self, names: Iterable[str]) -> list[str]:
        """As `resolve`, but a table's path or name stands for all its rows."""
        return list(dict.fromkeys(id for name in names for id in self._named(str(name))))

    def _named(self, name: str) -> list[str]:
        read, path = self.database.read, os.path.realpath(name.replace("\0", ""))
        held = self.states([name, path])
        if found := [id for id in (name, path) if id in held]:
            return found[:1]
        if path.lower().endswith(".zip"):
            found = [row["id"] for row in read("packed_documents", folder=f"{path}/")]
        if not (found := found or list(self.in_file(path))):
            rows = read("document_names", name=name) or read("moved_documents", names=[name, path])
            if rows:
                return [_only([row["id"] for row in rows], name)]
            if files := [row["file"] for row in read("files_named", name=name)]:
                found = list(self.in_file(_only(files, name)))
        if found:
            return found
        if not read("any_document"):
            raise NotFoundError(EMPTY)
        raise NotFoundError(f"The library has no document {name}. `causegraph list` shows the ids.")


def _only(found: Sequence[str], name: str) -> str:
    if len(found) > 1:
        raise NotFoundError(f"{name} could be {' or '.join(found)}. Give the whole id.")
    return found[0]
