"""Read graphs and schemas in the form that matching and discovery work on."""

from collections.abc import Iterator, Sequence

import numpy as np

from causegraph.cypher.connection import Row
from causegraph.cypher.database import Database
from causegraph.cypher.keys import uid
from causegraph.cypher.rows import PROPERTIES
from causegraph.records.batching import chunks
from causegraph.records.signed_graph import Array, NamedNode, SignedGraph, signed_links

_BATCH = 200


def _read(
    database: Database, uids: Sequence[str], whole: Sequence[str], vectors: bool
) -> Iterator[SignedGraph]:
    names = [PROPERTIES[part] for part in whole]
    for some in chunks(uids, _BATCH):
        for row in database.read("signed_graphs", uids=some, whole=names, vectors=vectors):
            nodes = [NamedNode(*node["fields"]) for node in row["nodes"]]
            signed = SignedGraph(row["id"], row["title"], nodes, signed_links(nodes, row["links"]))
            if vectors and nodes:
                signed.vectors = np.array([node["vector"] for node in row["nodes"]], np.float32)
            held = zip(whole, row["whole"], strict=True)
            signed.whole = {part: np.array(vector, np.float32) for part, vector in held if vector}
            yield signed


def read_signed_graphs(
    database: Database, ids: Sequence[str], whole: Sequence[str] = (), vectors: bool = False
) -> Iterator[SignedGraph]:
    """Documents' graphs, with the `whole` vectors that are named, and their nodes' if `vectors`."""
    return _read(database, [uid("graph", id) for id in ids], whole, vectors)


def _story_rows(database: Database, ids: Sequence[str], property: str) -> Iterator[Row]:
    for some in chunks(ids, 5 * _BATCH):
        uids = [uid("graph", id) for id in some]
        yield from database.read("story_vectors", uids=uids, property=property)


def read_vectors(database: Database, ids: Sequence[str], part: str) -> dict[str, Array]:
    """One of the vectors of whole graphs, for the documents that have it."""
    rows = _story_rows(database, ids, PROPERTIES[part])
    return {row["id"]: np.array(row["vector"], np.float32) for row in rows if row["vector"]}


def read_words(database: Database, ids: Sequence[str]) -> Iterator[str]:
    """For each document, the names of its nodes, or failing those its title."""
    return (" ".join(row["names"]) or row["title"] or "" for row in _story_rows(database, ids, ""))


def nearest_uids(database: Database, index: str, vector: Array, limit: int) -> list[str]:
    """The uids that a vector index, named without its prefix, has nearest to a vector."""
    rows = database.read(
        "nearest", index=f"causegraph_{index}", vector=vector.tolist(), limit=limit
    )
    return [row["uid"] for row in rows]


def read_with_vectors(database: Database, uids: Sequence[str]) -> list[SignedGraph]:
    """Graphs or schemas with all their vectors."""
    return list(_read(database, uids, list(PROPERTIES), True))
