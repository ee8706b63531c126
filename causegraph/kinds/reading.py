"""What a wording asks for, and which events answer to it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from causegraph.cypher.kinds import Scores
from causegraph.kinds.events import EventTable, lemma_set
from causegraph.models.text.polarity import are_opposed, polarity
from causegraph.models.text.words import impersonal
from causegraph.records.signed_graph import Array

# The least cosines of an event with a wording.
_SAME_SENSE = 0.55  # If the wording names no kind.
_WITH_ITS_WORDS = 0.45  # If the event is of another kind, but its name has all the wording's words.
_STEEPNESS = 15


def chance(cosine: float, least: float) -> float:
    """A score from 0 to 1, which is one half where the cosine is only just enough."""
    return round(1 / (1 + math.exp(_STEEPNESS * (least - cosine))), 3)


class Companion(NamedTuple):
    """A second `kind` that a question names by a `word`, as "fatal" does in "fatal falls"."""

    kind: str
    family: frozenset[str]
    word: str


@dataclass(frozen=True, eq=False)
class Reading:
    """A wording asks for the events of some `kinds` that have its `details`, as "forklift" is in
    "a forklift overturned". If it names no kind, it asks for those that are near its `vector`.

    `family` has those kinds and all under them. One that `is_name` is the very name of a kind.
    """

    text: str
    vector: Array
    kinds: Sequence[str] = ()
    family: frozenset[str] = frozenset()
    details: Sequence[str] = ()
    companions: Sequence[Companion] = ()
    is_name: bool = False
    least: float = _SAME_SENSE

    def matches(self, table: EventTable, kinds: Sequence[Scores]) -> dict[int, float]:
        """The score of each event that it asks for, by its row."""
        cosines = table.vectors @ self.vector
        found = {
            row: max(score for id, score in own.items() if id in self.family)
            for row, own in enumerate(kinds if self.kinds else ())
            if not self.family.isdisjoint(own)
        }
        if not self.is_name:
            least = _WITH_ITS_WORDS if self.kinds else -1
            for row in np.flatnonzero(cosines >= least).tolist():
                if row not in found and (score := self._by_sense(table, row, float(cosines[row]))):
                    found[row] = score
        for companion in self.companions:
            found = _accompanied(table, kinds, found, companion)
        return self._with_details(table, found) if self.details else found

    @cached_property
    def _words(self) -> frozenset[str]:
        return lemma_set(impersonal(self.text))

    def _by_sense(self, table: EventTable, row: int, cosine: float) -> float:
        node = table.nodes[row]
        if not node and cosine < _WITH_ITS_WORDS:
            return 0
        name = table.name(row)
        has_words = frozenset() < self._words <= lemma_set(name)
        if not (has_words or (not self.kinds and cosine >= self.least)):
            return 0
        ours, theirs = polarity(self.text), polarity(name, bool(node and node.negated))
        return 0 if are_opposed(ours, theirs) else max(chance(cosine, self.least), 0.5)

    def _with_details(self, table: EventTable, found: dict[int, float]) -> dict[int, float]:
        """A detail may be in the words around an event, unless another event is named by it."""
        by_story: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for row in found:
            name, (named, placed) = lemma_set(table.name(row)), by_story[table.owners[row].id]
            if not (lacking := [each for each in self.details if not lemma_set(each) <= name]):
                named.append(row)
            elif all(_is_around(detail, name, table.context(row)) for detail in lacking):
                placed.append(row)
        return {row: found[row] for named, placed in by_story.values() for row in named or placed}


def _accompanied(
    table: EventTable, kinds: Sequence[Scores], found: dict[int, float], companion: Companion
) -> dict[int, float]:
    """The events whose story has one of the companion's kind, or which have its word nearby."""
    stories = {
        table.owners[row].id
        for row, own in enumerate(kinds)
        if table.happened[row] and not companion.family.isdisjoint(own)
    }
    return {
        row: score
        for row, score in found.items()
        if table.owners[row].id in stories
        or lemma_set(companion.word) <= lemma_set(table.context(row))
    }


def _is_around(detail: str, name: frozenset[str], context: str) -> bool:
    """If a text has "the north pump", then "the south pump" in it is another thing."""
    words = lemma_set(detail)
    is_another = not words.isdisjoint(name) and detail.casefold() in context.casefold()
    return not is_another and words <= lemma_set(context)
