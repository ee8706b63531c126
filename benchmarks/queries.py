"""Time questions on synthetic libraries of two sizes, and check the vector indexes' recall.

The libraries are built once and kept. Each is asked in this process: soon after its server starts,
and again when its files are in memory, as they come to be on a server in use.
"""

import logging
import random
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from benchmarks import synthetic
from benchmarks.harness import Figure, kept_library
from causegraph import Library, Schema
from causegraph.cypher.keys import uid
from causegraph.loader.schema_file import starter_schemas
from causegraph.records.signed_graph import Array

SIZES = 10_000, 100_000
_WARM_UP, _ASKED, _SEARCHED = 30, 100, 100
_TOP = 10


def _link_ends(chance: random.Random, schemas: Sequence[Schema]) -> tuple[str, str]:
    schema = chance.choice(schemas)
    link, names = chance.choice(schema.edges), {step.id: step.label for step in schema.nodes}
    return names[link.source], names[link.target]


def p95s(library: Library, size: int, seed: int = 0) -> dict[str, float]:
    """In milliseconds."""
    chance, schemas = random.Random(seed), starter_schemas()
    questions: dict[str, Callable[[], object]] = {
        "why": lambda: library.why(_link_ends(chance, schemas)[1]),
        "chains": lambda: library.chains(*_link_ends(chance, schemas)),
        "cases": lambda: library.cases(_link_ends(chance, schemas)[1]),
        "similar": lambda: library.similar(f"story-{chance.randrange(size)}"),
        "match": lambda: library.match(f"story-{chance.randrange(size)}"),
    }
    seconds: dict[str, list[float]] = {name: [] for name in questions}
    for turn in range(_WARM_UP + _ASKED):
        for name, ask in questions.items():
            if name != "cases" or turn % 5 == 0:  # It lists thousands, so it is asked less often.
                began = time.perf_counter()
                ask()
                seconds[name] += [time.perf_counter() - began] * (turn >= _WARM_UP)
    return {name: 1000 * np.percentile(own, 95) for name, own in seconds.items()}


def recalls(library: Library, size: int) -> dict[str, float]:
    """Exact search runs over the same vectors, which are made again from their seeds."""
    chance, schemas, embed = random.Random(1), starter_schemas(), synthetic.Quick()
    texts = [_link_ends(chance, schemas)[1] for _ in range(_SEARCHED)]
    numbers = chance.sample(range(size), _SEARCHED)
    stories = embed(list(synthetic.graphs(numbers)))
    to_nodes = embed.sentences.array(texts)
    nodes, node_cosines, story_vectors = [], [], []
    for graph in synthetic.graphs(range(size)):
        [shape] = embed([graph])
        nodes += [(graph.id, node.key) for node in shape.nodes]
        node_cosines.append(shape.vectors @ to_nodes.T)
        story_vectors.append(shape.whole["story"])
    all_stories = np.array(story_vectors)
    shares: dict[str, list[float]] = {"events": [], "stories": []}
    for text, cosines in zip(texts, np.concatenate(node_cosines).T, strict=True):
        rows = _rows(library, "matching_nodes", library.find, text)
        found = {(row["document"], row["key"]) for row in rows}
        shares["events"] += [nodes[at] in found for at in _best(cosines)]
    for story in stories:
        cosines = all_stories @ story.whole["story"]
        found = {row["uid"] for row in _rows(library, "nearest", library.similar, story.id)}
        shares["stories"] += [uid("graph", f"story-{at}") in found for at in _best(cosines)]
    return {name: float(np.mean(own)) for name, own in shares.items()}


def _best(cosines: Array) -> Array:
    return np.argpartition(-cosines, _TOP)[:_TOP]


def _rows(library: Library, query: str, ask: Callable[[str], object], about: str) -> list[dict]:
    """The candidates that a question fetches from an index. It then ranks them exactly."""
    with library.database.noting_reads() as asked:
        ask(about)
    parameters = next(given for name, given in asked if name == query)
    return library.database.read(query, **parameters)


def _read_through(folder: Path) -> None:
    for path in folder.rglob("*"):
        with suppress(OSError), path.open("rb") as file:
            while file.read(2**24):
                pass


def build(folder: Path, sizes: Sequence[int] = SIZES) -> list[Path]:
    """Each library starts as a copy of the one before. An interrupted build goes on."""
    homes = [folder / f"synthetic-{size}" for size in sizes]
    for size, home, smaller in zip(sizes, homes, [None, *homes], strict=False):
        if smaller and not home.exists():
            shutil.copytree(smaller, home, ignore=shutil.ignore_patterns("built"))
        if not (home / "built").exists():
            with kept_library(home) as library:
                synthetic.grow(library, size)
            (home / "built").touch()
    return homes


def measure(folder: Path, sizes: Sequence[int] = SIZES) -> Iterator[Figure]:
    logging.getLogger("causegraph").setLevel(logging.WARNING)
    cold, warm = [], []
    for size, home in zip(sizes, build(folder, sizes), strict=True):
        with kept_library(home) as library:
            cold.append(p95s(library, size))
            _read_through(library.server.store)
            warm.append(p95s(library, size, seed=2))
            for name, share in recalls(library, size).items():
                what = f"Recall at {_TOP} of {name}, {size:,} graphs"
                yield Figure(what, share, target=0.95, unit="", at_least=True)
    for state, times, target in ("just started", cold, None), ("in memory", warm, 1.5):
        for name, small in times[0].items():
            what = f"{name}, {state}, p95 at {sizes[-1]:,} graphs"
            yield Figure(what, times[-1][name], f"at {sizes[0]:,}", small, target, "ms")
