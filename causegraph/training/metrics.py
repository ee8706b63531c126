"""Scores of extracted graphs against reference graphs of the same texts, by offsets."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Edge, Node
from causegraph.records.signed_graph import signed_paths

_Link = tuple[Hashable, Hashable, int]


def percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 1) if whole else 0.0


def prf(right: int, ours: int, found: int, theirs: int) -> dict[str, float]:
    p, r = percent(right, ours), percent(found, theirs)
    return {"p": p, "r": r, "f1": round(2 * p * r / (p + r), 1) if p + r else 0.0}


def _paths(links: set[_Link]) -> set[_Link]:
    return set(signed_paths(dict.fromkeys(links, 1.0)))


def counterpart(node: Node, reference: Graph) -> str | None:
    """The id of the reference node whose phrase holds this node's trigger."""
    fits = [
        (ours.overlap(theirs), in_phrase, other.id)
        for other in reference.nodes
        for theirs in other.mentions
        for ours in node.mentions
        if (in_phrase := ours.overlap(theirs.phrase or theirs))
    ]
    return max(fits)[2] if fits else None


class ReferenceAlignment:
    """Each of our nodes stands for its counterpart, or else for itself alone."""

    def __init__(self, reference: Graph, graph: Graph) -> None:
        self._names = {node.id: counterpart(node, reference) or (node.id,) for node in graph.nodes}
        self.theirs: dict[_Link, Edge] = {(e.source, e.target, e.sign): e for e in reference.edges}
        self.true = _paths(set(self.theirs))

    def link(self, edge: Edge) -> _Link:
        return self._names[edge.source], self._names[edge.target], edge.sign

    def is_right(self, edge: Edge) -> bool:
        return self.link(edge) in self.true


def score_links(pairs: Iterable[tuple[Graph, Graph]]) -> dict[str, float]:
    """Percentages over (reference, extracted) pairs; docs/model-card.md defines each."""
    n: Counter[str] = Counter()
    judged = []
    agreement: dict[str, list[bool]] = defaultdict(list)
    for reference, graph in pairs:
        aligned = ReferenceAlignment(reference, graph)
        edges = [edge for edge in graph.edges if edge.modality != "dismissed"]
        ours = set(map(aligned.link, edges))
        theirs = {link for link, edge in aligned.theirs.items() if edge.modality != "dismissed"}
        negated = {node.id for node in reference.nodes if node.negated}
        parts = ours & aligned.true, ours, theirs & _paths(ours), theirs
        for name, links in zip(("right", "ours", "found", "theirs"), parts, strict=True):
            n[f"chain {name}"] += len(links)
            n[f"blocks {name}"] += sum(sign < 0 for *_, sign in links)
            n[f"omissions {name}"] += sum(source in negated for source, *_ in links)
        unreal = {link for link, edge in aligned.theirs.items() if not edge.is_fact}
        n["unreal"] += len(unreal)
        n["as fact"] += len(unreal & {aligned.link(e) for e in graph.edges if e.is_fact})
        judged += [(edge.confidence or 0.0, aligned.is_right(edge)) for edge in edges]
        for edge in edges:
            twin = aligned.theirs.get(aligned.link(edge))
            if twin and twin.subrelation not in (None, "UNKNOWN"):
                agreement["subrelations"].append(edge.subrelation == twin.subrelation)
        roles = {node.id: node.role for node in reference.nodes if node.role}
        for node in graph.causal_nodes() if roles else []:
            if role := roles.get(counterpart(node, reference) or ""):
                agreement["roles"].append(node.role == role)
    scores = {
        f"{view} {name}": value
        for view in ("chain", "blocks")
        for name, value in prf(
            *(n[f"{view} {p}"] for p in ("right", "ours", "found", "theirs"))
        ).items()
    }
    return scores | {
        "omissions": percent(n["omissions found"], n["omissions theirs"]),
        "unreal": percent(n["as fact"], n["unreal"]),
        "calibration error": calibration_error(judged),
        **{name: percent(sum(each), len(each)) for name, each in agreement.items()},
    }


def calibration_error(judged: Sequence[tuple[float, bool]]) -> float:
    """Expected calibration error of (confidence, was right) pairs, in ten equal bins."""
    excess = [0.0] * 10
    for confidence, right in judged:
        excess[min(int(confidence * 10), 9)] += confidence - right
    return round(sum(map(abs, excess)) / max(len(judged), 1), 3)
