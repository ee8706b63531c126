"""Score candidates against a story: other stories for `similar`, and schemas for `match`."""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit

from causegraph.records.schema_results import Resemblance
from causegraph.records.signed_graph import PART_OF, SignedGraph
from causegraph.schemas.alignment import Alignment, Scale

STORY_SCALE, SCHEMA_SCALE = Scale(0.15, 0.5), Scale(0.42, 0.7)
_ALIGNMENT_SHARE = {"story": 0.15, "structure": 0.8}
# As `causegraph evaluate matching` fits them.
_MATCH_WEIGHTS = {"bias": -9.67, "text": 16.64, "structure": 6.76, "alignment": 4.56}


def cosine(a: SignedGraph, b: SignedGraph, part: str) -> float:
    return float(a.whole[part] @ b.whole[part]) if part in a.whole and part in b.whole else 0.0


def _best(scored: Iterable[tuple[float, Alignment]]) -> list[Resemblance]:
    ranked = sorted(scored, key=lambda pair: (-pair[0], pair[1].theirs.id))
    return [aligned.explained(score) for score, aligned in ranked]


def explain(story: SignedGraph, other: SignedGraph, score: float) -> Resemblance:
    return Alignment(story, other, STORY_SCALE).explained(score)


def rank_stories(story: SignedGraph, others: Iterable[SignedGraph], by: str) -> list[Resemblance]:
    """By a vector's cosine, blended for "story" and "structure" with how well the graphs align."""
    share = _ALIGNMENT_SHARE.get(by, 0.0)

    def scored(other: SignedGraph) -> tuple[float, Alignment]:
        aligned = Alignment(story, other, STORY_SCALE)
        near = cosine(story, other, PART_OF[by])
        return (1 - share) * near + share * aligned.likeness, aligned

    return _best(map(scored, others))


def match_signals(aligned: Alignment) -> dict[str, float]:
    """A schema is not held to blame for steps that a short story could not have told."""
    story, schema = aligned.ours, aligned.theirs
    steps = aligned.node_credit / max(len(schema.nodes), 4)
    links = sum(aligned.their_links) / max(min(len(schema.links), len(story.links)), 3)
    return {
        "bias": 1.0,
        "text": cosine(story, schema, "text"),
        "structure": cosine(story, schema, "structure"),
        "alignment": (steps + links) / 2,
    }


def rank_schemas(story: SignedGraph, schemas: Iterable[SignedGraph]) -> list[Resemblance]:
    """The best schema's score is about the chance that it fits.

    Kindred schemas share their topic and some steps, so each is marked down by how far it trails.
    """
    aligned = [Alignment(story, schema, SCHEMA_SCALE) for schema in schemas]
    odds = np.array(
        [
            sum(_MATCH_WEIGHTS[name] * x for name, x in match_signals(each).items())
            for each in aligned
        ]
    )
    scores = expit(odds) * np.exp((odds - odds.max(initial=-np.inf)) / 2)
    return _best(zip(scores.tolist(), aligned, strict=True))
