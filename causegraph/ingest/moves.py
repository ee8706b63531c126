"""Follow a file that was moved or renamed, so that its documents are not stored twice."""

import os
from collections.abc import Sequence
from pathlib import Path

from causegraph.cypher.documents import Documents
from causegraph.cypher.keys import checksum
from causegraph.cypher.store import move_graphs
from causegraph.ingest.edits import is_light_edit
from causegraph.records.batching import chunks
from causegraph.records.graph import Document, Graph

_BATCH = 100
_ENOUGH_ROWS = 3  # To know a table that has kept its name.


def follow_move(store: Documents, file: str, sample: Sequence[Document]) -> int:
    """If `file` is one that is gone from its old place, bring its documents along, and count them.

    `sample` has the file's first documents.
    """
    if not (old := _former_file(store, file, sample)):
        return 0
    texts, held = {checksum(document.text) for document in sample}, store.in_file(old)
    # The documents that showed the move go last, so that one which is interrupted is found again.
    ids, count = sorted(held, key=lambda id: held[id] in texts), 0
    for some in chunks(ids, _BATCH):
        new_ids = {id: id.replace(old, file) for id in some}
        taken = store.states(new for id, new in new_ids.items() if new != id)
        if graphs := list(store.graphs(id for id, new in new_ids.items() if new not in taken)):
            move_graphs(store.database, {graph.id: _moved(graph, old, file) for graph in graphs})
            count += len(graphs)
    return count


def _is_there(file: str) -> bool:
    """A file in a zip file or a mail is there while that is."""
    return os.path.lexists(file) or any(map(os.path.isfile, Path(file).parents))


def _former_file(store: Documents, file: str, sample: Sequence[Document]) -> str | None:
    path, texts = Path(file), {document.text for document in sample}
    gone = [
        row
        for row in store.files_like(file, texts)
        if Path(row["file"]).suffix.lower() == path.suffix.lower() and not _is_there(row["file"])
    ]

    def shared_ending(row: dict[str, str]) -> int:
        return len(os.path.commonprefix([row["file"][::-1], file[::-1]]))  # noqa: RUF071

    for row in sorted(gone, key=lambda row: (-row["shared"], -shared_ending(row), row["file"])):
        has_name = Path(row["file"]).name == path.name
        if 2 * row["shared"] >= len(texts) or (has_name and row["shared"] >= _ENOUGH_ROWS):
            return row["file"]
        if has_name and sample[0].id.endswith(file):
            [before] = store.texts([row["id"]])
            if is_light_edit(before.text, sample[0].text):
                return row["file"]
    return None


def _moved(graph: Graph, old: str, new: str) -> Graph:
    places = {
        name: new for name in ("source", "origin", "text_file") if getattr(graph, name) == old
    }
    return graph.model_copy(update=places | {"id": graph.id.replace(old, new)})
