"""Search for a motif of the user's own, such as `ladder -ENABLES-> a person fell -> *`."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from causegraph.cypher.kinds import Scores
from causegraph.errors import InputError
from causegraph.kinds.events import EventTable, lemma_set
from causegraph.kinds.question_reader import QuestionReader
from causegraph.kinds.scheme import matches_of
from causegraph.records.arrows import parse_chain, relation_of
from causegraph.records.event_types import lineage, parents
from causegraph.records.story import StoryNode
from causegraph.schemas.motifs import NO_LABEL, CountedMotif, lift
from causegraph.schemas.wiring import SHUFFLES, Ints, Mask, Paths, Wiring, supports, supports_of

_ANY = "*"
_MOST_LINKS = 4
_FILLINGS = 1000  # The most ways of filling the stars that are given.


def _is_of_type(node: StoryNode, type: str) -> bool:
    return type in lineage(node.type) if node.type else lemma_set(type) <= lemma_set(node.name)


class Pattern:
    """A term is `*`, an event type, which takes in its subtypes, or else is read as a question."""

    def __init__(self, text: str, reader: QuestionReader) -> None:
        self.terms, self.arrows = parse_chain(text)
        if len(self.arrows) > _MOST_LINKS:
            raise InputError(f"A motif has at most {_MOST_LINKS} links; shorten this one.")
        worded = {term for term in self.terms if term != _ANY and term not in parents()}
        self._readings = {term: reader.read(term) for term in worded}
        self._stars = [at for at, term in enumerate(self.terms) if term == _ANY]
        self._fits: dict[tuple[str, str], list[bool]] = {}

    def note(self, table: EventTable, kinds: Sequence[Scores]) -> None:
        """Note which terms each node can stand for."""
        found = {term: matches_of(own, table, kinds) for term, own in self._readings.items()}
        for row, node in enumerate(table.nodes):
            if node:
                self._fits[table.owners[row].id, node.key] = [
                    row in found[term] if term in found else term == _ANY or _is_of_type(node, term)
                    for term in self.terms
                ]

    def _paths(self, wiring: Wiring, fits: Mask) -> Paths:
        paths = wiring.start(fits[:, 0])
        for at, (cause, _, sign) in enumerate(self.arrows, 1):
            # A pattern that ends on its first term may close a loop.
            closes = at == len(self.arrows) and self.terms[0] == self.terms[-1]
            paths = paths.extended(cause < at, sign, fits[:, at], "either" if closes else "new")
        return paths

    def _written(self, terms: Sequence[str]) -> str:
        text = terms[0]
        for at, (cause, _, sign) in enumerate(self.arrows):
            relation = relation_of(sign) if sign else _ANY
            text += f" -{relation}-> " if cause == at else f" <-{relation}- "
            text += terms[at + 1]
        return text

    def _keys(self, paths: Paths, labels: Ints) -> Ints:
        """A hash of the labels that fill each path's stars."""
        factors = np.random.default_rng(0).integers(1, 1 << 62, len(self._stars))
        return labels[paths.nodes[:, self._stars]] @ factors

    def search(
        self, wiring: Wiring, labels: Ints, names: Sequence[str], min_support: int, seed: int
    ) -> Iterator[CountedMotif]:
        """The pattern as it was given, if it occurs at all; then with labels for its stars."""
        own = [self._fits[wiring.stories[at].id, key] for at, key in wiring.keys]
        fits = np.array(own, bool).reshape(-1, len(self.terms))
        paths = self._paths(wiring, fits)
        if not len(documents := wiring.document[paths.nodes[:, 0]]):
            return
        keys, counts = supports(every := self._keys(paths, labels), documents)
        best = np.argsort(-counts, kind="stable")[:_FILLINGS]
        keys, counts = keys[best], counts[best]
        whole, by_chance = 0.0, np.zeros(len(keys))
        for places in wiring.shuffles(seed):
            other = self._paths(wiring, fits[places]) if not fits.all() else paths
            owners = wiring.document[other.nodes[:, 0]]
            whole += len(np.unique(owners)) / SHUFFLES
            found = supports(self._keys(other, labels[places]), owners)
            by_chance += supports_of(keys, *found) / SHUFFLES
        support = len(np.unique(documents))
        yield CountedMotif(
            self._written(self.terms), "pattern", support, lift(support, whole), lambda: paths
        )
        distinct, firsts = np.unique(every, return_index=True)
        rows = labels[paths.nodes[firsts[np.searchsorted(distinct, keys)]]]
        for key, count, expected, row in zip(keys, counts.tolist(), by_chance, rows, strict=True):
            terms = [
                names[label] if term == _ANY and label != NO_LABEL else term
                for term, label in zip(self.terms, row, strict=True)
            ]
            if count >= min_support and terms != self.terms:
                filled = partial(lambda key: paths.where(every == key), key)
                yield CountedMotif(
                    self._written(terms), "filled", count, lift(count, expected), filled
                )
