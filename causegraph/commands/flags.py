"""The library's messages name an option by its keyword, in backquotes. Here it becomes a flag."""

import re

_KEYWORDS = (
    *("about", "actors", "cluster", "concurrency", "condition", "device", "endpoint", "id_prefix"),
    *("level", "llm_model", "min_support", "mirror", "name", "output", "precision", "prune", "ray"),
    *("by", "codebook", "omissions", "replace", "roots", "style", "timeout", "write"),
    *("blocks", "mentions", "modality", "occurrence"),
)
FLAGS = {keyword: f"--{keyword.replace('_', '-')}" for keyword in _KEYWORDS} | {
    "Columns.text": "--text-column",
    "Columns.id": "--id-column",
    "Columns.date": "--date-column",
    "Columns.date_order": "--date-order",
    "parameters": "--param",
}


def with_flags(message: str) -> str:
    return re.sub(r"`([\w.]+)`", lambda found: FLAGS.get(found[1], found[0]), message)
