"""The nodes and links of a causal graph, and their places in its text."""

from typing import Literal

from pydantic import Field

from causegraph.records.base import Id, Record, Text

NodeKind = Literal["event", "participant"]
Relation = Literal["ENABLES", "BLOCKS"]
Modality = Literal["asserted", "suspected", "hypothetical"]
Subrelation = Literal[
    "BEGINS", "ADDS", "ALLOWS_ACTION", "PREVENTS_REST",
    "ENDS", "DISRUPTS", "ALLOWS_REST", "PREVENTS_ACTION",
    "WITHOUT_EFFECT", "UNKNOWN",
]  # fmt: skip

MODALITIES: tuple[Modality, ...] = ("asserted", "suspected", "hypothetical")
SUBRELATIONS: dict[Relation, tuple[Subrelation, ...]] = {
    "ENABLES": ("BEGINS", "ADDS", "ALLOWS_ACTION", "PREVENTS_REST"),
    "BLOCKS": ("ENDS", "DISRUPTS", "ALLOWS_REST", "PREVENTS_ACTION"),
}


class Span(Record):
    """A stretch of a document's text, in code points."""

    start: int = Field(ge=0)
    end: int = Field(ge=0)

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlap(self, other: "Span") -> float:
        """The share of the two spans' joint extent that both cover."""
        shared = min(self.end, other.end) - max(self.start, other.start)
        return max(shared, 0) / (max(self.end, other.end) - min(self.start, other.start) or 1)


class Heading(Span):
    """The title of a section. The topmost `level` is 1."""

    level: int = Field(default=1, ge=1)


class Mention(Span):
    """A trigger word, and the phrase around it."""

    phrase: Span | None = None


class Node(Record):
    """An event or a participant. `trigger_only` marks a typed trigger that has no link."""

    id: Id
    kind: NodeKind
    label: Text
    type: Text | None = None
    negated: bool = False
    mentions: list[Mention] = []
    trigger_only: bool | None = None


class Edge(Record):
    """A link from a cause to its effect."""

    source: Id
    target: Id
    relation: Relation
    subrelation: Subrelation | None = None
    modality: Modality = "asserted"
    confidence: float | None = Field(default=None, ge=0, le=1)
    salient: bool | None = None
    evidence: list[Span] = []
    extractors: list[Text] = []

    @property
    def id(self) -> str:
        """What `review` calls it by, within its document."""
        return f"{self.source}:{self.target}"

    @property
    def sign(self) -> int:
        return 1 if self.relation == "ENABLES" else -1

    @property
    def is_fact(self) -> bool:
        """Whether the link is told as something that happened and worked."""
        return self.modality != "hypothetical" and self.subrelation != "WITHOUT_EFFECT"
