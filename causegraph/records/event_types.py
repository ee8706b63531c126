"""MAVEN's 168 event types, in the hierarchy of Regan et al. (2023)."""

import json
from functools import cache
from pathlib import Path


@cache
def parents() -> dict[str, str | None]:
    """Every type of the hierarchy, with its parent."""
    subtypes = json.loads(Path(__file__).with_name("event_types.json").read_bytes())
    below = {name: parent for parent, names in subtypes.items() for name in names}
    return dict.fromkeys(subtypes) | below


def lineage(name: str) -> list[str]:
    """From the top of the hierarchy down to a type. One that is not in it stands alone."""
    parent = parents().get(name)
    return [*lineage(parent), name] if parent else [name]


def at_level(name: str, level: int | None) -> str:
    """The type's ancestor at `level`, where 1 is the top; the type itself if it is higher."""
    return lineage(name)[:level][-1]
