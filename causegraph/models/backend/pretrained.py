"""Load a base model, its tokenizer or its configuration with transformers."""

import logging
import string
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from transformers import AutoConfig, AutoTokenizer
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES
from transformers.utils import logging as transformers_logging

from causegraph.models.backend.hub import downloading, revision_of

log = logging.getLogger(__name__)


def load_pretrained(
    load: Callable[..., Any], name: str, revision: str | None = None, **options: Any
) -> Any:
    """Call one of transformers' loaders, on the cached copy where there is one."""
    options["revision"] = revision_of(name, revision)
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    with suppress(OSError, ValueError):
        return load(name, local_files_only=True, **options)
    with downloading(name):
        if load is not _tokenizer:  # That is small, and follows its model.
            log.info(f"Downloading {name}, once.")
        return load(name, **options)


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


def load_tokenizer(name: str, revision: str | None) -> Any:
    return load_pretrained(_tokenizer, name, revision)
