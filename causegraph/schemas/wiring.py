"""The links of many documents as arrays, the paths through them, and a null model of them."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from causegraph.errors import InputError
from causegraph.limits import MOTIF_PATHS
from causegraph.records.story import Story, StoryLink

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

SHUFFLES = 20


class Wiring:
    """Nodes and links are numbered through all the documents. `keys` has each node's own id."""

    def __init__(self, stories: Sequence[tuple[Story, Sequence[StoryLink]]]) -> None:
        self.stories = [story for story, _ in stories]
        self.links: list[StoryLink] = []
        numbers: dict[tuple[int, str], int] = {}
        ends = []
        for at, (_, links) in enumerate(stories):
            for link in {link[:3]: link for link in links}.values():
                ends.append([numbers.setdefault((at, key), len(numbers)) for key in link[:2]])
                self.links.append(link)
        self.keys = list(numbers)
        self.document = np.array([at for at, _ in numbers], np.int64)
        self.source, self.target = np.array(ends, np.int64).reshape(-1, 2).T
        self.sign = np.array([1 if e.relation == "ENABLES" else -1 for e in self.links], np.int64)
        self.confidence = np.array([link.confidence or 1 for link in self.links])

    def shuffles(self, seed: int) -> Iterator[Ints]:
        """The null model: every link stays, and the nodes of all documents swap places."""
        chance = np.random.default_rng(seed)
        return (chance.permutation(len(self.keys)) for _ in range(SHUFFLES))

    def start(self, allowed: Mask | None = None) -> "Paths":
        nodes = np.arange(len(self.keys)) if allowed is None else np.flatnonzero(allowed)
        return Paths(self, nodes[:, None], np.zeros((len(nodes), 0), np.int64))


class Paths:
    """A row of `nodes`, and one of the `links` between them, for each path."""

    def __init__(self, wiring: Wiring, nodes: Ints, links: Ints) -> None:
        self.wiring, self.nodes, self.links = wiring, nodes, links

    def where(self, kept: Mask) -> "Paths":
        return Paths(self.wiring, self.nodes[kept], self.links[kept])

    def extended(
        self,
        is_forward: bool,
        sign: int,
        allowed: Mask | None = None,
        end: Literal["new", "first", "either"] = "new",
    ) -> "Paths":
        """By one link, of either sign if that is 0, to a new node or back to the first."""
        wiring = self.wiring
        near, far = (wiring.source, wiring.target)[:: 1 if is_forward else -1]
        is_usable = wiring.sign * sign >= 0
        usable = np.flatnonzero(is_usable if allowed is None else is_usable & allowed[far])
        usable = usable[np.argsort(near[usable], kind="stable")]
        first, last = (np.searchsorted(near[usable], self.nodes[:, -1], s) for s in _ENDS)
        if (total := int((counts := last - first).sum())) > MOTIF_PATHS:
            raise InputError(
                f"There are over {MOTIF_PATHS:,} paths to count. Name some of the events in a "
                "shorter pattern, or narrow the documents with the filters."
            )
        rows = np.arange(len(counts)).repeat(counts)
        links = usable[np.arange(total) + (first - counts.cumsum() + counts)[rows]]
        is_met = self.nodes[rows] == far[links, None]
        kept = {"new": ~is_met.any(1), "first": is_met[:, 0], "either": ~is_met[:, 1:].any(1)}[end]
        kept &= (self.links[rows] != links[:, None]).all(1)
        rows, links = rows[kept], links[kept, None]
        nodes = np.hstack([self.nodes[rows], far[links]])
        return Paths(wiring, nodes, np.hstack([self.links[rows], links]))


_ENDS: tuple[Literal["left", "right"], ...] = ("left", "right")


def supports(keys: Ints, documents: Ints) -> tuple[Ints, Ints]:
    """The distinct keys, and how many documents have each."""
    order = np.lexsort((documents, keys))
    is_fresh = np.ones(len(order), bool)
    is_fresh[1:] = (np.diff(keys[order]) != 0) | (np.diff(documents[order]) != 0)
    return np.unique(keys[order[is_fresh]], return_counts=True)


def supports_of(wanted: Ints, keys: Ints, counts: Ints) -> Ints:
    """The count of each of the `wanted` keys. Both lists are distinct."""
    found = np.zeros(len(wanted), np.int64)
    _, ours, theirs = np.intersect1d(wanted, keys, assume_unique=True, return_indices=True)
    found[ours] = counts[theirs]
    return found
