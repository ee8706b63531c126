"""k-means over whole stories, with a name for each cluster."""

import math
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import silhouette_score
from sklearn.metrics.pairwise import cosine_distances
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from causegraph.errors import InputError
from causegraph.models.text.words import lemma

Labels = NDArray[np.int64]

_MOST_TRIED = 24
_SAMPLE = 2000
_ROUGH_WIDTH = 64  # The directions of the vectors that the number of clusters is chosen on.
_NAME_WORDS = 3


def _kmeans(vectors: Any, k: int, seed: int, starts: int, init: Any = "k-means++") -> Any:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Equal stories.
        return KMeans(k, init=init, n_init=starts, random_state=seed).fit(vectors)


def _best_k(sample: Any, seed: int) -> int:
    """By silhouette. That favours two, which says little about a large library."""
    count, scores = sample.shape[0], {1: -1.0}
    distances, is_large = cosine_distances(sample), min(sample.shape) > 4 * _ROUGH_WIDTH
    rough = (
        TruncatedSVD(_ROUGH_WIDTH, random_state=seed).fit_transform(sample) if is_large else sample
    )
    for k in range(
        max(2, math.isqrt(count) // 4), min(_MOST_TRIED, max(count // 3, 2), count - 1) + 1
    ):
        labels = _kmeans(rough, k, seed, 3).labels_
        if len(set(labels)) == k:
            scores[k] = silhouette_score(distances, labels, metric="precomputed")
    return max(scores, key=lambda k: scores[k])


# Many short steps gain little from threads, which spin for long if the machine is busy.
@threadpool_limits.wrap(1)  # type: ignore[untyped-decorator]
def cluster(vectors: Any, k: int | None = None, seed: int = 0) -> tuple[Labels, list[float]]:
    """Each row's cluster, numbered from the largest, and its cosine to that cluster's centre.

    If there are many rows, the number of clusters and their first centres come from a sample.
    """
    count = vectors.shape[0]
    if k is not None and not 1 <= k <= count:
        raise InputError(f"{count} documents cannot make {k} clusters. Give a k from 1 to {count}.")
    order = np.random.default_rng(seed).permutation(count)
    sample = vectors[np.sort(order[: max(_SAMPLE, 20 * (k or 0))])]
    model = _kmeans(sample, k := k or _best_k(sample, seed), seed, 10)
    if sample.shape[0] < count:
        model = _kmeans(vectors, k, seed, 1, model.cluster_centers_)
    cosines = np.asarray(vectors @ normalize(model.cluster_centers_).T)
    ranks = np.argsort(np.argsort(-np.bincount(model.labels_), kind="stable"))
    return ranks[model.labels_], cosines[np.arange(count), model.labels_].tolist()


def names(texts: Iterable[str], labels: Sequence[int] | Labels) -> list[str]:
    """The words that most of a cluster's texts have, and few of the others."""
    counter = CountVectorizer(binary=True, stop_words="english", token_pattern=r"\b[^\W\d_]{3,}\b")
    labels = np.asarray(labels)
    try:
        has = counter.fit_transform(texts)
    except ValueError:  # No text has such a word.
        return ["unnamed"] * (labels.max() + 1)
    words, totals, found = counter.get_feature_names_out(), has.sum(0).A1, []
    for label in range(labels.max() + 1):
        counts = has[labels == label].sum(0).A1
        chosen: dict[str, str] = {}
        size = (labels == label).sum()
        elsewhere = (totals - counts) / max(len(labels) - size, 1)
        merit = (counts / size - elsewhere) * counts / totals
        for at in np.argsort(-merit, kind="stable")[:20]:
            if counts[at]:
                chosen.setdefault(lemma(words[at]), words[at])  # Not both "flood" and "flooded".
        found.append(", ".join(list(chosen.values())[:_NAME_WORDS]) or "unnamed")
    return found
