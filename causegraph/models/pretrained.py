"""Base models from Hugging Face, by name or from a folder."""

import string
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from causegraph.errors import ModelError


def _downloaded(load: Callable[[], Any], name: str) -> Any:
    try:
        return load()
    except (OSError, ValueError) as error:
        raise ModelError(
            f"Cannot load the base model {name}. Its first use needs a connection to Hugging Face, "
            f"or a copy in the folder that HF_HOME names. ({str(error).splitlines()[0]})"
        ) from error


def load_pretrained(load: Callable[..., Any], name: str, **options: Any) -> Any:
    """Use the cached copy where there is one, so that only the first use needs a network."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return load(name, local_files_only=True, **options)
    except (OSError, ValueError):
        logging.enable_progress_bar()
    return _downloaded(partial(load, name, **options), name)


def hub_file(name: str, file: str) -> Path:
    """Even a download that is told to stay local asks the hub about user agents, which is slow."""
    from huggingface_hub import try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(name, file), str):
        return Path(cached)
    from huggingface_hub import hf_hub_download

    return Path(_downloaded(partial(hf_hub_download, name, file), name))


def _tokenizer(name: str, **options: Any) -> Any:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    # A half-filled cache gives one with little but its special tokens.
    if len(tokenizer) - len(tokenizer.all_special_ids) < len(string.ascii_lowercase):
        raise OSError("the tokenizer has no vocabulary")
    return tokenizer


def writes_text(name: str) -> bool:
    """Whether it is a generator's kind of model, and not an encoder such as iLIF's."""
    from transformers import AutoConfig
    from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

    config = load_pretrained(AutoConfig.from_pretrained, name)
    return config.is_encoder_decoder or config.model_type not in MODEL_FOR_MASKED_LM_MAPPING_NAMES


def load_tokenizer(name: str) -> Any:
    return load_pretrained(_tokenizer, name)
