"""Join the links that a model wrote for the windows of a text into one draft of its graph."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from networkx.utils import UnionFind

from causegraph.models.drafts.draft import Candidate, Draft
from causegraph.models.text.grounding import Place, nearest
from causegraph.models.text.passage import Passage
from causegraph.records.graph_parts import Edge, Modality, Node, NodeKind, Relation


@dataclass
class End:
    """A cause or an effect, with the places that it may come from. The text names it by default."""

    places: Sequence[Place]
    kind: NodeKind = "event"
    negated: bool = False
    label: str | None = None


@dataclass
class WrittenLink:
    """A written link. Of two that join the same nodes, the one with more `weight` stands."""

    cause: End
    effect: End
    relation: Relation
    modality: Modality = "asserted"
    without_effect: bool = False
    salient: bool = False
    weight: float = 1.0
    signals: dict[str, float] = field(default_factory=dict)


def assemble(passage: Passage, written_links: Sequence[WrittenLink], extractor: str) -> Draft:
    """Ends with one trigger word, or one name of several words, become one node."""
    placed = [
        (written, *nearest(written.cause.places, written.effect.places))
        for written in sorted(written_links, key=lambda written: -written.weight)
        if written.cause.places and written.effect.places
    ]
    ends = [pair for written, a, b in placed for pair in ((written.cause, a), (written.effect, b))]
    same: UnionFind[Hashable] = UnionFind()
    for end, place in ends:
        if len(name := passage.bare_name(place.first, place.last)) > 1:
            same.union((end.kind, place.word), (end.kind, end.negated, name))
    members = defaultdict(list)
    for end, place in ends:
        members[same[end.kind, place.word]].append((end, place))
    nodes = {key: _node(f"g{at}", passage, each) for at, (key, each) in enumerate(members.items())}
    found: dict[tuple[str, str], Candidate] = {}
    for written, a, b in placed:
        cause, effect = (
            nodes[same[written.cause.kind, a.word]],
            nodes[same[written.effect.kind, b.word]],
        )
        edge = Edge(
            source=cause.id,
            target=effect.id,
            relation=written.relation,
            subrelation="WITHOUT_EFFECT" if written.without_effect else None,
            modality=written.modality,
            salient=written.salient,
            evidence=passage.quotes(a.word, b.word),
            extractors=[extractor],
        )
        if cause is not effect and a.word != b.word:
            found.setdefault(
                (cause.id, effect.id), Candidate(edge, written.weight, written.signals)
            )
    return Draft(list(nodes.values()), list(found.values()))


def _node(id: str, passage: Passage, members: list[tuple[End, Place]]) -> Node:
    """The phrase that was written most often names the node."""
    places = [place for place, _ in Counter(place for _, place in members).most_common()]
    namer = next(end for end, place in members if place == places[0])
    phrase = passage.span(places[0].first, places[0].last).of(passage.text)
    by_trigger = {place.word: place for place in reversed(places)}
    return Node(
        id=id,
        kind=namer.kind,
        label=" ".join((namer.label or phrase).split()),
        negated=namer.negated,
        mentions=[place.mention(passage) for place in sorted(by_trigger.values())],
    )
