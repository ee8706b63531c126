"""Small causal patterns that recur across documents more often than chance would have them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations

import numpy as np
from numpy.typing import NDArray

from causegraph.records.arrows import relation_of
from causegraph.records.signed_graph import SignedGraph, SignedLink

Ints = NDArray[np.int64]

SHUFFLES = 20
EXAMPLES = 3
_NONE = -1  # As a node, no node. As a label, a node that has none.


@dataclass
class CountedMotif:
    """`examples` has, for a few documents, their place and the links that make the motif."""

    motif: str
    shape: str
    support: int
    lift: float
    examples: list[tuple[int, list[SignedLink]]]


def lift(support: int, by_chance: float) -> float:
    """One is added to each count, as a rare motif's count by chance is mostly zero."""
    return round((support + 1) / (by_chance + 1), 2)


class Wiring:
    """The linked nodes of many documents, numbered through, each with its links out."""

    def __init__(self, stories: Sequence[SignedGraph]) -> None:
        self.starts = [0, *accumulate(len(story.nodes) for story in stories)]
        self.document = np.arange(len(stories)).repeat(np.diff(self.starts))
        self.out: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self.into: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for story, start in zip(stories, self.starts, strict=False):
            for a, b, sign in story.links:
                self.out[start + a].append((start + b, sign))
                self.into[start + b].append((start + a, sign))
        self.linked = np.array(sorted({*self.out, *self.into}), np.int64)

    def shuffles(self, seed: int) -> Iterator[Ints]:
        """The null model: every link stays, and the linked nodes of all documents swap places."""
        chance = np.random.default_rng(seed)
        for _ in range(SHUFFLES):
            places = np.arange(self.starts[-1])
            places[self.linked] = chance.permutation(self.linked)
            yield places

    def example(self, links: Sequence[SignedLink]) -> tuple[int, list[SignedLink]]:
        start = self.starts[document := int(self.document[links[0][0]])]
        return document, [(a - start, b - start, sign) for a, b, sign in links]


# A form is a shape's name and its links among the places 0, 1 and 2.
Form = tuple[str, tuple[SignedLink, ...]]


def _instances(wiring: Wiring) -> Iterator[tuple[Form, tuple[int, int, int]]]:
    for b in wiring.linked.tolist():
        into, out = wiring.into[b], wiring.out[b]
        for a, s in into:
            yield ("link", ((0, 1, s),)), (a, b, _NONE)
            for c, t in out:
                if c == a:
                    yield ("loop", ((0, 1, s), (1, 0, t))), (a, b, _NONE)
                    continue
                name = "blocked-blocker" if s == t == -1 else "chain"
                yield (name, ((0, 1, s), (1, 2, t))), (a, b, c)
                for u in (u for back, u in wiring.out[c] if back == a):
                    yield ("loop", ((0, 1, s), (1, 2, t), (2, 0, u))), (a, b, c)
        for (a, s), (c, t) in combinations(sorted(out, key=lambda each: -each[1]), 2):
            if a != c:
                yield ("fork", ((1, 0, s), (1, 2, t))), (a, b, c)
        for (a, s), (c, t) in combinations(sorted(into, key=lambda each: -each[1]), 2):
            if a != c:
                yield ("collider", ((0, 1, s), (2, 1, t))), (a, b, c)


def _keys(form: Form, nodes: Ints, labels: Ints, base: int) -> Ints:
    """A number for each instance's labels, equal for its mirror images; -1 if it does not count."""
    name, links = form
    size = len(links) if name == "loop" else len(links) + 1
    rows, signs = labels[nodes[:, :size]], [link[2] for link in links]
    powers = base ** np.arange(size - 1, -1, -1)
    keys = rows @ powers
    if name in ("fork", "collider") and signs[0] == signs[1]:
        keys = np.minimum(keys, rows[:, ::-1] @ powers)
    counts = (rows != _NONE).all(1)
    if name == "loop":  # It was listed from each of its nodes, so one starting point is enough.
        turns = [(signs[at:] + signs[:at], np.roll(rows, -at, 1)) for at in range(1, size)]
        for turned, other in turns:
            counts &= keys <= other @ powers if turned == signs else signs > turned
    return np.where(counts, keys, _NONE)


def _support(keys: Ints, documents: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct keys and how many documents have each; then one instance for each such pair."""
    order = np.lexsort((documents, keys))
    order = order[keys[order] != _NONE]
    fresh = np.ones(len(order), bool)
    fresh[1:] = (np.diff(keys[order]) != 0) | (np.diff(documents[order]) != 0)
    distinct, counts = np.unique(keys[order[fresh]], return_counts=True)
    return distinct, counts, order[fresh]


def _written(form: Form, names: Sequence[str]) -> str:
    text, at = names[0], 0
    for a, b, sign in form[1]:
        arrow, at = (f"-{relation_of(sign)}->", b) if a == at else (f"<-{relation_of(sign)}-", a)
        text += f" {arrow} {names[at]}"
    return text


def mine(
    stories: Sequence[SignedGraph],
    labels: Sequence[str | None],
    wanted: Collection[str],
    min_support: int = 2,
    seed: int = 0,
) -> Iterator[CountedMotif]:
    """The motifs of the `wanted` shapes. `labels` has one for every node of every document."""
    wiring, names = Wiring(stories), sorted({label for label in labels if label is not None})
    number = {name: at for at, name in enumerate(names)}
    coded = np.array([_NONE if each is None else number[each] for each in labels], np.int64)
    shuffled = [coded[places] for places in wiring.shuffles(seed)]
    listed = defaultdict(list)
    for form, instance in _instances(wiring):
        if form[0] in wanted:
            listed[form].append(instance)
    for form, instances in listed.items():
        nodes = np.array(instances)
        documents = wiring.document[nodes[:, 0]]
        keys, support, firsts = _support(_keys(form, nodes, coded, len(names)), documents)
        by_chance = np.zeros(len(keys))
        for each in shuffled:
            other, counts, _ = _support(_keys(form, nodes, each, len(names)), documents)
            _, ours, theirs = np.intersect1d(keys, other, assume_unique=True, return_indices=True)
            by_chance[ours] += counts[theirs] / SHUFFLES
        starts = np.cumsum(support) - support
        for at in np.flatnonzero(support >= min_support):
            some = nodes[firsts[starts[at] :][: min(support[at], EXAMPLES)]].tolist()
            yield CountedMotif(
                _written(form, [names[coded[node]] for node in some[0] if node != _NONE]),
                form[0],
                int(support[at]),
                lift(int(support[at]), by_chance[at]),
                [wiring.example([(n[a], n[b], sign) for a, b, sign in form[1]]) for n in some],
            )
