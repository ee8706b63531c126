"""A document's story, told as its events in their roles."""

from typing import Literal

from pydantic import Field

from causegraph.records.base import Record
from causegraph.records.graph_parts import Role

Remark = Literal["suspected", "failed safeguard", "ruled out"]


class Finding(Record):
    """One node of a `document`. `start` and `end` bound its trigger, if it has a place in the text.

    `confidence` is that of its role, and is None where the role was worked out from the links.
    `steps` is the number of links from it to the outcome, if any chain joins them.
    """

    document: str
    role: Role
    name: str
    start: int | None = None
    end: int | None = None
    quotes: list[str] = Field(default_factory=list)
    pages: list[int] = Field(default_factory=list)
    id: str
    stated: bool = False
    remark: Remark | None = None
    confidence: float | None = None
    steps: int | None = None
    agent: str | None = None
    patient: str | None = None

    @property
    def part(self) -> str:
        """Its role, unless it is told apart, as a failed safeguard or as ruled out."""
        is_apart = self.remark in ("failed safeguard", "ruled out") and self.role != "cause"
        return str(self.remark) if is_apart else self.role


class Explanation(Record):
    """`findings` are in the order of the roles, and best first within each."""

    document: str
    title: str | None = None
    findings: list[Finding]

    def of(self, role: Role) -> list[Finding]:
        return [each for each in self.findings if each.role == role]
