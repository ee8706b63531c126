"""The sentence model in ONNX Runtime."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from tokenizers import Tokenizer

from causegraph.machine import threads
from causegraph.models.backend.hub import hub_file
from causegraph.models.backend.onnx_runtime import open_session
from causegraph.records.signed_graph import Array, unit

_TWIN = "Xenova/all-MiniLM-L6-v2"
_TOKENS = 256  # The most that the model reads.
_BATCH_TOKENS = 384


class OnnxTwin:
    def __init__(self) -> None:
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
