"""An analyst's corrections, held by their place in the text so that they outlive any extractor."""

from contextlib import suppress
from typing import Literal, Self

from pydantic import ValidationError, model_validator

from causegraph.records.base import Record, Text
from causegraph.records.graph_parts import Edge, Node

Action = Literal["accept", "reject", "reverse", "resign", "rename"]
REVIEW = "review"  # Among a link's extractors, this marks one that an analyst vouches for.


class Anchor(Record):
    """A node as it was. `quote` is the text around its mention, which started at `start`."""

    node: Node
    quote: Text = ""
    start: int = 0


class Correction(Record):
    """`anchors` has a link's cause and effect, or the node that gets a new `name`.

    `link` is the link that was judged, and `quotes` its evidence. `displaced` has what the
    correction took out of the graph, for undoing it.
    """

    id: Text
    action: Action
    anchors: list[Anchor]
    name: Text | None = None
    link: Edge | None = None
    quotes: list[Text] = []
    displaced: list[Edge] = []

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        is_whole = self.name if self.action == "rename" else len(self.anchors) == 2 and self.link
        if not (is_whole and self.anchors and all(len(a.node.mentions) < 2 for a in self.anchors)):
            raise ValueError("a correction needs its link or its name, and an anchor for each node")
        return self

    def __str__(self) -> str:
        first, last = self.anchors[0].node.label, self.anchors[-1].node.label
        if not self.link:
            return f'rename "{first}" to "{self.name}"'
        return f"{self.action} {first} -{self.link.relation}-> {last}"


def is_correction(record: object) -> bool:
    with suppress(ValidationError):
        return bool(Correction.model_validate(record))
    return False
