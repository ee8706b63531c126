"""Documents in, causal graphs out."""

import re
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from causegraph.errors import InputError, OnError, reraise
from causegraph.models import folder
from causegraph.models.backend.devices import device_type
from causegraph.models.generator.config import Condition, Settings, Style
from causegraph.models.generator.prompt import answered_questions, questions_key
from causegraph.models.text.boilerplate import without_boilerplate
from causegraph.records.batching import BATCH_CHARACTERS, in_batches, size
from causegraph.records.graph import Document, Graph

if TYPE_CHECKING:
    from causegraph.models.networks import Networks

EXTRACTORS = ("auto", "ilif", "generator", "both", "llm")
DEVICES = ("auto", "cpu", "cuda", "mps")
PRECISIONS = ("auto", "int8", "bfloat16", "float32")

_REVISION = 7  # Raise this when the same weights and settings would give another graph.
_GPU_BATCHES = 6  # A GPU writes this many batches of documents in about the time of one.


class Extractor:
    """One of the `EXTRACTORS`, by `name`. Its networks are loaded on first use, on `device`.

    `model` is "base", "large" or a folder that `causegraph train` wrote, or one for iLIF and one
    for the generator. The default is base on a CPU, and large on a GPU. Links below `threshold` are
    left out; the default is the model's own.
    `acyclic` makes each graph a DAG. `precision` is that of iLIF's encoder; `auto` is the fastest.

    The generator reads text under a `condition` and writes in a `style`; with `sample`, it draws
    its tokens at random from `seed`. `llm` asks `llm_model` at `endpoint`.
    """

    def __init__(
        self,
        model: str | Path | Sequence[str | Path] | None = None,
        threshold: float | None = None,
        acyclic: bool = False,
        *,
        name: str = "auto",
        device: str = "auto",
        condition: Condition = "text",
        style: Style = "links",
        sample: bool = False,
        seed: int = 0,
        endpoint: str | None = None,
        llm_model: str | None = None,
        concurrency: int = 4,
        precision: str = "auto",
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"The threshold is {threshold}; give a confidence from 0 to 1.")
        if name not in EXTRACTORS:
            raise InputError(f"There is no extractor {name}. Choose from {', '.join(EXTRACTORS)}.")
        if precision not in PRECISIONS:
            raise InputError(f"There is no precision {precision}. Give {' or '.join(PRECISIONS)}.")
        given = folder.by_kind([model] if isinstance(model, str | Path) else model or [])
        if name == "auto":
            name = "both" if len(given) == 2 else "generator" if "generator" in given else "ilif"
        if "ilif" not in given:
            given["ilif"] = folder.SHIPPED_BY_NAME[
                "large" if device_type(device) != "cpu" else "base"
            ]
        self.arguments: dict[str, Any] = {  # These make its like in another process.
            "model": list(map(folder.portable, given.values())),
            "threshold": threshold,
            "acyclic": acyclic,
            "name": name,
            "device": device,
            "condition": condition,
            "style": style,
            "sample": sample,
            "seed": seed,
            "endpoint": endpoint,
            "llm_model": llm_model,
            "concurrency": concurrency,
            "precision": precision,
        }
        self.name, self.threshold, self.acyclic, self.device = name, threshold, acyclic, device
        self.folder = given["ilif"]
        self.generator_folder = given.get("generator", folder.SHIPPED_GENERATOR)
        self.settings = Settings(condition, style, seed if sample else None)
        self.provenance: dict[str, Any] = {
            "extractor": name,
            "revision": _REVISION,
            "weights": folder.checksum(self.folder),
            "threshold": threshold,
            "acyclic": acyclic,
        }
        self.precision = precision
        if precision != "auto":
            self.provenance["precision"] = precision
        if name in ("generator", "both"):
            self._check_taught()
            weights = folder.checksum(self.generator_folder)
            self.provenance["generator"] = {"weights": weights, **vars(self.settings)}
        elif self.settings != Settings() or "generator" in given:
            raise InputError(
                f"The {name} extractor takes no generator, condition, style or sampling. "
                "Use the extractor generator, or both."
            )
        if name == "llm":
            if not (llm_model and re.match(r"https?://[^\s/]+\S*$", endpoint or "")):
                raise InputError(
                    "The llm extractor sends your documents to a server, so give its `endpoint`, "
                    "such as http://localhost:11434/v1, and its `llm_model`. Nothing was sent."
                )
            self.provenance["llm"] = llm_model
        if device not in ("auto", "cpu"):
            self.device = self.networks.device  # An absent device is refused at once.

    def _check_taught(self) -> None:
        config = folder.generator_config(self.generator_folder)
        for option, taught in ("condition", config.conditions), ("style", config.styles):
            if (wanted := getattr(self.settings, option)) not in taught:
                raise InputError(
                    f"This generator was not taught the {option} {wanted}. "
                    f"Give `{option}` {' or '.join(taught)}, or train one that is."
                )

    @cached_property
    def networks(self) -> "Networks":
        """Their code is imported here, so a run that extracts nothing never waits for it."""
        from causegraph.models.networks import Networks

        return Networks(self)

    def batch_characters(self) -> int:
        """How much text to give it at once."""
        is_writing = "networks" in vars(self) and "generator" in self.provenance
        on_gpu = is_writing and self.networks.device != "cpu"
        return BATCH_CHARACTERS * (_GPU_BATCHES if on_gpu else 1)

    def __call__(self, documents: Sequence[Document], on_error: OnError = reraise) -> list[Graph]:
        """The graphs of one batch. A document that can have none goes to `on_error`."""
        [graphs] = self.stream([documents], on_error)
        return graphs

    def stream(
        self, batches: Iterable[Sequence[Document]], on_error: OnError = reraise
    ) -> Generator[list[Graph], None, None]:
        """The graphs of each batch. The encoder reads one while the next is fetched.

        A small batch is the sign of a slow source, so it does not wait for the next.
        """
        started: deque[tuple[list[Document], Callable[[], Sequence[Any]]]] = deque()

        def finished(keep: int) -> Iterator[list[Graph]]:
            while len(started) > keep:
                documents, readings = started.popleft()
                yield list(self.networks.graphs(documents, readings(), on_error))

        with ExitStack() as held:
            reader = cache(lambda: held.enter_context(self.networks.reader()))
            for batch in batches:
                documents = [each for each in batch if self._has_questions(each, on_error)]
                texts = [without_boilerplate(each.text) for each in documents]
                headings = [each.headings for each in documents]
                started.append((documents, reader().start(texts, headings)))
                yield from finished(keep=size(batch) >= self.batch_characters() / 2)
            yield from finished(keep=0)

    def extract(
        self, documents: Iterable[Document], on_error: OnError = reraise
    ) -> Iterator[Graph]:
        """Stream the graphs of any number of documents."""
        for graphs in self.stream(in_batches(documents, self.batch_characters), on_error):
            yield from graphs

    def _has_questions(self, document: Document, on_error: OnError) -> bool:
        key = questions_key(self.settings.condition)
        try:
            if key and not answered_questions(document, self.settings.condition):
                raise InputError(
                    f"{document.id}: no answered {key} in its metadata; "
                    "add some, or use `condition` text"
                )
        except InputError as error:
            on_error(error)
            return False
        return True
