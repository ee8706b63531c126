"""A trained model on disk: `config.json`, and the trained weights alone in safetensors."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from causegraph.errors import ModelError
from causegraph.models.generator.config import Config as GeneratorConfig

if TYPE_CHECKING:
    from torch import nn

    from causegraph.models.gat_inference import TrainedEncoder
    from causegraph.models.generator.network import Network as Generator
    from causegraph.models.network import Network

M = TypeVar("M", bound="nn.Module")

SHIPPED = Path(__file__).parent / "weights"
SHIPPED_GENERATOR = SHIPPED / "generator"
SHIPPED_GAT = SHIPPED / "gat"
_CONFIG, _WEIGHTS = "config.json", "model.safetensors"


def _file(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise ModelError(f"{folder} has no {name}. Give a folder that `causegraph train` wrote.")
    return folder / name


def checksum(folder: Path) -> str:
    """Names a model's weights and settings without loading them."""
    digest = hashlib.sha256()
    for name in (_CONFIG, _WEIGHTS):
        digest.update(_file(folder, name).read_bytes())
    return digest.hexdigest()[:16]


@contextmanager
def _intact(folder: Path) -> Iterator[None]:
    from safetensors import SafetensorError

    try:
        yield
    except (AttributeError, KeyError, ValueError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"The model in {folder} is damaged; train it again. ({error})") from error


def read_config(folder: Path) -> bytes:
    return _file(folder, _CONFIG).read_bytes()


def by_kind(folders: Iterable[str | Path]) -> dict[str, Path]:
    """Which of the folders holds an "ilif" model, and which a "generator"."""
    found: dict[str, Path] = {}
    for folder in map(Path, folders):
        with _intact(folder):
            kind = json.loads(read_config(folder)).get("kind", "ilif")
        if kind == "gat":
            raise ModelError(f"{folder} embeds graphs. Name it in CAUSEGRAPH_GRAPH_MODEL instead.")
        if found.setdefault(kind, folder) != folder:
            raise ModelError(
                f"{found[kind]} and {folder} are both {kind} models. Give one of them."
            )
    return found


def generator_config(folder: Path) -> GeneratorConfig:
    with _intact(folder):
        return GeneratorConfig.model_validate_json(read_config(folder))


def save(network: Any, folder: Path) -> None:
    from safetensors.torch import save as serialise

    trained = {
        name: w.data.half().cpu() for name, w in network.named_parameters() if w.requires_grad
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _WEIGHTS).write_bytes(serialise(trained))
    save_config(network.config, folder)


def save_config(config: BaseModel, folder: Path) -> None:
    (folder / _CONFIG).write_text(config.model_dump_json(indent=1) + "\n", "utf-8")


def with_weights(network: M, folder: Path, skip: tuple[str, ...] = ()) -> M:
    from safetensors.torch import load_file

    with _intact(folder):
        held = load_file(_file(folder, _WEIGHTS))
        trained = {name: weight for name, weight in held.items() if not name.startswith(skip)}
        if set(trained) != {name for name, w in network.named_parameters() if w.requires_grad}:
            raise ValueError("its weights are not those that its config describes")
        network.load_state_dict(trained, strict=False)
    return network


def load(folder: Path, compiled: "nn.Module | None" = None) -> "Network":
    from causegraph.models.network import Config, Network

    with _intact(folder):
        network = Network(Config.model_validate_json(read_config(folder)), compiled)
        return with_weights(network, folder, ("encoder.",) if compiled else ())


def load_generator(folder: Path) -> "Generator":
    from causegraph.models.generator.network import Network

    return with_weights(Network(generator_config(folder)), folder)


def load_gat(folder: Path) -> "TrainedEncoder":
    from safetensors.numpy import load_file

    from causegraph.models.gat_inference import TrainedEncoder

    with _intact(folder):
        return TrainedEncoder(load_file(_file(folder, _WEIGHTS)))
