"""The library's schemas, and the way back from one to the quotes behind it."""

from collections.abc import Iterable, Iterator

from causegraph.cypher.connection import Row
from causegraph.cypher.documents import Documents
from causegraph.cypher.keys import uid
from causegraph.cypher.schemas import read_schemas
from causegraph.errors import NotFoundError
from causegraph.ingest.upkeep import Upkeep
from causegraph.records.schema import Schema
from causegraph.records.schema_results import Occurrence


class SchemaCatalogue:
    def __init__(self, documents: Documents, upkeep: Upkeep) -> None:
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

    def evidence(self, id: str) -> list[list[Occurrence]]:
        schema = self.schema(id)
        roles = {instance.document: instance.roles for instance in schema.instances}
        found: dict[object, list[Occurrence]] = {
            (link.source, link.target, link.relation): [] for link in schema.edges
        }
        for graph in self._documents.graphs(list(roles)):
            role = roles[graph.id]
            for edge in graph.edges:
                key = role.get(edge.source), role.get(edge.target), edge.relation
                if edge.is_fact and key in found:
                    found[key].append(Occurrence.of(graph, [edge]))
        return list(found.values())
