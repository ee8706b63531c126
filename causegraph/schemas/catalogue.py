"""The library's schemas, and the way back from one to the quotes behind it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from causegraph.cypher.connection import Row
from causegraph.cypher.documents import Documents
from causegraph.cypher.keys import uid
from causegraph.cypher.schemas import read_schemas
from causegraph.errors import NotFoundError
from causegraph.ingest.upkeep import Upkeep
from causegraph.kinds.keeping import KindKeeper
from causegraph.records.schema import Schema
from causegraph.records.schema_results import Occurrence, SchemaEvidence, Telling
from causegraph.records.story import StoryLink
from causegraph.schemas.plots import Event, Plot, PlotReader

T = TypeVar("T")


class SchemaCatalogue:
    def __init__(self, documents: Documents, upkeep: Upkeep, kinds: KindKeeper) -> None:
        self._kinds = kinds
        self._documents, self._database, self._upkeep = documents, documents.database, upkeep

    def schemas(self) -> list[Row]:
        self._upkeep.prepare_schemas()
        return self._database.read("schema_list")

    def schema(self, id: str) -> Schema:
        self._upkeep.prepare_schemas()
        if found := read_schemas(self._database.read, [id]):
            return found[0]
        named = [row["id"] for row in self.schemas() if row["name"].casefold() == id.casefold()]
        if len(named) == 1:
            return self.schema(named[0])
        raise NotFoundError(
            f"{id} could be {' or '.join(named)}. Give the id."
            if named
            else f"The library has no schema {id}. `causegraph schemas` shows the ids."
        )

    def export(self) -> Iterator[Schema]:
        self._database.catch_up()
        for row in self._database.read("schema_list"):
            if not row["abstraction"] and (row["source"] != "starter" or row["documents"]):
                yield from read_schemas(self._database.read, [row["id"]])

    def delete(self, ids: Iterable[str]) -> list[str]:
        self._database.create()
        found = [self.schema(id).id for id in ids]
        self._database.change("delete_schemas", uids=[uid("schema", id) for id in found])
        return found

    def evidence(self, id: str) -> SchemaEvidence:
        """As many entries as each step and link has support, the surest first."""
        schema, reader = self.schema(id), PlotReader(self._kinds.settled())
        cast = {instance.document: instance.steps() for instance in schema.instances}
        kinds = {step.id: reader.parts.tree.family(step.kinds) for step in schema.nodes}
        steps: dict[str, list[tuple[float, Telling]]] = {step.id: [] for step in schema.nodes}
        links: dict[tuple[str, str, str], list[tuple[float, Occurrence]]] = {
            (link.source, link.target, link.relation): [] for link in schema.edges
        }
        for plot in reader.stored(self._documents, cast):
            fits = {
                (key, step): _fit(event, kinds[step])
                for key, event in plot.events.items()
                for step in cast[plot.story.id].get(key, ())
            }
            for step, key in {
                step: key for key, step in sorted(fits, key=fits.__getitem__)
            }.items():
                name, quote = plot.events[key].node.name, plot.sentence(key)
                telling = Telling(document=plot.story.id, event=name, quote=quote)
                steps[step].append((fits[key, step], telling))
            for ends, (sureness, link) in _surest_links(plot, cast[plot.story.id], fits).items():
                if ends in links:
                    links[ends].append((sureness, Occurrence.of(plot.story, [link])))
        return SchemaEvidence(
            steps=list(map(_surest_first, steps.values())),
            links=list(map(_surest_first, links.values())),
        )


def _fit(event: Event, kinds: set[str]) -> float:
    return max((score for id, score in event.kinds.items() if id in kinds), default=0.5)


def _surest_links(
    plot: Plot, steps: Mapping[str, Sequence[str]], fits: Mapping[tuple[str, str], float]
) -> dict[tuple[str, str, str], tuple[float, StoryLink]]:
    found = (
        ((a, b, e.relation), (fits[e.source, a] * fits[e.target, b] * (e.confidence or 1), e))
        for e in plot.links
        for a in steps.get(e.source, ())
        for b in steps.get(e.target, ())
    )
    return dict(sorted(found, key=lambda pair: pair[1][0]))


def _surest_first(scored: Iterable[tuple[float, T]]) -> list[T]:
    return [each for _, each in sorted(scored, key=lambda pair: -pair[0])]
