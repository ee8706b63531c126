"""Search for a motif of the user's own, such as `Protest -ENABLES-> Arrest -BLOCKS-> *`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from causegraph.errors import InputError
from causegraph.models.text.polarity import are_opposed, polarity
from causegraph.records.arrows import parse_chain, relation_of
from causegraph.records.event_types import lineage, parents
from causegraph.records.signed_graph import Array, NamedNode, SignedGraph, SignedLink
from causegraph.schemas.groups import Embed
from causegraph.schemas.motifs import EXAMPLES, SHUFFLES, CountedMotif, Wiring, lift

_ANY = "*"
_MOST_LINKS = 4
_CLOSE = 0.6

Path = tuple[list[int], list[SignedLink]]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


class Pattern:
    """A term is `*`, an event type, which takes in its subtypes, or else words."""

    def __init__(self, text: str, embed: Embed) -> None:
        self.terms, self.arrows = parse_chain(text)
        if len(self.arrows) > _MOST_LINKS:
            raise InputError(f"A motif has at most {_MOST_LINKS} links; shorten this one.")
        worded = [term for term in self.terms if term != _ANY and term not in parents()]
        self._vectors = dict(zip(worded, embed(worded), strict=True))
        self._fits: list[list[bool]] = []

    @property
    def needs_vectors(self) -> bool:
        return bool(self._vectors)

    def _stands_for(self, term: str, node: NamedNode, vector: Array | None) -> bool:
        if term == _ANY or (node.type and term in lineage(node.type)):
            return True
        if term in parents():
            return not node.type and _words(term) <= _words(node.name)
        is_close = vector is not None and vector @ self._vectors[term] >= _CLOSE
        return (is_close or set() < _words(term) <= _words(node.name)) and not are_opposed(
            polarity(term), polarity(node.name, node.negated)
        )

    def noting(self, signed_graphs: Iterable[SignedGraph]) -> Iterator[SignedGraph]:
        """Pass on the graphs that will be searched, and note which terms each node can be."""
        for signed in signed_graphs:
            for at, node in enumerate(signed.nodes):
                vector = signed.vectors[at] if len(signed.vectors) else None
                self._fits.append([self._stands_for(term, node, vector) for term in self.terms])
            yield signed

    def _paths(self, wiring: Wiring, fits: Sequence[Sequence[bool]], path: Path) -> Iterator[Path]:
        nodes, links = path
        if (at := len(links)) == len(self.arrows):
            yield path
            return
        cause, _, wanted = self.arrows[at]
        # A pattern that ends on its first term may close a loop.
        closes = at + 1 == len(self.arrows) and self.terms[0] == self.terms[-1]
        for other, sign in (wiring.out if cause == at else wiring.into)[nodes[-1]]:
            link = (nodes[-1], other, sign) if cause == at else (other, nodes[-1], sign)
            is_new = other not in nodes[closes:] and link not in links
            if is_new and wanted in (0, sign) and fits[other][at + 1]:
                yield from self._paths(wiring, fits, ([*nodes, other], [*links, link]))

    def _written(self, terms: Sequence[str]) -> str:
        text = terms[0]
        for at, (cause, _, sign) in enumerate(self.arrows):
            relation = relation_of(sign) if sign else _ANY
            text += f" -{relation}-> " if cause == at else f" <-{relation}- "
            text += terms[at + 1]
        return text

    def _occurrences(
        self, wiring: Wiring, fits: Sequence[Sequence[bool]], labels: Sequence[str | None]
    ) -> dict[tuple[str, ...], dict[int, list[SignedLink]]]:
        """For the pattern, and for each way of filling its stars, one occurrence a document."""
        found: dict[tuple[str, ...], dict[int, list[SignedLink]]] = defaultdict(dict)
        for first in (node for node in wiring.linked.tolist() if fits[node][0]):
            for nodes, links in self._paths(wiring, fits, ([first], [])):
                pairs = zip(self.terms, nodes, strict=True)
                filled = tuple(labels[n] or term if term == _ANY else term for term, n in pairs)
                for terms in tuple(self.terms), filled:
                    found[terms].setdefault(int(wiring.document[first]), links)
        return found

    def search(
        self,
        signed_graphs: Sequence[SignedGraph],
        labels: Sequence[str | None],
        min_support: int,
        seed: int,
    ) -> Iterator[CountedMotif]:
        """The pattern as it was given, if it occurs at all; then with labels for its stars."""
        wiring = Wiring(signed_graphs)
        found = self._occurrences(wiring, self._fits, labels)
        by_chance = dict.fromkeys(found, 0.0)
        for places in map(np.ndarray.tolist, wiring.shuffles(seed) if found else []):
            fits, moved = [self._fits[at] for at in places], [labels[at] for at in places]
            for terms, documents in self._occurrences(wiring, fits, moved).items():
                if terms in by_chance:
                    by_chance[terms] += len(documents) / SHUFFLES
        for terms, documents in found.items():
            is_whole, support = list(terms) == self.terms, len(documents)
            if is_whole or support >= min_support:
                yield CountedMotif(
                    self._written(terms),
                    "pattern" if is_whole else "filled",
                    support,
                    lift(support, by_chance[terms]),
                    [wiring.example(links) for links in list(documents.values())[:EXAMPLES]],
                )
