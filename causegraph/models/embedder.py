"""Sentence vectors for node names, texts and questions.

A CPU runs the model's ONNX twin, which gives the same vectors without importing PyTorch.
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np

from causegraph.machine import threads
from causegraph.models.pretrained import hub_file, load_pretrained
from causegraph.shape import Array, unit

_TWIN = "Xenova/all-MiniLM-L6-v2"
_TOKENS = 256  # The most that the model reads.
_BATCH_TOKENS = 384
_KEPT_WORDS = 10_000


class _Twin:
    def __init__(self) -> None:
        from tokenizers import Tokenizer

        from causegraph.models.runtime import open_session

        self.session = open_session(hub_file(_TWIN, "onnx/model.onnx"))
        self.tokenizer = Tokenizer.from_file(str(hub_file(_TWIN, "tokenizer.json")))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(_TOKENS)

    def __call__(self, texts: Sequence[str]) -> dict[str, Array]:
        """Only texts of one length share a batch, so none is padded."""
        ids = {text: self.tokenizer.encode(text).ids for text in texts}
        alike = defaultdict(list)
        for text, own in ids.items():
            alike[len(own)].append(text)
        batches = [
            group[at : at + _BATCH_TOKENS // length]
            for length, group in alike.items()
            for at in range(0, len(group), _BATCH_TOKENS // length)
        ]
        with ThreadPoolExecutor(threads()) as pool:
            means = pool.map(self._means, ([ids[text] for text in each] for each in batches))
            return {
                text: vector
                for batch, rows in zip(batches, means, strict=True)
                for text, vector in zip(batch, rows, strict=True)
            }

    def _means(self, rows: list[list[int]]) -> Array:
        ids = np.array(rows, np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return unit(self.session.run(None, inputs)[0].mean(1))


_twin = cache(_Twin)


@cache
def _original(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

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
