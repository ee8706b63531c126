"""Synthetic libraries for timing: the starter schemas, retold at random.

Embedding every name would take most of the time and is not what is timed. So a name's vector is
that of the wording it was made from, with noise, and a graph's are its nodes' mean.
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from causegraph import Edge, Graph, Library, Node
from causegraph.loader.schema_file import starter_schemas
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.models.kinds.model import KindModel
from causegraph.records.event_types import parents
from causegraph.records.kinds import Events
from causegraph.records.schema import Schema
from causegraph.records.signed_graph import SignedGraph, unit

_PLACE = " at site "


def graphs(numbers: Iterable[int]) -> Iterator[Graph]:
    """Two schemas each, with four links in five kept: about 14 nodes, nearly all named anew."""
    schemas, types = starter_schemas(), sorted(parents())
    for number in numbers:
        chance, nodes, edges = random.Random(number), [], []
        for part, schema in enumerate(chance.sample(schemas, 2)):
            for step in schema.nodes:
                name = (
                    f"{chance.choice([step.label, *step.examples])}{_PLACE}{chance.randrange(999)}"
                )
                type = random.Random(step.label).choice(types)
                nodes.append(Node(id=f"{part}{step.id}", kind="event", label=name, type=type))
            edges += [
                Edge(source=f"{part}{e.source}", target=f"{part}{e.target}", relation=e.relation)
                for e in schema.edges
                if chance.random() < 0.8
            ]
        yield Graph(id=f"story-{number}", nodes=nodes, edges=edges)


class _QuickKinds(KindModel):
    """A node has the event of the wording that it was made from."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        alone = [Graph(id="g", nodes=[Node(id="n", kind="event", label=name)]) for name in names]
        self._known = dict(zip(names, super().events(alone), strict=True))

    def events(self, graphs: Sequence[Graph]) -> list[Events]:
        found = []
        for graph in graphs:
            own = np.concatenate([self._known[n.label.partition(_PLACE)[0]] for n in graph.nodes])
            own["node"] = range(len(own))
            found.append(own)
        return found


class Quick(GraphEmbedder):
    def __init__(self) -> None:
        super().__init__()
        names = [n for s in starter_schemas() for x in s.nodes for n in (x.label, *x.examples)]
        self._known = dict(zip(names, self.sentences.array(names), strict=True))
        self.kinds = _QuickKinds(names)

    def __call__(
        self, items: Sequence[Graph | Schema], events: Mapping[str, Events] = {}
    ) -> list[SignedGraph]:
        if not all(isinstance(item, Graph) for item in items):
            return super().__call__(items, events)
        shapes = [SignedGraph.of(item) for item in items]
        for shape in shapes:
            plain = np.array([self._known[n.name.partition(_PLACE)[0]] for n in shape.nodes])
            chance = np.random.default_rng(list(shape.id.encode()))
            shape.vectors = unit(plain + 0.02 * chance.standard_normal(plain.shape, np.float32))
            shape.whole = dict.fromkeys(("story", "structure", "text"), unit(shape.vectors.mean(0)))
        return shapes


def prepare(library: Library) -> GraphEmbedder:
    library._writer.embed = Quick()
    return library._writer.embed


def grow(library: Library, size: int) -> None:
    """Add graphs until the library has `size`."""
    prepare(library)
    library.import_graphs(graphs(range(library.stats()["documents"], size)))
