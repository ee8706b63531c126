"""Chains from Neo4j. Listing every path is slow in a dense graph, so the walk is a beam."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise

from causegraph.cypher.database import Database
from causegraph.questions.event_search import FoundEvents
from causegraph.questions.trails import DEEPEST, Trail, TrailStep, WalkRules, walk
from causegraph.records.chains import Chain, Link, outcome

_BREADTH = 25
_BEAM = 400
_WIDEST = 5000


def _signature(trail: Trail[Link]) -> str:
    """A trail is a fragment of another when its signature is inside the other's."""
    return trail.start + "".join(f" {step.link.relation} {step.node}" for step in trail.steps)


class ChainSearch:
    """One question's walk from the events that were `found`. A hop leads only to `documents`."""

    def __init__(
        self,
        database: Database,
        rules: WalkRules,
        found: FoundEvents,
        documents: Collection[str] | None = None,
    ) -> None:
        self._database, self._rules, self._documents = database, rules, documents
        self._starts = {match.uid: match for match in found.events}
        self._is_exact = found.exact
        self._steps: dict[str, list[TrailStep[Link]]] = {}

    def outward(self) -> list[Chain]:
        """Each is as long as the links allow. An event with no cause is given its blockers."""
        trails = walk(self._starts, self._steps_from, self._rules, self._beam)
        trails = list(filter(self._rules.answers, trails)) or trails
        passed = {
            _signature(Trail(trail.start, trail.steps[:length]))
            for trail in trails
            for length in range(1, len(trail.steps))
        }
        return self._chains([trail for trail in trails if _signature(trail) not in passed])

    def back_to(self, sources: FoundEvents) -> list[Chain]:
        """The chains that start at one of the `sources`."""
        self._is_exact &= sources.exact
        wanted = {source.uid for source in sources.events}
        stories = {source.document for source in sources.events}
        starts = [
            uid for uid, m in self._starts.items() if self._rules.across or m.document in stories
        ]
        distance = self._distances(set(starts), wanted)

        def hopeful(trails: list[Trail[Link]]) -> list[Trail[Link]]:
            depth = self._rules.depth
            near = [t for t in trails if distance.get(t.nodes[-1], DEEPEST) + len(t.steps) <= depth]
            return self._beam(near)

        trails = walk(starts, self._steps_from, self._rules, hopeful)
        return self._chains([trail for trail in trails if trail.nodes[-1] in wanted])

    def _rank(self, trail: Trail[Link]) -> tuple[tuple[bool, float], list[str]]:
        return trail.doubt(self._starts[trail.start].score ** 4), trail.nodes

    def _beam(self, trails: list[Trail[Link]]) -> list[Trail[Link]]:
        return sorted(trails, key=self._rank)[:_BEAM]

    def _steps_from(
        self, uids: Iterable[str], breadth: int = _BREADTH
    ) -> Mapping[str, list[TrailStep[Link]]]:
        if not (new := sorted(set(uids) - set(self._steps))):
            return self._steps
        self._steps |= {uid: [] for uid in new}
        rules, only_blocks = self._rules, self._rules.question == "stops"
        for row in self._database.read(
            "steps",
            uids=new,
            forward=rules.is_forward,
            breadth=breadth,
            least_confidence=rules.min_confidence,
            hypothetical=rules.hypothetical or only_blocks,
            across=rules.across,
            only_blocks=only_blocks,
            without_effect=only_blocks,
        ):
            link = Link(**row["link"])
            link.outcome = outcome(link.relation, link.subrelation, link.modality, row["remedy"])
            if self._documents is None or link.document in self._documents:
                about = (row[name] for name in ("participant", "hop", "concept", "aside", "stated"))
                step = TrailStep(row["other"], link, *about)
                self._steps[row["uid"]].append(step)
        return self._steps

    def _distances(self, starts: set[str], goals: set[str]) -> dict[str, int]:
        """How many steps each node within reach of `starts` is from the nearest goal."""
        frontier = starts
        for _ in range(self._rules.depth):
            steps = self._steps_from(frontier, breadth=_BEAM)
            further = {step.node for uid in frontier for step in steps[uid]}
            frontier = set(sorted(further - set(steps))[:_WIDEST])
        distance = dict.fromkeys(goals, 0)
        for far in range(1, self._rules.depth):
            distance |= {
                uid: far
                for uid, onward in self._steps.items()
                if uid not in distance and any(step.node in distance for step in onward)
            }
        return distance

    def _standing(self, trail: Trail[Link]) -> tuple[float, tuple[bool, bool, bool]]:
        """An event in the question's own words comes first, or if all are near, the nearest."""
        start = self._starts[trail.start]
        nearness = float(start.has_words) if self._is_exact else start.score
        return -nearness, self._rules.standing(trail)

    def _chains(self, trails: Sequence[Trail[Link]]) -> list[Chain]:
        """The best trails, none a fragment of another, by their standing and then surest first."""
        standing = self._standing
        kept: dict[str, Trail[Link]] = {}
        for trail in sorted(trails, key=lambda trail: (standing(trail), self._rank(trail))):
            signature = _signature(trail)
            if not any(signature in other for other in kept):
                others = {other: each for other, each in kept.items() if other not in signature}
                if len(others) < self._rules.top:
                    kept = others | {signature: trail}
        best = sorted(kept.values(), key=lambda trail: (standing(trail), trail.doubt()))
        return list(map(self._chain, best))

    def _chain(self, trail: Trail[Link]) -> Chain:
        links = [step.link.model_copy() for step in trail.steps]
        links = links if self._rules.is_forward else links[::-1]
        for before, link in pairwise(links):
            link.hop = link.document != before.document
        start = self._starts[trail.start]
        return Chain(
            links=links,
            confidence=trail.confidence,
            document=start.document,
            title=start.title,
            matched=start.name,
            match=start.score,
            exact=self._is_exact,
        )
