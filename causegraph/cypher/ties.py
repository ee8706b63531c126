"""A graph that is replaced keeps its matches and its cluster, unless it tells another story."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from causegraph.cypher.connection import Run
from causegraph.cypher.database import Database
from causegraph.cypher.graph_reading import to_graph
from causegraph.cypher.keys import uid
from causegraph.cypher.schemas import steps_by_node
from causegraph.records.batching import chunks
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Node


def _trigger(graph: Graph, node: Node) -> str:
    return node.mentions[0].of(graph.text).casefold() if node.mentions else node.id


_CLUES: tuple[Callable[[Graph, Node], object], ...] = (
    lambda graph, node: (node.id, _trigger(graph, node)),
    lambda graph, node: node.label.casefold(),
    _trigger,
)


def _same_nodes(old: Graph, new: Graph) -> dict[str, str]:
    """The new id of each node that is still there, by the first clue that singles it out."""
    same: dict[str, str] = {}
    for clue in _CLUES:
        taken = set(same.values())
        free = [(clue(new, node), node.id) for node in new.causal_nodes() if node.id not in taken]
        counts = Counter(key for key, _ in free)
        ids = {key: id for key, id in free if counts[key] == 1}
        for node in old.causal_nodes():
            if node.id not in same and (key := clue(old, node)) in ids:
                same[node.id] = ids.pop(key)
    return same


@contextmanager
def keeping_ties(run: Run, graphs: Mapping[str, Graph]) -> Iterator[dict[str, list[str]]]:
    """Around the replacement of graphs. It gives the schemas that each document loses."""
    ties = run("ties", uids=[uid("graph", id) for id in graphs]) if graphs else []
    rows = run("graphs", uids=[uid("document", tie["id"]) for tie in ties]) if ties else []
    matches, clusters, lost = [], [], {}
    for tie, old in zip(ties, map(to_graph, rows), strict=True):
        same = _same_nodes(old, graphs[old.id])
        if same or old.text == graphs[old.id].text:
            clusters += tie["clusters"]
            for match in tie["matches"]:
                roles = steps_by_node((same[k], step) for k, step in match["roles"] if k in same)
                matches.append(match | {"roles": roles})
        elif tie["matches"]:
            lost[old.id] = sorted(match["id"] for match in tie["matches"])
    yield lost
    if ties:
        run("write_matches", rows=matches)
        run("shift_support", uids=[uid("graph", tie["id"]) for tie in ties], by=1)
        run("join_clusters", rows=clusters)


def matched_documents(database: Database, ids: Iterable[str]) -> list[str]:
    """Those of the documents that are matched to a schema."""
    batches = chunks((uid("graph", id) for id in sorted(ids)), 1000)
    return [
        row["id"] for some in batches for row in database.read("ties", uids=some) if row["matches"]
    ]
