"""Sentence vectors for node names, texts and questions."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from causegraph.shape import Array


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
        return self.array(texts).tolist()

    def array(self, texts: Sequence[str]) -> "Array":
        """A row for each text. One that is repeated is encoded once."""
        import numpy as np

        if not texts:
            return np.zeros((0, self.dimension), np.float32)
        row = {text: at for at, text in enumerate(dict.fromkeys(texts))}
        vectors = _model(self.name).encode(
            list(row), batch_size=64, normalize_embeddings=True, show_progress_bar=False
        )
        return vectors[[row[text] for text in texts]]
