"""The RESIN-11 schema library (Du et al., 2022), in the chapters that Torquestra distributes."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from causegraph.records.schema import Schema, SchemaLink, Step


def _sentences(text: str) -> list[str]:
    return [part.strip(" .") for part in re.split(r"\.\s+", text) if part.strip(" .")]


def resin_schemas(chapters: dict[str, Any]) -> Iterator[Schema]:
    """An edge from a chapter's heading is containment, and is left out. The rest are ENABLES."""
    if not chapters:
        raise ValueError("no chapter")
    taken: Counter[str] = Counter()
    for heading, chapter in chapters.items():
        ids = {text: f"s{at}" for at, text in enumerate(dict.fromkeys(chapter["nodes"]), 1)}
        if not ids:
            continue
        name = _sentences(heading)[0]
        taken[slug := "-".join(re.findall(r"\w+", name.lower())[:8])] += 1
        yield Schema(
            id=f"resin-{slug}" + (f"-{taken[slug]}" if taken[slug] > 1 else ""),
            name=name,
            description=heading.strip(),
            source="RESIN-11",
            nodes=[
                Step(id=id, label=_sentences(text)[0], examples=_sentences(text)[1:])
                for text, id in ids.items()
            ],
            edges=[
                SchemaLink(source=ids[cause], target=ids[effect], relation="ENABLES")
                for cause, effect in chapter["edges"]
                if cause in ids and effect in ids
            ],
        )
