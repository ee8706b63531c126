"""A trained model on disk: `config.json`, and the trained weights alone in safetensors."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from causegraph.errors import ModelError

if TYPE_CHECKING:
    from causegraph.models.network import Network

SHIPPED = Path(__file__).parent / "weights"
_CONFIG, _WEIGHTS = "config.json", "model.safetensors"


def checksum(folder: Path) -> str:
    """Names a model's weights and settings without loading them."""
    digest = hashlib.sha256()
    for name in (_CONFIG, _WEIGHTS):
        if not (folder / name).is_file():
            raise ModelError(
                f"{folder} has no {name}. Give a folder that `causegraph train` wrote."
            )
        digest.update((folder / name).read_bytes())
    return digest.hexdigest()[:16]


def save(network: "Network", folder: Path) -> None:
    from safetensors.torch import save as serialise

    trained = {
        name: w.data.half().cpu() for name, w in network.named_parameters() if w.requires_grad
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _WEIGHTS).write_bytes(serialise(trained))
    (folder / _CONFIG).write_text(network.config.model_dump_json(indent=1) + "\n", "utf-8")


def load(folder: Path) -> "Network":
    from safetensors import SafetensorError
    from safetensors.torch import load_file

    from causegraph.models.network import Config, Network

    checksum(folder)
    try:
        network = Network(Config.model_validate_json((folder / _CONFIG).read_bytes()))
        trained = load_file(folder / _WEIGHTS)
        if set(trained) != {name for name, w in network.named_parameters() if w.requires_grad}:
            raise ValueError("its weights are not those that its config describes")
        network.load_state_dict(trained, strict=False)
    except (ValueError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"The model in {folder} is damaged; train it again. ({error})") from error
    return network
