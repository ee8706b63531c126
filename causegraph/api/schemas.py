"""The library's schemas, and the way back from one to the quotes behind it."""

from collections.abc import Iterable, Iterator

from causegraph.api.connected import Connected, several
from causegraph.cypher.connection import Row
from causegraph.cypher.migrate import lock
from causegraph.cypher.rows import uid
from causegraph.cypher.schemas import read_schemas
from causegraph.errors import NotFoundError
from causegraph.findings import Occurrence
from causegraph.schema import Schema


class Schemas(Connected):
    def schemas(self) -> list[Row]:
        """Each schema's id, name and source, and its numbers of steps, links and documents."""
        self._prepare()
        return self._connection.read("schema_list")

    def schema(self, id: str) -> Schema:
        """One schema, with its support and its documents. Its name serves as its id."""
        self._prepare()
        if found := read_schemas(self._connection.read, [id]):
            return found[0]
        named = [row["id"] for row in self.schemas() if row["name"].casefold() == id.casefold()]
        if len(named) == 1:
            return self.schema(named[0])
        raise NotFoundError(
            f"{id} could be {' or '.join(named)}. Give the id."
            if named
            else f"The library has no schema {id}. `causegraph schemas` shows the ids."
        )

    def export_schemas(self) -> Iterator[Schema]:
        """The schemas that a new library would not get back from the documents alone."""
        for row in self._connection.read("schema_list"):
            if not row["abstraction"] and (row["source"] != "starter" or row["documents"]):
                yield from read_schemas(self._connection.read, [row["id"]])

    def delete_schemas(self, ids: str | Iterable[str]) -> list[str]:
        """Remove schemas and their matches. If any is unknown, none is removed."""
        found = [self.schema(id).id for id in several(ids)]
        uids = [uid("schema", id) for id in found]
        self._connection.write(lambda run: (lock(run), run("delete_schemas", uids=uids)))
        return found

    def schema_evidence(self, id: str) -> list[list[Occurrence]]:
        """For each link of a schema, in order, the documents' own links that support it."""
        schema = self.schema(id)
        roles = {instance.document: instance.roles for instance in schema.instances}
        found: dict[object, list[Occurrence]] = {
            (link.source, link.target, link.relation): [] for link in schema.edges
        }
        for graph in self._graphs(list(roles)):
            role = roles[graph.id]
            for edge in graph.edges:
                key = role.get(edge.source), role.get(edge.target), edge.relation
                if edge.is_fact and key in found:
                    found[key].append(Occurrence.of(graph, [edge]))
        return list(found.values())
