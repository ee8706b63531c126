"""An encoder compiled for a CPU. It is made once, kept in the cache, and needs no transformers."""

import hashlib
import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from tokenizers import Tokenizer
from torch import nn

from causegraph.errors import ModelError
from causegraph.machine import cache_folder
from causegraph.models import folder
from causegraph.models.backend.onnx_runtime import open_session
from causegraph.models.backend.trained_weights import with_weights
from causegraph.models.ilif.batch import Batch, Encoding, pooling
from causegraph.models.ilif.network import IlifConfig, IlifNetwork
from causegraph.models.text.passage import Segmenter

log = logging.getLogger(__name__)

SPECIAL_TOKENS = "cls_token_id", "sep_token_id", "pad_token_id", "unk_token_id"
_COMPILER_SOURCES = (
    "compiler.py",
    "encoder.py",
    "../backend/eight_bits.py",
    "../backend/onnx_graph.py",
)


class _Tokenizer:
    """As much of a transformers tokenizer as reading uses."""

    def __init__(self, facts: dict[str, Any]) -> None:
        self._own = Tokenizer.from_str(facts["tokenizer"])
        self._own.no_padding()
        vars(self).update({name: facts[name] for name in SPECIAL_TOKENS})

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
    code = b"".join((Path(__file__).parent / name).read_bytes() for name in _COMPILER_SOURCES)
    source = hashlib.sha256(code).hexdigest()
    return cache_folder() / "encoders" / f"{folder.checksum(model)}-{source[:8]}.onnx"


def _remove_unused(current: Path, model: Path) -> None:
    """Beside each encoder is a list of the model folders that it was used for.

    It is kept while one of them still holds its weights and has not been compiled anew.
    """
    for path in set(current.parent.glob("*.onnx")) - {current}:
        others = [each for each in _users(path) if each != model]
        if not any(path.name.startswith(_checksum_if_there(each)) for each in others):
            for suffix in ".onnx", ".models":
                path.with_suffix(suffix).unlink(missing_ok=True)


def _users(encoder: Path) -> list[Path]:
    listing = encoder.with_suffix(".models")
    return list(map(Path, json.loads(listing.read_bytes()))) if listing.exists() else []


def _checksum_if_there(model: Path) -> str:
    with suppress(ModelError, OSError):
        return folder.checksum(model)
    return "gone"


def _compile(model: Path, path: Path) -> IlifNetwork | None:
    """Write the encoder to `path`. A network that cannot be compiled is returned instead."""
    # Only this first use needs transformers and onnx, which are slow to import.
    from causegraph.models.ilif.compiler import compile_encoder
    from causegraph.models.ilif.loading import load_network

    log.info("Preparing the encoder for this processor, once.")
    if not (graph := compile_encoder(network := load_network(model))):
        return network.for_inference("cpu")
    path.with_suffix(".part").write_bytes(graph)
    path.with_suffix(".part").replace(path)
    return None


def load_int8(model: Path) -> IlifNetwork:
    """The network of a model folder, for a CPU. An unusual architecture stays in PyTorch."""
    path, model = _path(model), model.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name("lock")):
        if not path.exists() and (uncompiled := _compile(model, path)):
            return uncompiled
        if model not in (users := _users(path)):
            path.with_suffix(".models").write_text(json.dumps([*map(str, users), str(model)]))
        _remove_unused(path, model)
        encoder = CompiledEncoder(path)
    with folder.intact(model):
        config = IlifConfig.model_validate_json(folder.read_config(model))
        return with_weights(IlifNetwork(config, encoder), model, skip=("encoder.",)).eval()
