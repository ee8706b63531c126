"""Which stories are like this one."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np

from causegraph.cypher.documents import Documents
from causegraph.cypher.keys import uid
from causegraph.cypher.signed_graphs import (
    nearest_uids,
    read_signed_graphs,
    read_vectors,
    read_with_vectors,
)
from causegraph.errors import InputError
from causegraph.kinds.keeping import KindKeeper
from causegraph.models.embedding.sentences import Embedder
from causegraph.records.schema_results import Resemblance
from causegraph.records.signed_graph import METHODS, PART_OF
from causegraph.schemas.baselines import feather, tfidf
from causegraph.schemas.plots import PlotReader
from causegraph.schemas.ranking import explain, rank_stories
from causegraph.schemas.sharing import shared_in_words

log = logging.getLogger(__name__)

_CANDIDATES = 50  # The index is approximate, and alignment reorders what it finds.


def check_method(by: str) -> None:
    if by not in METHODS:
        raise InputError(f"There is no method {by}. Choose from {', '.join(METHODS)}.")


def story_matrix(documents: Documents, ids: Sequence[str], by: str) -> Any:
    """A unit row for each document; for TF-IDF, a sparse one."""
    if by == "tfidf":
        return tfidf(graph.prose() for graph in documents.graphs(ids))
    if by == "feather":
        return np.array([feather(each) for each in read_signed_graphs(documents.database, ids)])
    vectors = read_vectors(documents.database, ids, PART_OF[by])
    nothing = np.zeros(Embedder.dimension, np.float32)
    return np.array([vectors.get(id, nothing) for id in ids])


def similar_stories(
    documents: Documents, kinds: KindKeeper, id: str, top: int, by: str
) -> list[Resemblance]:
    check_method(by)
    found = _nearest(documents, id := documents.resolve(id), top, by)
    story, *others = PlotReader(kinds.settled(rediscover=False)).stored(
        documents, [id, *(e.id for e in found)]
    )
    shared = {other.story.id: shared_in_words(story, other) for other in others}
    return [each.model_copy(update={"shared": shared.get(each.id, "")}) for each in found]


def _nearest(documents: Documents, id: str, top: int, by: str) -> list[Resemblance]:
    database = documents.database
    [story] = read_with_vectors(database, [uid("graph", id)])
    if by not in PART_OF:
        matrix = story_matrix(documents, ids := documents.ids(), by)
        own = matrix[ids.index(story.id)]
        scores = matrix @ (own.toarray()[0] if by == "tfidf" else own)
        best = [at for at in np.argsort(-scores, kind="stable") if ids[at] != story.id][:top]
        others = read_with_vectors(database, [uid("graph", ids[at]) for at in best])
        return [explain(story, o, float(scores[at])) for o, at in zip(others, best, strict=True)]
    if (vector := story.whole.get(PART_OF[by])) is None:
        log.info(f"No event was found in {story.id}, so it has no structure. Compare it by text.")
        return []
    near = nearest_uids(database, f"graph_{PART_OF[by]}", vector, _CANDIDATES + 2 * top)
    others = [other for other in read_with_vectors(database, near) if other.id != story.id]
    if not others:
        log.info("The library has no other document to compare it with.")
    return rank_stories(story, others, by)[:top]
