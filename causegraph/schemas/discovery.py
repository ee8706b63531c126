"""What recurs across the library: clusters and induced schemas."""

import logging
import re
from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np

from causegraph.cypher.connection import Run
from causegraph.cypher.documents import Documents
from causegraph.cypher.keys import uid
from causegraph.cypher.schemas import read_schemas
from causegraph.cypher.signed_graphs import read_signed_graphs
from causegraph.errors import EMPTY, InputError, NotFoundError
from causegraph.ingest.upkeep import Upkeep
from causegraph.ingest.writing import GraphWriter
from causegraph.records.schema import Schema
from causegraph.records.schema_results import Cluster
from causegraph.records.signed_graph import SignedGraph
from causegraph.schemas import clustering, induction
from causegraph.schemas.catalogue import SchemaCatalogue
from causegraph.schemas.similarity import check_method, story_matrix

log = logging.getLogger(__name__)


def _words(story: SignedGraph) -> str:
    return " ".join(node.name for node in story.nodes) or story.title or ""


class Discovery:
    def __init__(
        self, documents: Documents, upkeep: Upkeep, writer: GraphWriter, catalogue: SchemaCatalogue
    ) -> None:
        self._documents, self._database, self._upkeep = documents, documents.database, upkeep
        self._writer, self._catalogue = writer, catalogue

    def cluster(self, k: int | None, by: str, seed: int) -> list[Cluster]:
        check_method(by)
        self._upkeep.prepare()
        if not (ids := self._documents.ids()):
            log.info(EMPTY)
            return []
        found = self.clustered(ids, k, by, seed)
        uids = [uid("cluster", each.id) for each, _ in found]
        rows = [
            {
                "properties": {"uid": own, "id": each.id, "name": each.name, "method": by},
                "members": [
                    {"uid": uid("graph", id), "typicality": round(cosine, 4)}
                    for id, cosine in zip(each.members, cosines, strict=True)
                ],
            }
            for own, (each, cosines) in zip(uids, found, strict=True)
        ]

        def work(run: Run) -> None:
            run("write_clusters", rows=rows)
            run("refresh_clusters", uids=uids)

        self._database.write(work)
        return self.clusters()

    def clustered(
        self, ids: Sequence[str], k: int | None, by: str, seed: int
    ) -> list[tuple[Cluster, list[float]]]:
        """Each cluster, with how typical each of its members is."""
        labels, typicality = clustering.cluster(story_matrix(self._documents, ids, by), k, seed)
        names = clustering.names(map(_words, read_signed_graphs(self._database, ids)), labels)
        found = []
        for number, name in enumerate(names):
            rows = sorted(np.flatnonzero(labels == number).tolist(), key=lambda at: -typicality[at])
            members = [ids[at] for at in rows]
            cluster = Cluster(
                id=str(number + 1), name=name, size=len(rows), prototype=members[0], members=members
            )
            found.append((cluster, [typicality[at] for at in rows]))
        return found

    def clusters(self) -> list[Cluster]:
        self._database.catch_up()
        return [Cluster(**row) for row in self._database.read("clusters")]

    def _cluster(self, id: str | int) -> Cluster:
        for each in self.clusters():
            if str(id) in (each.id, each.name):
                return each
        raise NotFoundError(f"The library has no cluster {id}. `causegraph cluster` makes them.")

    def induce(
        self,
        ids: Iterable[str],
        cluster: str | int | None,
        name: str | None,
        min_support: float,
        steps: int,
    ) -> Schema:
        self._upkeep.prepare()
        members, is_named = self._documents.resolve_all(ids), bool(name)
        if cluster is not None:
            chosen = self._cluster(cluster)
            members, name = members + chosen.members, name or chosen.name
        if not (members := sorted(set(members))):
            raise InputError("Name the documents to induce a schema from, or give a `cluster`.")
        if not name:
            words = map(_words, read_signed_graphs(self._database, members))
            [name] = clustering.names(words, [0] * len(members))
        id = "-".join(re.findall(r"\w+", name.casefold())) or name
        if not is_named:  # A name that was made up must not replace a schema of other documents.
            ids = chain([id], (f"{id}-{number}" for number in count(2)))
            id = next(each for each in ids if self._is_free(each, members))
        for held in read_schemas(self._database.read, [id]):
            if held.source != "induced":
                raise InputError(f"There is already a schema {id}. Give another `name`.")
        stories = read_signed_graphs(self._database, members, ["text"], vectors=True)
        schema = induction.induce(
            id, name, stories, self._writer.embed.sentences.array, min_support, steps
        )
        self._writer.write_schemas([schema])
        return self._catalogue.schema(id)

    def _is_free(self, id: str, members: Sequence[str]) -> bool:
        return all(
            held.source == "induced"
            and {each.document for each in held.instances if each.founder} == set(members)
            for held in read_schemas(self._database.read, [id])
        )
