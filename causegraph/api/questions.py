"""Why something happened, what followed, and what stopped it."""

import logging

from causegraph.answers import Chain
from causegraph.api.connected import EMPTY, Connected
from causegraph.cypher import search
from causegraph.cypher.search import Match
from causegraph.cypher.walk import Limits, Walk

log = logging.getLogger(__name__)

Chains = list[Chain]


class Questions(Connected):
    def find(self, text: str) -> list[Match]:
        """The events and participants that a question may mean, closest first."""
        subject = search.subject(text)
        self._vectors.check_nodes(self._vectors.library)
        found = search.matches(self._connection, subject, self._embed([subject])[0])
        if not found:
            empty = not self.stats()["documents"]
            log.info(
                EMPTY if empty else f'Nothing in the library is close to "{text}". Try other words.'
            )
        return found

    def why(
        self,
        text: str,
        *,
        depth: int = 4,
        top: int = 10,
        min_confidence: float = 0,
        hypothetical: bool = False,
    ) -> Chains:
        """The chains, of up to `depth` links, that end at the event that `text` names.

        Links below `min_confidence` are not followed, nor proposals unless `hypothetical`.
        """
        walk = Walk(self._connection, Limits(depth, top, min_confidence, hypothetical), False)
        return _noted(walk.outward(found := self.find(text)), found, "no cause of")

    def effects(
        self,
        text: str,
        *,
        depth: int = 4,
        top: int = 10,
        min_confidence: float = 0,
        hypothetical: bool = False,
    ) -> Chains:
        """The chains that start at the event that `text` names. The options are those of `why`."""
        walk = Walk(self._connection, Limits(depth, top, min_confidence, hypothetical), True)
        return _noted(walk.outward(found := self.find(text)), found, "no effect of")

    def chains(
        self,
        source: str,
        target: str,
        *,
        depth: int = 6,
        top: int = 10,
        min_confidence: float = 0,
        hypothetical: bool = False,
    ) -> Chains:
        """The chains from one event to another in a document. The options are those of `why`."""
        walk = Walk(self._connection, Limits(depth, top, min_confidence, hypothetical), False)
        if not (sources := self.find(source)):
            return []
        chains = walk.between(sources, targets := self.find(target))
        return _noted(chains, targets, f'no chain from "{sources[0].name}" to')

    def stops(self, text: str, *, top: int = 10, min_confidence: float = 0) -> Chains:
        """What ended or prevented an event, failed to, or was only proposed: one link each."""
        walk = Walk(self._connection, Limits(1, top, min_confidence, True), False)
        return _noted(walk.blockers(found := self.find(text)), found, "nothing that stopped")


def _noted(chains: Chains, found: list[Match], lack: str) -> Chains:
    if found and not chains:
        log.info(f'The library holds {lack} "{found[0].name}", the closest match.')
    return chains
