"""Similar stories, matched schemas, predictions, clusters and motifs."""

from collections.abc import Sequence
from typing import Literal

from causegraph.records.base import Record
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Edge, Relation

FITS = 0.2  # The least score at which a schema is taken to fit.
SHAPES = ("link", "chain", "fork", "collider", "loop", "blocked-blocker")


class Pairing(Record):
    """An `event` of the story, and the `role` that it plays in the other story or the schema."""

    event: str
    role: str
    likeness: float
    event_id: str
    role_id: str

    def __str__(self) -> str:
        return f"{self.event} = {self.role}"


class NamedLink(Record):
    cause: str
    relation: Relation
    effect: str

    def __str__(self) -> str:
        return f"{self.cause} -{self.relation}-> {self.effect}"


class Resemblance(Record):
    """Another document or a schema, and how it lines up with the story.

    Of its links, the story has those in `agree`, in up to three steps; has those in `contrary`
    backwards or with the other sign; and lacks those in `missing`.
    """

    id: str
    name: str | None = None
    score: float
    alignment: list[Pairing] = []
    agree: list[NamedLink] = []
    contrary: list[NamedLink] = []
    missing: list[NamedLink] = []


class Prediction(Record):
    """A step of a matched schema that the story does not report.

    Of the `documents` that follow the schema, `support` report it. `links` join it to the story's
    own events, or failing those to other steps.
    """

    step: str
    kind: Literal["cause", "between", "next", "blocker", "other"]
    links: list[NamedLink]
    support: int
    documents: int
    schema_id: str
    score: float


class Cluster(Record):
    """`prototype` is the id of its most typical document. `members` has the most typical first."""

    id: str
    name: str
    size: int
    prototype: str
    members: list[str]


class Occurrence(Record):
    """Links in one document, with their quotes."""

    document: str
    links: list[NamedLink]
    quotes: list[str] = []

    def __str__(self) -> str:
        return f"{self.document}: {' '.join(self.quotes) or '; '.join(map(str, self.links))}"

    @classmethod
    def of(cls, graph: Graph, edges: Sequence[Edge]) -> "Occurrence":
        names = {node.id: node.label for node in graph.nodes}
        return cls(
            document=graph.id,
            links=[
                NamedLink(cause=names[e.source], relation=e.relation, effect=names[e.target])
                for e in edges
            ],
            quotes=list(dict.fromkeys(span.of(graph.text) for e in edges for span in e.evidence)),
        )


class Motif(Record):
    """`support` counts documents; `lift` is that over the count expected with nodes shuffled."""

    motif: str
    shape: str
    support: int
    lift: float
    examples: list[Occurrence]
