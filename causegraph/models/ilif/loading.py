"""iLIF's network on an encoder from transformers, which is slow to import."""

from pathlib import Path

from causegraph.models.backend.hub import revision_of
from causegraph.models.backend.trained_weights import with_weights
from causegraph.models.folder import intact, read_config
from causegraph.models.ilif.config import IlifConfig
from causegraph.models.ilif.encoder import Encoder
from causegraph.models.ilif.network import IlifNetwork


def new_network(config: IlifConfig) -> IlifNetwork:
    """An untrained one. The revision of its base model is recorded in `config`."""
    config.base_revision = revision_of(config.base, config.base_revision)
    encoder = Encoder(config.base, config.rank, config.adapted_layers, config.base_revision)
    encoder.keep_attention(config.attention_layers)
    return IlifNetwork(config, encoder)


def load_network(folder: Path) -> IlifNetwork:
    with intact(folder):
        config = IlifConfig.model_validate_json(read_config(folder))
        return with_weights(new_network(config), folder)
