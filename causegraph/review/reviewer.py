"""Correct a stored graph, and take corrections back."""

from collections.abc import Callable

from causegraph.cypher.connection import Row
from causegraph.cypher.documents import Documents
from causegraph.errors import NotFoundError
from causegraph.records.corrections import Action, Correction
from causegraph.records.graph import Graph
from causegraph.review.corrections import make_correction
from causegraph.review.replay import corrected, undone

Revise = Callable[[str, Callable[[Graph], Graph]], None]


class Reviewer:
    """`revise` stores a change to the graph of an id."""

    def __init__(self, documents: Documents, revise: Revise) -> None:
        self._documents, self._revise = documents, revise

    def correct(self, id: str, action: Action, target: str, name: str | None) -> Correction:
        made = []

        def change(graph: Graph) -> Graph:
            made.append(make_correction(graph, action, target, name))
            return corrected(graph, made[-1:])

        self._revise(self._documents.resolve(id), change)
        return made[-1]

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
