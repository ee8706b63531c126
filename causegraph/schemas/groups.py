"""Groups of like-named nodes across documents. They do not depend on the order of the documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from causegraph.models.text.polarity import polarity
from causegraph.models.text.words import stumbler
from causegraph.records.signed_graph import Array, NamedNode, SignedGraph, unit

Embed = Callable[[Sequence[str]], Array]
Wording = tuple[str, bool, bool]  # A name, whether it is negated, and whether it is a participant.

_TRIGGER_WEIGHT = 0.6  # Nouns rule a name's vector: "fell off the ladder", "the ladder slid".
_MOST_LEADERS = 5000  # Only the commonest wordings may lead a group, so that cost is linear.
_CHUNK = 2000
_NUMBER = re.compile(r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b")


def _wording(node: NamedNode) -> Wording:
    return " ".join(node.name.casefold().split()), node.negated, node.participant


def _clumsiness(name: str) -> int:
    """A group is best named in about three words, none of them a number."""
    return abs(len(name.split()) - 3) + 5 * bool(_NUMBER.search(name))


@dataclass
class Groups:
    """`members` has each group's wordings, the one that best names it first."""

    numbers: dict[Wording, int]
    members: list[list[Wording]]

    def of(self, node: NamedNode) -> int:
        return self.numbers[_wording(node)]

    def name(self, group: int) -> str:
        return self.members[group][0][0]


class Names:
    """The distinct names of many nodes, each with its vector kept once."""

    def __init__(self) -> None:
        self.counts: Counter[Wording] = Counter()
        self._vectors: dict[Wording, Array] = {}
        self._triggers: dict[Wording, str] = {}

    def add(self, nodes: Iterable[NamedNode], vectors: Iterable[Array]) -> None:
        """The nodes of one document."""
        seen = set()
        for node, vector in zip(nodes, vectors, strict=True):
            seen.add(wording := _wording(node))
            self._vectors.setdefault(wording, vector.astype(np.float16))
            if trigger := node.trigger.casefold():
                self._triggers[wording] = min(trigger, self._triggers.get(wording, trigger))
        self.counts.update(seen)

    def take(self, signed_graphs: Iterable[SignedGraph]) -> list[SignedGraph]:
        """Add graphs' nodes. Returns the graphs without their nodes' vectors, to spare memory."""
        kept = []
        for signed in signed_graphs:
            self.add(signed.nodes, signed.vectors)
            kept.append(replace(signed, vectors=signed.vectors[:0].copy()))
        return kept

    def _meanings(self, wordings: Sequence[Wording], embed: Embed) -> Array:
        vectors = np.array([self._vectors[each] for each in wordings], np.float32)
        words = sorted(set(self._triggers.values()))
        triggers = dict(zip(words, embed(words), strict=True))
        for vector, wording in zip(vectors, wordings, strict=True):
            if wording in self._triggers:
                vector += _TRIGGER_WEIGHT * triggers[self._triggers[wording]]
        return unit(vectors)

    def grouped(self, embed: Embed, alike: float) -> Groups:
        """A wording joins the nearest leader whose cosine with it is at least `alike`."""
        wordings = sorted(self.counts, key=lambda each: (-self.counts[each], len(each[0]), each))
        if not wordings:
            return Groups({}, [])
        vectors = self._meanings(wordings, embed)
        weights = np.array([self.counts[each] for each in wordings], np.float32)
        sides = np.array(
            [(2 * p - 1, stumbler(name), *polarity(name, no)) for name, no, p in wordings], np.int8
        )
        together = defaultdict(list)
        for at, leader in enumerate(_leaders(vectors, weights, sides, alike).tolist()):
            together[leader].append(at)
        members = []
        for rows in together.values():
            central = vectors[rows] @ unit(weights[rows] @ vectors[rows])
            clumsy = np.array([_clumsiness(wordings[at][0]) for at in rows])
            merit = central + 0.04 * np.log(weights[rows]) - 0.02 * clumsy
            members.append([wordings[rows[at]] for at in np.argsort(-merit, kind="stable")])
        return Groups({each: n for n, group in enumerate(members) for each in group}, members)


def _opposed(a: NDArray[np.int8], b: NDArray[np.int8]) -> NDArray[np.bool_]:
    ends = [np.hstack([a > 0, a < 0]), np.hstack([b < 0, b > 0])]
    return ends[0].astype(np.float32) @ ends[1].astype(np.float32).T > 0


def _leaders(
    vectors: Array, weights: Array, sides: NDArray[np.int8], alike: float
) -> NDArray[np.int64]:
    """Each row's leader, which may be itself. The densest spots get leaders first."""
    some = slice(_MOST_LEADERS)
    near = (vectors[some] @ vectors[some].T >= alike) & ~_opposed(sides[some], sides[some])
    free, leaders, taken = np.ones(len(near), bool), [], []
    for at in np.argsort(-(near @ weights[some]), kind="stable"):
        if free[at]:
            leaders.append(at)
            # "Prices changed" must not gather both rises and falls: it takes the commoner side.
            leaning = weights[some][near[at]] @ sides[some][near[at]]
            taken.append(np.where(leaning < 0, -1, 1))
            free &= ~(near[at] & ~_opposed(taken[-1][None], sides[some])[0])
    led, chosen, stands = np.arange(len(vectors)), np.array(leaders), np.array(taken, np.int8)
    for start in range(0, len(vectors), _CHUNK):
        rows = slice(start, start + _CHUNK)
        cosines = np.where(_opposed(sides[rows], stands), -1, vectors[rows] @ vectors[chosen].T)
        led[rows] = np.where(cosines.max(1) >= alike, chosen[cosines.argmax(1)], led[rows])
    return led
