"""Gather what an HTML report shows. Nothing is stored."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from causegraph.api.discovery import Discovery
from causegraph.api.questions import Questions, Text
from causegraph.cypher.filters import Filter
from causegraph.errors import EMPTY, InputError
from causegraph.findings import SHAPES, Cluster, Resemblance

Row = dict[str, Any]

_ROWS = 15
_MEMBERS = 12


class Reports(Questions, Discovery):
    def report(self, id: str | None = None, *, about: Text = (), only: Filter | None = None) -> str:
        """A self-contained page on one document, or else on the library.

        With `about`, that opens with the causes and blockers of an event, narrowed by `only`.
        """
        from causegraph.workbench import report

        self._prepare()
        if id:
            [graph] = self._graphs(self._resolve(id))
            schemas = next(self._matched([graph.id]))[graph.id]
            return report.page(graph.title or graph.id, [report.document_data(graph, schemas)])
        if not (ids := self._all_ids()):
            raise InputError(EMPTY)
        matches = {id: fitting for batch in self._matched(ids) for id, fitting in batch.items()}
        summaries, stats = list(self._summaries(ids, about, only or Filter())), self.stats()
        motifs = self.motifs(by="name", shapes=SHAPES, top=_ROWS)
        library: Row = self._map(ids) | {
            "documents": len(ids),
            "links": stats["enables"] + stats["blocks"],
            "summaries": summaries,
            "motifs": [motif.model_dump() for motif in motifs],
            "schemas": _schema_rows(matches),
        }
        cited = [
            *(
                e["document"]
                for s in summaries
                for f in s["summary"]["factors"]
                for e in f["evidence"]
            ),
            *(example.document for motif in motifs for example in motif.examples),
            *(id for row in (*library["schemas"], *library["clusters"]) for id in row["members"]),
        ]
        graphs = self._graphs(list(dict.fromkeys([*cited, *ids])))
        documents = report.within_budget(report.document_data(g, matches[g.id]) for g in graphs)
        return report.page(
            "Causes in the library", sorted(documents, key=lambda d: d["id"]), library
        )

    def _summaries(self, ids: Sequence[str], about: Text, only: Filter) -> Iterator[Row]:
        from causegraph.schemas.summary import commonest_causes
        from causegraph.workbench.report import summary_data

        if about:
            name = about if isinstance(about, str) else " or ".join(about)
            why, stops = (self.summary(about, q, top=_ROWS, only=only) for q in ("why", "stops"))
            yield {
                "heading": f"Why: {name}",
                "summary": summary_data(why),
                "lack": "no cause found",
            }
            heading = f"What stood against it: {name}"
            yield {"heading": heading, "summary": summary_data(stops), "lack": "nothing found"}
        causes = commonest_causes(self._graphs(ids), self._embed.array, _ROWS)
        yield {"heading": "Top causes", "summary": summary_data(causes), "lack": "no cause found"}

    def _map(self, ids: Sequence[str]) -> Row:
        """The stored clusters if they cover the library, else new ones."""
        from causegraph.workbench.report import MAPPED, map_points

        clusters: list[Cluster] = self.clusters()
        if sum(each.size for each in clusters) != len(ids):
            clusters = [each for each, _ in self._clustered(ids, None, "story", 0)]
        number = {id: at for at, each in enumerate(clusters) for id in each.members}
        some = [ids[at] for at in sorted(np.random.default_rng(0).permutation(len(ids))[:MAPPED])]
        places = zip(some, map_points(self._matrix(some, "story")), strict=True)
        return {
            "clusters": [c.model_dump() | {"members": c.members[:_MEMBERS]} for c in clusters],
            "points": [{"id": id, "cluster": number[id], "at": at} for id, at in places],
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
