"""Sentence vectors for node names, graphs and questions."""

from collections.abc import Sequence
from functools import cache
from typing import Any


@cache
def _model(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    from causegraph.models.pretrained import load_pretrained

    return load_pretrained(SentenceTransformer, name)


class Embedder:
    """Unit vectors from sentence-transformers. The model is loaded on first use."""

    name = "sentence-transformers/all-MiniLM-L6-v2"
    dimension = 384

    def __call__(self, texts: Sequence[str]) -> list[list[float]]:
        if not texts:
            return []
        vectors = _model(self.name).encode(
            list(texts), batch_size=64, normalize_embeddings=True, show_progress_bar=False
        )
        return vectors.tolist()
