"""Turn a reading into iLIF's draft of a graph, and give any graph the reading's types and roles."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from causegraph.models.drafts.draft import Candidate, Draft, logit
from causegraph.models.ilif.answers import Pair, Reading, TriggerGroup
from causegraph.models.ilif.nodes import are_of_two_things, group_triggers, make_node, namer_of
from causegraph.records.graph_parts import (
    SUBRELATIONS,
    Edge,
    Mention,
    Modality,
    Node,
    Relation,
    Span,
    Subrelation,
)

# Telling a proposal as a fact misleads more than the reverse, so modest doubt is enough.
_DOUBT = 0.25
_CLEAR_SUBRELATION = 0.5
_NEARLY_AS_SURE, _SURE_ENOUGH_IF_NAMING = 0.7, 0.6  # As shares of the surest pair of mentions.


def draft(reading: Reading) -> Draft:
    """The story's links, or those of the windows if the model reads no whole documents."""
    if story := reading.story:
        groups = {trigger.word: group for group in story.groups for trigger in group.triggers}
    else:
        groups = group_triggers(reading, is_final=True)
    near = _joining(_without_echoes(reading, reading.pairs), groups)
    joining = _joining(_without_echoes(reading, story.pairs), groups) if story else near
    ends = story.groups if story else {end for both in joining for end in both}
    nodes = {
        end: make_node(f"c{number}", end, reading)
        for number, end in enumerate(sorted(ends, key=lambda end: end.mentions[0].word))
    }
    found = []
    for (cause, effect), pairs in joining.items():
        best, nearby = max(pairs, key=lambda pair: pair.link), near.get((cause, effect), [])
        shown = _shown_by(reading, cause, effect, nearby)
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
            "one sentence": sentence[shown[0]] == sentence[shown[1]],
        }
        if story:
            signals |= {
                "link in a window": logit(max((pair.link for pair in nearby), default=0)),
                "path in a window": logit(max((pair.path for pair in nearby), default=0)),
                "far": not nearby,
                "less real end": logit(min(cause.real, effect.real)),
            }
        edge = _edge(nodes[cause], nodes[effect], best, reading.passage.quotes(*shown))
        found.append(Candidate(edge, best.link, signals))
    return Draft(list(nodes.values()), found)


def _joining(
    pairs: Iterable[Pair], groups: Mapping[int, TriggerGroup]
) -> dict[tuple[TriggerGroup, TriggerGroup], list[Pair]]:
    joining = defaultdict(list)
    for pair in pairs:
        cause, effect = groups.get(pair.cause), groups.get(pair.effect)
        if cause and effect and cause is not effect:
            joining[cause, effect].append(pair)
    return joining


def _shown_by(
    reading: Reading, cause: TriggerGroup, effect: TriggerGroup, nearby: list[Pair]
) -> tuple[int, int]:
    """The two mentions that tell of a link: the closest of those that a window found linked.

    The network also links mentions that only repeat the two events, so its surest pair may not do.
    Where no one sentence tells of the link, those that name its ends say more than a passing
    mention that happens to be closer.
    """
    sentence, naming = reading.passage.sentence_of, (namer_of(cause).word, namer_of(effect).word)
    if not nearby:
        return naming
    surest = max(pair.link for pair in nearby)
    linked = [pair for pair in nearby if pair.link >= surest * _NEARLY_AS_SURE]
    best = min(linked, key=lambda p: (abs(sentence[p.cause] - sentence[p.effect]), -p.link))
    if sentence[best.cause] != sentence[best.effect] and any(
        (pair.cause, pair.effect) == naming and pair.link >= surest * _SURE_ENOUGH_IF_NAMING
        for pair in nearby
    ):
        return naming
    return best.cause, best.effect


def _without_echoes(reading: Reading, pairs: list[Pair]) -> Iterator[Pair]:
    """What one sentence says of the south pump, the network is apt to say of the north pump too."""
    passage, triggers, sentence = reading.passage, reading.triggers, reading.passage.sentence_of
    told: dict[int, list[int]] = defaultdict(list)
    for pair in reading.pairs:
        if pair.link > 0.5 and sentence[pair.cause] == sentence[pair.effect]:
            told[pair.cause].append(pair.effect)
            told[pair.effect].append(pair.cause)
    for pair in pairs:
        if sentence[pair.cause] == sentence[pair.effect] or not any(
            are_of_two_things(passage, triggers[far], triggers[rival])
            for near, far in ((pair.cause, pair.effect), (pair.effect, pair.cause))
            for rival in told[near]
        ):
            yield pair


def _edge(cause: Node, effect: Node, pair: Pair, quotes: list[Span]) -> Edge:
    relation: Relation = "BLOCKS" if pair.blocks > 0.5 else "ENABLES"
    asserted, suspected, hypothetical = pair.modality
    unreal = 1 - (1 - hypothetical) * (1 - pair.without_effect) > _DOUBT
    failed = pair.without_effect > 0.5 or (unreal and pair.without_effect > hypothetical)
    modality: Modality = "suspected" if suspected > asserted else "asserted"
    if hypothetical > 0.5 or (unreal and not failed):
        modality = "hypothetical"
    return Edge(
        source=cause.id,
        target=effect.id,
        relation=relation,
        subrelation="WITHOUT_EFFECT" if failed else _subrelation(relation, pair.subrelation),
        modality="dismissed" if pair.dismissed > _DOUBT else modality,
        evidence=quotes,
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


def with_roles(nodes: list[Node], reading: Reading) -> list[Node]:
    """Another extractor's nodes, each with the part that the reading gives to its trigger."""
    groups = reading.story.groups if reading.story else []
    by_start = {reading.passage.words[t.word][0]: g for g in groups for t in g.triggers}
    for node in (node for node in nodes if not node.role):
        if group := next((by_start[m.start] for m in node.mentions if m.start in by_start), None):
            like = make_node(node.id, group, reading)
            node.role, node.role_confidence = like.role, like.role_confidence
            node.stated = like.stated
    return nodes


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
