"""Pair the nodes of two graphs, and see which signed, directed links the pairing keeps."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from causegraph.records.arrows import relation_of
from causegraph.records.schema_results import NamedLink, Pairing, Resemblance
from causegraph.records.signed_graph import Array, SignedGraph, SignedLink, signed_paths

_SAME_TYPE = 0.1  # Added to the cosine of two names.
_KEPT_LINK = 0.12  # Likewise, for each link that a pair keeps. Too little to outbid equal names.
_BY_PATH = 0.7  # A link that is kept by two or three steps counts for this much.
_CONTRADICTION = 2.0  # And a contradicted one takes this much away.
_UNRELATED, _SAME = 0.15, 0.5  # Cosines of two names.


def _reach(signed: SignedGraph) -> dict[SignedLink, float]:
    """How well each pair of nodes is joined with each net sign."""
    direct = dict.fromkeys(signed.links, 1.0)
    return dict.fromkeys(signed_paths(direct), _BY_PATH) | direct


def _kept(pairs: Array, ours: SignedGraph, reach: dict[SignedLink, float]) -> Array:
    """For each pair of nodes, how many of our links it would keep, given the other `pairs`."""
    kept = np.zeros_like(pairs)
    for sign in 1, -1:
        joined = np.zeros((pairs.shape[1],) * 2, np.float32)
        for (a, b, net), strength in reach.items():
            if net == sign:
                joined[a, b] = strength
        into, out = pairs @ joined.T, pairs @ joined
        for a, b, own in ours.links:
            if own == sign:
                kept[a] += into[b]
                kept[b] += out[a]
    return kept


def named(signed: SignedGraph, link: SignedLink) -> NamedLink:
    cause, effect = (signed.nodes[end].name for end in link[:2])
    return NamedLink(cause=cause, relation=relation_of(link[2]), effect=effect)


class Alignment:
    """`pairs` maps our nodes to theirs, one to one; `fit` says how alike two are, from 0 to 1.

    `our_links` and `their_links` have a credit for each link: positive if the other graph keeps
    it, negative if that contradicts it.
    """

    def __init__(self, ours: SignedGraph, theirs: SignedGraph) -> None:
        self.ours, self.theirs = ours, theirs
        self.pairs: dict[int, int] = {}
        self.fit: Array = np.zeros((len(ours.nodes), len(theirs.nodes)), np.float32)
        our_reach, their_reach = _reach(ours), _reach(theirs)
        if self.fit.size:
            self._pair(our_reach, their_reach)
        back = {b: a for a, b in self.pairs.items()}
        self.our_links = _credits(ours, theirs, self.pairs, self.fit, their_reach)
        self.their_links = _credits(theirs, ours, back, self.fit.T, our_reach)

    def _pair(self, *reach: dict[SignedLink, float]) -> None:
        ours, theirs = self.ours, self.theirs
        types = [np.array([node.type or "" for node in each.nodes]) for each in (ours, theirs)]
        same_type = (types[0][:, None] == types[1]) & (types[1] != "")
        cosine = ours.vectors @ theirs.vectors.T + np.float32(_SAME_TYPE) * same_type
        self.fit = ((cosine - _UNRELATED) / (_SAME - _UNRELATED)).clip(0, 1)
        gain = np.where(self.fit > 0, cosine, 0)
        rows, columns = linear_sum_assignment(gain, maximize=True)
        for _ in range(2):
            chosen = np.zeros_like(self.fit)
            chosen[rows, columns] = self.fit[rows, columns]
            kept = np.maximum(_kept(chosen, ours, reach[1]), _kept(chosen.T, theirs, reach[0]).T)
            bonus = _KEPT_LINK * kept.clip(0, 2) * (self.fit > 0)
            rows, columns = linear_sum_assignment(gain + bonus, maximize=True)
        self.pairs = {int(a): int(b) for a, b in zip(rows, columns, strict=True) if self.fit[a, b]}

    @property
    def node_credit(self) -> float:
        return float(sum(self.fit[pair] for pair in self.pairs.items()))

    @property
    def likeness(self) -> float:
        """At most 1, for one graph in two wordings. It is negative if they mostly disagree."""
        links = [*self.our_links, *self.their_links]
        nodes = 2 * self.node_credit / max(sum(self.fit.shape), 1)
        return 0.3 * nodes + 0.7 * sum(links) / len(links) if links else nodes

    def explained(self, score: float) -> Resemblance:
        ours, theirs = self.ours, self.theirs
        found = Resemblance(id=theirs.id, name=theirs.title, score=round(score, 3))
        for a, b in sorted(self.pairs.items(), key=lambda pair: pair[1]):
            event, role = ours.nodes[a], theirs.nodes[b]
            found.alignment.append(
                Pairing(
                    event=event.name,
                    role=role.name,
                    likeness=round(float(self.fit[a, b]), 2),
                    event_id=event.key,
                    role_id=role.key,
                )
            )
        for link, credit in zip(theirs.links, self.their_links, strict=True):
            verdict = found.agree if credit > 0 else found.contrary if credit else found.missing
            verdict.append(named(theirs, link))
        return found


def _credits(
    ours: SignedGraph,
    theirs: SignedGraph,
    pairs: dict[int, int],
    fit: Array,
    reach: dict[SignedLink, float],
) -> list[float]:
    credits = []
    for a, b, sign in ours.links:
        credit = 0.0
        if a in pairs and b in pairs:
            x, y = pairs[a], pairs[b]
            # "No upkeep" enables what "upkeep" blocks, but also what "neglect" enables.
            unsure = any(ours.nodes[n].negated != theirs.nodes[pairs[n]].negated for n in (a, b))
            credit = max(reach.get((x, y, each), 0) for each in ((1, -1) if unsure else (sign,)))
            if not credit and 1 in map(reach.get, ((x, y, -sign), (y, x, 1), (y, x, -1))):
                credit = -_CONTRADICTION
            credit *= float(fit[a, x] * fit[b, y]) ** 0.5
        credits.append(credit)
    return credits
