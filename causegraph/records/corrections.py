"""An analyst's corrections, held by their place in the text so that they outlive any extractor."""

from contextlib import suppress
from typing import Literal, NamedTuple, Self, get_args

from pydantic import ValidationError, model_validator

from causegraph.records.base import Record, Text
from causegraph.records.graph_parts import Edge, Mention, Modality, Node, Relation, Role

Verdict = Literal["accept", "reject", "reverse", "resign"]
Action = Literal[Verdict, "rename", "add", "add-node", "merge", "split", "role"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
ACTIONS: tuple[Action, ...] = get_args(Action)
REVIEW = "review"  # Among a link's extractors, this marks one that an analyst vouches for.


class Request(NamedTuple):
    """A correction as it is asked for. The fields are the arguments of `Library.correct`."""

    action: Action
    target: str
    name: str | None = None
    blocks: bool = False
    modality: Modality | None = None
    occurrence: int | None = None


class Place(Record):
    """A mention as it was. `quote` is the text around it, which started at `start`."""

    mention: Mention
    quote: Text = ""
    start: int = 0


class Anchor(Record):
    """A node as it was. `quote` is the text around its mention, which started at `start`.

    `others` has its further mentions. It is held `by_trigger` alone if another node has most of its
    phrase, as "the breach" does of "closed the breach".
    """

    node: Node
    quote: Text = ""
    start: int = 0
    others: list[Place] = []
    by_trigger: bool = False

    @property
    def places(self) -> list[Place]:
        own = [Place(mention=m, quote=self.quote, start=self.start) for m in self.node.mentions]
        return own + self.others


class Change(Record):
    """What a correction did to the graph that now lists it.

    `at` has the ids of the nodes that it was applied to. It put in or altered `new_nodes` and
    `new_links`. The old ones are those that it took out or altered, each with its position.
    """

    at: list[Text] = []
    new_nodes: list[Text] = []
    new_links: list[tuple[Text, Text, Relation]] = []
    old_nodes: list[tuple[int, Node]] = []
    old_links: list[tuple[int, Edge]] = []

    @property
    def is_empty(self) -> bool:
        return not (self.new_nodes or self.new_links or self.old_nodes or self.old_links)


class Correction(Record):
    """`anchors` has a link's cause and effect, two nodes to merge, a split's parts, or one node.

    `link` is the link that was judged or added, and `quotes` its evidence. `change` is for undoing
    it. One from an earlier release has none, and has the links that it took out in `displaced`.
    """

    id: Text
    action: Action
    anchors: list[Anchor]
    name: Text | None = None
    role: Role | None = None
    link: Edge | None = None
    quotes: list[Text] = []
    displaced: list[Edge] = []
    change: Change | None = None

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        count = len(self.anchors)
        is_whole = {
            "rename": count and self.name,
            "role": count == 1 and self.role,
            "add-node": count == 1,
            "merge": count == 2,
            "split": count > 1,
        }.get(self.action, count == 2 and self.link)
        if not (is_whole and all(len(a.node.mentions) < 2 for a in self.anchors)):
            raise ValueError("a correction needs its link, name or role, and its nodes' anchors")
        return self

    @property
    def nodes(self) -> list[str]:
        """The ids of the nodes that it was applied to, such as the one that it added."""
        return self.change.at if self.change else []

    def __str__(self) -> str:
        first, last = self.anchors[0].node.label, self.anchors[-1].node.label
        if self.link:
            return f"{self.action} {first} -{self.link.relation}-> {last}"
        return {
            "rename": f'rename "{first}" to "{self.name}"',
            "role": f'give "{first}" the role {self.role}',
            "add-node": f'add the node "{first}"',
            "merge": f'merge "{last}" into "{first}"',
            "split": f'split "{first}" into {len(self.anchors)} nodes',
        }[self.action]


def is_correction(record: object) -> bool:
    with suppress(ValidationError):
        return bool(Correction.model_validate(record))
    return False
