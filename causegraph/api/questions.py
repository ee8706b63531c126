"""Why something happened, what followed, and what stopped it."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from causegraph.answers import Chain, Summary
from causegraph.api.connected import Connected, several
from causegraph.cypher import search
from causegraph.cypher.connection import Row
from causegraph.cypher.filters import Filter
from causegraph.cypher.search import Match
from causegraph.cypher.walk import Limits, Walk
from causegraph.errors import EMPTY, InputError

if TYPE_CHECKING:
    from causegraph.schemas.summary import Question

log = logging.getLogger(__name__)

Chains = list[Chain]
Text = str | Sequence[str]

_ALL = Filter()
_NEAR_BEST = 0.05


class Questions(Connected):
    """A question's `text` names an event. Several texts are wordings of one event."""

    def find(self, text: Text, *, only: Filter = _ALL, every: bool = False) -> list[Match]:
        """The events and participants that a question may mean, closest first.

        They are the few hundred closest, unless `every`.
        """
        wordings = [wording for each in several(text) for wording in search.wordings(each)]
        self._vectors.check_nodes(self._vectors.library)
        documents = only.documents(self._connection)
        found = [
            match
            for each, vector in zip(wordings, self._embed([w.text for w in wordings]), strict=True)
            for match in search.matches(self._connection, each, vector, only, documents, every)
        ]
        best = {match.uid: match for match in sorted(found, key=lambda m: (m.sure, m.score))}
        if not best and not self._connection.read("any_document"):
            log.info(EMPTY)
        elif not best:
            where = "in the library" if only == _ALL else "that passes the filters"
            log.info(
                f'Nothing {where} is close to "{" or ".join(several(text))}". Try other words.'
            )
        return sorted(best.values(), key=lambda match: (-match.score, match.uid))

    def why(
        self,
        text: Text,
        *,
        depth: int = 4,
        top: int = 10,
        min_confidence: float = 0,
        hypothetical: bool = False,
        only: Filter = _ALL,
    ) -> Chains:
        """The chains, of up to `depth` links, that end at the event that `text` names.

        Links below `min_confidence` are not followed, nor proposals unless `hypothetical`.
        """
        walk = Walk(self._connection, Limits(depth, top, min_confidence, hypothetical), False)
        return _noted(walk.outward(found := self.find(text, only=only)), found, "no cause of")

    def effects(
        self,
        text: Text,
        *,
        depth: int = 4,
        top: int = 10,
        min_confidence: float = 0,
        hypothetical: bool = False,
        only: Filter = _ALL,
    ) -> Chains:
        """The chains that start at the event that `text` names. The options are those of `why`."""
        walk = Walk(self._connection, Limits(depth, top, min_confidence, hypothetical), True)
        return _noted(walk.outward(found := self.find(text, only=only)), found, "no effect of")

    def chains(
        self,
        source: str,
        target: str,
        *,
        depth: int = 6,
        top: int = 10,
        min_confidence: float = 0,
        hypothetical: bool = False,
        across: bool = False,
        only: Filter = _ALL,
    ) -> Chains:
        """The chains from one event to another. The options are those of `why`.

        If `across`, a chain may hop between documents, at a concept that they share.
        """
        documents = None
        if across:
            self._upgrade()
            passed = only.documents(self._connection)
            documents = None if passed is None else frozenset(passed)
        limits = Limits(depth, top, min_confidence, hypothetical, across, documents)
        if not (sources := self.find(source, only=replace(only, type=None))):
            return []
        targets = self.find(target, only=only)
        chains = Walk(self._connection, limits, False).between(sources, targets)
        return _noted(chains, targets, f'no chain from "{sources[0].name}" to')

    def stops(
        self, text: Text, *, top: int = 10, min_confidence: float = 0, only: Filter = _ALL
    ) -> Chains:
        """What ended or prevented an event, failed to, or was only proposed: one link each."""
        walk = Walk(self._connection, Limits(1, top, min_confidence, True), False)
        found = self.find(text, only=only)
        return _noted(walk.blockers(found), found, "nothing that stopped")

    def summary(
        self,
        text: Text,
        question: "Question" = "why",
        *,
        depth: int = 4,
        top: int = 10,
        min_confidence: float = 0,
        hypothetical: bool = False,
        only: Filter = _ALL,
    ) -> Summary:
        """Answer "why", "effects" or "stops" over all the documents that tell of an event."""
        from causegraph.schemas.summary import Reach, summarise

        if question not in ("why", "effects", "stops"):
            raise InputError(f"There is no question {question}. Ask why, effects or stops.")
        Limits(depth, top, min_confidence, hypothetical)  # Checks them.
        found, asked = self.find(text, only=only, every=True), defaultdict(set)
        closest = [match for match in found if match.score >= found[0].score - _NEAR_BEST]
        for match in [match for match in found if match.sure] or closest:
            asked[match.document].add(match.key)
        stories = ((graph, asked[graph.id]) for graph in self._graphs(sorted(asked)))
        reach = Reach(question, depth, min_confidence, hypothetical)
        return summarise(stories, reach, self._embed.array, top)

    def conflicts(self, *, min_confidence: float = 0, only: Filter = _ALL) -> list[Row]:
        """Each `cause` and `effect` that one document `enables` and another `blocks`."""
        self._upgrade()
        documents = only.documents(self._connection)
        return self._connection.read(
            "conflicts", least_confidence=min_confidence, documents=documents
        )

    @contextmanager
    def noting_queries(self) -> Iterator[list[tuple[str, dict[str, Any]]]]:
        """The name and parameters of each query that reads the library meanwhile."""
        self._connection.asked = []
        try:
            yield self._connection.asked
        finally:
            self._connection.asked = None


def _noted(chains: Chains, found: list[Match], lack: str) -> Chains:
    if found and not chains:
        log.info(f'The library holds {lack} "{found[0].name}", the closest match.')
    return chains
