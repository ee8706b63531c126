"""Places on a map for a sample of the documents, with like stories near each other."""

import numpy as np
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from causegraph.records.signed_graph import Array

_MAPPED = 500


def map_points(vectors: Array) -> dict[int, list[float]]:
    """By the rows that were drawn for the sample, in the unit square."""
    chance = np.random.default_rng(0)
    rows = np.sort(chance.permutation(len(vectors))[:_MAPPED])
    points = chance.random((len(rows), 2))
    if len(np.unique(vectors[rows], axis=0)) > 3:
        perplexity = min(20, (len(rows) - 1) / 3)
        layout = TSNE(perplexity=perplexity, max_iter=350, angle=0.8, random_state=0)
        with threadpool_limits(1):  # Its threads would mostly spin.
            points = layout.fit_transform(vectors[rows]).astype(float)
    places = (points - points.min(0)) / np.maximum(np.ptp(points, 0), 1e-9)
    return dict(zip(rows.tolist(), places.round(3).tolist(), strict=True))
