"""The kinds of story that MAVEN-ERE's topics are merged into, and their articles' graphs."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from causegraph.errors import InputError
from causegraph.loader.corpora.maven import read_maven
from causegraph.loader.files import read_graphs
from causegraph.models.extractor import Extractor
from causegraph.records.graph import Document, Graph


class Topic(NamedTuple):
    """`words` finds the kind in a RESIN-11 chapter's name or among a Torquestra text's topics."""

    topics: tuple[str, ...]
    words: str

    def covers(self, description: str) -> bool:
        return bool(self.words and re.search(self.words, description.replace("_", " "), re.I))


TOPICS = {
    "conflict": Topic(
        ("military conflict", "military attack"),
        r"international conflict|military operation|\bwar\b",
    ),
    "storm": Topic(("hurricane", "winter storm"), "natural disaster|weather"),
    "attack": Topic(
        ("civilian attack", "terrorist attack"),
        r"general attack|\bied\b|terror|mass shooting|drone strike",
    ),
    "music": Topic(("concert tour", "music festival"), ""),
    "unrest": Topic(("civil conflict",), "civil unrest|protest"),
    "air accident": Topic(
        ("aircraft occurrence", "airliner accident", "aircraft accident"), "manmade disaster"
    ),
    "rail accident": Topic(("rail accident",), "manmade disaster"),
    "earthquake": Topic(("earthquake",), "natural disaster"),
    "wildfire": Topic(("wildfire",), "natural disaster"),
}


class Stories(NamedTuple):
    """For each article: its extracted graph, its kind, and the event types that people gave it."""

    graphs: list[Graph]
    kinds: list[str]
    types: list[set[str]]

    def groups(self) -> dict[str, set[str]]:
        """The ids of each kind's articles."""
        pairs = list(zip(self.graphs, self.kinds, strict=True))
        return {kind: {g.id for g, own in pairs if own == kind} for kind in sorted({*self.kinds})}

    def only(self, kinds: Iterable[str]) -> "Stories":
        wanted = set(kinds)
        rows = [at for at, kind in enumerate(self.kinds) if kind in wanted]
        return Stories(*([column[at] for at in rows] for column in self))  # type: ignore[arg-type]


def extracted(documents: Sequence[Document], cache: Path | None) -> list[Graph]:
    """`cache` is a graph file that keeps the graphs for the next run."""
    extractor = Extractor()
    kept = read_graphs([cache]) if cache and cache.exists() and cache.stat().st_size else []
    held = {(g.id, g.text): g for g in kept if g.provenance == extractor.provenance}
    for graph in extractor.extract([d for d in documents if (d.id, d.text) not in held]):
        held[graph.id, graph.text] = graph
        if cache:
            with cache.open("a", encoding="utf-8") as file:
                print(graph.to_json(), file=file)
    return [held[document.id, document.text] for document in documents]


def read_stories(path: Path, cache: Path | None) -> Stories:
    """The articles of a MAVEN-ERE file that are of one of the kinds, read as raw text."""
    kind_of = {topic: name for name, kind in TOPICS.items() for topic in kind.topics}
    articles = [article for article in read_maven(path) if article.topic in kind_of]
    if len(articles) < 2:
        raise InputError(f"{path} has too few articles with a topic such as hurricane; add some.")
    return Stories(
        extracted([Document(id=article.id, text=article.text) for article in articles], cache),
        [kind_of[article.topic] for article in articles],
        [set(article.types.values()) for article in articles],
    )
