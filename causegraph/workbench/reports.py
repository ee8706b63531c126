"""Gather what an HTML report shows. Nothing is stored."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from causegraph.cypher.connection import Row
from causegraph.cypher.documents import Documents
from causegraph.errors import EMPTY, InputError
from causegraph.models.embedding.sentences import Embedder
from causegraph.questions.asking import Questions
from causegraph.questions.filtering import passing_documents
from causegraph.questions.summary import Counting
from causegraph.questions.trails import WalkRules
from causegraph.records.filter import Filter
from causegraph.records.schema_results import SHAPES, Cluster, Resemblance
from causegraph.schemas.catalogue import SchemaCatalogue
from causegraph.schemas.discovery import Discovery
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
    embed: Embedder
    questions: Questions
    catalogue: SchemaCatalogue
    matcher: SchemaMatcher
    discovery: Discovery

    def on_document(self, id: str) -> str:
        [graph] = self.documents.graphs([self.documents.resolve(id)])
        data = document_data(graph, next(self.matcher.fitting_schemas([graph.id]))[graph.id])
        names = public_names(self.documents.states([graph.id]).values())
        return page(graph.title or names[graph.id], [data], names)

    def on_library(self, about: Sequence[str], only: Filter) -> str:
        if not (everything := self.documents.ids()):
            raise InputError(EMPTY)
        if about:
            ids = sorted(case.id for case in self.questions.cases(about, only).cases)
        elif only.type or only.exclude:
            raise InputError(
                "An event's type and excluded words narrow an event. Name it in `about`."
            )
        else:
            passed = passing_documents(only, self.documents.database)
            ids = everything if passed is None else sorted(passed)
        if not ids:
            raise InputError("No document is left to report on. Change the event or the filters.")
        is_whole = not about and only == Filter()
        # A schema that was made from documents has their words, so a narrowed page leaves it out.
        made = {
            r["id"]
            for r in self.catalogue.schemas()
            if r["source"] == "induced" or r["abstraction"]
        }
        matches = {
            id: [each for each in fitting if is_whole or each.id not in made]
            for batch in self.matcher.fitting_schemas(ids)
            for id, fitting in batch.items()
        }
        causes = self.questions.commonest_causes(ids, _ROWS)
        summaries = list(self._summaries(about, only)) if about else []
        summaries.append(summary_data("Top causes", causes, "no cause found"))
        motifs = find_motifs(self.documents, self.embed, ids, by="name", shapes=SHAPES, top=_ROWS)
        library: Row = self._map(ids) | {
            "documents": len(ids),
            "scope": scope(about, only),
            "summaries": summaries,
            "motifs": [motif.model_dump() for motif in motifs],
            "schemas": _schema_rows(matches),
        }
        cited = [
            *(e["document"] for s in summaries for f in s["factors"] for e in f["evidence"]),
            *(example.document for motif in motifs for example in motif.examples),
            *(id for row in (*library["schemas"], *library["clusters"]) for id in row["members"]),
            *(() if about else ids),  # The page lists them all.
        ]
        graphs = self.documents.graphs(cited := list(dict.fromkeys(cited)))
        documents = within_budget(document_data(g, matches[g.id]) for g in graphs)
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
        clusters: list[Cluster] = self.discovery.clusters()
        if {id for each in clusters for id in each.members} != set(ids):
            clusters = [each for each, _ in self.discovery.clustered(ids, None, "story", 0)]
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


def _schema_rows(matches: dict[str, list[Resemblance]]) -> list[Row]:
    """Each document counts for its best schema."""
    followers = defaultdict(list)
    for id, fitting in matches.items():
        for best in fitting[:1]:
            followers[best.name].append((-best.score, id))
    rows: list[Row] = [
        {"name": name, "size": len(own), "members": [id for _, id in sorted(own)[:_MEMBERS]]}
        for name, own in followers.items()
    ]
    return sorted(rows, key=lambda row: -row["size"])[:_ROWS]
