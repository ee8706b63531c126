"""`ingest` as a whole command, in steady state, and on ten times the documents."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import onnxruntime

from benchmarks.harness import RUNS, Figure, causegraph, medians, new_library, python
from causegraph import Document, Extractor
from causegraph.loader.files import read_graphs
from causegraph.machine import threads
from causegraph.training.metrics import score_links

_ON_CPU = "--extractor", "ilif", "--device", "cpu"
_WARM_UP = 20


def written(path: Path, articles: Sequence[Document], copies: int = 1) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for number, article in enumerate([*articles] * copies):
            own = article.model_copy(update={"id": f"{path.stem}-{number}"})
            print(own.model_dump_json(), file=file)
    return path


def whole(folder: Path, articles: Sequence[Document]) -> Iterator[Figure]:
    """The library is new and its server is running. Downloads are done beforehand."""
    path = written(folder / "articles.jsonl", articles)
    first = written(folder / "first.jsonl", articles[:1])
    python("-m", "benchmarks.bert_alone", first)
    bert, ours, again = [], [], []
    for _ in range(RUNS):  # In turn, as a shared machine's speed drifts.
        bert.append(python("-m", "benchmarks.bert_alone", path))
        with new_library(folder / "whole") as library:
            causegraph(home := library.server.home, "ingest", first, *_ON_CPU)
            for usages in ours, again:
                usages.append(causegraph(home, "ingest", path, *_ON_CPU))
    words, (seconds, memory, _) = sum(len(each.text.split()) for each in articles), medians(ours)
    what = f"ingest of {len(articles)} articles, {words:,} words"
    yield Figure(what, seconds, "BERT-base alone", median(bert), 0.4)
    yield Figure("Its peak memory", memory, target=0.9, unit="GB")
    yield Figure("ingest of unchanged files", medians(again).seconds, "the first", seconds, 0.05)


def steady(folder: Path, articles: Sequence[Document]) -> Iterator[Figure]:
    """The forward passes of an ingest are noted, and then run again alone on as many threads."""
    passes: list[tuple[Any, ...]] = []
    run, extractor = onnxruntime.InferenceSession.run, Extractor(device="cpu", precision="int8")

    def noted(*arguments: Any) -> Any:
        passes.append(arguments)
        return run(*arguments)

    with new_library(folder / "steady") as library:
        library.ingest(articles[:_WARM_UP], extractor=extractor)
        with patch.object(onnxruntime.InferenceSession, "run", noted):
            began = time.perf_counter()
            library.ingest(articles[_WARM_UP:], extractor=extractor)
            ours = time.perf_counter() - began
    with ThreadPoolExecutor(threads()) as pool:
        began = time.perf_counter()
        sum(pool.map(lambda arguments: len(run(*arguments)), passes))
        alone = time.perf_counter() - began
    yield Figure("ingest in steady state", ours, "its forward passes", alone, 1.5)
    yield Figure("Time for each article", ours / len(articles[_WARM_UP:]))


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def memory(folder: Path, articles: Sequence[Document]) -> Iterator[Figure]:
    """The larger run reads the articles ten times, under other ids."""
    few, many = (written(folder / f"{n}-times.jsonl", articles, n) for n in (1, 10))
    with new_library(folder / "memory") as library:
        home, count = library.server.home, 10 * len(articles)
        small = causegraph(home, "ingest", few, *_ON_CPU)
        library.server.stop()  # Which writes the store out.
        before = _size(library.server.store)
        library.server.start()
        large = causegraph(home, "ingest", many, *_ON_CPU)
        library.server.stop()
        grown = _size(library.server.store) - before
    what = f"Peak memory, {count:,} articles"
    yield Figure(what, large.gigabytes, f"{len(articles)}", small.gigabytes, 1.2, "GB")
    yield Figure(what, large.gigabytes, target=0.9, unit="GB")
    yield Figure("Store and indexes for each article", grown / count / 1000, unit="kB")


def precisions(labelled: Path) -> Iterator[Figure]:
    references, scores = list(read_graphs([labelled])), {}
    for precision in "float32", "bfloat16", "int8":
        extractor = Extractor(device="cpu", precision=precision)
        extractor(references[:1])
        began = time.perf_counter()
        graphs = list(extractor.extract(references))
        seconds = time.perf_counter() - began
        scores[precision] = score_links(zip(references, graphs, strict=True))["chain f1"]
        yield Figure(f"Chain F1 in {precision}", scores[precision], unit="")
        yield Figure(f"Extraction in {precision}", seconds)
    yield Figure("Chain F1 lost by int8", scores["float32"] - scores["int8"], target=1, unit="")
