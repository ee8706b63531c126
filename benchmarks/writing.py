"""Write graphs with their vectors, beside py2neo's bulk merge of the same rows.

Each has its own new library, so both pay for the same constraint and indexes. The vector
indexes are a large part of that, so the two are also timed with those dropped.
"""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from py2neo.bulk import merge_nodes, merge_relationships

from benchmarks import synthetic
from benchmarks.harness import Figure, new_library
from causegraph import Graph
from causegraph.cypher.keys import uid
from causegraph.cypher.rows import (
    GraphEntry,
    concept_rows,
    document_rows,
    stored_link_rows,
    stored_node_rows,
)
from causegraph.records.batching import in_batches

_KEY = "Causegraph", "uid"
_WARM_UP, _GRAPHS = 1000, 2000


def _merge(server: Any, entries: Sequence[GraphEntry]) -> None:
    nodes, links = defaultdict(list), defaultdict(list)
    for row in chain(*map(document_rows, entries)):
        nodes["Document",].append(row["document"])
        nodes["InstanceGraph",].append(row["graph"] | row["vectors"])
        links["HAS_GRAPH"].append((row["document"]["uid"], {}, row["graph"]["uid"]))
    for row in chain(*map(stored_node_rows, entries)):
        own = row["properties"]
        nodes["CausalNode", row["label"]].append(own | {"embedding": row["embedding"]})
        links["HAS_NODE"].append((row["graph"], {}, own["uid"]))
        links["HAS_TYPE"].append((own["uid"], {}, row["type"]))
    for row in chain(*(concept_rows(each.graph, each.concepts) for each in entries)):
        nodes["Concept",].append({name: row[name] for name in ("uid", "id", "name")})
        links["REFERS_TO"].append((row["node"], {"name": row["name"]}, row["uid"]))
    for row in chain(*map(stored_link_rows, entries)):
        links[row["relation"]].append((row["cause"], row["properties"], row["effect"]))
    types = {node.type for entry in entries for node in entry.graph.nodes}
    nodes["EventType",] = [{"uid": uid("type", name), "name": name} for name in types]
    transaction = server.begin()
    for labels, data in nodes.items():
        merge_nodes(transaction, data, _KEY, labels=set(labels))
    for kind, data in links.items():
        merge_relationships(transaction, data, kind, start_node_key=_KEY, end_node_key=_KEY)
    server.commit(transaction)


def _seconds(home: Path, by_py2neo: bool, indexed: bool) -> tuple[float, dict[str, int]]:
    with new_library(home) as library:
        embed, server = synthetic.prepare(library), library.py2neo()
        for index in [] if indexed else library.query("SHOW VECTOR INDEXES YIELD name"):
            library.query("DROP INDEX $name", index, write=True)

        def write(graphs: Sequence[Graph]) -> None:
            if by_py2neo:
                for batch in in_batches(graphs):
                    _merge(server, list(map(library._writer.entry, batch, embed(batch))))
            else:
                library.import_graphs(graphs)

        graphs = list(synthetic.graphs(range(_WARM_UP + _GRAPHS)))
        write(graphs[:_WARM_UP])
        began = time.perf_counter()
        write(graphs[_WARM_UP:])
        return time.perf_counter() - began, library.stats()


def measure(folder: Path) -> Iterator[Figure]:
    for indexed in True, False:
        ours, held = _seconds(folder / "writing", False, indexed)
        theirs, same = _seconds(folder / "writing", True, indexed)
        assert held == same, f"The libraries differ: {held} and {same}"
        what = f"Write {_GRAPHS:,} graphs, {'with' if indexed else 'without'} vector indexes"
        yield Figure(what, ours, "py2neo's bulk merge", theirs, 0.5)
