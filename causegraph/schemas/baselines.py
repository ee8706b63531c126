"""The paper's other ways of turning a story into a vector: TF-IDF and FEATHER."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from causegraph.records.signed_graph import Array, SignedGraph, unit

_POINTS = np.linspace(0.01, 2.5, 25)
_WALK_STEPS = 5


def tfidf(texts: Iterable[str]) -> Any:
    """A sparse unit row for each text. Words are hashed, so the texts can be streamed."""
    counter = HashingVectorizer(stop_words="english", alternate_sign=False, norm=None)
    counts = counter.transform(texts)
    counts = counts[:, np.union1d(counts.indices, [0])]
    return TfidfTransformer(sublinear_tf=True).fit_transform(counts)


def feather(signed: SignedGraph) -> Array:
    """The characteristic functions of degree and clustering over random walks.

    This is FEATHER-G (Rozemberczki and Sarkar, 2020). It sees no name, sign or direction.
    """
    size = max(len(signed.nodes), 1)
    a, b = np.array([link[:2] for link in signed.links], int).reshape(-1, 2).T
    joined = sparse.csr_array((np.ones(len(a)), (a, b)), (size, size))
    joined = ((joined + joined.T) > 0).astype(float)
    degree = joined.sum(1)
    clustering = (joined @ joined * joined).sum(1) / np.maximum(degree * (degree - 1), 1)
    walk = (joined + sparse.eye_array(size)) / (degree + 1)[:, None]
    angles = np.hstack([np.outer(each, _POINTS) for each in (np.log1p(degree), clustering)])
    values, means = np.hstack([np.cos(angles), np.sin(angles)]), []
    for _ in range(_WALK_STEPS):
        values = walk @ values
        means.append(values.mean(0))
    return unit(np.concatenate(means).astype(np.float32))
