"""Similar stories, matched schemas, predictions, clusters and motifs."""

from collections.abc import Sequence
from typing import Literal

from causegraph.records.base import Record
from causegraph.records.graph_parts import Relation
from causegraph.records.schema import Schema
from causegraph.records.story import Story, StoryLink

FITS = 0.5  # The least score at which a schema is taken to fit.
MATCHES = 3  # The most schemas that a document is matched to, by default.
MIN_SUPPORT, STEPS = 0.03, 16  # What an induced schema keeps, by default.
MOTIF_LABELS = ("kind", "type", "name")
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
    backwards or with the other sign; and lacks those in `missing`. For another document,
    `shared` says in a sentence what the two have in common.
    """

    id: str
    name: str | None = None
    score: float
    alignment: list[Pairing] = []
    agree: list[NamedLink] = []
    contrary: list[NamedLink] = []
    missing: list[NamedLink] = []
    shared: str = ""


class Prediction(Record):
    """A step of a matched schema that the story does not report.

    Of the `documents` that follow the schema, `support` report it. `probability` is its share among
    them when those most like the story weigh most, and is None if there are none. `links` join it
    to the story's own events, or failing those to other steps.
    """

    step: str
    kind: Literal["cause", "between", "next", "blocker", "other"]
    links: list[NamedLink]
    support: int
    documents: int
    schema_id: str
    score: float
    probability: float | None = None
    kinds: list[str] = []
    omission: bool = False


class SchemaSet(Record):
    """The library's own `schemas`, and the ids of those of its `documents` that fit none."""

    schemas: list[Schema]
    documents: int
    unmatched: list[str]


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
    def of(cls, story: Story, links: Sequence[StoryLink]) -> "Occurrence":
        names = {node.key: node.name for node in story.nodes.values()}
        spans = (span for e in links for span in zip(e.starts or (), e.ends or (), strict=True))
        return cls(
            document=story.id,
            links=[
                NamedLink(cause=names[e.source], relation=e.relation, effect=names[e.target])
                for e in links
            ],
            quotes=list(dict.fromkeys(story.text[start:end] for start, end in spans)),
        )


class Telling(Record):
    """An event of one document that plays a step, with its sentence."""

    document: str
    event: str
    quote: str

    def __str__(self) -> str:
        return f"{self.document}: {self.quote or self.event}"


class SchemaEvidence(Record):
    """For each of a schema's `steps` and `links`, in order, one entry for each document with it."""

    steps: list[list[Telling]]
    links: list[list[Occurrence]]


class Motif(Record):
    """`support` counts documents; `lift` is that over the count expected with nodes shuffled."""

    motif: str
    shape: str
    support: int
    lift: float
    examples: list[Occurrence]
