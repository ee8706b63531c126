"""Correct a document's graph, and take corrections back."""

from collections.abc import Iterator

import causegraph.corrections as corrections
from causegraph.api.connected import Connected
from causegraph.corrections import Action, Correction
from causegraph.cypher.connection import Row
from causegraph.errors import NotFoundError
from causegraph.graph import Graph
from causegraph.replay import corrected, undone


class Review(Connected):
    def correct(self, id: str, action: Action, target: str, name: str | None = None) -> Correction:
        """ "accept", "reject", "reverse" or "resign" a document's link, or "rename" its node.

        `target` is the id of the link, as in "n1:n2", or of the node. The correction is applied
        again to every later graph of the document.
        """
        self._prepare()
        made = []

        def change(graph: Graph) -> Graph:
            made.append(corrections.make(graph, action, target, name))
            return corrected(graph, [made[-1].model_dump()])

        self._store.revise(self._resolve(id)[0], change)
        return made[-1]

    def corrections(self, id: str | None = None) -> list[Row]:
        """Those of a document or of the whole library, oldest first."""
        wanted = self._resolve(id) if id else None
        rows = self._connection.read("corrections")
        return [row for row in rows if not wanted or row["document"] in wanted]

    def undo(self, correction: str, id: str | None = None) -> Row:
        """Take back a correction, by its id; "last" is the latest of the document `id`."""
        self._prepare()
        rows = self.corrections(id)
        found = (
            rows[-1:] if correction == "last" and id else [r for r in rows if r["id"] == correction]
        )
        if not found:
            raise NotFoundError(
                f"There is no correction {correction}. `causegraph review --list` shows the ids, "
                "and `last` needs a document."
            )
        self._store.revise(found[0]["document"], lambda graph: undone(graph, found[0]["id"]))
        return found[0]

    def corrected_graphs(self, id: str | None = None) -> Iterator[Graph]:
        """The documents that have corrections, as they now stand: data for `train`."""
        return self._graphs(list(dict.fromkeys(row["document"] for row in self.corrections(id))))
