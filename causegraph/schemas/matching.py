"""Which schemas a story follows, and what it has yet to report."""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import numpy as np

from causegraph.cypher.documents import Documents
from causegraph.cypher.keys import uid
from causegraph.cypher.schemas import read_instances, read_schemas, replace_matches
from causegraph.ingest.upkeep import Upkeep
from causegraph.ingest.writing import GraphWriter
from causegraph.kinds.scheme import Assigned
from causegraph.records.batching import chunks
from causegraph.records.graph import Graph
from causegraph.records.schema_results import FITS, MATCHES, Prediction, Resemblance
from causegraph.schemas.catalogue import SchemaCatalogue
from causegraph.schemas.following import Following
from causegraph.schemas.plots import Plot, PlotReader
from causegraph.schemas.prediction import best_guide, predict
from causegraph.schemas.scoring import Match, matches
from causegraph.schemas.templates import Template, template_of

log = logging.getLogger(__name__)

_CANDIDATES = 40  # Of the schemas that were not induced, a story is compared with the nearest.
_BATCH = 200


class _Shelf:
    """The library's schemas. Each is read when a story first comes near it."""

    def __init__(self, documents: Documents, reader: PlotReader) -> None:
        self._read, self.reader = documents.database.read, reader
        rows = self._read("schema_topics")
        self._topics = {row["id"]: np.array(row["topic"], np.float32) for row in rows}
        self._induced = [row["id"] for row in rows if row["is_induced"]]
        self._written = [row["id"] for row in rows if not row["is_induced"]]
        self._vectors = np.array([self._topics[id] for id in self._written])
        self._templates: dict[str, Template] = {}

    def templates(self, ids: Collection[str]) -> list[Template]:
        if new := [id for id in ids if id not in self._templates]:
            for schema in read_schemas(self._read, new, instances=False):
                topic = self._topics[schema.id]
                self._templates[schema.id] = template_of(schema, topic, self.reader)
        return [self._templates[id] for id in ids if id in self._templates]

    def matches(self, plot: Plot, also: Iterable[str] = (), least: float = 0) -> list[Match]:
        """Those that cannot score as much as `least` may be left out."""
        near = self._written
        if len(near) > _CANDIDATES and plot.topic is not None:
            near = [near[at] for at in np.argsort(-(self._vectors @ plot.topic))[:_CANDIDATES]]
        ids = dict.fromkeys([*self._induced, *near, *(id for id in also if id in self._topics)])
        return matches(plot, self.templates(ids), least)


class SchemaMatcher:
    """A story is the id of a stored document, or a graph that need not be in the library."""

    def __init__(
        self, documents: Documents, upkeep: Upkeep, writer: GraphWriter, catalogue: SchemaCatalogue
    ) -> None:
        self._documents, self._database, self._upkeep = documents, documents.database, upkeep
        self._writer, self._catalogue = writer, catalogue

    def _shelf(self) -> _Shelf:
        return _Shelf(self._documents, PlotReader(self._writer.kinds.settled(rediscover=False)))

    def _matches(self, story: str | Graph) -> tuple[Plot, list[Match]]:
        if isinstance(story, Graph):
            self._upkeep.prepare_schemas()
            topics = self._writer.embed.topics([story])
            [plot] = (shelf := self._shelf()).reader.of_graphs([story], topics)
        else:
            self._upkeep.prepare()
            ids = [self._documents.resolve(story)]
            [plot] = (shelf := self._shelf()).reader.stored(self._documents, ids, topics=True)
        return plot, shelf.matches(plot)

    def _store(self, found: Mapping[str, Sequence[Match]]) -> None:
        instances = [
            (each.id, each.casting.instance(each.score)) for own in found.values() for each in own
        ]
        self._database.write(lambda run: replace_matches(run, found, instances))

    def match(self, story: str | Graph, top: int, min_score: float) -> list[Resemblance]:
        plot, every = self._matches(story)
        if not (fitting := _fit(every, top, min_score)):
            _tell_of_none(every)
        if not isinstance(story, Graph):
            self._store({plot.story.id: fitting})
        return [each.explained() for each in fitting]

    def match_all(
        self,
        top: int,
        min_score: float,
        progress: Callable[[int, int], None],
        plots: Iterable[Plot] | None = None,
    ) -> dict[str, list[tuple[str, float]]]:
        """`plots` are those of the whole library, if they have been read already."""
        self._upkeep.prepare()
        scores: dict[str, list[tuple[str, float]]] = {}
        if not (ids := self._documents.ids()):
            return scores
        shelf = self._shelf()
        for some in chunks(plots or shelf.reader.stored(self._documents, ids, True), _BATCH):
            found = {
                p.story.id: _fit(shelf.matches(p, (), min_score), top, min_score) for p in some
            }
            self._store(found)
            scores |= {id: [(m.id, round(m.score, 3)) for m in own] for id, own in found.items()}
            progress(len(scores), len(ids))
        return scores

    def match_again(self, ids: Sequence[str]) -> None:
        """Line changed documents up anew with the schemas that they were matched to."""
        shelf = self._shelf()
        for plots in chunks(shelf.reader.stored(self._documents, ids, topics=True), _BATCH):
            ties = self._database.read("ties", uids=[uid("graph", p.story.id) for p in plots])
            held, found = {row["id"]: row["matches"] for row in ties}, {}
            for plot in plots:
                # A match that was asked for below the usual score is not held to it.
                id = plot.story.id
                least = {
                    match["id"]: FITS if match["score"] >= FITS else 0
                    for match in held.get(id, ())
                    if not match["founder"]
                }
                every = shelf.matches(plot, least) if least else []
                found[id] = [m for m in every if m.id in least and m.score >= least[m.id]]
                if lost := sorted(least.keys() - {each.id for each in found[id]}):
                    log.warning(f"{id} has changed, and no longer fits {', '.join(lost)}.")
            self._store(found)

    def following(self, id: str) -> Following:
        """One schema, with the documents that are stored as its matches."""
        schema, shelf = self._catalogue.schema(id), self._shelf()
        following = Following(shelf.templates([schema.id])[0], shelf.reader.parts)
        instances = {each.document: each for each in schema.instances}
        for plot in shelf.reader.stored(self._documents, instances):
            following.add(plot, instances[plot.story.id])
        return following

    def followings(self, events: Sequence[Assigned]) -> tuple[list[Following], bool]:
        """The schemas that some documents follow, and whether that is by their stored matches.

        If they have none, they are matched as `match_all` would, but nothing is stored.
        """
        shelf = self._shelf()
        ids = [story.id for table, _ in events for story in table.stories]
        stored = read_instances(self._database.read, ids)
        found: dict[str, Following] = {}
        for batch in events:
            for plot in shelf.reader.plots(self._documents, batch, topics=not stored):
                every = [] if stored else _fit(shelf.matches(plot, (), FITS), MATCHES, FITS)
                anew = {each.id: each.casting.instance(each.score) for each in every}
                for id, instance in stored.get(plot.story.id, anew).items():
                    if id not in found:
                        found[id] = Following(shelf.templates([id])[0], shelf.reader.parts)
                    found[id].add(plot, instance)
        return sorted(found.values(), key=lambda f: (-len(f.instances), f.schema.id)), bool(stored)

    def predict(self, story: str | Graph, min_score: float) -> list[Prediction]:
        plot, every = self._matches(story)
        sizes = {row["id"]: row["documents"] for row in self._catalogue.schemas()}
        if not (best := best_guide(plot, every, min_score, sizes)):
            _tell_of_none(every)
            return []
        if not (steps := predict(self._catalogue.schema(best.id), best)):
            log.info(f"The story reports every step of {best.id}.")
        return steps


def _fit(every: Sequence[Match], top: int, min_score: float) -> list[Match]:
    return [each for each in every if each.score >= min_score][:top]


def _tell_of_none(every: Sequence[Match]) -> None:
    closest = f" The closest is {every[0].id}, at {every[0].score:.2f}." if every else ""
    log.info(f"No schema fits.{closest}")
