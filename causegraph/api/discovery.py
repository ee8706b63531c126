"""What recurs across the library: clusters, motifs and induced schemas."""

import logging
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from causegraph.api.comparison import Comparison, check_method
from causegraph.api.connected import several
from causegraph.cypher.connection import Run
from causegraph.cypher.migrate import lock
from causegraph.cypher.rows import uid
from causegraph.cypher.schemas import read_schemas
from causegraph.cypher.shapes import read_shapes
from causegraph.errors import EMPTY, InputError, NotFoundError
from causegraph.findings import SHAPES, Cluster, Motif, Occurrence
from causegraph.hierarchy import at_level
from causegraph.schema import Schema
from causegraph.shape import Shape

if TYPE_CHECKING:
    from causegraph.schemas.motifs import Found

log = logging.getLogger(__name__)

_ALIKE = 0.62


def _words(shape: Shape) -> str:
    return " ".join(node.name for node in shape.nodes) or shape.title or ""


class Discovery(Comparison):
    def cluster(self, k: int | None = None, *, by: str = "story", seed: int = 0) -> list[Cluster]:
        """Split the library into `k` clusters, or as many as suit it. They replace any others."""
        check_method(by)
        self._prepare()
        if not (ids := self._all_ids()):
            log.info(EMPTY)
            return []
        found = self._clustered(ids, k, by, seed)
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
            lock(run)
            run("write_clusters", rows=rows)
            run("refresh_clusters", uids=uids)

        self._connection.write(work)
        return self.clusters()

    def _clustered(
        self, ids: Sequence[str], k: int | None, by: str, seed: int
    ) -> list[tuple[Cluster, list[float]]]:
        """Each cluster, with how typical each of its members is."""
        from causegraph.schemas import clustering

        labels, typicality = clustering.cluster(self._matrix(ids, by), k, seed)
        names = clustering.names(map(_words, read_shapes(self._connection, ids)), labels)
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
        """The clusters that are stored, largest first."""
        return [Cluster(**row) for row in self._connection.read("clusters")]

    def _cluster(self, id: str | int) -> Cluster:
        for each in self.clusters():
            if str(id) in (each.id, each.name):
                return each
        raise NotFoundError(f"The library has no cluster {id}. `causegraph cluster` makes them.")

    def induce(
        self,
        ids: str | Iterable[str] = (),
        *,
        cluster: str | int | None = None,
        name: str | None = None,
        min_support: float = 0.03,
        steps: int = 12,
    ) -> Schema:
        """Store the consensus schema of some documents, or of a cluster.

        It has up to `steps` steps, and replaces an induced schema of the same name.
        """
        from causegraph.schemas import clustering, induction

        self._prepare()
        members = self._resolve(several(ids))
        if cluster is not None:
            chosen = self._cluster(cluster)
            members, name = members + chosen.members, name or chosen.name
        if not (members := sorted(set(members))):
            raise InputError("Name the documents to induce a schema from, or give --cluster.")
        if not name:
            words = map(_words, read_shapes(self._connection, members))
            [name] = clustering.names(words, [0] * len(members))
        id = "-".join(re.findall(r"\w+", name.casefold())) or name
        for held in read_schemas(self._connection.read, [id]):
            if held.source != "induced":
                raise InputError(f"There is already a schema {id}. Give another --name.")
        stories = read_shapes(self._connection, members, ["text"], vectors=True)
        schema = induction.induce(id, name, stories, self._embed.array, min_support, steps)
        self._store_schemas([schema])
        return self.schema(id)

    def motifs(
        self,
        pattern: str | None = None,
        *,
        by: str = "type",
        level: int | None = None,
        shapes: Sequence[str] = (),
        min_support: int = 2,
        sort: str = "support",
        top: int = 20,
        seed: int = 0,
    ) -> list[Motif]:
        """Patterns that recur over events' "type" at a `level`, or over groups of like "name".

        With a `pattern`, that motif alone, and then what its stars stand for.
        """
        from causegraph.schemas import groups, motifs, patterns

        if by not in ("type", "name") or sort not in ("support", "lift") or {*shapes} - {*SHAPES}:
            raise InputError(
                f"Give by as type or name, sort as support or lift, and shapes from {SHAPES}."
            )
        sought = patterns.Pattern(pattern, self._embed.array) if pattern is not None else None
        self._vectors.check_nodes(self._vectors.library)
        vectors = by == "name" or bool(sought and sought.needs_vectors)
        stream = read_shapes(self._connection, self._all_ids(), vectors=vectors)
        stream = sought.noting(stream) if sought else stream
        labels: list[str | None]
        if by == "name":
            stories = (names := groups.Names()).take(stream)
            grouped = names.grouped(self._embed.array, _ALIKE)
            labels = [grouped.name(grouped.of(node)) for s in stories for node in s.nodes]
        else:
            stories = [Shape(s.id, s.title, s.nodes, s.links) for s in stream]
            labels = [n.type and at_level(n.type, level) for s in stories for n in s.nodes]
        if sought:
            found = sought.search(stories, labels, min_support, seed)
        else:
            mined = motifs.mine(stories, labels, shapes or SHAPES[1:], min_support, seed)
            found = (each for each in mined if each.lift > 1)

        def rank(each: "Found") -> tuple[bool, float, float, str]:
            first, second = (each.support, each.lift)[:: 1 if sort == "support" else -1]
            return each.shape != "pattern", -first, -second, each.motif

        best = sorted(found, key=rank)[:top]
        if not best:
            lack = "No document has that motif. Try other words, or * for a term."
            hint = "No motif recurs. Try --by name, a lower --level, or --shape link."
            log.info(EMPTY if not stories else lack if sought else hint)
        return [self._with_quotes(each, stories) for each in best]

    def _with_quotes(self, found: "Found", stories: Sequence[Shape]) -> Motif:
        examples = []
        for at, links in found.examples:
            keys = [node.key for node in stories[at].nodes]
            for graph in self._graphs([stories[at].id]):
                edges = {(e.source, e.target, e.sign): e for e in graph.edges if e.is_fact}
                wanted = [(keys[a], keys[b], sign) for a, b, sign in links]
                examples.append(Occurrence.of(graph, [edges[e] for e in wanted if e in edges]))
        return Motif.model_validate(vars(found) | {"examples": examples})
