"""Stories and schemas as `match` sees them, with no library behind them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import numpy as np

from causegraph.errors import InputError
from causegraph.kinds.scheme import Scheme
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.records.graph import Graph
from causegraph.records.schema import Schema
from causegraph.schemas.families import shared_outcome
from causegraph.schemas.induction import Brief, induce
from causegraph.schemas.plots import Plot, PlotReader
from causegraph.schemas.templates import Template, template_of


class Bench:
    def __init__(self) -> None:
        self.embed = GraphEmbedder()
        self.reader = PlotReader(Scheme(self.embed.kinds))

    def plots(self, graphs: Sequence[Graph]) -> list[Plot]:
        return self.reader.of_graphs(graphs, self.embed.topics(graphs))

    def templates(self, schemas: Sequence[Schema]) -> list[Template]:
        return [
            template_of(each, np.array(each.text_embedding or topic, np.float32), self.reader)
            for each, topic in zip(schemas, self.embed.topics(schemas), strict=True)
        ]

    def induced(self, plots: Iterable[Plot], groups: Mapping[str, set[str]]) -> list[Schema]:
        """A schema for each group of ids, as `induce` makes it, unless they share nothing."""
        schemas, every = [], list(plots)
        for name, ids in groups.items():
            if own := [plot for plot in every if plot.story.id in ids]:
                outcome = shared_outcome(own)
                title = " or ".join(self.reader.parts.tree[id].name for id in outcome) or name
                with suppress(InputError):
                    schemas.append(induce(own, Brief(name, title, outcome), self.reader))
        return schemas
