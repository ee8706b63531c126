"""The nodes and links of a causal graph, and their places in its text."""

import re
from typing import Literal

from pydantic import Field

from causegraph.records.base import Id, Record, Text

NodeKind = Literal["event", "participant"]
Relation = Literal["ENABLES", "BLOCKS"]
Modality = Literal["asserted", "suspected", "hypothetical", "dismissed"]
Role = Literal["outcome", "cause", "step", "aftermath", "fix", "proposal", "aside"]
Subrelation = Literal[
    "BEGINS", "ADDS", "ALLOWS_ACTION", "PREVENTS_REST",
    "ENDS", "DISRUPTS", "ALLOWS_REST", "PREVENTS_ACTION",
    "WITHOUT_EFFECT", "UNKNOWN",
]  # fmt: skip

MODALITIES: tuple[Modality, ...] = ("asserted", "suspected", "hypothetical", "dismissed")
ROLES: tuple[Role, ...] = ("outcome", "cause", "step", "aftermath", "fix", "proposal", "aside")
STORY_FIELDS = "role", "role_confidence", "stated", "agent", "patient"  # Of a node.
SUBRELATIONS: dict[Relation, tuple[Subrelation, ...]] = {
    "ENABLES": ("BEGINS", "ADDS", "ALLOWS_ACTION", "PREVENTS_REST"),
    "BLOCKS": ("ENDS", "DISRUPTS", "ALLOWS_REST", "PREVENTS_ACTION"),
}
_WORD = re.compile(r"\w+")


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
    """An event or a participant. `trigger_only` marks a typed trigger that has no link.

    `role` is its part in the document's story, and `role_confidence` ranks the nodes of one role.
    A cause is `stated` if the authors themselves name it as a root or contributing cause. An
    event's `agent` is who or what acted, and its `patient` is who or what was acted on.
    """

    id: Id
    kind: NodeKind
    label: Text
    type: Text | None = None
    negated: bool = False
    mentions: list[Mention] = []
    trigger_only: bool | None = None
    role: Role | None = None
    role_confidence: float | None = Field(default=None, ge=0, le=1)
    stated: bool | None = None
    agent: Text | None = None
    patient: Text | None = None

    def naming_mention(self, text: str) -> Mention:
        """The mention that has the most of the node's name, and of those the first."""
        name = set(_WORD.findall(self.label.casefold()))

        def fit(mention: Mention) -> tuple[bool, int]:
            trigger, phrase = (
                name.intersection(_WORD.findall(span.of(text).casefold()))
                for span in (mention, mention.phrase or mention)
            )
            return bool(trigger), len(phrase)

        return max(self.mentions, key=fit)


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
        return self.modality in ("asserted", "suspected") and self.subrelation != "WITHOUT_EFFECT"
