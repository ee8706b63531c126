"""Align iLIF's draft of a graph with the generator's, and weigh each link by both."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from causegraph.models.drafts.draft import Candidate, Draft, logit
from causegraph.records.graph_parts import Edge, Node
from causegraph.records.signed_graph import signed_paths

_Link = tuple[str, str, int]


def align(ours: list[Node], theirs: list[Node]) -> dict[str, str]:
    """For each of `theirs`, the one of `ours` that has its trigger or shares most of its phrase."""
    owners = defaultdict(list)
    for node in ours:
        for mention in node.mentions:
            phrase = mention.phrase or mention
            for at in range(phrase.start, phrase.end):
                owners[at].append((node, mention))
    paired = {}
    for node in theirs:
        fits = []
        for mention in node.mentions:
            phrase = mention.phrase or mention
            for at in range(phrase.start, phrase.end):
                for other, known in owners.get(at, []):
                    shared = phrase.overlap(known.phrase or known)
                    holds_trigger = at in (mention.start, known.start)
                    if mention.overlap(known) or (holds_trigger and other.kind == node.kind):
                        fits.append((mention.overlap(known), shared, other.id))
        if fits:
            paired[node.id] = max(fits)[2]
    return paired


class _Opinion:
    """What one extractor's weighed draft says of any link."""

    def __init__(self, candidates: Iterable[Candidate], names: Mapping[str, str]) -> None:
        self.found: dict[_Link, Candidate] = {}
        for each in sorted(candidates, key=lambda each: each.edge.confidence or 0):
            source, target = (names.get(end, end) for end in (each.edge.source, each.edge.target))
            edge = each.edge.model_copy(update={"source": source, "target": target})
            if source != target:
                self.found[source, target, edge.sign] = Candidate(edge, each.direct)
        self.links = {key: each.edge.confidence or 0.0 for key, each in self.found.items()}
        self.paths = signed_paths(self.links)
        self.ends: dict[str, float] = defaultdict(float)
        for (source, target, _), confidence in self.links.items():
            for end in source, target:
                self.ends[end] = max(self.ends[end], confidence)

    def signals(self, name: str, link: _Link) -> dict[str, float]:
        source, target, sign = link
        contrary = (source, target, -sign), (target, source, sign)
        return {
            f"{name} has it": link in self.links,
            f"{name} odds": logit(self.links[link]) if link in self.links else 0.0,
            f"{name} path": self.paths.get(link, 0.0),
            f"{name} disagrees": max(self.links.get(each, 0.0) for each in contrary),
            f"{name} weaker end": min(self.ends[source], self.ends[target]),
        }


def fuse(ilif: Draft, generated: Draft, thresholds: tuple[float, float]) -> Draft:
    """One draft of two weighed ones, with iLIF's nodes and quotes wherever it has them.

    A link lists the extractors that would each have kept it at their own `thresholds`, or else
    those that proposed it. One that both would keep is at least as sure as either found it.
    """
    names = align(ilif.nodes, generated.nodes)
    first, second = _Opinion(ilif.candidates, {}), _Opinion(generated.candidates, names)
    candidates = []
    for link in first.found | second.found:
        views = [
            (opinion.found[link], threshold)
            for opinion, threshold in zip((first, second), thresholds, strict=True)
            if link in opinion.found
        ]
        edges = [each.edge for each, _ in views]
        sure = [each.edge for each, threshold in views if (each.edge.confidence or 0) >= threshold]
        signals = {"bias": 1.0} | first.signals("ilif", link) | second.signals("generator", link)
        direct = sum(each.direct for each, _ in views) / 2
        floor = max(edge.confidence or 0 for edge in sure) if len(sure) == 2 else 0.0
        candidates.append(Candidate(_merged(edges, sure or edges), direct, signals, floor))
    return Draft(ilif.nodes + [n for n in generated.nodes if n.id not in names], candidates)


def _merged(edges: list[Edge], finders: list[Edge]) -> Edge:
    """Telling a proposal as a fact misleads more than the reverse, so either's doubt is kept."""
    wary = next((edge for edge in finders if not edge.is_fact), edges[0])
    return wary.model_copy(
        update={
            "evidence": edges[0].evidence,
            "salient": any(edge.salient for edge in edges),
            "extractors": [name for edge in finders for name in edge.extractors],
        }
    )
