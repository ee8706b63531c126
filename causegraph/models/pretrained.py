"""Base models from Hugging Face, by name or from a folder."""

import string
from collections.abc import Callable
from typing import Any

from transformers import AutoConfig, AutoTokenizer
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES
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
            f"or a copy in the folder that HF_HOME names. ({str(error).splitlines()[0]})"
        ) from error


def _tokenizer(name: str, **options: Any) -> Any:
    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    # A half-filled cache gives one with little but its special tokens.
    if len(tokenizer) - len(tokenizer.all_special_ids) < len(string.ascii_lowercase):
        raise OSError("the tokenizer has no vocabulary")
    return tokenizer


def writes_text(name: str) -> bool:
    """Whether it is a generator's kind of model, and not an encoder such as iLIF's."""
    config = load_pretrained(AutoConfig.from_pretrained, name)
    return config.is_encoder_decoder or config.model_type not in MODEL_FOR_MASKED_LM_MAPPING_NAMES


def load_tokenizer(name: str) -> Any:
    return load_pretrained(_tokenizer, name)
