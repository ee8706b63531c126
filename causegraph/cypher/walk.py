"""Walk causal links in Neo4j.

Enumerating every path takes seconds in a dense graph, so a walk is a beam: one query a level.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from causegraph.answers import Chain, Link, Outcome, net_sign, outcome
from causegraph.cypher.connection import Connection
from causegraph.cypher.search import Match
from causegraph.errors import InputError

DEEPEST = 12
_BREADTH = 25
_BEAM = 400
_WIDEST = 5000
_MOST_STARTS = 60
_NEAR_BEST, _NEAR_BEST_ANSWERED = 0.25, 0.12


@dataclass(frozen=True)
class Limits:
    depth: int
    top: int
    least_confidence: float
    hypothetical: bool
    across: bool = False
    documents: frozenset[str] | None = None  # Those that a hop may lead to, if not all.

    def __post_init__(self) -> None:
        if not (1 <= self.depth <= DEEPEST and self.top >= 1 and 0 <= self.least_confidence <= 1):
            raise InputError(
                f"Give a depth from 1 to {DEEPEST}, a top of 1 or more, "
                "and a confidence from 0 to 1."
            )


@dataclass
class _Step:
    other: str
    participant: bool
    remedy: bool
    link: Link
    hop: bool
    concept: str | None


@dataclass
class _Trail:
    start: Match
    uids: tuple[str, ...]
    steps: tuple[_Step, ...] = ()

    @property
    def confidence(self) -> float:
        return math.prod(s.link.confidence for s in self.steps if s.link.confidence is not None)

    @property
    def rank(self) -> tuple[float, tuple[str, ...]]:
        return -self.confidence * self.start.score**4, self.uids

    @property
    def signature(self) -> str:
        """A trail is a fragment of another when its signature is inside the other's."""
        return self.uids[0] + "".join(f" {step.link.relation} {step.other}" for step in self.steps)

    def rules_out(self, step: _Step) -> bool:
        """Across documents: no concept comes twice, and the first link needs no hop."""
        return (step.hop and not self.steps) or any(
            step.concept and step.concept == each.concept for each in self.steps
        )

    def is_undone_by(self, step: _Step) -> bool:
        """Walking back: whether the step is a fix, which came after the trouble that it ended."""
        enables = net_sign(each.link for each in self.steps) > 0
        return step.remedy or (enables and step.link.subrelation == "ENDS")


class Walk:
    """One question's walk, from causes to effects if `forward`, else back."""

    def __init__(self, connection: Connection, limits: Limits, forward: bool) -> None:
        self._connection, self._limits, self._forward = connection, limits, forward
        self._steps: dict[str, list[_Step]] = {}

    def outward(self, matches: Sequence[Match]) -> list[Chain]:
        """Chains from the best matches, each as long as the links and the depth allow."""
        self._fetch(match.uid for match in matches)
        starts = _best(matches, [m for m in matches if self._longer(_Trail(m, (m.uid,)))])
        trails, ended = [_Trail(start, (start.uid,)) for start in starts], []
        for _ in range(self._limits.depth):
            self._fetch(trail.uids[-1] for trail in trails)
            longer = [self._longer(trail) for trail in trails]
            ended += [trail for trail, more in zip(trails, longer, strict=True) if not more]
            trails = sorted((t for more in longer for t in more), key=lambda t: t.rank)[:_BEAM]
        return self._chains(ended + trails)

    def between(self, sources: Sequence[Match], targets: Sequence[Match]) -> list[Chain]:
        """Chains from a source to a target. The walk runs back from the targets."""
        sources, targets = _near_best(sources), _near_best(targets)
        wanted = {source.uid for source in sources}
        stories = {source.document for source in sources}
        targets = [
            target for target in targets if self._limits.across or target.document in stories
        ]
        distance = self._distances({target.uid for target in targets}, wanted)
        trails, arrived = [_Trail(target, (target.uid,)) for target in targets], []
        for left in reversed(range(self._limits.depth)):
            longer = (t for trail in trails for t in self._longer(trail, remedies=True))
            hopeful = [t for t in longer if distance.get(t.uids[-1], DEEPEST) <= left]
            arrived += [trail for trail in hopeful if trail.uids[-1] in wanted]
            trails = sorted(hopeful, key=lambda trail: trail.rank)[:_BEAM]
        return self._chains(arrived)

    def blockers(self, matches: Sequence[Match]) -> list[Chain]:
        """Each single BLOCKS link into the best matches, whether it worked or not."""
        self._fetch((match.uid for match in matches), only_blocks=True, without_effect=True)
        starts = _best(matches, [match for match in matches if self._steps[match.uid]])
        return self._chains(
            [t for m in starts for t in self._longer(_Trail(m, (m.uid,)), remedies=True)]
        )

    def _fetch(self, uids: Iterable[str], breadth: int = _BREADTH, **filters: bool) -> None:
        if not (new := sorted(set(uids) - set(self._steps))):
            return
        self._steps |= {uid: [] for uid in new}
        for row in self._connection.read(
            "steps",
            uids=new,
            forward=self._forward,
            breadth=breadth,
            least_confidence=self._limits.least_confidence,
            hypothetical=self._limits.hypothetical,
            across=self._limits.across,
            **{"only_blocks": False, "without_effect": False} | filters,
        ):
            uid, link = row.pop("uid"), Link(**row.pop("link"))
            step = _Step(**row, link=link)
            if self._limits.documents is None or step.link.document in self._limits.documents:
                self._steps[uid].append(step)

    def _longer(self, trail: _Trail, remedies: bool = False) -> list[_Trail]:
        """A participant ends a chain. A fix is no answer to why the trouble happened."""
        if trail.steps and trail.steps[-1].participant:
            return []
        return [
            _Trail(trail.start, (*trail.uids, step.other), (*trail.steps, step))
            for step in self._steps.get(trail.uids[-1], [])
            if step.other not in trail.uids
            and not (self._limits.across and trail.rules_out(step))
            and (remedies or self._forward or not trail.is_undone_by(step))
        ]

    def _distances(self, starts: set[str], goals: set[str]) -> dict[str, int]:
        """How many steps each node within reach of `starts` is from the nearest goal."""
        frontier = starts
        for _ in range(self._limits.depth):
            self._fetch(frontier, breadth=_BEAM)
            further = {step.other for uid in frontier for step in self._steps[uid]}
            frontier = set(sorted(further - set(self._steps))[:_WIDEST])
        distance = dict.fromkeys(goals, 0)
        for far in range(1, self._limits.depth):
            distance |= {
                uid: far
                for uid, steps in self._steps.items()
                if uid not in distance and any(step.other in distance for step in steps)
            }
        return distance

    def _links(self, trail: _Trail) -> list[Link]:
        """Cause first. A link is a hop if it is from another document than the link before it."""
        links = [step.link.model_copy(update={"outcome": _outcome(step)}) for step in trail.steps][
            :: 1 if self._forward else -1
        ]
        for before, link in pairwise(links):
            link.hop = link.document != before.document
        return links

    def _chains(self, trails: list[_Trail]) -> list[Chain]:
        """The best trails, none a fragment of another, surest first."""
        kept: dict[str, _Trail] = {}
        for trail in sorted(trails, key=lambda trail: trail.rank):
            signature = trail.signature
            if not any(signature in other for other in kept):
                others = {other: each for other, each in kept.items() if other not in signature}
                if len(others) < self._limits.top:
                    kept = others | {signature: trail}
        chains = [
            Chain(
                links=self._links(trail),
                confidence=round(trail.confidence, 4),
                document=trail.start.document,
                title=trail.start.title,
                matched=trail.start.name,
                match=trail.start.score,
            )
            for trail in kept.values()
        ]
        return sorted(chains, key=lambda chain: -chain.confidence)


def _outcome(step: _Step) -> Outcome | None:
    link = step.link
    return outcome(link.relation, link.subrelation, link.modality, step.remedy)


def _near_best(matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if match.score >= matches[0].score - _NEAR_BEST]


def _best(matches: Sequence[Match], answered: Sequence[Match]) -> list[Match]:
    """Of the matches that have an answer, those that are nearly the closest."""
    near = set(_near_best(matches))
    least = answered[0].score - _NEAR_BEST_ANSWERED if answered else 1
    return [match for match in answered if match in near and match.score >= least][:_MOST_STARTS]
