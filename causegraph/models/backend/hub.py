"""Base models from Hugging Face, each at a fixed revision, or from a folder.

Adapters fit only the weights that they were trained on. So a trained model records its base's
revision, and `weights/revisions.json` has those of the shipped models.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import huggingface_hub
import huggingface_hub.constants
import huggingface_hub.errors

from causegraph.errors import ModelError

log = logging.getLogger(__name__)

SHIPPED_REVISIONS = json.loads((Path(__file__).parents[1] / "weights/revisions.json").read_bytes())

# The variable comes too late for a program that imported the client before this package.
huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True


@contextmanager
def downloading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each of the client's transports has errors of its own.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(
            f"Cannot load the base model {name}. Its first use needs a connection to Hugging Face, "
            f"or a copy in the folder that HF_HOME names. If the download was cut off, repeat the "
            f"command. ({cause})"
        ) from error


def hub_file(name: str, file: str, revision: str | None = None) -> Path:
    """A model's file, from the cache if it is there, so that only its first use needs a network."""
    revision = revision or SHIPPED_REVISIONS.get(name)
    with downloading(name):
        cached = huggingface_hub.try_to_load_from_cache(name, file, revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        try:
            return Path(huggingface_hub.hf_hub_download(name, file, revision=revision))
        except huggingface_hub.errors.RevisionNotFoundError:
            log.warning(
                f"The hub no longer has {name} at {revision}, so its latest revision is used. "
                "If its weights have changed, the results will be worse."
            )
            return Path(huggingface_hub.hf_hub_download(name, file))


def revision_of(name: str, recorded: str | None = None) -> str | None:
    """The commit of a base model that is to be loaded. A folder has none."""
    return None if Path(name).is_dir() else hub_file(name, "config.json", recorded).parent.name
