"""Small causal patterns that recur across documents more often than chance would have them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from causegraph.records.arrows import relation_of
from causegraph.records.signed_graph import Array
from causegraph.schemas.wiring import SHUFFLES, Ints, Paths, Wiring, supports, supports_of

NO_LABEL = -1
_COMMON = 4  # Documents.
_FALSE_SHARE = 0.1  # Of the motifs that are kept, the share that chance may account for.


@dataclass
class CountedMotif:
    """`paths` gives all its occurrences."""

    motif: str
    shape: str
    support: int
    lift: float
    paths: Callable[[], Paths]


def lift(support: int, by_chance: float) -> float:
    """One is added to each count, as a rare motif's count by chance is mostly zero."""
    return round(float((support + 1) / (by_chance + 1)), 2)


class _Form(NamedTuple):
    """A shape, with the direction and the sign of each link along it."""

    shape: str
    forward: tuple[bool, ...]
    signs: tuple[int, ...]

    def paths(self, wiring: Wiring) -> Paths:
        paths = wiring.start()
        for at, (is_forward, sign) in enumerate(zip(self.forward, self.signs, strict=True), 1):
            closes = self.shape == "loop" and at == len(self.signs)
            paths = paths.extended(is_forward, sign, end="first" if closes else "new")
        return paths

    def readings(self) -> list[list[int]]:
        """The orders of its nodes in which it is the same motif. Its own is first."""
        places = list(range(len(self.signs) + (self.shape != "loop")))
        if self.shape == "loop":
            turns = (at for at in places if self.signs[at:] + self.signs[:at] == self.signs)
            return [places[at:] + places[:at] for at in turns]
        is_mirrored = self.shape in ("fork", "collider") and len(set(self.signs)) == 1
        return [places, places[::-1]][: 1 + is_mirrored]

    def written(self, names: Sequence[str]) -> str:
        ends = [*names[1:], names[0]]
        return names[0] + "".join(
            f" -{relation_of(sign)}-> {end}" if is_forward else f" <-{relation_of(sign)}- {end}"
            for is_forward, sign, end in zip(self.forward, self.signs, ends, strict=False)
        )


_FORMS = [
    *(_Form("link", (True,), (sign,)) for sign in (1, -1)),
    *(
        _Form("blocked-blocker" if signs == (-1, -1) else "chain", (True, True), signs)
        for signs in product((1, -1), repeat=2)
    ),
    *(
        _Form(shape, forward, signs)
        for shape, forward in (("fork", (False, True)), ("collider", (True, False)))
        for signs in ((1, 1), (1, -1), (-1, -1))
    ),
    *(
        _Form("loop", (True,) * size, (1,) * (size - blocks) + (-1,) * blocks)
        for size in (2, 3)
        for blocks in range(size + 1)
    ),
]


class _Counter:
    """Counts one form's motifs. Each is known by a key, whose digits are its nodes' labels."""

    def __init__(self, form: _Form, wiring: Wiring, labels: Ints, groups: Ints) -> None:
        self.form, self._paths, self._labels, self._groups = (
            form,
            form.paths(wiring),
            labels,
            groups,
        )
        self._readings = form.readings()
        self._base, self._size = len(groups), len(self._readings[0])
        self._shares = np.bincount(labels[labels != NO_LABEL], minlength=self._base) / len(labels)

    def _keys(self, labels: Ints) -> tuple[Ints, Paths]:
        """Of the paths whose nodes all have labels, no two of one group, in their first reading."""
        rows = labels[self._paths.nodes[:, : self._size]]
        powers = self._base ** np.arange(self._size)[::-1]
        keys, *others = (rows[:, order] @ powers for order in self._readings)
        kept = (rows != NO_LABEL).all(1) & np.diff(np.sort(self._groups[rows]), axis=1).all(1)
        for other in others:
            kept &= keys <= other
        return keys[kept], self._paths.where(kept)

    def counts(self, places: Ints | slice = slice(None)) -> tuple[Ints, Ints]:
        keys, paths = self._keys(self._labels[places])
        return supports(keys, paths.wiring.document[paths.nodes[:, 0]])

    def labels_of(self, keys: Ints) -> Ints:
        return keys[:, None] // self._base ** np.arange(self._size)[::-1] % self._base

    def _surprises(self, keys: Ints, counts: Ints) -> Array:
        """The log-likelihood ratio of each count, against labels that fall independently."""
        expected = len(self._paths.nodes) * self._shares[self.labels_of(keys)].prod(1)
        return np.where(counts > expected, xlogy(counts, counts / expected) - counts + expected, 0)

    def tests(self, keys: Ints, counts: Ints) -> Array:
        """Each motif's class and surprise. Rare motifs are many, so have classes of their own."""
        classes = self._size * (_COMMON + 1) + np.minimum(counts, _COMMON)
        return np.stack([classes, self._surprises(keys, counts)], 1)

    def paths_of(self, key: int) -> Paths:
        keys, paths = self._keys(self._labels)
        return paths.where(keys == key)


def _least_surprise(real: Array, shuffled: Array) -> float:
    """The lowest bar that the shuffles clear rarely enough, beside the real motifs."""
    bars = np.sort(real[real > 0])
    by_chance = (len(shuffled) - np.searchsorted(np.sort(shuffled), bars - 1e-9)) / SHUFFLES
    passed = len(bars) - np.searchsorted(bars, bars)
    return float(bars[by_chance <= _FALSE_SHARE * passed].min(initial=np.inf))


def mine(
    wiring: Wiring,
    labels: Ints,
    names: Sequence[str],
    groups: Ints,
    wanted: Collection[str],
    min_support: int = 2,
    seed: int = 0,
) -> Iterator[CountedMotif]:
    """The motifs of the `wanted` shapes that pass the test of chance.

    Each node has a label, which is a place in `names` and `groups`. Labels of one group are so
    alike that a link between them says nothing.
    """
    if not names:
        return
    real, shuffled = [], []
    for counter in (_Counter(f, wiring, labels, groups) for f in _FORMS if f.shape in wanted):
        keys, counts = counter.counts()
        keys, counts = keys[counts >= min_support], counts[counts >= min_support]
        by_chance = np.zeros(len(keys))
        for places in wiring.shuffles(seed):
            other, own = counter.counts(places)
            by_chance += supports_of(keys, other, own) / SHUFFLES
            shuffled.append(counter.tests(other[own >= min_support], own[own >= min_support]))
        real.append((counter, keys, counts, by_chance, counter.tests(keys, counts)))
    ours, theirs = np.concatenate([each[-1] for each in real]), np.concatenate(shuffled)
    least = {
        each: _least_surprise(ours[ours[:, 0] == each, 1], theirs[theirs[:, 0] == each, 1])
        for each in np.unique(ours[:, 0])
    }
    for counter, keys, counts, by_chance, tests in real:
        for at in (at for at, (own, surprise) in enumerate(tests) if surprise >= least[own]):
            yield CountedMotif(
                counter.form.written([names[each] for each in counter.labels_of(keys[[at]])[0]]),
                counter.form.shape,
                int(counts[at]),
                lift(int(counts[at]), by_chance[at]),
                partial(counter.paths_of, keys[at]),
            )
