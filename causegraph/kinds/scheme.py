"""A library's kinds: the model's catalogue, with the user's edits and what was discovered."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from causegraph.cypher.keys import checksum
from causegraph.cypher.kinds import Scores
from causegraph.kinds.discovery import Phrases
from causegraph.kinds.events import SHORT_TEXT, EventTable
from causegraph.kinds.question_reader import QuestionReader
from causegraph.kinds.reading import Reading, chance
from causegraph.loader.codebook import read_codebook
from causegraph.models.folder import model_file
from causegraph.models.kinds.model import CATALOGUE, OF_KIND, KindModel
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Mention, Node
from causegraph.records.kinds import NO_NODE, Kind, KindEdit, KindTree, Move
from causegraph.records.signed_graph import Array, unit
from causegraph.records.story import Story

_REVISION = 1  # Raise this when the same events would get other kinds.
# An event must be nearer if it is no node, as it then has no name to go by. So must one in a long
# text, whose many events each have a chance to put it under a wrong kind.
_NO_NODE_COST, _LONG_TEXT_COST = 0.03, 0.045
_LIKE_A_MOVE = 0.85  # The least cosine of an event with one that was moved.


class Assigned(NamedTuple):
    """Some stories' events, and the `kinds` of each."""

    table: EventTable
    kinds: list[Scores]


@cache
def catalogue(folder: Path) -> KindTree:
    return KindTree(read_codebook(model_file(folder, CATALOGUE), "catalogue"))


def _edited(
    kinds: Mapping[str, Kind], edits: Iterable[KindEdit]
) -> tuple[KindTree, dict[str, str]]:
    """The kinds that are left, and for each one that was merged away, the kind that now has it."""
    every = dict(kinds) | {kind.id: kind for edit in edits for kind in edit.kinds}
    holders = {id: kind.id for kind in every.values() for id in kind.includes}

    def holder(id: str) -> str:
        passed = {id}
        while id in holders and holders[id] not in passed:
            passed.add(id := holders[id])
        return id

    def placed(kind: Kind) -> Kind:
        """A kind that took in one above it goes where that one was."""
        parent = kind.parent
        for _ in every:
            if not (parent in every and holder(parent) == kind.id):
                break
            parent = every[parent].parent
        parent = holder(parent) if parent in every else None
        return kind if parent == kind.parent else kind.model_copy(update={"parent": parent})

    left = (placed(kind) for id, kind in every.items() if holder(id) == id)
    return KindTree(left), {id: holder(id) for id in holders}


class Scheme:
    def __init__(
        self, model: KindModel, edits: Sequence[KindEdit] = (), discovered: Sequence[Kind] = ()
    ) -> None:
        self.model, self.edits, self._taught = model, edits, catalogue(model.folder)
        own, self._holders = _edited(self._taught, edits)
        self._given = {kind.id: kind for edit in edits for kind in edit.kinds}
        self._discovered = [k for k in discovered if k.id not in own and k.id not in self._holders]
        self.tree = KindTree([*own.values(), *self._discovered]) if discovered else own

    def holder(self, id: str) -> str:
        """The kind that has this one's events, if it was merged away."""
        return self._holders.get(id, id)

    @cached_property
    def name(self) -> str:
        """Events keep their kinds while this stays the same. Renaming a kind does not change it."""
        rules = [
            [id, kind.parent, kind.includes, kind.phrases, self._wordings(kind)]
            for id, kind in sorted(self._given.items())
            if self._is_more_than_a_name(kind)
        ]
        moves = [edit.move.model_dump() for edit in self.edits if edit.move]
        return checksum(self.model.name, _REVISION, self._taught.lineages, rules, moves)[:16]

    def _is_more_than_a_name(self, kind: Kind) -> bool:
        taught = self._taught.get(kind.id)
        return not taught or kind.model_copy(update={"name": taught.name}) != taught

    def _wordings(self, kind: Kind) -> tuple[str, str, list[str]]:
        """What finds a kind's events, beside the model: the name that it first had, and so on."""
        if kind.id in self._taught or kind.phrases:
            return "", "", kind.examples
        first = next(k for edit in self.edits for k in edit.kinds if k.id == kind.id)
        return first.name, kind.description, kind.examples

    @cached_property
    def reader(self) -> QuestionReader:
        return QuestionReader(self.model, self.tree, [self.holder(id) for id in self._taught])

    @cached_property
    def _own_readings(self) -> dict[str, list[Reading]]:
        """They are read by the catalogue alone, so that no kind is defined by itself."""
        plain = Scheme(self.model) if self._given else self
        return {
            id: plain.reader.read_kind(*self._wordings(kind)) for id, kind in self._given.items()
        }

    @cached_property
    def _moves(self) -> list[tuple[str, Array]]:
        moves = [edit.move for edit in self.edits if edit.move]
        events = self.model.events(list(map(_as_graph, moves))) if moves else []
        return [
            (self.holder(move.kind), unit(own["vector"][own["node"] != NO_NODE][0].astype("f4")))
            for move, own in zip(moves, events, strict=True)
            if self.holder(move.kind) in self.tree
        ]

    @cached_property
    def _phrases(self) -> tuple[Phrases, Phrases]:
        return Phrases(self._given.values()), Phrases(self._discovered)

    def _taught_kinds(self, vectors: Array, costs: Array) -> list[Scores]:
        kinds: list[Scores] = [{} for _ in vectors]
        cosines, ids = vectors @ self.model.prototypes.T, list(self._taught)
        rows, columns = np.divmod(np.flatnonzero(cosines >= OF_KIND + costs[:, None]), len(ids))
        own = cosines[rows, columns] - costs[rows]
        found = zip(rows.tolist(), columns.tolist(), own.tolist(), strict=True)
        for row, column, cosine in found:
            kinds[row][ids[column]] = chance(cosine, OF_KIND)
        return kinds

    def assign(self, table: EventTable) -> list[Scores]:
        """The narrowest kinds of each event. They depend on no other document."""
        costs = [
            _NO_NODE_COST * (not node) + _LONG_TEXT_COST * (len(story.text) > SHORT_TEXT)
            for node, story in zip(table.nodes, table.owners, strict=True)
        ]
        taught = self._taught_kinds(table.vectors, np.array(costs, np.float32))
        kinds = [self._held(own) for own in taught] if self.edits else taught
        adopted, discovered = self._phrases
        self._add_by_phrases(adopted, table, kinds)
        for id, readings in self._own_readings.items():
            for row, score in matches_of(readings, table, taught).items():
                kinds[row].setdefault(self.holder(id), score)
        for id, vector in self._moves:
            [former] = self._taught_kinds(vector[None], np.zeros(1, np.float32))
            for row in np.flatnonzero((cosines := table.vectors @ vector) >= _LIKE_A_MOVE).tolist():
                # A like case keeps any kind that the moved event never had.
                others = {} if cosines[row] > 0.98 else self._held(taught[row], without=former)
                kinds[row] = others | {id: round(min(float(cosines[row]), 1), 3)}
        self._add_by_phrases(discovered, table, kinds)
        return [narrowest(own, self.tree) for own in kinds]

    def assigned(self, batches: Iterable[Sequence[Story]]) -> Iterator[Assigned]:
        return (Assigned(table, self.assign(table)) for table in map(EventTable, batches))

    def _held(self, own: Scores, without: Iterable[str] = ()) -> Scores:
        kept = sorted(own.keys() - without, key=own.__getitem__)
        return {self.holder(id): own[id] for id in kept}

    def _add_by_phrases(self, phrases: Phrases, table: EventTable, kinds: Sequence[Scores]) -> None:
        for node, own in zip(table.nodes, kinds, strict=True) if phrases else ():
            is_free = node and not own and not node.is_participant
            if node and is_free and (id := phrases.kind_of(node.name, node.negated)):
                own[self.holder(id)] = 1.0


def narrowest(own: Scores, tree: KindTree) -> Scores:
    if len(own) < 2:
        return own
    above = {each for id in own for each in tree.lineages[id][1:]}
    return {id: score for id, score in own.items() if id not in above}


def matches_of(
    readings: Iterable[Reading], table: EventTable, kinds: Sequence[Scores]
) -> dict[int, float]:
    """The best score of each event that any of the readings asks for."""
    found = (pair for reading in readings for pair in reading.matches(table, kinds).items())
    return dict(sorted(found, key=lambda pair: pair[1]))


def _as_graph(move: Move) -> Graph:
    mentions = [Mention(start=move.trigger[0], end=move.trigger[1])] if move.sentence else []
    node = Node(id="moved", kind="event", label=move.name, mentions=mentions)
    return Graph(id="moved", text=move.sentence, nodes=[node])


class Codebook:
    """The user's own categories, which a summary counts by in place of the library's kinds."""

    def __init__(self, kinds: Iterable[Kind], reader: QuestionReader) -> None:
        self.tree = KindTree(kinds)
        self.readings = {
            id: reader.read_kind(kind.name, kind.description, [*kind.examples, *kind.phrases])
            for id, kind in self.tree.items()
        }

    def assign(self, table: EventTable, kinds: Sequence[Scores]) -> list[Scores]:
        own: list[Scores] = [{} for _ in kinds]
        for id, readings in self.readings.items():
            for row, score in matches_of(readings, table, kinds).items():
                own[row][id] = score
        return own
