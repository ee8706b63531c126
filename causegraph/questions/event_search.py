"""Find the nodes that a question is about, by meaning and by words."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from causegraph.cypher.connection import Row
from causegraph.cypher.database import Database
from causegraph.cypher.keys import uid
from causegraph.cypher.rows import Vector
from causegraph.errors import EMPTY
from causegraph.models.text.polarity import are_opposed, polarity
from causegraph.models.text.words import (
    content,
    lemma,
    lemmas,
    names_person,
)
from causegraph.questions.filtering import passing_documents
from causegraph.questions.wording import (
    SAME_MEANING,
    Wording,
    is_the_event,
    lucene_query,
    subject,
    wordings,
)
from causegraph.records.filter import Filter

log = logging.getLogger(__name__)

CLOSE = 0.5  # A node that scores less is noise.
_CANDIDATES, _ALL_BY_MEANING, _ALL_BY_WORDS = 300, 2000, 100_000
_MOST_WORDS = 32
_SURE = 0.9
_NEAR_BEST = 0.12
_NAMES_SHOWN = 5
_STORY_WEIGHT = 0.2


@dataclass(frozen=True)
class Match:
    """A node that a question may mean. `score` is at most 1. `key` is its id in its graph.

    It is `sure` if it is the very event asked about, by its words, and not merely close to it.
    """

    uid: str
    name: str
    score: float
    document: str
    title: str | None
    key: str = ""
    sure: bool = False


@dataclass
class FoundEvents:
    """`matches` has every node that is close to the question, closest first.

    `events` are those that are taken as the question. They are `exact` unless all are only near it.
    """

    question: str
    matches: list[Match]
    events: list[Match]
    exact: bool = True

    def near_names(self) -> list[str]:
        """The closest events that were not taken."""
        taken = {match.name.casefold() for match in self.events}
        names = (match.name.casefold() for match in self.matches if match.score >= SAME_MEANING)
        return [name for name in dict.fromkeys(names) if name not in taken][:_NAMES_SHOWN]


class EventSearch:
    """Another event never stands in for one that the library has."""

    def __init__(self, database: Database, embed: Callable[[Sequence[str]], list[Vector]]) -> None:
        self._database, self._embed = database, embed

    def find(self, texts: Sequence[str], only: Filter, every: bool = False) -> FoundEvents:
        """`texts` are wordings of one event. It weighs the closest nodes, or `every` one."""
        asked = [wording for text in texts for wording in wordings(text)]
        question = " or ".join(f'"{subject(text)}"' for text in texts)
        if (documents := passing_documents(only, self._database)) == []:
            return FoundEvents(question, [], [])
        if not self._database.read("any_document"):
            log.info(EMPTY)
            return FoundEvents(question, [], [])
        close = [
            pair
            for wording, vector in zip(asked, self._embed([w.text for w in asked]), strict=True)
            for pair in self._close(wording, vector, documents, every or bool(only.type))
        ]
        kept = [(match, row) for match, row in close if _passes(row, only)]
        is_told = False
        if kept and len(kept) == len(close) and not any(match.sure for match, _ in kept):
            places = [p for text in texts for p in self._places_in_text(subject(text), documents)]
            kept = [(replace(m, sure=any(p.has_trigger(r) for p in places)), r) for m, r in kept]
            is_told = _is_told_apart(places, [row for _, row in kept])
        best = {m.uid: m for m in sorted((m for m, _ in kept), key=lambda m: (m.sure, m.score))}
        matches = sorted(best.values(), key=lambda match: (-match.score, match.uid))
        found = FoundEvents(question, matches, [match for match in matches if match.sure])
        if is_told:
            log.info(f"{places[0].document} tells of {question}, but no link was found there.")
        elif not matches:
            log.info(_why_none(question, only, len(close), documents))
        elif not found.events:
            near = [match for match in matches if match.score >= matches[0].score - _NEAR_BEST]
            found.events, found.exact = near, False
            others = {match.name.casefold() for match in near} - {near[0].name.casefold()}
            rest = f", and then {len(others):,} nearly as close" if others else ""
            log.info(
                f"The library has no event {question}. This answer is about the nearest: "
                f'"{near[0].name}"{rest}.'
            )
        return found

    def _close(
        self, wording: Wording, vector: Vector, documents: Sequence[str] | None, every: bool
    ) -> Iterator[tuple[Match, Row]]:
        """The nodes that are close to a text but not opposite to it."""
        text = wording.text
        for row in self._database.read(
            "matching_nodes",
            vector=vector,
            topic=wording.topic,
            words=lucene_query(text),
            limit=_ALL_BY_MEANING if every else _CANDIDATES,
            word_limit=_ALL_BY_WORDS if every or documents is not None else _CANDIDATES,
            graphs=None if documents is None else [uid("graph", id) for id in documents],
        ):
            if wording.topic and not row["by_words"]:
                continue
            score = max(row["cosine"], 0.0)
            if row["by_words"]:
                score = 0.55 + 0.45 * score
            # Names are short; a story on the question's topic makes up for words that one lacks.
            score += _STORY_WEIGHT * max(row["story_cosine"], 0.0) * (1 - score)
            sure = is_the_event(text, row)
            if sure and (wording.topic or names_person(text)):  # Who or what it was must not count.
                score = max(score, _SURE)
            if score >= CLOSE and not are_opposed(polarity(text)[1:], polarity(row["name"])[1:]):
                fields = {name: row[name] for name in ("uid", "name", "document", "title", "key")}
                yield Match(**fields, score=round(score, 3), sure=sure), row

    def _places_in_text(self, text: str, documents: Sequence[str] | None) -> Iterator["_Place"]:
        """Where texts have the question's words in a row. An event with no link is no node."""
        wanted = lemmas(text)[:_MOST_WORDS]
        words = f'"{" ".join(content(text)[:_MOST_WORDS])}"~{2 * len(wanted)}'
        rows = self._database.read("documents_with_words", words=words, documents=documents)
        for row in rows if wanted else []:
            found = [word for word in re.finditer(r"\w+", row["text"]) if content(word[0])]
            told = [lemma(word[0].casefold()) for word in found]
            for at in range(len(told)):
                if told[at : at + len(wanted)] == wanted:
                    yield _Place(row["id"], found[at].start(), found[at + len(wanted) - 1].end())


class _Place(NamedTuple):
    document: str
    start: int
    end: int

    def has_trigger(self, node: Row) -> bool:
        is_inside = any(self.start <= at < self.end for at in node["triggers"])
        return is_inside and node["document"] == self.document

    def touches(self, node: Row) -> bool:
        phrases = zip(node["phrase_starts"], node["phrase_ends"], strict=True)
        overlaps = any(start < self.end and self.start < end for start, end in phrases)
        return self.has_trigger(node) or (overlaps and node["document"] == self.document)


def _is_told_apart(places: Sequence[_Place], nodes: Iterable[Row]) -> bool:
    """Whether a text tells of the event, and none of the close nodes is what it means."""
    return bool(places) and not any(place.touches(node) for node in nodes for place in places)


def _passes(node: Row, only: Filter) -> bool:
    words = set(lemmas(node["name"]))
    is_excluded = any(set() < set(lemmas(each)) <= words for each in only.exclude)
    return only.takes_type(node["type"]) and not is_excluded


def _why_none(question: str, only: Filter, close: int, documents: Sequence[str] | None) -> str:
    if close:
        return f"The filters ({only}) leave none of the {close:,} events close to {question}."
    if documents:
        kept = f"The filters ({only}) keep {len(documents):,} documents"
        return f"{kept}, and none of them tells of {question}."
    return f"Nothing in the library is close to {question}. Try other words."
