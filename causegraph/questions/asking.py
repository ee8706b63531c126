"""Answer a question: its words go down once to matches and rows, and come up as an answer."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from causegraph.cypher.connection import Row
from causegraph.cypher.documents import Documents
from causegraph.cypher.vectors import check_node_model
from causegraph.errors import EMPTY, InputError
from causegraph.kinds.keeping import KindKeeper
from causegraph.kinds.scheme import Assigned, Codebook
from causegraph.loader.codebook import read_codebook
from causegraph.models.embedding.sentences import Embedder
from causegraph.questions.bow_ties import CANDIDATES, bow_tie, witnesses
from causegraph.questions.cases import CaseSearch
from causegraph.questions.chains import ChainSearch
from causegraph.questions.event_search import EventSearch, FoundEvents, likely_in_both
from causegraph.questions.filtering import passing_documents
from causegraph.questions.reaching import Reach
from causegraph.questions.summary import Counting, Tally
from causegraph.questions.trails import Question, WalkRules
from causegraph.records.bow_ties import BowTie, Witness
from causegraph.records.chains import Chain
from causegraph.records.filter import Filter
from causegraph.records.summaries import Cases, Summary

log = logging.getLogger(__name__)

_MANY = 6  # Documents. From this many, a summary says more than chains do.
_LACKS = {"why": "no cause of", "effects": "no effect of", "stops": "nothing that stopped"}


class Questions:
    """A question's `texts` are wordings of one event."""

    def __init__(self, documents: Documents, embed: Embedder, kinds: KindKeeper) -> None:
        self._documents, self._database = documents, documents.database
        self._embed, self._kinds = embed, kinds

    def _search(self, texts: Sequence[str], only: Filter) -> CaseSearch:
        """Its `documents` are none at all if there is nothing to search, and then it says why."""
        check_node_model(self._database.properties(), self._embed.name)
        passed = passing_documents(only, self._database)
        if passed is None and not self._database.read("any_document"):
            log.info(EMPTY)
            passed = []
        return CaseSearch(self._documents, self._kinds.settled(), texts, only, passed)

    def _events(
        self, search: CaseSearch, every: bool = False, also_in: Sequence[str] = ()
    ) -> FoundEvents:
        if not search.readings:
            raise InputError('Chains need an event. Name one, such as "the town flooded".')
        if search.documents == []:
            return FoundEvents([], [])
        return EventSearch(self._database, self._embed, search).find(every, also_in)

    def find(self, texts: Sequence[str], only: Filter, every: bool = False) -> FoundEvents:
        return self._events(self._search(texts, only), every)

    def cases(self, texts: Sequence[str], only: Filter) -> Cases:
        if not (search := self._search(texts, only)).readings:
            raise InputError('Cases need an event. Name one, such as "a worker fell".')
        found = search.cases()
        if not (found.cases or found.mentions or search.documents == []):
            log.info(search.why_none())
        return found

    def documents(self, about: Sequence[str], only: Filter) -> list[str]:
        """The ids of those that pass `only` and are `about` an event. If none is, it says why."""
        if about:
            return sorted(case.id for case in self.cases(about, only).cases)
        if only.type or only.exclude:
            raise InputError(
                "An event's type and excluded words narrow an event. Name it in `about`."
            )
        check_node_model(self._database.properties(), self._embed.name)
        if (passed := passing_documents(only, self._database)) is not None:
            return sorted(passed)
        if not (ids := self._documents.ids()):
            log.info(EMPTY)
        return ids

    def chains(self, texts: Sequence[str], rules: WalkRules, only: Filter) -> list[Chain]:
        return self._outward(search := self._search(texts, only), self._events(search), rules)

    def _outward(self, search: CaseSearch, found: FoundEvents, rules: WalkRules) -> list[Chain]:
        """Before it says that the library has no answer, it looks at every case."""
        chains = ChainSearch(self._database, rules, found).outward()
        if not chains and found.events and found.exact and found.may_be_sample:
            found = self._events(search, every=True)
            chains = ChainSearch(self._database, rules, found).outward()
        is_against = rules.question == "why" and all(chain.sign < 0 for chain in chains)
        if found.events and (is_against or not chains):
            _tell_of_lack(_LACKS[rules.question], found, rules)
        return chains

    def summary(
        self, texts: Sequence[str], rules: WalkRules, only: Filter, counting: Counting
    ) -> Summary:
        """With no `texts`, it is of each document's own outcome."""
        if not texts and (only.type or only.exclude):
            raise InputError("An event's type and excluded words narrow an event. Name that event.")
        return self._count(self._search(texts, only), rules, counting)

    def bow_tie(
        self,
        texts: Sequence[str],
        rules: WalkRules,
        only: Filter,
        counting: Counting,
        events: Iterable[Assigned] | None = None,
        sides: Sequence[Question] = ("why", "stops", "effects"),
    ) -> BowTie:
        """Its bars are the summary that `rules` and `counting` ask for.

        `events` are those of the documents to count over, if they have been read already.
        """
        search = self._search(texts, only)
        asked = _tally(search, rules, replace(counting, by=None))
        tallies = {
            side: asked
            if side == rules.question
            else _tally(search, replace(rules, question=side), Counting())
            for side in sides
        }
        if events is None:
            events = search.scheme.assigned(self._documents.stories(search.candidates(), True))
        told: dict[str, Witness] = {}
        for batch in map(search.judged, events):
            told |= {each.document: each for each in witnesses(batch, not search.readings)}
            for tally in {asked, *tallies.values()}:
                tally.add(batch)
        bars = asked.summary(rules.top)
        bars.readings = search.described()
        return bow_tie(
            " or ".join(search.subjects) or "Each document's outcome",
            [told[id] for id in asked.cases()],
            {side: tally.summary(CANDIDATES) for side, tally in tallies.items()},
            rules.question,
            bars,
        )

    def _count(self, search: CaseSearch, rules: WalkRules, counting: Counting) -> Summary:
        tally = _tally(search, rules, counting)
        for batch in search.batches(search.candidates(), links=True):
            tally.add(batch)
        summary = tally.summary(rules.top)
        summary.readings = search.described()
        if search.readings and not tally and search.documents != []:
            summary.near = EventSearch(self._database, self._embed, search).nearest_names()
            log.info(search.why_none())
        return summary

    def answer(
        self,
        texts: Sequence[str],
        rules: WalkRules,
        only: Filter,
        summary: bool | None,
        counting: Counting,
    ) -> Summary | list[Chain]:
        """If `summary` is None, the number of documents that tell of the event decides."""
        if counting != Counting() and summary is False:
            raise InputError("`omissions`, `roots`, `by` and `codebook` are for a summary alone.")
        if summary or (summary is None and (counting != Counting() or not texts)):
            return self.summary(texts, rules, only, counting)
        found = self._events(search := self._search(texts, only))
        if summary is None and found.documents >= _MANY:
            return self._count(search, rules, counting)
        return self._outward(search, found, rules)

    def between(self, source: str, target: str, rules: WalkRules, only: Filter) -> list[Chain]:
        first = self._search([source], replace(only, type=None))
        if first.documents == []:
            return []
        last = self._search([target], only)
        shared = likely_in_both(first, last)
        if not (sources := self._events(first, also_in=shared)).events:
            return []
        targets = self._events(last, also_in=shared)
        passed = last.documents if rules.across else None
        search = ChainSearch(self._database, rules, targets, None if passed is None else {*passed})
        if not (chains := search.back_to(sources)) and targets.events:
            _tell_of_lack(f'no chain from "{sources.events[0].name}" to', targets, rules)
        return chains

    def conflicts(self, min_confidence: float, only: Filter) -> list[Row]:
        passed = passing_documents(only, self._database)
        return self._database.read("conflicts", least_confidence=min_confidence, documents=passed)


def _tally(search: CaseSearch, rules: WalkRules, counting: Counting) -> Tally:
    scheme, codebook = search.scheme, None
    if counting.codebook is not None:
        reader = scheme.reader.of_causes() if rules.question == "why" else scheme.reader
        codebook = Codebook(read_codebook(Path(counting.codebook)), reader)
    family = {id for reading in search.readings for id in reading.family}
    return Tally(Reach(rules, scheme.tree, family if search.readings else None), counting, codebook)


def _tell_of_lack(lack: str, found: FoundEvents, rules: WalkRules) -> None:
    sure = f" with a confidence of {rules.min_confidence:g} or more" * (rules.min_confidence > 0)
    near = ", ".join(f'"{name}"' for name in found.near_names())
    others = f" Other events that are near it: {near}." * bool(near)
    log.info(f'The library holds {lack} "{found.events[0].name}"{sure}.{others}')
