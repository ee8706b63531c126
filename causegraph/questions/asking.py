"""Answer a question: its words go down once to matches and rows, and come up as an answer."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from causegraph.cypher.connection import Row
from causegraph.cypher.documents import Documents
from causegraph.cypher.vectors import check_node_model
from causegraph.models.embedding.sentences import Embedder
from causegraph.questions.chains import ChainSearch
from causegraph.questions.event_search import EventSearch, FoundEvents
from causegraph.questions.filtering import passing_documents
from causegraph.questions.summary import summarise
from causegraph.questions.trails import WalkRules
from causegraph.records.chains import Chain
from causegraph.records.filter import Filter
from causegraph.records.summaries import Summary

log = logging.getLogger(__name__)

_MANY = 6  # Documents. From this many, a summary says more than chains do.
_LACKS = {"why": "no cause of", "effects": "no effect of", "stops": "nothing that stopped"}


class Questions:
    """A question's `texts` are wordings of one event."""

    def __init__(self, documents: Documents, embed: Embedder) -> None:
        self._documents, self._database, self._embed = documents, documents.database, embed

    def find(self, texts: Sequence[str], only: Filter, every: bool = False) -> FoundEvents:
        check_node_model(self._database.properties(), self._embed.name)
        return EventSearch(self._database, self._embed).find(texts, only, every)

    def chains(self, texts: Sequence[str], rules: WalkRules, only: Filter) -> list[Chain]:
        return self._outward(self.find(texts, only), rules)

    def _outward(self, found: FoundEvents, rules: WalkRules) -> list[Chain]:
        chains = ChainSearch(self._database, rules, found).outward()
        is_against = rules.question == "why" and all(chain.sign < 0 for chain in chains)
        if found.events and (is_against or not chains):
            _tell_of_lack(_LACKS[rules.question], found, rules)
        return chains

    def summary(self, found: FoundEvents, rules: WalkRules) -> Summary:
        asked = defaultdict(set)
        for match in found.events:
            asked[match.document].add(match.key)
        stories = ((graph, asked[graph.id]) for graph in self._documents.graphs(sorted(asked)))
        summary = summarise(stories, rules, self._embed.array)
        return summary.model_copy(update={"exact": found.exact, "near": found.near_names()})

    def answer(
        self, texts: Sequence[str], rules: WalkRules, only: Filter, summary: bool | None
    ) -> Summary | list[Chain]:
        """If `summary` is None, the number of documents that tell of the event decides."""
        found = self.find(texts, only, every=summary is not False)
        if summary is None and len({match.document for match in found.events}) >= _MANY:
            summary = True
        return self.summary(found, rules) if summary else self._outward(found, rules)

    def between(self, source: str, target: str, rules: WalkRules, only: Filter) -> list[Chain]:
        if not (sources := self.find([source], replace(only, type=None))).events:
            return []
        targets = self.find([target], only)
        passed = passing_documents(only, self._database) if rules.across else None
        search = ChainSearch(self._database, rules, targets, None if passed is None else {*passed})
        if not (chains := search.back_to(sources)) and targets.events:
            _tell_of_lack(f'no chain from "{sources.events[0].name}" to', targets, rules)
        return chains

    def conflicts(self, min_confidence: float, only: Filter) -> list[Row]:
        passed = passing_documents(only, self._database)
        return self._database.read("conflicts", least_confidence=min_confidence, documents=passed)


def _tell_of_lack(lack: str, found: FoundEvents, rules: WalkRules) -> None:
    sure = f" with a confidence of {rules.min_confidence:g} or more" * (rules.min_confidence > 0)
    near = ", ".join(f'"{name}"' for name in found.near_names())
    others = f" Other events that are near it: {near}." * bool(near)
    log.info(f'The library holds {lack} "{found.events[0].name}"{sure}.{others}')
