"""A trained model on disk: `config.json`, and the trained weights alone in safetensors."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel
from safetensors import SafetensorError

from causegraph.errors import ModelError
from causegraph.models.generator.config import GeneratorConfig

SHIPPED = Path(__file__).parent / "weights"
SHIPPED_BY_NAME = {"base": SHIPPED, "large": SHIPPED / "large"}
SHIPPED_GENERATOR = SHIPPED / "generator"
SHIPPED_GAT = SHIPPED / "gat"
SHIPPED_KINDS = SHIPPED / "kinds"
_CONFIG, WEIGHTS = "config.json", "model.safetensors"


class _ShippedName(str):
    """Means the shipped model, even where there is a folder of that name."""


def named(model: str | Path) -> Path:
    """The folder that `model` names: a model's folder, or else one of `SHIPPED_BY_NAME`."""
    is_own = not isinstance(model, _ShippedName) and Path(model, _CONFIG).is_file()
    if model in SHIPPED_BY_NAME and not is_own:
        return SHIPPED_BY_NAME[str(model)]
    if not Path(model).is_dir():
        raise ModelError(
            f"There is no model {model}. Give {' or '.join(SHIPPED_BY_NAME)}, "
            "or a folder that `causegraph train` wrote."
        )
    return Path(model)


def portable(folder: Path) -> str | Path:
    """How to name a model's folder to another machine, where the package may lie elsewhere."""
    names = (_ShippedName(name) for name, shipped in SHIPPED_BY_NAME.items() if shipped == folder)
    return next(names, folder.resolve())


def model_file(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise ModelError(f"{folder} has no {name}. Give a folder that `causegraph train` wrote.")
    return folder / name


def checksum(folder: Path) -> str:
    """Names a model's weights and settings without loading them."""
    digest = hashlib.sha256()
    for name in (_CONFIG, WEIGHTS):
        digest.update(model_file(folder, name).read_bytes())
    return digest.hexdigest()[:16]


@contextmanager
def intact(folder: Path) -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, ValueError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"The model in {folder} is damaged; train it again. ({error})") from error


def read_config(folder: Path) -> bytes:
    return model_file(folder, _CONFIG).read_bytes()


def by_kind(folders: Iterable[str | Path]) -> dict[str, Path]:
    """Which of the folders holds an "ilif" model, and which a "generator"."""
    found: dict[str, Path] = {}
    for folder in map(named, folders):
        with intact(folder):
            kind = json.loads(read_config(folder)).get("kind", "ilif")
        if kind == "gat":
            raise ModelError(f"{folder} embeds graphs. Name it in CAUSEGRAPH_GRAPH_MODEL instead.")
        if found.setdefault(kind, folder) != folder:
            raise ModelError(
                f"{found[kind]} and {folder} are both {kind} models. Give one of them."
            )
    return found


def generator_config(folder: Path) -> GeneratorConfig:
    with intact(folder):
        return GeneratorConfig.model_validate_json(read_config(folder))


def save_config(config: BaseModel, folder: Path) -> None:
    (folder / _CONFIG).write_text(config.model_dump_json(indent=1) + "\n", "utf-8")
