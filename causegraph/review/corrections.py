"""Check what an analyst asks for, and make a correction of it."""

import hashlib
import json
from collections.abc import Callable
from itertools import product
from typing import Any

from causegraph.errors import InputError
from causegraph.models.text.words import is_past
from causegraph.records.corrections import ACTIONS, VERDICTS, Anchor, Correction, Request
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import MODALITIES, ROLES, Edge, Mention, Node, Span
from causegraph.review.anchors import anchor_of, counterpart, holder, lone_trigger
from causegraph.review.nodes import free_ids, node_of
from causegraph.review.quoting import mention_of, sentence_number, sentences_around
from causegraph.review.targets import (
    ends_named,
    link_named,
    node_named,
    numbered_mentions,
    parts_named,
)

Fields = dict[str, Any]


def _quoted_anchor(graph: Graph, node: Node, link: Edge) -> Anchor:
    quoted = (m for m in node.mentions if any(map(m.overlap, link.evidence)))
    return anchor_of(graph.text, node, next(quoted, None))


def _link_fields(graph: Graph, link: Edge, anchors: list[Anchor]) -> Fields:
    return {"anchors": anchors, "link": link, "quotes": [s.of(graph.text) for s in link.evidence]}


def _verdict(graph: Graph, request: Request) -> Fields:
    """It is on the link that these quotes tell of, so the ends' other mentions do not hold it."""
    link, nodes = link_named(graph, request.target), {node.id: node for node in graph.nodes}
    ends = (_quoted_anchor(graph, nodes[end], link) for end in (link.source, link.target))
    return _link_fields(graph, link, [end.model_copy(update={"others": []}) for end in ends])


def _telling_mentions(text: str, cause: Node, effect: Node) -> tuple[Mention | None, ...]:
    """Two that share a sentence, or else those that name the two nodes."""
    for pair in product(cause.mentions, effect.mentions):
        if sentence_number(text, pair[0]) == sentence_number(text, pair[1]):
            return pair
    return tuple(end.naming_mention(text) if end.mentions else None for end in (cause, effect))


def _add(graph: Graph, request: Request) -> Fields:
    """A link that is there already keeps its quotes, and is vouched for."""
    cause, effect = ends = ends_named(graph, request.target)
    if cause is effect:
        raise InputError(
            f"A link needs two nodes, and both ends are {cause.id}. "
            "If that node stands for two events, split it first."
        )
    if request.modality not in (None, *MODALITIES):
        raise InputError(f'"{request.modality}" is no modality. Give {", ".join(MODALITIES)}.')
    link = Edge(
        source=cause.id,
        target=effect.id,
        relation="BLOCKS" if request.blocks else "ENABLES",
        modality=request.modality or ("hypothetical" if cause.role == "proposal" else "asserted"),
    )
    twin = next((e for e in graph.edges if (e.id, e.relation) == (link.id, link.relation)), None)
    if twin:
        link.evidence, link.extractors, link.salient = twin.evidence, twin.extractors, twin.salient
        link.subrelation = None if twin.subrelation == "WITHOUT_EFFECT" else twin.subrelation
    if link.evidence:
        return _link_fields(graph, link, [_quoted_anchor(graph, end, link) for end in ends])
    mentions = _telling_mentions(graph.text, cause, effect)
    link.evidence = sentences_around(graph.text, [each for each in mentions if each])
    anchors = [anchor_of(graph.text, *both) for both in zip(ends, mentions, strict=True)]
    return _link_fields(graph, link, anchors)


def _name(name: str | None) -> str:
    if not (name and name.strip()):
        raise InputError("The new name is empty. Give the node some words.")
    return name.strip()


def _rename(graph: Graph, request: Request) -> Fields:
    anchor = anchor_of(graph.text, node_named(graph, request.target))
    return {"anchors": [anchor], "name": _name(request.name)}


def _teller(graph: Graph, words: Span) -> Node | None:
    """The node with a mention that these words are only a shorter form of."""
    for node in graph.causal_nodes():
        for mention in node.mentions:
            phrase = mention.phrase or mention
            if mention.overlap(words) and phrase.start <= words.start and words.end <= phrase.end:
                return node
    return None


def _add_node(graph: Graph, request: Request) -> Fields:
    mention = mention_of(graph, request.target, request.occurrence)
    words, node = mention.phrase or mention, node_of(graph.text, next(free_ids(graph)), [mention])
    node.label = node.label if request.name is None else _name(request.name)
    anchor = anchor_of(graph.text, node)
    # Words that overlap a node's are another event if they have a verb, or a star, of their own.
    is_taken = any(m.phrase == mention.phrase for n in graph.causal_nodes() for m in n.mentions)
    has_verb = is_past(mention.of(graph.text).casefold()) and not is_taken
    anchor.by_trigger = has_verb or "*" in request.target
    held = holder(graph, anchor) or (None if anchor.by_trigger else _teller(graph, words))
    if not held:
        anchor.node.type = lone.type if (lone := lone_trigger(graph, node)) else None
        return {"anchors": [anchor]}
    is_repeated = held.label == node.label and [m.phrase for m in held.mentions] == [mention.phrase]
    for each in graph.corrections:
        if is_repeated and (each.action, each.nodes) == ("add-node", [held.id]):
            return {"anchors": [each.anchors[0].model_copy()]}
    cure = "put a star before a word that makes this another event"
    quoted = [n for n, m in enumerate(numbered_mentions(held), 1) if m.overlap(words)]
    if quoted and len(held.mentions) > 1:
        cure = f"if this is another event, split off {held.id}@{quoted[0]}"
    raise InputError(
        f'Those words are already a mention of {held.id} ("{held.label}"). '
        f"Use that node, or {cure}."
    )


def _merge(graph: Graph, request: Request) -> Fields:
    if not request.name:
        raise InputError("A merge needs two nodes. Give the id of the second after the first.")
    kept, gone = node_named(graph, request.target), node_named(graph, request.name)
    if kept is gone:
        raise InputError(f"Both of those are {kept.id}. Give two different nodes to merge.")
    return {"anchors": [anchor_of(graph.text, node) for node in (kept, gone)]}


def _split(graph: Graph, request: Request) -> Fields:
    node, parts = parts_named(graph, request.target)
    naming = node.naming_mention(graph.text)
    kept, *others = sorted(parts, key=lambda part: naming not in part)
    pieces = [node.model_copy(update={"mentions": kept})]
    pieces += [node_of(graph.text, *both) for both in zip(free_ids(graph), others, strict=False)]
    return {"anchors": [anchor_of(graph.text, piece) for piece in pieces]}


def _role(graph: Graph, request: Request) -> Fields:
    node, role = node_named(graph, request.target), (request.name or "").strip().lower()
    if role not in ROLES:
        raise InputError(f'"{role}" is no role. Give one of these: {", ".join(ROLES)}.')
    return {"anchors": [anchor_of(graph.text, node)], "role": role}


_MAKERS: dict[str, Callable[[Graph, Request], Fields]] = {
    **dict.fromkeys(VERDICTS, _verdict),
    "rename": _rename,
    "add": _add,
    "add-node": _add_node,
    "merge": _merge,
    "split": _split,
    "role": _role,
}


def make_correction(graph: Graph, request: Request) -> Correction:
    if request.action not in ACTIONS:
        raise InputError(f'"{request.action}" is no action. Give one of: {", ".join(ACTIONS)}.')
    if request.action != "add" and (request.blocks or request.modality):
        raise InputError('`blocks` and `modality` describe a new link. Give them only with "add".')
    if request.action != "add-node" and request.occurrence is not None:
        raise InputError('`occurrence` chooses among quotes. Give it only with "add-node".')
    fields = _MAKERS[request.action](graph, request)
    for anchor in fields["anchors"]:
        others = [node for node in graph.causal_nodes() if node.id != anchor.node.id]
        anchor.by_trigger = bool(anchor.node.mentions and counterpart(others, anchor.node))
    asked = [*request[:3], *filter(None, request[3:])]
    seed = json.dumps([graph.id, [each.id for each in graph.corrections], *asked])
    id = hashlib.sha256(seed.encode()).hexdigest()[:8]
    return Correction(id=id, action=request.action, **fields)
