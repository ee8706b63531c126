"""The networks behind an `Extractor`, and the steps from a text to its graph.

PyTorch, the generator and the LLM's client are slow to import, so each is imported when it is
first used. iLIF on a CPU needs none of them.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from causegraph.errors import InputError, OnError
from causegraph.models.backend.devices import device_type, reading_precision
from causegraph.models.drafts.draft import Draft
from causegraph.models.drafts.fusion import fuse
from causegraph.models.ilif.answers import Reading
from causegraph.models.ilif.compiled import load_int8
from causegraph.models.ilif.decode import draft, with_roles, with_types
from causegraph.models.ilif.reading import Reader
from causegraph.models.ilif.runner import Runner
from causegraph.records.graph import Document, Graph

if TYPE_CHECKING:
    from causegraph.models.extractor import Extractor
    from causegraph.models.generator.network import GeneratorNetwork
    from causegraph.models.llm.few_shot import FewShotReader

_PASSAGE_WORDS = 220  # A shorter text's story is seldom in pieces, so faint links only cost there.


class Networks:
    def __init__(self, extractor: "Extractor") -> None:
        self._extractor = extractor
        self.device = device_type(extractor.device)

    @cached_property
    def ilif(self) -> Runner:
        """It also types the events that the other extractors find."""
        precision = reading_precision(self.device, self._extractor.precision)
        if precision == "int8":
            return load_int8(self._extractor.folder)
        from causegraph.models.ilif.eager import EagerNetwork
        from causegraph.models.ilif.loading import load_network

        network = load_network(self._extractor.folder)
        return EagerNetwork(network.for_inference(self.device, precision))

    @cached_property
    def generator(self) -> "GeneratorNetwork":
        from causegraph.models.generator.network import load_generator

        return load_generator(self._extractor.generator_folder).for_inference(self.device)

    @cached_property
    def _llm(self) -> "FewShotReader":
        from causegraph.models.llm.few_shot import FewShotReader

        given = self._extractor.arguments
        return FewShotReader(given["endpoint"], given["llm_model"], given["concurrency"])

    def reader(self) -> Reader:
        return Reader(self.ilif)

    def graphs(
        self, documents: Sequence[Document], readings: Sequence[Reading], on_error: OnError
    ) -> Iterator[Graph]:
        """The `readings` are of the documents' texts with their boilerplate blanked."""
        as_read = [
            document.model_copy(update={"text": reading.passage.text})
            for document, reading in zip(documents, readings, strict=True)
        ]
        extractor, (drafts, threshold) = self._extractor, self._drafts(as_read, readings)
        joining = self.ilif.config.joining_threshold if extractor.name == "ilif" else None
        if extractor.threshold is not None:  # The user's holds for every link.
            threshold, joining = extractor.threshold, None
        for document, reading, drafted in zip(documents, readings, drafts, strict=True):
            if isinstance(drafted, InputError):
                on_error(InputError(f"{document.id}: {drafted}"))
                continue
            is_long = len(reading.passage.words) > _PASSAGE_WORDS
            nodes, edges = drafted.finish(
                threshold, extractor.acyclic, joining if is_long else None
            )
            fields = {name: getattr(document, name) for name in Document.model_fields}
            nodes = with_types(with_roles(nodes, reading), reading)
            yield Graph(**fields, nodes=nodes, edges=edges, provenance=extractor.provenance)

    def _drafts(
        self, documents: Sequence[Document], readings: Sequence[Reading]
    ) -> tuple[Sequence[Draft | InputError], float]:
        """Each document's weighed draft, and the threshold that goes with them."""
        name, settings = self._extractor.name, self._extractor.settings
        if name == "llm":
            return self._llm.drafts(readings), 0.0
        first = self.ilif.config
        linked = (draft(reading).weighed(first.calibration) for reading in readings)
        if name == "ilif":
            return list(linked), first.threshold
        from causegraph.models.generator.drafting import drafts

        second, types = self.generator.config, [each.types_by_offset() for each in readings]
        written = drafts(self.generator, documents, settings, types)
        written = [each.weighed(second.calibration) for each in written]
        if name == "generator":
            return written, second.threshold if settings.style == "links" else 0.0
        thresholds = first.threshold, second.threshold
        fused = (fuse(*both, thresholds) for both in zip(linked, written, strict=True))
        return [each.weighed(second.fusion) for each in fused], second.fusion_threshold
