"""The trained kinds model, in ONNX Runtime: the events of documents, and the sense of questions."""

import hashlib
import os
import tomllib
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from causegraph.machine import threads
from causegraph.models import folder as folders
from causegraph.models.kinds.layout import (
    HAPPENED,
    IS_DETAIL,
    IS_EVENT,
    Layout,
    Piece,
    in_rows,
    inputs,
)
from causegraph.models.text.passage import Offsets, split_sentences
from causegraph.records.graph import Graph
from causegraph.records.kinds import EVENT, NO_NODE, Events, packed_vectors
from causegraph.records.signed_graph import Array, unit

CATALOGUE = "catalogue.toml"
OF_KIND = 0.465  # The least cosine of an event with a kind's prototype.
_NETWORK, _TOKENIZER, _PROTOTYPES = "model.onnx", "tokenizer.json", "prototypes.npy"
_REVISION = 2  # Raise this when the same weights would give other events.
_ROW_TOKENS = 128
_MOST_NAMES = 24  # In one piece. Any more are read without their sentence.
_LEAST_EVENT = -1.0  # The logit from which a word that is no node counts as an event.


def save_model(folder: Path, network: bytes, tokenizer: Tokenizer, prototypes: Array) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _NETWORK).write_bytes(network)
    tokenizer.save(str(folder / _TOKENIZER), pretty=False)
    np.save(folder / _PROTOTYPES, prototypes.astype(np.float16))


class Sense(NamedTuple):
    """A question's unit vector, and the runs of its words that narrow its kind."""

    vector: Array
    details: list[str]


class _NamedEvent(NamedTuple):
    position: int
    trigger: Offsets
    trigger_tokens: list[int]
    name_tokens: list[int]
    happened: bool | None


@dataclass
class _Stretch:
    """A piece, with the nodes that it names. It has a `quote` if it is of the document's text."""

    piece: Piece
    quote: Offsets | None
    nodes: list[_NamedEvent] = field(default_factory=list)
    is_searched: bool = False


class KindModel:
    """The shipped model, or the folder that `CAUSEGRAPH_KIND_MODEL` names."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = Path(
            folder or os.environ.get("CAUSEGRAPH_KIND_MODEL") or folders.SHIPPED_KINDS
        )

    @cached_property
    def name(self) -> str:
        """Events can be compared only if this was the same. No two networks share prototypes."""
        digest = hashlib.sha256(folders.model_file(self.folder, _PROTOTYPES).read_bytes())
        return f"{digest.hexdigest()[:16]} r{_REVISION}"

    @cached_property
    def prototypes(self) -> Array:
        """A unit vector for each kind of its catalogue, in order."""
        with folders.intact(self.folder):
            return np.load(folders.model_file(self.folder, _PROTOTYPES)).astype(np.float32)

    @cached_property
    def _lineages(self) -> list[tuple[str, ...]]:
        with folders.intact(self.folder):
            kinds = tomllib.loads(folders.model_file(self.folder, CATALOGUE).read_text("utf-8"))

        def lineage(id: str | None) -> tuple[str, ...]:
            return (id, *lineage(kinds[id].get("parent"))) if id else ()

        return list(map(lineage, kinds))

    def node_kinds(self, events: Events) -> dict[int, list[str]]:
        """By each node's position, its kinds in the model's own catalogue, and all above them."""
        nodes = events[events["node"] != NO_NODE]
        cosines = np.einsum("ni,ki->nk", unit(nodes["vector"].astype(np.float32)), self.prototypes)
        return {
            position: sorted({id for at in np.flatnonzero(own) for id in self._lineages[at]})
            for position, own in zip(nodes["node"].tolist(), cosines >= OF_KIND, strict=True)
        }

    @cached_property
    def _layout(self) -> Layout:
        return Layout(Tokenizer.from_file(str(folders.model_file(self.folder, _TOKENIZER))))

    @cached_property
    def _session(self) -> Any:
        from causegraph.models.backend.onnx_runtime import open_session

        return open_session(folders.model_file(self.folder, _NETWORK))

    def _read(self, rows: Sequence[Sequence[Piece]]) -> Iterator[tuple[Array, Array]]:
        """The vectors and the marks of each piece. A row's numbers depend on that row alone."""
        session = self._session
        with ThreadPoolExecutor(threads()) as pool:
            outputs = pool.map(lambda row: session.run(None, inputs(row)), rows)
            for row, (vectors, marks) in zip(rows, outputs, strict=True):
                ends = np.cumsum([len(piece.ids) for piece in row])[:-1]
                yield from zip(np.split(vectors, ends), np.split(marks, ends), strict=True)

    def senses(self, texts: Sequence[str]) -> list[Sense]:
        pieces = [self._layout.question(text) for text in texts]
        read = self._read([[piece] for piece in pieces])
        return [
            Sense(unit(vectors.mean(0)), _details(text, piece, marks))
            for text, piece, (vectors, marks) in zip(texts, pieces, read, strict=True)
        ]

    def events(self, graphs: Sequence[Graph]) -> list[Events]:
        """For each graph: its nodes, and the other words of its text that tell of an event."""
        if not (stretches := [self._stretches(graph) for graph in graphs]):
            return []
        read = self._read(
            [row for own in stretches for row in in_rows((s.piece for s in own), _ROW_TOKENS)]
        )
        found = []
        for graph, own in zip(graphs, stretches, strict=True):
            causal = {node.id for node in graph.causal_nodes()}
            mentions = {
                at: position
                for position, node in enumerate(graph.nodes)
                for mention in (node.mentions if node.id in causal else ())
                for at in range(mention.start, min(mention.end, mention.start + 100))
            }
            rows = [row for each in own for row in _events(each, *next(read), mentions)]
            found.append(np.array(rows, EVENT))
        return found

    def _stretches(self, graph: Graph) -> list[_Stretch]:
        stretches = [
            _Stretch(piece, (piece.words[0].start, piece.words[-1].end), is_searched=True)
            for sentence in split_sentences(graph.text)
            for piece in self._layout.sentence(graph.text, sentence)
        ]
        starts = [each.piece.words[0].start for each in stretches]
        causal, happened = {node.id for node in graph.causal_nodes()}, graph.happenings()
        for position, node in enumerate(graph.nodes):
            if node.id not in causal:
                continue
            mention = node.naming_mention(graph.text) if node.mentions else None
            trigger = (mention.start, mention.end) if mention else (0, 0)
            own = (
                stretches[bisect_right(starts, trigger[0], 1, len(starts)) - 1] if starts else None
            )
            tokens = own.piece.tokens_in(*trigger) if own else []
            if not (own and tokens and len(own.nodes) < _MOST_NAMES):
                own = self._alone(node.label, own.quote if own and tokens else None)
                stretches.append(own)
                tokens = own.piece.tokens_in(0, len(node.label)) or [0]
            name = self._layout.add_name(own.piece, node.label)
            own.nodes.append(_NamedEvent(position, trigger, tokens, name, happened.get(node.id)))
        return stretches

    def _alone(self, name: str, quote: Offsets | None) -> _Stretch:
        """For a node that has no place in the text, its name stands as its sentence."""
        pieces = self._layout.sentence(name, (0, len(name)))
        return _Stretch(next(pieces, None) or self._layout.question(""), quote)


def _details(text: str, piece: Piece, marks: Array) -> list[str]:
    runs = groupby(piece.words, lambda word: marks[word.tokens[0], IS_DETAIL] > 0)
    found = (list(words) for is_detail, words in runs if is_detail)
    return [text[words[0].start : words[-1].end] for words in found]


def _events(
    stretch: _Stretch, vectors: Array, marks: Array, mentions: Mapping[int, int]
) -> Iterator[tuple[int, int, int, int, int, int, bool, NDArray[np.int8]]]:
    """Rows of `EVENT`. `mentions` has the position of the node whose trigger each offset is in."""
    quote = stretch.quote or (0, 0)
    for node in stretch.nodes:
        vector = vectors[node.trigger_tokens].mean(0) + vectors[node.name_tokens].mean(0)
        is_told = not stretch.quote or marks[node.trigger_tokens[0], HAPPENED] > 0
        happened = bool(is_told if node.happened is None else node.happened)
        yield node.position, NO_NODE, *node.trigger, *quote, happened, packed_vectors(vector)
    for start, end, tokens in stretch.piece.words if stretch.is_searched else ():
        is_named = any(node.trigger[0] <= start < node.trigger[1] for node in stretch.nodes)
        if not is_named and marks[tokens[0], IS_EVENT] > _LEAST_EVENT:
            vector, happened = vectors[tokens].mean(0), bool(marks[tokens[0], HAPPENED] > 0)
            position = mentions.get(start, NO_NODE)
            yield NO_NODE, position, start, end, *quote, happened, packed_vectors(vector)
