"""Which stories are like this one, which schema it follows, and what it has yet to report."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from causegraph.api.schemas import Schemas
from causegraph.cypher.connection import Run
from causegraph.cypher.migrate import lock
from causegraph.cypher.rows import uid
from causegraph.cypher.schemas import replace_matches
from causegraph.cypher.shapes import full_shapes, nearest, read_shapes
from causegraph.errors import InputError
from causegraph.findings import FITS, Prediction, Resemblance
from causegraph.graph import Document, Graph
from causegraph.models.extractor import Extractor
from causegraph.schema import Instance
from causegraph.shape import METHODS, PART_OF, Shape

log = logging.getLogger(__name__)

Story = str | Document

_CANDIDATES = 50  # The index is approximate, and alignment reorders what it finds.
_BATCH = 200


class Comparison(Schemas):
    def _shape(self, story: Story, extractor: Extractor | None) -> Shape:
        self._prepare()
        if not isinstance(story, Document):
            return full_shapes(self._connection, [uid("graph", self._resolve(story)[0])])[0]
        graph = story if isinstance(story, Graph) else (extractor or self._extractor)([story])[0]
        return self._embed_graphs([graph])[0]

    def _matrix(self, ids: Sequence[str], by: str) -> Any:
        """A unit row for each document; for TF-IDF, a sparse one."""
        from causegraph.schemas.baselines import feather, tfidf

        if by == "tfidf":
            return tfidf(graph.told() for graph in self._graphs(ids))
        if by == "feather":
            return np.array([feather(shape) for shape in read_shapes(self._connection, ids)])
        shapes = read_shapes(self._connection, ids, [PART_OF[by]])
        nothing = np.zeros(self._embed.dimension, np.float32)
        return np.array([shape.whole.get(PART_OF[by], nothing) for shape in shapes])

    def similar(self, id: str, *, top: int = 10, by: str = "story") -> list[Resemblance]:
        """The other documents most like this one, by one of the `METHODS`."""
        from causegraph.schemas.ranking import explain, rank_stories

        check_method(by)
        story = self._shape(id, None)
        if by not in PART_OF:
            matrix = self._matrix(ids := self._all_ids(), by)
            own = matrix[ids.index(story.id)]
            scores = matrix @ (own.toarray()[0] if by == "tfidf" else own)
            best = [at for at in np.argsort(-scores, kind="stable") if ids[at] != story.id][:top]
            others = full_shapes(self._connection, [uid("graph", ids[at]) for at in best])
            return [
                explain(story, o, float(scores[at])) for o, at in zip(others, best, strict=True)
            ]
        if (vector := story.whole.get(PART_OF[by])) is None:
            log.info(f"No event was found in {story.id}, so it has no structure. Try --by text.")
            return []
        near = nearest(self._connection, f"graph_{PART_OF[by]}", vector, _CANDIDATES + 2 * top)
        others = [other for other in full_shapes(self._connection, near) if other.id != story.id]
        if not others:
            log.info("The library has no other document to compare it with.")
        return rank_stories(story, others, by)[:top]

    def _ranked_schemas(self, story: Shape, known: dict[str, Shape]) -> list[Resemblance]:
        """`known` keeps the schemas that have been read, by uid."""
        from causegraph.schemas.ranking import rank_schemas

        near = nearest(self._connection, "schema_story", story.whole["story"], _CANDIDATES)
        for shape in full_shapes(self._connection, [each for each in near if each not in known]):
            known[uid("schema", shape.id)] = shape
        return rank_schemas(story, [known[each] for each in near if each in known])

    def _fitting(self, story: Shape, top: int, min_score: float) -> list[Resemblance]:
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

        def work(run: Run) -> None:
            lock(run)
            replace_matches(run, found, matches)

        self._connection.write(work)

    def match(
        self,
        story: Story,
        *,
        top: int = 3,
        min_score: float = FITS,
        extractor: Extractor | None = None,
    ) -> list[Resemblance]:
        """The schemas that fit a document, best first. They replace its stored matches.

        Nothing is stored for a `Document` or a `Graph`, which need not be in the library.
        """
        fitting = self._fitting(shape := self._shape(story, extractor), top, min_score)
        if not isinstance(story, Document):
            self._store_matches({shape.id: fitting})
        return fitting

    def match_all(
        self,
        *,
        top: int = 3,
        min_score: float = FITS,
        progress: Callable[[int, int], None] = lambda done, of: None,
    ) -> dict[str, list[tuple[str, float]]]:
        """Match every document. Returns the ids and scores of each one's schemas."""
        self._prepare()
        ids = self._all_ids()
        scores: dict[str, list[tuple[str, float]]] = {}
        for found in self._matched(ids, top, min_score):
            self._store_matches(found)
            scores |= {id: [(each.id, each.score) for each in found[id]] for id in found}
            progress(len(scores), len(ids))
        return scores

    def _matched(
        self, ids: Sequence[str], top: int = 3, min_score: float = FITS
    ) -> Iterator[dict[str, list[Resemblance]]]:
        """The schemas that fit each document, a batch at a time."""
        known: dict[str, Shape] = {}
        for start in range(0, len(ids), _BATCH):
            uids = [uid("graph", id) for id in ids[start : start + _BATCH]]
            yield {
                story.id: _fit(self._ranked_schemas(story, known), top, min_score)
                for story in full_shapes(self._connection, uids)
            }

    def predict(
        self, story: Story, *, min_score: float = FITS, extractor: Extractor | None = None
    ) -> list[Prediction]:
        """The steps that the best fitting schema has and the story lacks. Nothing is stored."""
        from causegraph.schemas.prediction import predict

        shape = self._shape(story, extractor)
        own = f"{shape.id}:schema"
        for best in [each for each in self._fitting(shape, 2, min_score) if each.id != own][:1]:
            if not (steps := predict(self.schema(best.id), best)):
                log.info(f"The story reports every step of {best.id}.")
            return steps
        return []


def check_method(by: str) -> None:
    if by not in METHODS:
        raise InputError(f"There is no method {by}. Choose from {', '.join(METHODS)}.")


def _fit(ranked: Sequence[Resemblance], top: int, min_score: float) -> list[Resemblance]:
    return [each for each in ranked if each.score >= min_score][:top]
