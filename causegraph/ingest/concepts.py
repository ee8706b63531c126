"""Concepts join the same event or participant across documents.

One is keyed by the lemmas of its name, without articles or auxiliaries. So the order of ingestion
cannot matter, and a word such as "not" or "fell" always keeps two names apart.
"""

import re

from causegraph.cypher.rows import Concept
from causegraph.models.text.polarity import polarity
from causegraph.models.text.words import has_placeholder, lemmas
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Node

_SIGN = re.compile(r"(?<!\w)[-+<>\u2212](?= ?\d)")


def _concept(node: Node) -> Concept | None:
    """None if the node means nothing outside its document."""
    if not (words := lemmas(node.label)) or has_placeholder(node.label):
        return None
    name = " ".join(node.label.casefold().split())
    if node.negated and polarity(name)[0] > 0:
        words, name = ["not", *words], f"{name} (negated)"
    return Concept([node.kind, *words, *_SIGN.findall(name)], name)


def concepts_of(graph: Graph) -> dict[str, Concept]:
    return {node.id: concept for node in graph.causal_nodes() if (concept := _concept(node))}
