"""The events that a summary counts, and the rows that they are gathered in."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from causegraph.kinds.events import EventTable
from causegraph.models.text.polarity import is_denied
from causegraph.models.text.words import impersonal
from causegraph.questions.reaching import Reached
from causegraph.records.chains import Outcome
from causegraph.records.kinds import KindTree
from causegraph.records.summaries import Evidence

_MOSTLY = 0.85  # A row that one narrower row so nearly fills would only repeat that one.
_SURE = 0.7

Rank = tuple[bool, bool, bool, float]


class Counted:
    """One event of one document, in the `group` of that document."""

    def __init__(
        self, table: EventTable, reached: Reached, is_forward: bool, group: str | None
    ) -> None:
        row, trail = reached.row, reached.trail
        self.story, self.node, self.name = table.owners[row], table.nodes[row], table.name(row)
        self.reached, self.group, self._is_forward = reached, group, is_forward
        self.confidence = trail.confidence if trail else None
        if trail:
            link = trail.steps[-1].link
            self.spans = list(zip(link.starts or (), link.ends or (), strict=True))
        else:
            self.spans = [sentence] if (sentence := table.sentence(row))[1] else []
        self.quotes = [self.story.text[start:end] for start, end in self.spans]

    def rank(self, score: float) -> Rank:
        """For sorting, as evidence for a kind that it has by this `score`."""
        sureness = (self.confidence or 0.5) * score
        return score < _SURE, not self.node, not self.reached.trail, -sureness

    @property
    def is_denial(self) -> bool:
        return is_denied(self.name, bool(self.node and self.node.negated))

    @cached_property
    def wording(self) -> str:
        return impersonal(self.name).casefold()

    @cached_property
    def evidence(self) -> Evidence:
        story, trail = self.story, self.reached.trail
        names = {node.key: node.name for node in story.nodes.values()} if trail else {}
        chain = [names[key] for key in trail.nodes] if trail else [self.name]
        return Evidence(
            document=story.id,
            name=self.name,
            confidence=self.confidence,
            chain=chain if self._is_forward else chain[::-1],
            quotes=self.quotes,
            pages=story.pages(start for start, _ in self.spans),
            link=":".join(trail.steps[-1].link[:2]) if trail else "",
            node=self.node and self.node.key,
            title=story.title,
            date=story.date,
            group=self.group,
        )


class RowKey(NamedTuple):
    """Events of no kind share a row if they have the same `words`."""

    kind: str | None
    words: str
    sign: int
    outcome: Outcome | None


@dataclass(slots=True)
class Member:
    """A document in a row: its `best` event there, and whether any of them `is_root`."""

    best: Counted
    rank: Rank
    is_root: bool


Members = dict[str, Member]  # By document.


def nested(
    rows: Mapping[RowKey, Members], tree: KindTree, top: int, keep_all: bool
) -> list[tuple[RowKey, list[RowKey]]]:
    """The `top` largest rows, each with the rows above it, and followed by those under it."""

    def lineage(row: RowKey) -> list[RowKey]:
        return [row._replace(kind=id) for id in tree.lineages[row.kind]] if row.kind else [row]

    def rank(row: RowKey) -> tuple[int, bool, int, Rank, str, int]:
        size, best = len(rows[row]), min(member.rank for member in rows[row].values())
        return -size, not row.kind, len(lineage(row)), best, row.kind or row.words, -row.sign

    repeats = {
        above
        for row in (() if keep_all else rows)
        for above in lineage(row)[1:]
        if above in rows and len(rows[row]) >= _MOSTLY * len(rows[above])
    }
    ranks = {row: rank(row) for row in rows.keys() - repeats}
    shown = set(sorted(ranks, key=ranks.__getitem__)[:top])
    paths = {row: [each for each in lineage(row)[::-1] if each in shown] for row in shown}
    order = sorted(shown, key=lambda row: [ranks[each] for each in paths[row]])
    return [(row, paths[row][:-1]) for row in order]
