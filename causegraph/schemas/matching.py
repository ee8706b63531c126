"""Which schema a story follows, and what it has yet to report."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence

from causegraph.cypher.documents import Documents
from causegraph.cypher.keys import uid
from causegraph.cypher.schemas import replace_matches
from causegraph.cypher.signed_graphs import nearest_uids, read_with_vectors
from causegraph.ingest.upkeep import Upkeep
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.records.batching import chunks
from causegraph.records.graph import Graph
from causegraph.records.schema import Instance
from causegraph.records.schema_results import FITS, Prediction, Resemblance
from causegraph.records.signed_graph import SignedGraph
from causegraph.schemas.catalogue import SchemaCatalogue
from causegraph.schemas.prediction import predict
from causegraph.schemas.ranking import rank_schemas

log = logging.getLogger(__name__)

_CANDIDATES = 50  # The index is approximate, and alignment reorders what it finds.
_BATCH = 200


class SchemaMatcher:
    """A story is the id of a stored document, or a graph that need not be in the library."""

    def __init__(
        self, documents: Documents, upkeep: Upkeep, embed: GraphEmbedder, catalogue: SchemaCatalogue
    ) -> None:
        self._documents, self._database, self._upkeep = documents, documents.database, upkeep
        self._embed, self._catalogue = embed, catalogue

    def _with_vectors(self, story: str | Graph) -> SignedGraph:
        if isinstance(story, Graph):
            self._upkeep.prepare_schemas()
            return self._embed([story])[0]
        self._upkeep.prepare()
        return read_with_vectors(self._database, [uid("graph", self._documents.resolve(story))])[0]

    def _ranked_schemas(
        self, story: SignedGraph, known: dict[str, SignedGraph]
    ) -> list[Resemblance]:
        """`known` keeps the schemas that have been read, by uid."""
        near = nearest_uids(self._database, "schema_story", story.whole["story"], _CANDIDATES)
        for signed in read_with_vectors(
            self._database, [each for each in near if each not in known]
        ):
            known[uid("schema", signed.id)] = signed
        return rank_schemas(story, [known[each] for each in near if each in known])

    def _fitting(self, story: SignedGraph, top: int, min_score: float) -> list[Resemblance]:
        ranked = self._ranked_schemas(story, {})
        if not (fitting := _fit(ranked, top, min_score)):
            closest = f" The closest is {ranked[0].id}, at {ranked[0].score:.2f}." if ranked else ""
            log.info(f"No schema fits.{closest}")
        return fitting

    def _store_matches(self, found: Mapping[str, Sequence[Resemblance]]) -> None:
        matches = [
            (
                each.id,
                Instance(
                    document=id,
                    score=each.score,
                    roles={pair.event_id: pair.role_id for pair in each.alignment},
                ),
            )
            for id, fitting in found.items()
            for each in fitting
        ]
        self._database.write(lambda run: replace_matches(run, found, matches))

    def match(self, story: str | Graph, top: int, min_score: float) -> list[Resemblance]:
        fitting = self._fitting(signed := self._with_vectors(story), top, min_score)
        if not isinstance(story, Graph):
            self._store_matches({signed.id: fitting})
        return fitting

    def match_all(
        self, top: int, min_score: float, progress: Callable[[int, int], None]
    ) -> dict[str, list[tuple[str, float]]]:
        self._upkeep.prepare()
        ids = self._documents.ids()
        scores: dict[str, list[tuple[str, float]]] = {}
        for found in self.fitting_schemas(ids, top, min_score):
            self._store_matches(found)
            scores |= {id: [(each.id, each.score) for each in found[id]] for id in found}
            progress(len(scores), len(ids))
        return scores

    def match_again(self, ids: Sequence[str]) -> None:
        """Line changed documents up anew with the schemas that they were matched to."""
        known: dict[str, SignedGraph] = {}
        for uids in chunks((uid("graph", id) for id in ids), _BATCH):
            held = {row["id"]: row["matches"] for row in self._database.read("ties", uids=uids)}
            found = {}
            for story in read_with_vectors(self._database, [uid("graph", id) for id in held]):
                # A match that was asked for below the usual score is not held to it.
                least = {
                    match["id"]: FITS if match["score"] >= FITS else 0
                    for match in held[story.id]
                    if not match["founder"]
                }
                ranked = self._ranked_schemas(story, known) if least else []
                found[story.id] = [r for r in ranked if r.id in least and r.score >= least[r.id]]
                if lost := sorted(least.keys() - {each.id for each in found[story.id]}):
                    log.warning(f"{story.id} has changed, and no longer fits {', '.join(lost)}.")
            self._store_matches(found)

    def fitting_schemas(
        self, ids: Sequence[str], top: int = 3, min_score: float = FITS
    ) -> Iterator[dict[str, list[Resemblance]]]:
        """The schemas that fit each document, a batch at a time."""
        known: dict[str, SignedGraph] = {}
        for uids in chunks((uid("graph", id) for id in ids), _BATCH):
            yield {
                story.id: _fit(self._ranked_schemas(story, known), top, min_score)
                for story in read_with_vectors(self._database, uids)
            }

    def predict(self, story: str | Graph, min_score: float) -> list[Prediction]:
        signed = self._with_vectors(story)
        own = f"{signed.id}:schema"
        for best in [each for each in self._fitting(signed, 2, min_score) if each.id != own][:1]:
            if not (steps := predict(self._catalogue.schema(best.id), best)):
                log.info(f"The story reports every step of {best.id}.")
            return steps
        return []


def _fit(ranked: Sequence[Resemblance], top: int, min_score: float) -> list[Resemblance]:
    return [each for each in ranked if each.score >= min_score][:top]
