"""Find the nodes at which a question's chains start: the event's own, or else the nearest."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from causegraph.cypher.connection import Row
from causegraph.cypher.database import Database
from causegraph.cypher.keys import uid
from causegraph.cypher.rows import Vector
from causegraph.models.text.polarity import are_opposed, polarity
from causegraph.questions.cases import CaseSearch
from causegraph.questions.wording import lucene_query

log = logging.getLogger(__name__)

CLOSE = 0.5  # A node that scores less is noise.
_CANDIDATES, _ALL_BY_MEANING, _ALL_BY_WORDS = 300, 2000, 100_000
_CASES = 100  # Of each sort of candidate, unless every one is wanted.
_NEAR, _NEAR_BEST = 0.65, 0.12
_CLEAR = 0.75  # Of the score of a case.
_NAMES_SHOWN = 5
_STORY_WEIGHT = 0.2


@dataclass(frozen=True)
class Match:
    """A node that a question may mean. `score` is at most 1. `key` is its id in its graph.

    It is `sure` if it is the very event asked about, and not merely close to it. It `has_words`
    if the text tells it in all the question's words.
    """

    uid: str
    name: str
    score: float
    document: str
    title: str | None
    key: str = ""
    sure: bool = False
    has_words: bool = False


@dataclass
class FoundEvents:
    """`matches` has every node that is close to the question, closest first.

    `events` are those that are taken as the question. They are `exact` unless all are only near it.
    `documents` counts the cases that were seen, whether or not the event is a node in them.
    """

    matches: list[Match]
    events: list[Match]
    exact: bool = True
    documents: int = 0

    @property
    def may_be_sample(self) -> bool:
        return len(self.matches) >= _CASES

    def near_names(self) -> list[str]:
        """The closest events that were not taken."""
        taken = {match.name.casefold() for match in self.events}
        names = (match.name.casefold() for match in self.matches if match.score >= _NEAR)
        return [name for name in dict.fromkeys(names) if name not in taken][:_NAMES_SHOWN]


def _match(row: Row) -> Match:
    score = max(row["cosine"], 0.0)
    if row["by_words"]:
        score = 0.55 + 0.45 * score
    # Names are short; a story on the question's topic makes up for words that one lacks.
    score += _STORY_WEIGHT * max(row["story_cosine"], 0.0) * (1 - score)
    fields = {name: row[name] for name in ("uid", "name", "document", "title", "key")}
    return Match(**fields, score=round(score, 3), has_words=row["by_words"])


def likely_in_both(one: CaseSearch, other: CaseSearch) -> list[str]:
    """Documents that may tell of two events. In a large library, the closest to each seldom do."""
    shared = set(one.candidates(_ALL_BY_WORDS)).intersection(other.candidates(_ALL_BY_WORDS))
    by_words = sorted(
        shared, key=lambda id: (-(id in one.with_words) - (id in other.with_words), id)
    )
    return by_words[: 2 * _CASES]


class EventSearch:
    """Another event never stands in for one that the library has."""

    def __init__(
        self, database: Database, embed: Callable[[Sequence[str]], list[Vector]], cases: CaseSearch
    ) -> None:
        self._database, self._cases = database, cases
        texts = [reading.text for reading in cases.readings]
        self._wordings = list(zip(texts, embed(texts), strict=True))

    def find(self, every: bool = False, also_in: Collection[str] = ()) -> FoundEvents:
        """It weighs the closest nodes and those of the documents `also_in`, or `every` one."""
        cases = self._cases
        close = self._close(every := every or bool(cases.only.type))
        is_narrowed = every or cases.documents is not None
        ids = {match.document for match in close[: None if every else _CASES]}.union(also_in)
        ids.update(cases.candidates(_ALL_BY_WORDS if is_narrowed else _CASES))
        nodes: dict[tuple[str, str], float] = {}
        told, cases_seen = [], 0
        for batch in cases.batches(sorted(ids)):
            for story, _, asked in batch.told(averted=True):
                own = ((batch.table.nodes[row], score) for row, score in asked.items())
                nodes |= {(story.id, node.key): score for node, score in own if node}
                told += [story.id] * bool(asked)
                cases_seen += any(batch.table.happened[row] for row in asked)
        sure = list(self._named(sorted(nodes)))
        best = {m.uid: m for m in sorted([*sure, *close], key=lambda match: match.score)}
        # A few chains are shown, so they can do without an event that is doubtful on both counts.
        clear = [
            m for m in sure if nodes[m.document, m.key] >= _CLEAR or best[m.uid].score >= _NEAR
        ]
        chosen = {match.uid for match in clear or sure}
        worded = {match.uid for match in close if match.has_words}
        matches = [
            replace(m, sure=m.uid in chosen, has_words=m.uid in worded) for m in best.values()
        ]
        matches.sort(key=lambda match: (-match.score, match.uid))
        found = FoundEvents(matches, [match for match in matches if match.sure], True, cases_seen)
        if told and not sure:
            log.info(f"{told[0]} tells of {cases.question}, but no link was found there.")
        elif not matches:
            log.info(cases.why_none())
        elif not sure:
            near = [match for match in matches if match.score >= matches[0].score - _NEAR_BEST]
            found.events, found.exact = near, False
            others = {match.name.casefold() for match in near} - {near[0].name.casefold()}
            rest = f", and then {len(others):,} nearly as close" if others else ""
            log.info(
                f"The library has no event {cases.question}. This answer is about the nearest: "
                f'"{near[0].name}"{rest}.'
            )
        return found

    def nearest_names(self) -> list[str]:
        return FoundEvents(self._close(every=False), []).near_names()

    def _close(self, every: bool) -> list[Match]:
        """The nodes that are close to a wording but not opposite to it, closest first."""
        documents, close = self._cases.documents, []
        for text, vector in self._wordings:
            for row in self._database.read(
                "matching_nodes",
                vector=vector,
                words=lucene_query(text),
                limit=_ALL_BY_MEANING if every else _CANDIDATES,
                word_limit=_ALL_BY_WORDS if every or documents is not None else _CANDIDATES,
                graphs=None if documents is None else [uid("graph", id) for id in documents],
            ):
                is_opposite = are_opposed(polarity(text)[1:], polarity(row["name"])[1:])
                is_wanted = not is_opposite and self._cases.passes(row["name"], row["type"])
                if (match := _match(row)).score >= CLOSE and is_wanted:
                    close.append(match)
        return sorted(close, key=lambda match: (-match.score, match.uid))

    def _named(self, nodes: Sequence[tuple[str, str]]) -> Iterator[Match]:
        """The nodes of the event itself. They are close to the question, whatever their words."""
        pairs = [[uid("graph", document), key] for document, key in nodes]
        for _, vector in self._wordings if pairs else ():
            for row in self._database.read("named_nodes", nodes=pairs, vector=vector):
                match = _match(row)
                yield replace(match, score=round(CLOSE + (1 - CLOSE) * match.score**2, 3))
