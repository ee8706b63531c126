"""One answer from many documents: the kinds of cause, effect or blocker that recur."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from causegraph.cypher.kinds import Scores
from causegraph.kinds.scheme import Codebook
from causegraph.models.text.words import content, impersonal
from causegraph.questions.cases import Batch
from causegraph.questions.copies import Outline, find_copies
from causegraph.questions.grouping import Grouping, shares
from causegraph.questions.reaching import Reach, outcomes
from causegraph.questions.summary_rows import Counted, Member, Members, RowKey, nested
from causegraph.records.chains import OUTCOMES
from causegraph.records.summaries import Factor, Summary

_WORDINGS = 4


@dataclass(frozen=True)
class Counting:
    """Keep only `omissions` or `roots`. Count `by` year, month or a column, or by a `codebook`."""

    omissions: bool = False
    roots: bool = False
    by: str | None = None
    codebook: str | Path | None = None


class Tally:
    """It takes in the cases a batch at a time, and then gives their summary."""

    def __init__(self, reach: Reach, counting: Counting, codebook: Codebook | None) -> None:
        self._reach, self._rules, self._counting = reach, reach.rules, counting
        self._codebook, self._tree = codebook, codebook.tree if codebook else reach.tree
        self._grouping = Grouping(counting.by) if counting.by is not None else None
        self._answers: dict[RowKey, Members] = defaultdict(dict)
        self._against: dict[RowKey, Members] = defaultdict(dict)
        self._groups: dict[str, str | None] = {}
        self._events: dict[str, set[str]] = {}
        self._outlines: list[Outline] = []
        self._answered: set[str] = set()
        self._averted: set[str] = set()
        self._rows_above = {id: self._find_rows_above(id) for id in self._tree}

    def __bool__(self) -> bool:
        return bool(self._groups)

    def add(self, batch: Batch) -> None:
        table, is_stops = batch.table, self._rules.question == "stops"
        coded = self._codebook.assign(table, batch.kinds) if self._codebook else None
        for story, rows, scores in batch.told(averted=is_stops):
            asked = list(scores)
            if self._reach.family is None:
                asked = outcomes(batch, story, rows)
            elif not asked:
                continue
            else:
                named = [row for row in asked if table.nodes[row]] or asked
                self._events[story.id] = {impersonal(table.name(row)).casefold() for row in named}
                if not any(table.happened[row] for row in asked):
                    self._averted.add(story.id)
            group = self._grouping.group_of(story) if self._grouping else None
            self._groups[story.id] = group
            quotes = []
            for reached in self._reach.of(batch, story, rows, asked):
                event = Counted(table, reached, self._rules.is_forward, group)
                quotes += event.quotes
                if self._is_wanted(event):
                    own = {id: batch.kinds[reached.row][id] for id in reached.kinds}
                    self._count(event, own if coded is None else coded[reached.row])
            self._outlines.append(Outline(story, quotes))

    def _is_wanted(self, event: Counted) -> bool:
        if self._counting.roots and not event.reached.is_root:
            return False
        if not self._counting.omissions:
            return True
        parts = set(map(self._reach.tree.part, event.reached.kinds)) - {None}
        return "omission" in parts if parts else event.is_denial

    def _count(self, event: Counted, kinds: Scores) -> None:
        reached, document = event.reached, event.story.id
        if reached.is_answer:
            self._answered.add(document)
        found: list[tuple[str | None, str, float]] = [
            (id, "", score) for own, score in kinds.items() for id in self._rows_above[own]
        ]
        if not (kinds or self._codebook):
            found = [(None, " ".join(content(event.wording)) or event.name, 0.5)]
        rows = self._answers if reached.is_answer else self._against
        for kind, words, score in found:
            members, rank = (
                rows[RowKey(kind, words, reached.sign, reached.outcome)],
                event.rank(score),
            )
            if not (member := members.get(document)):
                members[document] = Member(event, rank, reached.is_root)
                continue
            member.is_root |= reached.is_root
            if rank < member.rank:
                member.best, member.rank = event, rank

    def _find_rows_above(self, kind: str) -> list[str]:
        """A broad kind that is of another part than the answer would be a misleading row."""
        lineage, part = self._tree.lineages[kind], self._tree.part
        if self._codebook or self._rules.question != "why":
            return lineage
        if self._counting.omissions:
            return [id for id in lineage if part(id) == "omission" or (id == kind and not part(id))]
        misleading = ("response", "harm") if self._reach.family is None else ("response",)
        return [id for id in lineage if id == kind or part(id) not in misleading]

    @cached_property
    def _copies(self) -> set[str]:
        return find_copies(self._outlines)

    def cases(self) -> list[str]:
        """The ids of the documents that count. No batch may be added after this."""
        return [id for id in self._groups if id not in self._copies and id not in self._averted]

    def summary(self, top: int) -> Summary:
        copies, cases = self._copies, self.cases()
        groups = (
            self._grouping.sizes(str(self._groups[id]) for id in cases) if self._grouping else {}
        )
        # If nothing caused the event, "why" has what worked against it.
        rows = self._answers if self._answered else self._against
        for members in rows.values():
            for id in copies & members.keys():
                del members[id]
        factors = []
        for outcome in None, *OUTCOMES:
            own = {row: each for row, each in rows.items() if each and row.outcome == outcome}
            for row, above in nested(own, self._tree, top, bool(self._codebook)):
                factors.append(self._factor(row, above, rows[row], len(cases), groups))
        covered = {each.document for factor in factors for each in factor.evidence}
        named = (names for id, names in self._events.items() if id not in copies)
        events = Counter(name for names in named for name in names)
        return Summary(
            matched=len(cases),
            unanswered=len(set(cases) - self._answered),
            copies=len(copies - self._averted),
            averted=len(self._averted - copies),
            uncovered=[id for id in cases if id not in covered],
            events=dict(sorted(events.items(), key=lambda pair: (-pair[1], pair[0]))),
            factors=factors,
            groups=groups,
        )

    def _factor(
        self,
        row: RowKey,
        above: Sequence[RowKey],
        members: Members,
        cases: int,
        groups: dict[str, int],
    ) -> Factor:
        best = [member.best for member in sorted(members.values(), key=lambda each: each.rank)]
        wordings = Counter(each.wording for each in best if each.node)
        doubts = [1 - each.confidence for each in best if each.confidence is not None]
        part = self._tree.part(row.kind) if row.kind else None
        counted = [each for each in best if each.story.id not in self._averted]
        return Factor(
            kind=row.kind,
            name=self._tree[row.kind].name if row.kind else impersonal(best[0].name),
            documents=len(best),
            share=round(len(counted) / max(cases, 1), 3),
            belief=round(1 - math.prod(doubts), 3) if doubts else None,
            sign=row.sign,
            root=sum(member.is_root for member in members.values()),
            omission=part == "omission" if part else 2 * sum(e.is_denial for e in best) > len(best),
            outcome=row.outcome,
            parent=above[-1].kind if above else None,
            level=len(above),
            wordings=[name for name, _ in wordings.most_common(_WORDINGS)],
            evidence=[each.evidence for each in best],
            by=shares((each.group for each in counted), groups) if groups else [],
        )
