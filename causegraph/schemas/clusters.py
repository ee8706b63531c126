"""Clusters of like stories."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from causegraph.cypher.connection import Run
from causegraph.cypher.documents import Documents
from causegraph.cypher.keys import uid
from causegraph.cypher.signed_graphs import read_words
from causegraph.errors import NotFoundError
from causegraph.ingest.upkeep import Upkeep
from causegraph.records.schema_results import Cluster
from causegraph.schemas import clustering
from causegraph.schemas.similarity import check_method, story_matrix


def name_in_words(documents: Documents, ids: Sequence[str]) -> str:
    return clustering.names(read_words(documents.database, ids), [0] * len(ids))[0]


class Clusters:
    def __init__(self, documents: Documents, upkeep: Upkeep) -> None:
        self._documents, self._database, self._upkeep = documents, documents.database, upkeep

    def cluster(self, ids: Sequence[str], k: int | None, by: str, seed: int) -> list[Cluster]:
        check_method(by)
        self._upkeep.prepare()
        if not ids:
            return []
        found = self.clustered(ids, story_matrix(self._documents, ids, by), k, seed)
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
        self, ids: Sequence[str], vectors: Any, k: int | None, seed: int
    ) -> list[tuple[Cluster, list[float]]]:
        """Each cluster, with how typical each of its members is."""
        labels, typicality = clustering.cluster(vectors, k, seed)
        names = clustering.names(read_words(self._database, ids), labels)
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

    def get(self, id: str | int) -> Cluster:
        for each in self.clusters():
            if str(id) in (each.id, each.name):
                return each
        raise NotFoundError(f"The library has no cluster {id}. `causegraph cluster` makes them.")
