"""Causal chains, with the quotes behind each link."""

import math
from collections.abc import Iterable
from typing import Literal, get_args

from pydantic import Field, computed_field

from causegraph.records.base import Record
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Modality, Relation, Subrelation

Outcome = Literal["ended", "prevented", "hindered", "failed", "proposed"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


def outcome(
    relation: Relation, subrelation: Subrelation | None, modality: Modality, is_remedy: bool
) -> Outcome | None:
    """What came of a blocker. A remedy was brought on by the trouble, so came after it."""
    if relation == "ENABLES":
        return None
    if subrelation == "WITHOUT_EFFECT":
        return "failed"
    if modality == "hypothetical":
        return "proposed"
    if subrelation == "ENDS" or is_remedy:
        return "ended"
    return "hindered" if subrelation == "DISRUPTS" else "prevented"


class Link(Record):
    """One step of a chain, with the sentences that it came from, and in a PDF, their `pages`.

    `id` names it within its `document`, for `review`. It is a `hop` if the link before it is from
    another document.
    """

    cause: str
    relation: Relation
    effect: str
    subrelation: Subrelation | None = None
    modality: Modality = "asserted"
    confidence: float | None = None
    quotes: list[str] = Field(default_factory=list)
    pages: list[int] = Field(default_factory=list)
    document: str | None = None
    id: str | None = None
    hop: bool = False
    outcome: Outcome | None = None

    @property
    def remarks(self) -> list[str]:
        """What a reader must know beside the relation."""
        remarks = [] if self.confidence is None else [f"{self.confidence:.2f}"]
        remarks += [self.modality] * (self.modality != "asserted")
        return remarks + ["without effect"] * (self.subrelation == "WITHOUT_EFFECT")

    @classmethod
    def all_of(cls, graph: Graph) -> list["Link"]:
        """One for each of a graph's edges."""
        names = {node.id: node.label for node in graph.nodes}
        prompts = {(edge.target, edge.source) for edge in graph.edges if edge.sign > 0}
        return [
            cls(
                **edge.model_dump(),
                cause=names[edge.source],
                effect=names[edge.target],
                quotes=[span.of(graph.text) for span in edge.evidence],
                pages=graph.pages(edge.evidence),
                document=graph.id,
                id=edge.id,
                outcome=outcome(
                    edge.relation,
                    edge.subrelation,
                    edge.modality,
                    (edge.source, edge.target) in prompts,
                ),
            )
            for edge in graph.edges
        ]


def net_sign(links: Iterable[Link]) -> int:
    """The product of the links' signs, so blocking a blocker enables."""
    return math.prod(1 if link.relation == "ENABLES" else -1 for link in links)


class Chain(Record):
    """Links from a first cause to a last effect. `document` is that of the matched node.

    `confidence` is the product of the links', and None if one of them has none. `matched` is the
    node that was taken as the question, and `match` is how close it is, up to 1. It is not `exact`
    if the library has only events that are near to the one asked about.
    """

    confidence: float | None = None
    document: str
    title: str | None = None
    matched: str
    match: float
    exact: bool = True
    links: list[Link]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def sign(self) -> int:
        """1 if the first node made the last likelier, -1 if less likely."""
        return net_sign(self.links)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def outcome(self) -> Outcome | None:
        """What came of its last link, if that is a blocker."""
        return self.links[-1].outcome

    @computed_field  # type: ignore[prop-decorator]
    @property
    def nodes(self) -> list[str]:
        return [self.links[0].cause, *(link.effect for link in self.links)]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def quotes(self) -> list[str]:
        return list(dict.fromkeys(quote for link in self.links for quote in link.quotes))
