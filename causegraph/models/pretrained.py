"""Base models from Hugging Face, by name or from a folder."""

from collections.abc import Callable
from typing import Any

from transformers.utils import logging

from causegraph.errors import ModelError


def load_pretrained(load: Callable[..., Any], name: str, **options: Any) -> Any:
    """Use the cached copy where there is one, so that only the first use needs a network."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return load(name, local_files_only=True, **options)
    except (OSError, ValueError):
        logging.enable_progress_bar()
    try:
        return load(name, **options)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"Cannot load the base model {name}. Its first use needs a connection to Hugging Face, "
            f"or a copy in the folder that HF_HOME names. ({error})"
        ) from error
