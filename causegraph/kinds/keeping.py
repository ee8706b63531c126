"""Keep the stored kinds of a library true to its documents, its model and its user's edits."""

import logging
from collections.abc import Callable, Mapping, Sequence

from causegraph.cypher.connection import Row, Run
from causegraph.cypher.documents import Documents
from causegraph.cypher.graph_reading import trigger_of
from causegraph.cypher.keys import checksum, uid
from causegraph.cypher.kinds import Assignment, kind_rows, read_edits
from causegraph.kinds.discovery import Phrases, Stray, discover
from causegraph.kinds.events import EventTable
from causegraph.kinds.scheme import Scheme
from causegraph.models.kinds.model import KindModel
from causegraph.records.batching import chunks
from causegraph.records.kinds import Kind, KindEdit
from causegraph.records.story import Story

log = logging.getLogger(__name__)

_BATCH = 100
_ROWS = 2000


class KindKeeper:
    def __init__(self, documents: Documents, model: KindModel) -> None:
        self._documents, self._database, self.model = documents, documents.database, model
        self._schemes: dict[bool, tuple[object, Scheme]] = {}

    def _scheme(self, edits: Sequence[KindEdit], discovered: Sequence[Kind] = ()) -> Scheme:
        """One is kept, as reading the user's wordings takes a while."""
        key, slot = (edits, discovered), bool(discovered)
        if slot not in self._schemes or self._schemes[slot][0] != key:
            self._schemes[slot] = key, Scheme(self.model, edits, discovered)
        return self._schemes[slot][1]

    def assignment(self, stories: Sequence[Story], contents: Sequence[str]) -> Assignment:
        """The kinds of graphs that are about to be written."""
        scheme = self._scheme(read_edits(self._database.read))
        kinds = scheme.assign(EventTable(stories))
        return Assignment(stories, contents, kinds, scheme.tree, self.model.name, scheme.name)

    def settled(self, rediscover: bool = True) -> Scheme:
        """The library's kinds, once all that is stored agrees with them.

        Discovery reads every document. Unless `rediscover`, what it last found will serve.
        """
        library, edits = self._database.properties(), read_edits(self._database.read)
        state = checksum(
            self._scheme(edits).name, [edit.id for edit in edits], library.get("last_change")
        )
        is_enough = not rediscover and library.get("assigned_kinds") == self._scheme(edits).name
        if library and library.get("settled_kinds") != state and not is_enough:
            self._assign_again(self._scheme(edits))
            self._database.write(lambda run: self._finish(run, edits, state))
        stored = self._database.read("stored_kinds")
        return self._scheme(edits, [Kind(**row) for row in stored if row["source"] == "discovered"])

    def _assign_again(self, scheme: Scheme) -> None:
        """Each batch is committed, so an interrupted run keeps its work."""
        stale = self._database.read("stale_kinds", scheme=scheme.name, model=self.model.name)
        contents = {row["id"]: row["content"] for row in stale}
        if unread := [row["id"] for row in stale if not row["has_events"]]:
            log.info(
                f"Giving {len(unread):,} documents their kinds, once. It is safe to interrupt."
            )

        def write(stories: Sequence[Story]) -> None:
            self._database.write(self.assignment(stories, [contents[s.id] for s in stories]).write)

        for graphs in chunks(self._documents.graphs(unread), _BATCH):
            write(list(map(Story.of, graphs, self.model.events(graphs))))
        for stories in self._documents.stories(row["id"] for row in stale if row["has_events"]):
            write(stories)

    def _finish(self, run: Run, edits: Sequence[KindEdit], state: str) -> None:
        """Discover kinds anew, and give the stored kinds their present names and parents."""
        rows = run("nodes_of_no_kind")
        strays = (Stray(r["graph"], r["name"], trigger_of(r), r["negated"]) for r in rows)
        tree = self._scheme(edits, discover(strays, self.model)).tree
        found = [kind for kind in tree.values() if kind.source == "discovered"]
        in_use = {row["id"] for row in run("stored_kinds")} & tree.keys()
        run("write_kinds", rows=kind_rows(tree, in_use | {kind.id for kind in found}))
        for some in chunks(_changes(rows, Phrases(found).kind_of), _ROWS):
            run("write_discoveries", rows=some)
        run("delete_unused_kinds")
        run(
            "set_library",
            properties={"settled_kinds": state, "assigned_kinds": self._scheme(edits).name},
        )


def _changes(
    rows: Sequence[Row], kind_of: Callable[[str, bool], str | None]
) -> list[Mapping[str, str | None]]:
    kinds = (kind_of(row["name"], row["negated"]) for row in rows)
    return [
        {"node": row["uid"], "kind": kind and uid("kind", kind)}
        for row, kind in zip(rows, kinds, strict=True)
        if kind != row["kind"]
    ]
