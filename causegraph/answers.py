"""What questions return."""

import math
from collections.abc import Iterable

from pydantic import Field, computed_field

from causegraph.graph import Modality, Record, Relation, Subrelation


class Link(Record):
    """One step of a chain, with the sentences that it came from."""

    cause: str
    relation: Relation
    effect: str
    subrelation: Subrelation | None = None
    modality: Modality = "asserted"
    confidence: float | None = None
    quotes: list[str] = Field(default_factory=list)


def net_sign(links: Iterable[Link]) -> int:
    """The product of the links' signs, so blocking a blocker enables."""
    return math.prod(1 if link.relation == "ENABLES" else -1 for link in links)


class Chain(Record):
    """Links from a first cause to a last effect, in one document.

    `confidence` is the product of the links'; one that has none counts as 1. `matched` is the node
    that was taken as the question, and `match` is how close it is, up to 1.
    """

    confidence: float
    document: str
    title: str | None = None
    matched: str
    match: float
    links: list[Link]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def sign(self) -> int:
        """1 if the first node made the last likelier, -1 if less likely."""
        return net_sign(self.links)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def nodes(self) -> list[str]:
        return [self.links[0].cause, *(link.effect for link in self.links)]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def quotes(self) -> list[str]:
        return list(dict.fromkeys(quote for link in self.links for quote in link.quotes))
