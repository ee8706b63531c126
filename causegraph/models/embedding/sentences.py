"""Sentence vectors for node names, texts and questions.

A CPU runs the model's ONNX twin, which gives the same vectors without importing PyTorch.
"""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from causegraph.records.signed_graph import Array

_KEPT_WORDS = 10_000


@cache
def _twin() -> Callable[[Sequence[str]], dict[str, Array]]:
    from causegraph.models.embedding.onnx_twin import OnnxTwin

    return OnnxTwin()


@cache
def _original(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    from causegraph.models.backend.pretrained import load_pretrained

    return load_pretrained(SentenceTransformer, name)


def _cuda_is_in_use() -> bool:
    cuda: Any = sys.modules.get("torch.cuda")
    return hasattr(cuda, "is_initialized") and cuda.is_initialized()


class Embedder:
    """The unit vectors of a sentence-transformers model, which is loaded on first use."""

    name = "sentence-transformers/all-MiniLM-L6-v2"
    dimension = 384

    def __init__(self) -> None:
        self._words: dict[str, Array] = {}  # The same triggers come up in most documents.

    @classmethod
    def fetch_both_forms(cls) -> None:
        """For work offline: an ingest on a GPU uses the model, and a question uses its twin."""
        _twin()
        _original(cls.name)

    def __call__(self, texts: Sequence[str]) -> list[list[float]]:
        return self.array(texts).tolist()

    def array(self, texts: Sequence[str]) -> Array:
        """A row for each text. One that is repeated is encoded once."""
        known = {text: self._words[text] for text in texts if text in self._words}
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known |= self._encode(new)
            if len(self._words) < _KEPT_WORDS:
                self._words |= {text: known[text].copy() for text in new if text.isalpha()}
        return np.array([known[text] for text in texts], np.float32).reshape(-1, self.dimension)

    def _encode(self, texts: list[str]) -> dict[str, Array]:
        if not _cuda_is_in_use():
            return _twin()(texts)
        vectors = _original(self.name).encode(
            texts, batch_size=256, normalize_embeddings=True, show_progress_bar=False
        )
        return dict(zip(texts, vectors, strict=True))
