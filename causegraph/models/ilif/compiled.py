"""iLIF compiled for a CPU. It is made once, kept in the cache, and needs no PyTorch."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from tokenizers import Tokenizer

from causegraph.errors import ModelError
from causegraph.machine import cache_folder, threads
from causegraph.models import folder
from causegraph.models.backend.onnx_runtime import open_session
from causegraph.models.ilif.config import IlifConfig
from causegraph.models.ilif.inputs import Arrays
from causegraph.models.ilif.runner import Runner, Stage, T
from causegraph.models.text.passage import Segmenter, Window

log = logging.getLogger(__name__)

TOKENIZER = "tokenizer.json"
SPECIAL_TOKENS = "cls_token_id", "sep_token_id", "pad_token_id", "unk_token_id"
_USERS = "models.json"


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


class _Graph:
    def __init__(self, path: Path) -> None:
        self._session = open_session(path)
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._outputs = [each.name for each in self._session.get_outputs()]

    def __call__(self, inputs: Arrays) -> Arrays:
        outputs = self._session.run(None, {name: inputs[name] for name in self._inputs})
        return dict(zip(self._outputs, outputs, strict=True))


class CompiledNetwork:
    """A `Runner` of the graphs that `compiler.py` wrote to a folder."""

    def __init__(self, config: IlifConfig, compiled: Path) -> None:
        self.config, self.workers = config, threads()
        stages = ["actors", "name_choices", "name_step", "document"] if config.document else []
        names = ["encoder", "windows", *stages]
        self._graphs = {name: _Graph(compiled / f"{name}.onnx") for name in names}
        self.segment = Segmenter(_Tokenizer(json.loads((compiled / TOKENIZER).read_bytes())))

    def groups(self, work: Sequence[tuple[Window, T]]) -> Iterable[list[tuple[Window, T]]]:
        """Each window is read alone, so no graph depends on another document."""
        return ([item] for item in work)

    def run(self, stage: Stage, inputs: Arrays) -> Arrays:
        if stage == "windows":
            inputs = inputs | self._graphs["encoder"]({"ids": inputs["ids"][0]})
        return self._graphs[stage](inputs)


def _path(model: Path) -> Path:
    """Named after the weights and the source that it is derived from, so that it is never stale."""
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), *here.with_name("backend").glob("*.py")])
    source = hashlib.sha256(b"".join(each.read_bytes() for each in files)).hexdigest()
    return cache_folder() / "encoders" / f"{folder.checksum(model)}-{source[:8]}"


def _remove_unused(current: Path, model: Path) -> None:
    """Each compiled network lists the model folders that it was used for.

    It is kept while one of them still holds its weights and has not been compiled anew.
    """
    for path in set(current.parent.glob("*-*")) - {current}:
        others = [each for each in _users(path) if each != model]
        if not path.is_dir():
            path.unlink()
        elif not any(path.name.startswith(_checksum_if_there(each)) for each in others):
            shutil.rmtree(path)


def _users(compiled: Path) -> list[Path]:
    listing = compiled / _USERS
    return list(map(Path, json.loads(listing.read_bytes()))) if listing.exists() else []


def _checksum_if_there(model: Path) -> str:
    with suppress(ModelError, OSError):
        return folder.checksum(model)
    return "gone"


def _compile(model: Path, path: Path) -> Runner | None:
    """Write the graphs to `path`. A network that cannot be compiled is returned instead."""
    # Only this first use needs PyTorch, transformers and onnx, which are slow to import.
    from causegraph.models.ilif.compiler import compile_network, is_compilable
    from causegraph.models.ilif.eager import EagerNetwork
    from causegraph.models.ilif.loading import load_network

    log.info("Preparing the encoder for this processor, once. It takes about a minute.")
    if not is_compilable(network := load_network(model)):
        return EagerNetwork(network.for_inference("cpu"))
    shutil.rmtree(unfinished := path.with_suffix(".part"), ignore_errors=True)
    unfinished.mkdir()
    try:
        compile_network(network, unfinished)
    except RuntimeError as error:  # PyTorch's exporter changes from one release to the next.
        cause = str(error).strip().partition("\n")[0]
        log.warning(f"The model cannot be compiled, so it runs in PyTorch, slowly. ({cause})")
        return EagerNetwork(load_network(model).for_inference("cpu"))
    unfinished.rename(path)
    return None


def load_int8(model: Path) -> Runner:
    """The network of a model folder, for a CPU. An unusual architecture stays in PyTorch."""
    path, model = _path(model), model.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name("lock")):
        if not path.exists() and (uncompiled := _compile(model, path)):
            return uncompiled
        if model not in (users := _users(path)):
            (path / _USERS).write_text(json.dumps([*map(str, users), str(model)]))
        _remove_unused(path, model)
        try:
            return CompiledNetwork(IlifConfig.model_validate_json(folder.read_config(model)), path)
        except (ModelError, OSError, ValueError) as error:
            shutil.rmtree(path)
            raise ModelError(
                f"The compiled model in {path} was damaged, so it has been deleted. "
                "Repeat the command."
            ) from error
