"""An encoder compiled for a CPU. It is made once, kept in the cache, and needs no transformers."""

import hashlib
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from tokenizers import Tokenizer
from torch import nn

from causegraph.machine import cache_folder
from causegraph.models import folder
from causegraph.models.batch import Batch
from causegraph.models.encoder import Encoding, pooling
from causegraph.models.network import Network
from causegraph.models.passage import Segmenter
from causegraph.models.runtime import open_session

log = logging.getLogger(__name__)

_SPECIAL = "cls_token_id", "sep_token_id", "pad_token_id", "unk_token_id"


class _Tokenizer:
    """As much of a transformers tokenizer as reading uses."""

    def __init__(self, facts: dict[str, Any]) -> None:
        self._own = Tokenizer.from_str(facts["tokenizer"])
        self._own.no_padding()
        vars(self).update({name: facts[name] for name in _SPECIAL})

    def encode(self, text: str, add_special_tokens: bool) -> list[int]:
        return self._own.encode(text, add_special_tokens=add_special_tokens).ids

    def decode(self, ids: Sequence[int]) -> str:
        return self._own.decode(ids, skip_special_tokens=False)


class CompiledEncoder(nn.Module):
    """Stands in for an `Encoder`, on batches of one window."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._session = open_session(path)
        facts = json.loads(self._session.get_modelmeta().description)
        self.tokenizer = _Tokenizer(facts)
        self.segment = Segmenter(self.tokenizer)
        self.width, self.depth, self.heads = facts["width"], facts["depth"], facts["heads"]

    def forward(self, batch: Batch) -> Encoding:
        [ids] = batch.ids.numpy()
        out = tuple(torch.from_numpy(each)[None] for each in self._session.run(None, {"ids": ids}))
        return Encoding(out[: self.depth + 1], out[self.depth + 1 :], pooling(batch))


def _path(model: Path) -> Path:
    """Named after the weights and the compiler's own source, so that it cannot be stale."""
    source = hashlib.sha256(Path(__file__).with_name("compiler.py").read_bytes()).hexdigest()
    return cache_folder() / "encoders" / f"{folder.checksum(model)}-{source[:8]}.onnx"


def load_int8(model: Path) -> Network:
    """The network of a model folder, for a CPU. An unusual architecture stays in PyTorch."""
    if not (path := _path(model)).exists():
        from causegraph.models.compiler import is_compilable, to_onnx

        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                network = folder.load(model)
                if not is_compilable((encoder := network.encoder).model.config):
                    return network.for_inference("cpu", "int8")
                log.info("Preparing the encoder for this processor, once.")
                encoder.merge()
                graph = to_onnx(encoder.model, encoder.tokenizer, network.config.attention_layers)
                graph.doc_string = json.dumps(
                    {name: getattr(encoder, name) for name in ("width", "depth", "heads")}
                    | {name: getattr(encoder.tokenizer, name) for name in _SPECIAL}
                    | {"tokenizer": encoder.tokenizer.backend_tokenizer.to_str()}
                )
                del network, encoder
                path.with_suffix(".part").write_bytes(graph.SerializeToString())
                path.with_suffix(".part").replace(path)
                del graph
    return folder.load(model, CompiledEncoder(path)).eval()
