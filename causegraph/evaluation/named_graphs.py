"""Scores of generated graphs against references whose nodes are only names, as Torquestra's are."""

import re
from collections import Counter
from collections.abc import Iterable

from nltk.stem import PorterStemmer
from nltk.translate.meteor_score import single_meteor_score
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from causegraph.records.graph import Graph
from causegraph.training.generator_targets import breadth_first
from causegraph.training.metrics import prf

_stem = PorterStemmer().stem


class _NoSynonyms:
    """Stands where METEOR expects WordNet, which is a download of its own."""

    def synsets(self, word: str) -> list[object]:
        return []


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _as_text(graph: Graph) -> list[str]:
    """Each edge as cause, relation and effect, in breadth-first order."""
    names = {node.id: node.label for node in graph.nodes}
    edges = breadth_first(graph.edges, {id: at for at, id in enumerate(names)})
    return _words(" ".join(f"{names[e.source]} {e.relation} {names[e.target]}" for e in edges))


def _content(graph: Graph) -> dict[str, set[str]]:
    linked = {end for edge in graph.edges for end in (edge.source, edge.target)}
    return {
        node.id: {_stem(word) for word in _words(node.label) if word not in ENGLISH_STOP_WORDS}
        for node in graph.nodes
        if node.id in linked
    }


def _paired(reference: Graph, graph: Graph) -> dict[str, str]:
    """One to one, closest first, where names share half of the shorter one's content words."""
    theirs = _content(reference)
    fits = [
        (len(a & b) / len(a | b), our, their)
        for our, a in _content(graph).items()
        for their, b in theirs.items()
        if a & b and 2 * len(a & b) >= min(len(a), len(b))
    ]
    paired: dict[str, str] = {}
    for _, our, their in sorted(fits, reverse=True):
        if our not in paired and their not in paired.values():
            paired[our] = their
    return paired


def score_named(pairs: Iterable[tuple[Graph, Graph]]) -> dict[str, float]:
    """Edge precision, recall and F1 in percent, and mean METEOR, over (reference, ours) pairs."""
    n: Counter[str] = Counter()
    meteor = 0.0
    for reference, graph in pairs:
        names = _paired(reference, graph)
        theirs = {(edge.source, edge.target, edge.sign) for edge in reference.edges}
        ours = [(names.get(e.source), names.get(e.target), e.sign) for e in graph.edges]
        n.update(graphs=1, ours=len(ours), theirs=len(theirs), right=len(theirs.intersection(ours)))
        meteor += single_meteor_score(_as_text(reference), _as_text(graph), wordnet=_NoSynonyms())
    edges = prf(n["right"], n["ours"], n["right"], n["theirs"])
    return {
        "graphs": n["graphs"],
        **{f"edge {name}": value for name, value in edges.items()},
        "meteor": round(meteor / max(n["graphs"], 1), 3),
    }
