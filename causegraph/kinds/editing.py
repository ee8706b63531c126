"""List a library's kinds, and change them. Each change is kept as an edit that can be undone."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from uuid import uuid4

from causegraph.cypher.connection import Row
from causegraph.cypher.documents import Documents
from causegraph.cypher.keys import uid
from causegraph.cypher.kinds import read_edits, write_edit
from causegraph.errors import InputError, NotFoundError
from causegraph.kinds.events import EventTable
from causegraph.kinds.keeping import KindKeeper
from causegraph.kinds.scheme import Scheme
from causegraph.loader.codebook import codebook_text, read_codebook
from causegraph.records.kinds import Kind, KindEdit, KindTree, Move, kind_id


def _find(tree: KindTree, name: str) -> Kind:
    if kind := tree.named(name):
        return kind
    close = get_close_matches(name[:100].casefold(), [*tree, *(k.name for k in tree.values())], 3)
    hint = f" Did you mean {' or '.join(dict.fromkeys(close))}?" if close else ""
    raise NotFoundError(f"There is no kind {name}.{hint} `causegraph kinds` lists them.")


def _changed(kind: Kind, **changes: object) -> Kind:
    """A discovered kind becomes the user's once it is edited, and is then kept."""
    source = "user" if kind.source == "discovered" else kind.source
    return kind.model_copy(update=changes | {"source": source})


def _adopted(*kinds: Kind) -> list[Kind]:
    return [_changed(kind) for kind in kinds if kind.source == "discovered"]


class KindEditor:
    """Wherever a kind is named, its id serves too."""

    def __init__(self, documents: Documents, keeper: KindKeeper) -> None:
        self._documents, self._database, self._keeper = documents, documents.database, keeper

    def list(self, every: bool = False) -> Sequence[Row]:
        """The kinds in use, or `every` one, each followed by those under it, commonest first."""
        tree = self._keeper.settled().tree
        counts = {row["id"]: row["documents"] for row in self._database.read("kind_counts")}

        def place(id: str) -> tuple[tuple[int, str], ...]:
            return tuple((-counts.get(above, 0), above) for above in tree.lineages[id][::-1])

        return [
            tree[id].model_dump(include={"id", "name", "parent", "source", "description"})
            | {"level": len(tree.lineages[id]) - 1, "documents": counts.get(id, 0)}
            for id in sorted(tree, key=place)
            if every or id in counts or tree[id].source == "user"
        ]

    def get(self, kind: str) -> Kind:
        return _find(self._keeper.settled().tree, kind)

    def members(self, kind: str) -> Sequence[Row]:
        """The events of a kind, and of those under it, surest first."""
        scheme = self._keeper.settled()
        family = scheme.tree.family([_find(scheme.tree, kind).id])
        ids = sorted(self._documents.candidates(family))

        def rows() -> Iterator[Row]:
            for table in map(EventTable, self._documents.stories(ids)):
                for row, own in enumerate(scheme.assign(table)):
                    for id in sorted(family.intersection(own)) if table.happened[row] else ():
                        yield {
                            "document": table.owners[row].id,
                            "node": (node := table.nodes[row]) and node.key,
                            "name": table.name(row),
                            "kind": id,
                            "score": own[id],
                            "quote": table.quote(row),
                        }

        # A word that is no node often repeats an event of its sentence, and is then left out.
        kept, told = [], set()
        for row in sorted(rows(), key=lambda row: (row["node"] is None, -row["score"])):
            if row["node"] or (row["document"], row["kind"], row["quote"]) not in told:
                told.add((row["document"], row["kind"], row["quote"]))
                kept.append(row)
        return kept

    def rename(self, kind: str, name: str) -> KindEdit:
        old, name = _find(tree := self._keeper.settled().tree, kind), " ".join(name.split())
        if not kind_id(name):
            raise InputError("A kind's name needs a word. Give one.")
        if (other := tree.named(name)) and other.id != old.id:
            raise InputError(
                f"{other.id} is called {other.name}. Choose another name, or merge them."
            )
        return self._save(f'rename "{old.name}" to "{name}"', [_changed(old, name=name)])

    def merge(self, kind: str, into: str) -> KindEdit:
        """`into` takes the events of `kind`, and the kinds under it."""
        tree = self._keeper.settled().tree
        gone, kept = _find(tree, kind), _find(tree, into)
        if gone.id == kept.id:
            raise InputError(f"Both are {kept.name}. Name two kinds.")
        above = gone.id in tree.lineages[kept.id]
        changes = {
            "includes": [*kept.includes, gone.id],
            "parent": (gone if above else kept).parent,
        }
        kinds = [*_adopted(gone), _changed(kept, **changes)]
        return self._save(f'merge "{gone.name}" into "{kept.name}"', kinds)

    def move(self, document: str, node: str, kind: str) -> KindEdit:
        """Give a node, and events like it in any document, this kind in place of its own."""
        target = _find(self._keeper.settled().tree, kind)
        table = EventTable(next(self._documents.stories([id := self._documents.resolve(document)])))
        rows = [
            row for row, each in enumerate(table.nodes) if each and node in (each.key, each.name)
        ]
        if not rows:
            raise NotFoundError(f"{id} has no node {node}. `causegraph show` gives their ids.")
        first, sentence = table.sentence(rows[0])[0], table.quote(rows[0])
        start, end = (min(max(at - first, 0), len(sentence)) for at in table.trigger(rows[0]))
        move = Move(
            kind=target.id, name=table.name(rows[0]), sentence=sentence, trigger=(start, end)
        )
        return self._save(f'move "{move.name}" to "{target.name}"', _adopted(target), move, id)

    def import_file(self, file: str | Path) -> KindEdit | None:
        """Add a codebook's kinds, and change those that the library has. None if none differs."""
        tree = self._keeper.settled().tree
        kinds = []
        for kind in read_codebook(Path(file), known=tree.values()):
            if not (old := tree.get(kind.id)):
                kinds.append(kind)
                continue
            given = kind.model_dump(exclude={"source"}, exclude_unset=True)
            if old.model_copy(update=given) != old:
                kinds.append(_changed(old, **given))
        if not kinds:
            return None
        parents = {kind.parent for kind in kinds} - {kind.id for kind in kinds}
        adopted = _adopted(*(kind for id, kind in tree.items() if id in parents))
        return self._save(f"import {len(kinds):,} from {Path(file).name}", [*adopted, *kinds])

    def export(self) -> str:
        """All the kinds, as a codebook. A node that was moved is an example of its kind."""
        scheme = self._keeper.settled()
        moves = [edit.move for edit in scheme.edits if edit.move]
        return codebook_text(
            kind.model_copy(update={"examples": list(dict.fromkeys([*kind.examples, *moved]))})
            for kind in scheme.tree.values()
            for moved in [[move.name for move in moves if move.kind == kind.id]]
        )

    def edits(self) -> Sequence[KindEdit]:
        """Oldest first."""
        return read_edits(self._database.read)

    def undo(self, edit: str = "last") -> KindEdit:
        """Take back an edit, by its id."""
        edits = self.edits()
        found = edits[-1:] if edit == "last" else [each for each in edits if each.id == edit]
        if not found:
            raise NotFoundError("There is no such edit. `causegraph kinds edits` lists them.")
        own = {kind.id for kind in found[0].kinds}
        for later in edits[edits.index(found[0]) + 1 :]:
            if own & {kind.id for kind in later.kinds}:
                raise InputError(
                    f"{later.id} changed that kind again ({later.description}). Undo it first."
                )
        Scheme(self._keeper.model, [each for each in edits if each != found[0]])
        self._database.change("delete_kind_edit", uid=uid("edit", found[0].id))
        self._keeper.settled()
        return found[0]

    def _save(
        self,
        description: str,
        kinds: Sequence[Kind],
        move: Move | None = None,
        document: str | None = None,
    ) -> KindEdit:
        edit = KindEdit(
            id=uuid4().hex[:8],
            description=description,
            kinds=[*kinds],
            move=move,
            document=document,
        )
        self._database.require()
        Scheme(self._keeper.model, [*self.edits(), edit])  # It refuses kinds that nest in a ring.
        self._database.write(lambda run: write_edit(run, edit))
        self._keeper.settled()
        return edit
