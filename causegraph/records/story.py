"""A document as it is counted. Thousands are read for one answer, so these are plain tuples."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from causegraph.records.chains import Outcome, outcome
from causegraph.records.graph import Document, Graph
from causegraph.records.graph_parts import Modality, Relation, Role, Span, Subrelation
from causegraph.records.kinds import Events


class StoryNode(NamedTuple):
    position: int
    key: str
    name: str
    role: Role | None
    negated: bool
    type: str | None
    is_participant: bool


class StoryLink(NamedTuple):
    """`starts` and `ends` are the offsets of its quotes."""

    source: str
    target: str
    relation: Relation
    subrelation: Subrelation | None
    modality: Modality
    confidence: float | None
    salient: bool | None
    starts: list[int]
    ends: list[int]
    is_remedy: bool = False

    @property
    def is_fact(self) -> bool:
        return self.modality in ("asserted", "suspected") and self.subrelation != "WITHOUT_EFFECT"

    @property
    def outcome(self) -> Outcome | None:
        return outcome(self.relation, self.subrelation, self.modality, self.is_remedy)


class Story(NamedTuple):
    """`nodes` is keyed by their positions, as `events` names them. `cells` is metadata, as JSON."""

    id: str
    title: str | None
    text: str
    date: str | None
    date_source: str | None
    text_file: str | None
    cells: str
    events: Events
    nodes: dict[int, StoryNode]
    links: list[StoryLink]

    @classmethod
    def of(cls, graph: Graph, events: Events) -> "Story":
        """A graph that need not be stored, without its date or metadata."""
        nodes = {
            at: StoryNode(at, n.id, n.label, n.role, n.negated, n.type, n.kind == "participant")
            for at, n in enumerate(graph.nodes)
        }
        links = [
            StoryLink(
                *(e.source, e.target, e.relation, e.subrelation, e.modality, e.confidence),
                *(e.salient, [s.start for s in e.evidence], [s.end for s in e.evidence]),
            )
            for e in graph.edges
        ]
        return cls(graph.id, graph.title, graph.text, None, None, None, "{}", events, nodes, links)

    def pages(self, places: Iterable[int]) -> list[int]:
        """In a PDF, the page of each offset."""
        if "page_starts" not in self.cells:
            return []
        return self.document().pages(Span(start=at, end=at) for at in places)

    def document(self) -> Document:
        fields: dict[str, Any] = dict(zip(self._fields[:6], self, strict=False))
        return Document(**fields, metadata=json.loads(self.cells))
