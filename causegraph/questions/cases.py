"""Find the documents that tell of an event. Chains and summaries go by the same judgement."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from causegraph.cypher.documents import Documents
from causegraph.cypher.kinds import Scores
from causegraph.errors import InputError
from causegraph.kinds.events import EventTable, lemma_set
from causegraph.kinds.reading import Reading
from causegraph.kinds.scheme import Assigned, Scheme, matches_of
from causegraph.limits import QUESTION_PARTS
from causegraph.models.text.passage import split_sentences
from causegraph.models.text.words import impersonal, lemma
from causegraph.questions.wording import lucene_query, subject
from causegraph.records.filter import Filter
from causegraph.records.graph_parts import Span
from causegraph.records.quotes import bounded
from causegraph.records.story import Story
from causegraph.records.summaries import Case, Cases

_WORD = re.compile(r"\w+")
_STEM = 6  # Letters. A full-text index takes "electrocuted" for "electrocution".


@dataclass
class Batch:
    """Some documents' events, with their `kinds`, and the score of each that is `asked` about."""

    table: EventTable
    kinds: Sequence[Scores]
    asked: Mapping[int, float]

    def told(self, averted: bool = False) -> Iterator[tuple[Story, range, dict[int, float]]]:
        """Each story, its rows, and the scores of those that are asked about, best first."""
        table = self.table
        for story, rows in zip(table.stories, table.rows, strict=True):
            own = [row for row in rows if row in self.asked and (averted or table.happened[row])]
            # Where the text calls a node by the question's word, that node is asked about.
            named = {table.mentioned(row, rows): self.asked[row] for row in own}
            scores = {row: score for row, score in named.items() if row is not None}
            scores |= {row: self.asked[row] for row in own}
            yield story, rows, dict(sorted(scores.items(), key=self._rank))

    def _rank(self, scored: tuple[int, float]) -> tuple[bool, bool, bool, float]:
        node, is_mentioned = self.table.nodes[scored[0]], scored[0] not in self.asked
        return is_mentioned, not node, not (node and node.role == "outcome"), -scored[1]


class CaseSearch:
    """`texts` are wordings of one event. `documents` pass the filters; None is all of them."""

    def __init__(
        self,
        library: Documents,
        scheme: Scheme,
        texts: Sequence[str],
        only: Filter,
        documents: Sequence[str] | None,
    ) -> None:
        self._library, self.scheme, self.only, self.documents = library, scheme, only, documents
        self.subjects = list(map(subject, texts))
        self.question = " or ".join(f'"{text}"' for text in self.subjects)
        if len(re.findall(r"\bor\b|[;|]", self.question, re.IGNORECASE)) >= QUESTION_PARTS:
            raise InputError(f"A question may name {QUESTION_PARTS} events. Ask about fewer.")
        self.readings = [reading for text in self.subjects for reading in scheme.reader.read(text)]
        self._excluded = [words for words in map(lemma_set, only.exclude) if words]
        self.with_words: set[str] = set()
        self.filtered_out = 0

    def described(self) -> list[str]:
        return list(dict.fromkeys(map(self._describe, self.readings)))

    def _describe(self, reading: Reading) -> str:
        tree = self.scheme.tree
        kinds = " or ".join(tree[id].name for id in reading.kinds)
        more = [f'"{detail}"' for detail in reading.details]
        more += [tree[each.kind].name for each in reading.companions]
        if not kinds:
            return f'events like "{reading.text}"'
        return f"{kinds}, with {' and '.join(more)}" if more else kinds

    def candidates(self, limit: int | None = None) -> list[str]:
        """The documents that may be cases. With no `limit`, no case is missing from them."""
        if not self.readings or self.documents == []:
            return self._all()
        families = {
            id
            for each in self.readings
            if not (limit and (each.details or each.companions))
            for id in each.family
        }
        words = " OR ".join(f"({lucene_query(each.text)})" for each in self.readings)
        found = self._library.candidates(families, words, limit)
        self.with_words = {id for id, has_words in found.items() if has_words}
        if not (limit or all(each.kinds for each in self.readings)):
            return self._all()
        return sorted(found if self.documents is None else found.keys() & self.documents)

    def _all(self) -> list[str]:
        return sorted(self._library.ids() if self.documents is None else self.documents)

    def batches(self, ids: Iterable[str], links: bool = False) -> Iterator[Batch]:
        return map(self.judged, self.scheme.assigned(self._library.stories(ids, links)))

    def judged(self, events: Assigned) -> Batch:
        table, kinds = events
        found = matches_of(self.readings, table, kinds)
        kept = {row: score for row, score in found.items() if self._passes(table, row)}
        self.filtered_out += len(found) - len(kept)
        return Batch(table, kinds, kept)

    def _passes(self, table: EventTable, row: int) -> bool:
        return self.passes(table.name(row), (node := table.nodes[row]) and node.type)

    def passes(self, name: str, type: str | None) -> bool:
        is_excluded = any(words <= lemma_set(name) for words in self._excluded)
        return self.only.takes_type(type) and not is_excluded

    def why_none(self) -> str:
        if self.filtered_out:
            events = f"{self.filtered_out:,} events close to {self.question}"
            return f"The filters ({self.only}) leave none of the {events}."
        if self.documents:
            kept = f"The filters ({self.only}) keep {len(self.documents):,} documents"
            return f"{kept}, and none of them tells of {self.question}."
        return f"No document tells of {self.question}. Try other words."

    def cases(self) -> Cases:
        cases, mentions = [], []
        words = {word for each in self.readings for word in lemma_set(impersonal(each.text))}
        for batch in self.batches(self.candidates()):
            for story, _, asked in batch.told():
                if asked:
                    cases.append(_case(story, batch, asked))
                elif story.id in self.with_words:
                    mentions.append(_mention(story, words))
        cases.sort(key=lambda case: -(case.score or 0))
        return Cases(readings=self.described(), cases=cases, mentions=mentions)


def _case(story: Story, batch: Batch, asked: Mapping[int, float]) -> Case:
    table, best = batch.table, next(iter(asked))
    return Case(
        id=story.id,
        title=story.title,
        date=story.date,
        words=table.name(best),
        quote=table.quote(best) or table.name(best),
        pages=story.pages([table.sentence(best)[0]]),
        score=max(asked.values()),
        node=(node := table.nodes[best]) and node.key,
    )


def _mention(story: Story, words: Collection[str]) -> Case:
    """It is quoted by the sentence that has the most of the words."""
    stems = {word[:_STEM] for word in words}

    def inside(sentence: tuple[int, int]) -> dict[str, re.Match[str]]:
        own = {found[0].casefold(): found for found in _WORD.finditer(story.text, *sentence)}
        return {w: found for w, found in own.items() if stems & {w[:_STEM], lemma(w)[:_STEM]}}

    start, end = max(split_sentences(story.text), key=lambda s: len(inside(s)), default=(0, 0))
    own = list(inside((start, end)).values())
    [quote] = bounded(story.text, Span(start=start, end=end), [own[0].start() if own else start])
    return Case(
        id=story.id,
        title=story.title,
        date=story.date,
        words=" ".join(place[0] for place in own),
        quote=quote.of(story.text),
        pages=story.pages([quote.start]),
    )
