"""Score other stories against one, for `similar`."""

from collections.abc import Iterable

from causegraph.records.schema_results import Resemblance
from causegraph.records.signed_graph import PART_OF, SignedGraph
from causegraph.schemas.alignment import Alignment

_ALIGNMENT_SHARE = {"story": 0.15, "structure": 0.8}


def cosine(a: SignedGraph, b: SignedGraph, part: str) -> float:
    return float(a.whole[part] @ b.whole[part]) if part in a.whole and part in b.whole else 0.0


def _best(scored: Iterable[tuple[float, Alignment]]) -> list[Resemblance]:
    ranked = sorted(scored, key=lambda pair: (-pair[0], pair[1].theirs.id))
    return [aligned.explained(score) for score, aligned in ranked]


def explain(story: SignedGraph, other: SignedGraph, score: float) -> Resemblance:
    return Alignment(story, other).explained(score)


def rank_stories(story: SignedGraph, others: Iterable[SignedGraph], by: str) -> list[Resemblance]:
    """By a vector's cosine, blended for "story" and "structure" with how well the graphs align."""
    share = _ALIGNMENT_SHARE.get(by, 0.0)

    def scored(other: SignedGraph) -> tuple[float, Alignment]:
        aligned = Alignment(story, other)
        near = cosine(story, other, PART_OF[by])
        return (1 - share) * near + share * aligned.likeness, aligned

    return _best(map(scored, others))
