"""Induce schemas from a library's documents, and store them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from causegraph.cypher.documents import Documents
from causegraph.cypher.schemas import read_schemas
from causegraph.errors import EMPTY, InputError
from causegraph.ingest.upkeep import Upkeep
from causegraph.ingest.writing import GraphWriter
from causegraph.kinds.reading import Reading
from causegraph.records.kinds import kind_id
from causegraph.records.schema import Schema
from causegraph.records.schema_results import FITS, MATCHES, SchemaSet
from causegraph.schemas.catalogue import SchemaCatalogue
from causegraph.schemas.clusters import name_in_words
from causegraph.schemas.families import families, shared_outcome
from causegraph.schemas.induction import Brief, induce
from causegraph.schemas.matching import SchemaMatcher
from causegraph.schemas.plots import PlotReader


def _ids(name: str) -> Iterator[str]:
    id = kind_id(name) or name
    return (id if number == 1 else f"{id}-{number}" for number in count(1))


@dataclass
class Inducer:
    documents: Documents
    upkeep: Upkeep
    writer: GraphWriter
    catalogue: SchemaCatalogue
    matcher: SchemaMatcher

    def induce(
        self,
        ids: Sequence[str],
        about: Sequence[str],
        name: str | None,
        min_support: float,
        steps: int,
    ) -> Schema:
        """Its outcome is the event that it is `about`, or else the one that the documents share."""
        self.upkeep.prepare()
        reader = PlotReader(self.writer.kinds.settled())
        plots = list(reader.stored(self.documents, ids, topics=True))
        readings: list[Reading] = [r for text in about for r in reader.scheme.reader.read(text)]
        outcome = list(dict.fromkeys(id for each in readings for id in each.kinds))
        outcome = outcome or shared_outcome(plots)
        # "A fall from a ladder" is a fall that requires a ladder.
        companions = [each.kind for each in readings[0].companions] if len(readings) == 1 else []
        requires = [id for id in companions if id in reader.parts.hazards]
        title = name or " or ".join(about or [reader.scheme.tree[id].name for id in outcome])
        title = title or name_in_words(self.documents, ids)
        # A name that was made up must not replace a schema of other documents.
        id = next(each for each in _ids(title) if name or self._is_free(each, ids))
        for held in read_schemas(self.documents.database.read, [id], instances=False):
            if held.source != "induced":
                raise InputError(f"There is already a schema {id}. Give another `name`.")
        brief = Brief(id, title, outcome, requires, min_support, steps)
        self.writer.write_schemas([induce(plots, brief, reader)])
        return self.catalogue.schema(id)

    def _is_free(self, id: str, members: Sequence[str]) -> bool:
        return all(
            held.source == "induced"
            and not held.family
            and {each.document for each in held.instances if each.founder} == set(members)
            for held in read_schemas(self.documents.database.read, [id])
        )

    def induce_all(
        self, min_support: float, steps: int, progress: Callable[[int, int], None]
    ) -> SchemaSet:
        """The new set takes the place of the last one, and of no other schema."""
        self.upkeep.prepare()
        if not (ids := self.documents.ids()):
            raise InputError(EMPTY)
        reader = PlotReader(self.writer.kinds.settled())
        plots, tree = list(reader.stored(self.documents, ids, topics=True)), reader.scheme.tree
        held = self.catalogue.schemas()
        taken, schemas = {row["id"] for row in held if not row["family"]}, []
        for outcome, cause, members in families(plots):
            causes = [cause] if cause else []
            name = ": ".join(tree[id].name for id in (outcome, *causes))
            taken.add(
                id := next(each for each in _ids(" ".join([outcome, *causes])) if each not in taken)
            )
            brief = Brief(id, name, [outcome], causes, min_support, steps, is_family=True)
            schemas.append(induce(members, brief, reader))
        self.writer.write_schemas(schemas)
        new = {schema.id for schema in schemas}
        self.catalogue.delete(row["id"] for row in held if row["family"] and row["id"] not in new)
        self.matcher.match_all(MATCHES, FITS, progress, plots)
        stored = read_schemas(self.documents.database.read, [schema.id for schema in schemas])
        matched = {instance.document for schema in stored for instance in schema.instances}
        return SchemaSet(
            schemas=sorted(stored, key=lambda schema: (-len(schema.instances), schema.id)),
            documents=len(ids),
            unmatched=[id for id in ids if id not in matched],
        )
