"""Turn a reading into iLIF's draft of a graph, and give any graph the reading's types."""

import math
from collections import defaultdict
from collections.abc import Iterator

from causegraph.models.drafts.draft import Candidate, Draft, logit
from causegraph.models.ilif.nodes import TriggerGroup, are_of_two_things, group_triggers, make_node
from causegraph.models.ilif.reading import Pair, Reading
from causegraph.records.graph_parts import (
    SUBRELATIONS,
    Edge,
    Mention,
    Modality,
    Node,
    Relation,
    Subrelation,
)

# Telling a proposal as a fact misleads more than the reverse, so modest doubt is enough.
_DOUBT = 0.25
_CLEAR_SUBRELATION = 0.5


def draft(reading: Reading) -> Draft:
    groups = group_triggers(reading)
    joining: dict[tuple[TriggerGroup, TriggerGroup], list[Pair]] = defaultdict(list)
    for pair in _without_echoes(reading):
        if groups[pair.cause] is not groups[pair.effect]:
            joining[groups[pair.cause], groups[pair.effect]].append(pair)
    ends = sorted({end for both in joining for end in both}, key=lambda c: c.mentions[0].word)
    nodes = {end: make_node(f"c{number}", end, reading) for number, end in enumerate(ends)}
    found = []
    for (cause, effect), pairs in joining.items():
        best = max(pairs, key=lambda pair: pair.link)
        sentence = reading.passage.sentence_of
        signals = {
            "bias": 1.0,
            "link": logit(best.link),
            "reverse": best.reverse * (best.reverse > best.link),
            "path": logit(best.path),
            "weaker end": logit(min(cause.likely, effect.likely)),
            "stronger end": logit(max(cause.likely, effect.likely)),
            "clear sign": math.log(max(best.blocks, 1 - best.blocks)),
            "blocks": best.blocks,
            "same event": best.same,
            "one sentence": sentence[best.cause] == sentence[best.effect],
        }
        edge = _edge(nodes[cause], nodes[effect], best, reading)
        found.append(Candidate(edge, best.link, signals))
    return Draft(list(nodes.values()), found)


def _without_echoes(reading: Reading) -> Iterator[Pair]:
    """What one sentence says of the south pump, the network is apt to say of the north pump too."""
    passage, triggers, sentence = reading.passage, reading.triggers, reading.passage.sentence_of
    told: dict[int, list[int]] = defaultdict(list)
    for pair in reading.pairs:
        if pair.link > 0.5 and sentence[pair.cause] == sentence[pair.effect]:
            told[pair.cause].append(pair.effect)
            told[pair.effect].append(pair.cause)
    for pair in reading.pairs:
        if sentence[pair.cause] == sentence[pair.effect] or not any(
            are_of_two_things(passage, triggers[far], triggers[rival])
            for near, far in ((pair.cause, pair.effect), (pair.effect, pair.cause))
            for rival in told[near]
        ):
            yield pair


def _edge(cause: Node, effect: Node, pair: Pair, reading: Reading) -> Edge:
    relation: Relation = "BLOCKS" if pair.blocks > 0.5 else "ENABLES"
    asserted, suspected, hypothetical = pair.modality
    unreal = 1 - (1 - hypothetical) * (1 - pair.without_effect) > _DOUBT
    failed = pair.without_effect > 0.5 or (unreal and pair.without_effect > hypothetical)
    modality: Modality = "suspected" if suspected > asserted else "asserted"
    return Edge(
        source=cause.id,
        target=effect.id,
        relation=relation,
        subrelation="WITHOUT_EFFECT" if failed else _subrelation(relation, pair.subrelation),
        modality="hypothetical" if hypothetical > 0.5 or (unreal and not failed) else modality,
        evidence=reading.passage.quotes(pair.cause, pair.effect),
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


def with_types(nodes: list[Node], reading: Reading) -> list[Node]:
    """The nodes with their events typed, and then each typed trigger that none of them has."""
    types, passage = reading.types_by_offset(), reading.passage
    for node in nodes:
        if node.kind == "event" and not node.type:
            node.type = next((types[m.start] for m in node.mentions if m.start in types), None)
    taken = {mention.start for node in nodes for mention in node.mentions}
    lone = [word for word in sorted(reading.types) if passage.words[word][0] not in taken]
    return nodes + [
        Node(
            id=f"n{number}",
            kind="event",
            label=passage.word(word),
            type=reading.types[word],
            mentions=[Mention(**dict(passage.span(word, word)))],
            trigger_only=True,
        )
        for number, word in enumerate(lone, len(nodes) + 1)
    ]
