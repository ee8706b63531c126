"""Turn a reading into a graph: calibrated, quoted links between nodes."""

import math
from collections import defaultdict
from dataclasses import dataclass

from causegraph.graph import (
    SUBRELATIONS,
    Edge,
    Mention,
    Modality,
    Node,
    Relation,
    Span,
    Subrelation,
)
from causegraph.models import tidy
from causegraph.models.nodes import Cluster, cluster, make_node
from causegraph.models.reading import Pair, Reading

# Telling a proposal as a fact misleads more than the reverse, so modest doubt is enough.
_DOUBT = 0.25
_CLEAR_SUBRELATION = 0.5


@dataclass
class Candidate:
    """A possible link, with the `signals` from which its confidence is calibrated."""

    edge: Edge
    direct: float
    signals: dict[str, float]


def _logit(p: float) -> float:
    p = min(max(p, 0.005), 0.995)
    return math.log(p / (1 - p))


def candidates(reading: Reading) -> tuple[list[Node], list[Candidate]]:
    clusters = cluster(reading)
    joining: dict[tuple[Cluster, Cluster], list[Pair]] = defaultdict(list)
    for pair in reading.pairs:
        if clusters[pair.cause] is not clusters[pair.effect]:
            joining[clusters[pair.cause], clusters[pair.effect]].append(pair)
    ends = sorted({end for both in joining for end in both}, key=lambda c: c.mentions[0].word)
    nodes = {end: make_node(f"c{number}", end, reading) for number, end in enumerate(ends)}
    found = []
    for (cause, effect), pairs in joining.items():
        best = max(pairs, key=lambda pair: pair.link)
        sentence = reading.passage.sentence_of
        signals = {
            "bias": 1.0,
            "link": _logit(best.link),
            "reverse": best.reverse * (best.reverse > best.link),
            "path": _logit(best.path),
            "weaker end": _logit(min(cause.likely, effect.likely)),
            "stronger end": _logit(max(cause.likely, effect.likely)),
            "clear sign": math.log(max(best.blocks, 1 - best.blocks)),
            "blocks": best.blocks,
            "same event": best.same,
            "one sentence": sentence[best.cause] == sentence[best.effect],
        }
        edge = _edge(nodes[cause], nodes[effect], best, reading)
        found.append(Candidate(edge, best.link, signals))
    return list(nodes.values()), found


def _edge(cause: Node, effect: Node, pair: Pair, reading: Reading) -> Edge:
    passage = reading.passage
    relation: Relation = "BLOCKS" if pair.blocks > 0.5 else "ENABLES"
    asserted, suspected, hypothetical = pair.modality
    unreal = 1 - (1 - hypothetical) * (1 - pair.without_effect) > _DOUBT
    failed = pair.without_effect > 0.5 or (unreal and pair.without_effect > hypothetical)
    modality: Modality = "suspected" if suspected > asserted else "asserted"
    sentences = sorted({passage.sentence_of[pair.cause], passage.sentence_of[pair.effect]})
    return Edge(
        source=cause.id,
        target=effect.id,
        relation=relation,
        subrelation="WITHOUT_EFFECT" if failed else _subrelation(relation, pair.subrelation),
        modality="hypothetical" if hypothetical > 0.5 or (unreal and not failed) else modality,
        evidence=[Span(start=a, end=b) for a, b in (passage.sentences[at] for at in sentences)],
        extractors=["ilif"],
    )


def _subrelation(relation: Relation, scores: list[float]) -> Subrelation:
    own = scores[:4] if relation == "ENABLES" else scores[4:]
    best = max(own)
    return (
        SUBRELATIONS[relation][own.index(best)]
        if best > _CLEAR_SUBRELATION * sum(own)
        else "UNKNOWN"
    )


def decode(
    reading: Reading, calibration: dict[str, float], threshold: float, acyclic: bool = False
) -> tuple[list[Node], list[Edge]]:
    nodes, found = candidates(reading)
    for each in found:
        odds = sum(weight * each.signals[name] for name, weight in calibration.items())
        each.edge.confidence = round(1 / (1 + math.exp(-odds)), 3)
    edges = tidy.without_shortcuts(
        [(each.edge, each.direct) for each in found if (each.edge.confidence or 0) >= threshold]
    )
    if acyclic:
        edges = tidy.without_cycles(edges)
    tidy.mark_main_chain(edges)

    linked = {end for edge in edges for end in (edge.source, edge.target)}
    nodes = [node for node in nodes if node.id in linked]
    nodes += _lone_triggers(reading, nodes)
    ids = {node.id: f"n{number}" for number, node in enumerate(nodes, 1)}
    for node in nodes:
        node.id = ids[node.id]
    for edge in edges:
        edge.source, edge.target = ids[edge.source], ids[edge.target]
    return nodes, edges


def _lone_triggers(reading: Reading, nodes: list[Node]) -> list[Node]:
    taken = {mention.start for node in nodes for mention in node.mentions}
    return [
        Node(
            id=f"t{word}",
            kind="event",
            label=reading.passage.word(word),
            type=name,
            mentions=[Mention(**dict(reading.passage.span(word, word)))],
            trigger_only=True,
        )
        for word, name in sorted(reading.types.items())
        if reading.passage.words[word][0] not in taken
    ]
