"""Save and load the trained weights of a PyTorch network. The base model's are left out."""

from pathlib import Path
from typing import Any, TypeVar

from safetensors.torch import load_file
from safetensors.torch import save as serialise
from torch import nn

from causegraph.models.folder import WEIGHTS, intact, model_file, save_config

M = TypeVar("M", bound=nn.Module)


def save_network(network: Any, folder: Path) -> None:
    trained = {
        name: w.data.half().cpu() for name, w in network.named_parameters() if w.requires_grad
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS).write_bytes(serialise(trained))
    save_config(network.config, folder)


def with_weights(network: M, folder: Path) -> M:
    with intact(folder):
        trained = load_file(model_file(folder, WEIGHTS))
        if set(trained) != {name for name, w in network.named_parameters() if w.requires_grad}:
            raise ValueError("its weights are not those that its config describes")
        network.load_state_dict(trained, strict=False)
    return network
