"""The typed records that every layer exchanges. `Graph` is one line of a graph file."""

import json
from bisect import bisect_right
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

Kind = Literal["event", "participant"]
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


def _storable(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"half a surrogate pair at character {error.start}; remove it") from None
    return text


Text = Annotated[str, AfterValidator(_storable)]
Id = Annotated[Text, Field(min_length=1)]


class Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, fields: Any) -> Any:
        if isinstance(fields, dict):
            return {name: value for name, value in fields.items() if value is not None}
        return fields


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


class Mention(Span):
    """A trigger word, and the phrase around it."""

    phrase: Span | None = None


class Node(Record):
    """An event or a participant. `trigger_only` marks a typed trigger that has no link."""

    id: Id
    kind: Kind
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


class Document(Record):
    """A text as it was read. All offsets count in `text`.

    `origin` is the file or stream that it came from. It is not part of a graph file.
    """

    id: Id
    title: Text | None = None
    text: Text = ""
    source: Text | None = None
    date: Text | None = None
    metadata: dict[str, Any] = {}
    origin: Text | None = Field(default=None, exclude=True, repr=False)

    def pages(self, spans: Iterable[Span]) -> list[int]:
        """The page on which each span starts. There are none without `page_starts` in metadata."""
        starts = self.metadata.get("page_starts")
        if not (isinstance(starts, list) and starts and all(type(at) is int for at in starts)):
            return []
        return [bisect_right(starts, span.start) for span in spans]


class Graph(Document):
    """A document with its causal graph. `provenance` says what made the graph."""

    nodes: list[Node] = []
    edges: list[Edge] = []
    provenance: dict[str, Any] = {}
    corrections: list[dict[str, Any]] = []

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        ids = {node.id for node in self.nodes}
        if len(ids) < len(self.nodes):
            raise ValueError("two nodes have the same id; give each its own")
        for edge in self.edges:
            for end in {edge.source, edge.target} - ids:
                raise ValueError(f"an edge ends at {end!r}, which is not in nodes; add that node")
        mentions = [mention for node in self.nodes for mention in node.mentions]
        spans = [*mentions, *(mention.phrase for mention in mentions if mention.phrase)]
        for span in spans + [span for edge in self.edges for span in edge.evidence]:
            if not span.start <= span.end <= len(self.text):
                raise ValueError(
                    f"offsets {span.start} to {span.end} are not within the text's "
                    f"{len(self.text)} characters; count them in code points of text"
                )
        return self

    def causal_nodes(self) -> list[Node]:
        """All but the typed triggers that have no link, which would swamp the graph."""
        linked = {end for edge in self.edges for end in (edge.source, edge.target)}
        return [node for node in self.nodes if not node.trigger_only or node.id in linked]

    def told(self) -> str:
        """Its title and text. A graph with no text is told by the names of its nodes."""
        text = self.text.strip() or ". ".join(node.label for node in self.nodes)
        return f"{self.title}. {text}" if self.title else text

    def to_json(self) -> str:
        """This graph as one line of a graph file."""
        unset = {name for name, value in self if not value} - {"text", "nodes", "edges"}
        record = self.model_dump(exclude=unset | {"nodes", "edges"})
        record["nodes"] = [
            node.model_dump(exclude_none=True) | {"type": node.type} for node in self.nodes
        ]
        record["edges"] = [edge.model_dump(exclude_none=True) for edge in self.edges]
        return json.dumps(record)
