"""Correct a stored graph, and take corrections back."""

from collections.abc import Callable, Sequence

from causegraph.cypher.connection import Row
from causegraph.cypher.documents import Documents
from causegraph.errors import NotFoundError
from causegraph.records.corrections import Correction, Request
from causegraph.records.graph import Graph
from causegraph.review.corrections import make_correction
from causegraph.review.replay import corrected, is_stale, undone

Revise = Callable[[str, Callable[[Graph], Graph]], None]


def _repeated(graph: Graph, new: Correction) -> Correction | None:
    """The correction that did the same to the same nodes, if the new one changes nothing."""
    if not (new.change and new.change.is_empty):
        return None
    asked = new.action, new.nodes, new.name, new.role
    same = (e for e in reversed(graph.corrections) if (e.action, e.nodes, e.name, e.role) == asked)
    return next((each for each in same if not is_stale(graph, each)), None)


class Reviewer:
    """`revise` stores a change to the graph of an id."""

    def __init__(self, documents: Documents, revise: Revise) -> None:
        self._documents, self._revise = documents, revise

    def correct(self, id: str, requests: Sequence[Request]) -> list[Correction]:
        """All are made or none. For one that is in force already, the earlier one is returned."""
        made: list[Correction] = []

        def change(graph: Graph) -> Graph:
            made.clear()
            for request in requests:
                after = corrected(graph, [make_correction(graph, request)])
                earlier = _repeated(graph, after.corrections[-1])
                made.append(earlier or after.corrections[-1])
                graph = graph if earlier else after
            return graph

        self._revise(self._documents.resolve(id), change)
        return made

    def corrections(self, id: str | None) -> list[Row]:
        wanted = id and self._documents.resolve(id)
        rows = self._documents.database.read("corrections")
        return [row for row in rows if not wanted or row["document"] == wanted]

    def undo(self, correction: str, id: str | None) -> Row:
        rows = self.corrections(id)
        is_last = correction == "last" and id
        if not (found := rows[-1:] if is_last else [r for r in rows if r["id"] == correction]):
            raise NotFoundError(
                f"There is no correction {correction}. The list of corrections has their ids, "
                'and "last" needs a document.'
            )
        self._revise(found[0]["document"], lambda graph: undone(graph, found[0]["id"]))
        return found[0]
