"""Gather what an HTML report shows. Nothing is stored."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from causegraph.cypher.connection import Row
from causegraph.cypher.documents import Documents
from causegraph.cypher.keys import uid
from causegraph.errors import EMPTY, InputError
from causegraph.kinds.keeping import KindKeeper
from causegraph.questions.asking import Questions
from causegraph.questions.summary import Counting
from causegraph.questions.trails import WalkRules
from causegraph.records.filter import Filter
from causegraph.records.schema_results import Cluster
from causegraph.schemas.catalogue import SchemaCatalogue
from causegraph.schemas.clusters import Clusters
from causegraph.schemas.matching import SchemaMatcher
from causegraph.schemas.motif_search import find_motifs
from causegraph.schemas.similarity import story_matrix
from causegraph.workbench.page import (
    MAPPED,
    document_data,
    map_points,
    page,
    public_names,
    scope,
    summary_data,
    within_budget,
)

_ROWS = 15
_MEMBERS = 12


@dataclass
class Reports:
    documents: Documents
    kinds: KindKeeper
    questions: Questions
    catalogue: SchemaCatalogue
    matcher: SchemaMatcher
    clusters: Clusters

    def on_document(self, id: str) -> str:
        [graph] = self.documents.graphs([self.documents.resolve(id)])
        data = document_data(graph, next(self.matcher.fitting_schemas([graph.id]))[1])
        names = public_names(self.documents.states([graph.id]).values())
        return page(graph.title or names[graph.id], [data], names)

    def on_library(self, about: Sequence[str], only: Filter) -> str:
        if not self.documents.database.read("any_document"):
            raise InputError(EMPTY)
        if not (ids := self.questions.documents(about, only)):
            raise InputError("No document is left to report on. Change the event or the filters.")
        # A schema that was made from documents has their words, so a narrowed page leaves it out.
        hidden = {
            row["id"]
            for row in (self.catalogue.schemas() if about or only != Filter() else ())
            if row["source"] == "induced" or row["abstraction"]
        }
        causes = self.questions.commonest_causes(ids, _ROWS)
        summaries = list(self._summaries(about, only)) if about else []
        summaries.append(summary_data("Top causes", causes, "no cause found"))
        motifs = find_motifs(self.documents, self.kinds.settled(), ids, top=_ROWS)
        library: Row = self._map(ids) | {
            "documents": len(ids),
            "scope": scope(about, only),
            "summaries": summaries,
            "motifs": [motif.model_dump() for motif in motifs],
            **self._schemas(ids, hidden),
        }
        cited = [
            *(e["document"] for s in summaries for f in s["factors"] for e in f["evidence"]),
            *(example.document for motif in motifs for example in motif.examples),
            *(id for row in (*library["schemas"], *library["clusters"]) for id in row["members"]),
            *(() if about else ids),  # The page lists them all.
        ]
        graphs = self.documents.graphs(cited := list(dict.fromkeys(cited)))
        documents = within_budget(
            document_data(graph, [each for each in fitting if each.id not in hidden])
            for graph, (_, fitting) in zip(graphs, self.matcher.fitting_schemas(cited), strict=True)
        )
        names = public_names(self.documents.states(cited).values())
        documents.sort(key=lambda document: document["id"])
        return page("Causes in the library", documents, names, library)

    def _summaries(self, about: Sequence[str], only: Filter) -> Iterator[Row]:
        name = " or ".join(about)
        why, stops = (
            self.questions.summary(about, WalkRules(question, top=_ROWS), only, Counting())
            for question in ("why", "stops")
        )
        yield summary_data(f"Why: {name}", why, "no cause found")
        yield summary_data(f"What stood against it: {name}", stops, "nothing found")

    def _map(self, ids: Sequence[str]) -> Row:
        """The stored clusters if they are of just these documents, else new ones."""
        clusters: list[Cluster] = self.clusters.clusters()
        if {id for each in clusters for id in each.members} != set(ids):
            clusters = [each for each, _ in self.clusters.clustered(ids, None, "story", 0)]
        number = {id: at for at, each in enumerate(clusters) for id in each.members}
        some = [ids[at] for at in sorted(np.random.default_rng(0).permutation(len(ids))[:MAPPED])]
        places = zip(some, map_points(story_matrix(self.documents, some, "story")), strict=True)
        return {
            "clusters": [
                c.model_dump(exclude={"prototype"}) | {"members": c.members[:_MEMBERS]}
                for c in clusters
            ],
            "points": [{"document": id, "cluster": number[id], "at": at} for id, at in places],
        }

    def _schemas(self, ids: Sequence[str], hidden: Collection[str]) -> Row:
        """By the stored matches, which `schemas` and Cypher count too. If there are none, anew."""
        stored = self.documents.database.read("schema_matches", uids=[uid("graph", i) for i in ids])
        found = [(-row["score"], row["document"], row["id"], row["name"]) for row in stored] or [
            (-each.score, document, each.id, each.name)
            for document, fitting in self.matcher.fitting_schemas(ids)
            for each in fitting
        ]
        followers = defaultdict(list)
        for _, document, id, name in sorted(found):
            if id not in hidden:
                followers[id, name].append(document)
        largest = sorted(followers.items(), key=lambda pair: (-len(pair[1]), pair[0]))[:_ROWS]
        rows = [{"name": k[1], "size": len(own), "members": own[:_MEMBERS]} for k, own in largest]
        return {"schemas": rows, "matches_are_stored": bool(stored)}
