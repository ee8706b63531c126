"""Documents in, causal graphs out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from causegraph.batching import in_batches
from causegraph.errors import InputError
from causegraph.graph import Document, Graph
from causegraph.models import folder

if TYPE_CHECKING:
    from causegraph.models.network import Network

_REVISION = 1  # Raise this when the same weights and settings would give another graph.


class Extractor:
    """The iLIF extractor. Its network is loaded on first use.

    `model` is a folder that `causegraph train` wrote; the default is the shipped model. Links below
    `threshold` are left out; the default is the model's own. `acyclic` makes each graph a DAG.
    """

    def __init__(
        self, model: str | Path | None = None, threshold: float | None = None, acyclic: bool = False
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"The threshold is {threshold}; give a confidence from 0 to 1.")
        self.folder = Path(model) if model else folder.SHIPPED
        self.threshold = threshold
        self.acyclic = acyclic
        self.provenance: dict[str, Any] = {
            "extractor": "ilif",
            "revision": _REVISION,
            "weights": folder.checksum(self.folder),
            "threshold": threshold,
            "acyclic": acyclic,
        }

    @cached_property
    def network(self) -> "Network":
        return folder.load(self.folder).for_inference()

    def __call__(self, documents: Sequence[Document]) -> list[Graph]:
        """The graphs of one batch of documents."""
        from causegraph.models.decode import decode
        from causegraph.models.reading import read

        config = self.network.config
        threshold = config.threshold if self.threshold is None else self.threshold
        graphs = []
        for document, reading in zip(
            documents, read(self.network, [each.text for each in documents]), strict=True
        ):
            nodes, edges = decode(reading, config.calibration, threshold, self.acyclic)
            fields = {name: getattr(document, name) for name in Document.model_fields}
            graphs.append(Graph(**fields, nodes=nodes, edges=edges, provenance=self.provenance))
        return graphs

    def extract(self, documents: Iterable[Document]) -> Iterator[Graph]:
        """Stream the graphs of any number of documents."""
        for batch in in_batches(documents):
            yield from self(batch)
