"""Read graphs and schemas in the form that matching and discovery work on."""

from collections.abc import Iterator, Sequence

import numpy as np

from causegraph.cypher.connection import Connection, Row
from causegraph.cypher.rows import PROPERTIES, trigger_of, uid
from causegraph.shape import Array, Role, Shape, signed

_BATCH = 200


def _role(node: Row) -> Role:
    fields = {name: node[name] for name in Role._fields if name != "trigger"}
    return Role(**fields, trigger=trigger_of(node))


def _read(
    connection: Connection, uids: Sequence[str], whole: Sequence[str], vectors: bool
) -> Iterator[Shape]:
    names = [PROPERTIES[part] for part in whole]
    for start in range(0, len(uids), _BATCH):
        some = uids[start : start + _BATCH]
        for row in connection.read("shapes", uids=some, whole=names, vectors=vectors):
            nodes = [_role(node) for node in row["nodes"]]
            shape = Shape(row["id"], row["title"], nodes, signed(nodes, row["links"]))
            if vectors and nodes:
                shape.vectors = np.array([node["vector"] for node in row["nodes"]], np.float32)
            held = zip(whole, row["whole"], strict=True)
            shape.whole = {part: np.array(vector, np.float32) for part, vector in held if vector}
            yield shape


def read_shapes(
    connection: Connection, ids: Sequence[str], whole: Sequence[str] = (), vectors: bool = False
) -> Iterator[Shape]:
    """Documents' shapes, with the `whole` vectors that are named, and their nodes' if `vectors`."""
    return _read(connection, [uid("graph", id) for id in ids], whole, vectors)


def nearest(connection: Connection, index: str, vector: Array, limit: int) -> list[str]:
    """The uids that a vector index, named without its prefix, has nearest to a vector."""
    rows = connection.read(
        "nearest", index=f"causegraph_{index}", vector=vector.tolist(), limit=limit
    )
    return [row["uid"] for row in rows]


def full_shapes(connection: Connection, uids: Sequence[str]) -> list[Shape]:
    """Graphs or schemas with all their vectors."""
    return list(_read(connection, uids, list(PROPERTIES), True))
