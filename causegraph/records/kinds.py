"""Kinds: named, nested classes of events, and the events of a document as they are compared."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict

from causegraph.errors import InputError
from causegraph.records.base import Id, Record, Text

Part = Literal["cause", "omission", "harm", "response"]
KindSource = Literal["catalogue", "discovered", "user"]

DIMENSIONS = 128
NO_NODE = -1
# An event is a node, at its position in its graph, or else words of the text that are no node.
# Those may be a further mention of the node at `mention_of`.
# `start` and `end` are its trigger's offsets. `happened` is false if it is only feared or averted.
EVENT = np.dtype(
    [
        *(
            (name, "<i4")
            for name in ("node", "mention_of", "start", "end", "quote_start", "quote_end")
        ),
        ("happened", "?"),
        ("vector", "i1", DIMENSIONS),
    ]
)
Events = NDArray[np.void]


def packed_vectors(vectors: NDArray[Any]) -> NDArray[np.int8]:
    """Each row in 8 bits. Only its direction is kept."""
    largest = np.abs(vectors).max(-1, keepdims=True, initial=1e-9)
    return np.rint(vectors * (127 / largest)).astype(np.int8)


def kind_id(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.casefold()))


class Kind(Record):
    """A class of events, states or omissions. `part` is the part that it usually has in a story.

    It `includes` the kinds that were merged into it. A kind that was discovered has `phrases`: it
    takes the events of no other kind whose names have all the words of one of those.
    """

    model_config = ConfigDict(extra="forbid")

    id: Id
    name: Id
    description: Text = ""
    examples: list[Text] = []
    parent: Text | None = None
    part: Part | None = None
    includes: list[Text] = []
    phrases: list[Text] = []
    source: KindSource = "catalogue"


class Move(Record):
    """An event, by its `name` and its `sentence`, that belongs to `kind` and to no other."""

    kind: Id
    name: Text
    sentence: Text
    trigger: tuple[int, int]


class KindEdit(Record):
    """One change by the user: `kinds` that are added or replaced, and perhaps a `move`."""

    id: Id
    description: Text
    kinds: list[Kind] = []
    move: Move | None = None
    document: Text | None = None


class KindTree(Mapping[str, Kind]):
    """Kinds by their ids, in order."""

    def __init__(self, kinds: Iterable[Kind]) -> None:
        self._kinds = {kind.id: kind for kind in kinds}
        self.lineages = {id: self._lineage(id) for id in self._kinds}
        self._families = defaultdict(list)
        for id, lineage in self.lineages.items():
            for above in lineage:
                self._families[above].append(id)

    def _lineage(self, id: str) -> list[str]:
        lineage = [id]
        while parent := self._kinds[lineage[-1]].parent:
            if parent not in self._kinds:
                raise InputError(f"{lineage[-1]} has the parent {parent}, which is no kind; add it")
            if parent in lineage:
                raise InputError(f"{parent} would be a kind of itself; change a parent")
            lineage.append(parent)
        return lineage

    def __getitem__(self, id: str) -> Kind:
        return self._kinds[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._kinds)

    def __len__(self) -> int:
        return len(self._kinds)

    def family(self, ids: Iterable[str]) -> set[str]:
        """These kinds and all that are under them."""
        return {under for id in ids for under in self._families.get(id, ())}

    def part(self, id: str) -> Part | None:
        return next(filter(None, (self[above].part for above in self.lineages[id])), None)

    def named(self, name: str) -> Kind | None:
        """The kind with this id, or else with this name, whatever its case and punctuation."""
        wanted = kind_id(name)
        alike = (kind for kind in self.values() if wanted and kind_id(kind.name) == wanted)
        return self.get(name) or next(alike, None)
