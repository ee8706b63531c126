"""Concepts join the same event or participant across documents.

One is keyed by its name alone, without articles, auxiliaries or endings. So the order of ingestion
cannot matter, and a word such as "not" or "fell" always keeps two names apart.
"""

import re
from typing import NamedTuple

from causegraph.graph import Node
from causegraph.polarity import polarity
from causegraph.words import has_placeholder, stems

_SIGN = re.compile(r"(?<!\w)[-+<>\u2212](?= ?\d)")


class Concept(NamedTuple):
    key: list[str]
    name: str


def concept_of(node: Node) -> Concept | None:
    """None if the node means nothing outside its document."""
    if not (words := stems(node.label)) or has_placeholder(node.label):
        return None
    name = " ".join(node.label.casefold().split())
    if node.negated and polarity(name)[0] > 0:
        words, name = ["not", *words], f"{name} (negated)"
    return Concept([node.kind, *words, *_SIGN.findall(name)], name)
