"""Sentences, the names of their events, and questions, as rows of tokens.

A sentence is read once, however many events it has. Each name follows it in the row, and sees the
sentence and itself alone. So a node's vector is that of its name read with its sentence.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from causegraph.models.text.passage import Offsets

NAME_TOKENS, TEXT_TOKENS = 20, 96
HIDDEN = -10_000.0  # Added to the attention score of a token that must not be seen.
# What the model says of each token: that it starts the trigger of an event of some kind, that the
# event happened, and that in a question it narrows the kind.
IS_EVENT, HAPPENED, IS_DETAIL = range(3)


class Word(NamedTuple):
    start: int
    end: int
    tokens: list[int]


@dataclass
class Piece:
    """A text's tokens. `owners` is 0 for its own, and counts from 1 for those of its names."""

    ids: list[int]
    places: list[int]
    owners: list[int]
    words: list[Word]
    names: list[list[int]] = field(default_factory=list)

    def tokens_in(self, start: int, end: int) -> list[int]:
        inside = (word for word in self.words if word.start < end and start < word.end)
        return [token for word in inside for token in word.tokens]


class Layout:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._first, self._last = tokenizer.encode("").ids

    def question(self, text: str) -> Piece:
        return next(self._pieces(text, 0, 1), None) or self._piece([], [], 1)

    def sentence(self, text: str, sentence: Offsets) -> Iterator[Piece]:
        """A sentence that runs on is several pieces. Offsets count in the whole `text`."""
        return self._pieces(text[slice(*sentence)], sentence[0], NAME_TOKENS + 1)

    def add_name(self, piece: Piece, name: str) -> list[int]:
        """Returns the name's tokens in the piece."""
        ids = self.tokenizer.encode(name[: 20 * NAME_TOKENS], add_special_tokens=False).ids
        ids = ids[:NAME_TOKENS] or [self._last]
        piece.names.append(list(range(len(piece.ids), len(piece.ids) + len(ids))))
        piece.ids += ids
        piece.places += range(1, len(ids) + 1)
        piece.owners += [len(piece.names)] * len(ids)
        return piece.names[-1]

    def _pieces(self, text: str, offset: int, first_place: int) -> Iterator[Piece]:
        encoded = self.tokenizer.encode(text, add_special_tokens=False)
        ids: list[int] = []
        words: list[Word] = []
        before = None
        for id, word, (start, end) in zip(
            encoded.ids, encoded.word_ids, encoded.offsets, strict=True
        ):
            if word != before and len(ids) >= TEXT_TOKENS:
                yield self._piece(ids, words, first_place)
                ids, words = [], []
            ids.append(id)
            if word == before:
                words[-1] = Word(words[-1].start, offset + end, [*words[-1].tokens, len(ids)])
            else:
                words.append(Word(offset + start, offset + end, [len(ids)]))
            before = word
        if ids:
            yield self._piece(ids, words, first_place)

    def _piece(self, ids: list[int], words: list[Word], first_place: int) -> Piece:
        places = [0, *range(first_place, first_place + len(ids) + 1)]
        return Piece([self._first, *ids, self._last], places, [0] * len(places), words)


def in_rows(pieces: Iterable[Piece], tokens: int) -> Iterator[list[Piece]]:
    """Runs of pieces of at most `tokens` in all. A longer piece has a row to itself."""
    row: list[Piece] = []
    size = 0
    for piece in pieces:
        if row and size + len(piece.ids) > tokens:
            yield row
            row, size = [], 0
        row.append(piece)
        size += len(piece.ids)
    if row:
        yield row


def inputs(row: Sequence[Piece]) -> dict[str, NDArray[np.int64] | NDArray[np.float32]]:
    """What the network takes for a row. No piece sees another."""
    piece = np.repeat(np.arange(len(row)), [len(each.ids) for each in row])
    owner = np.concatenate([each.owners for each in row])
    is_seen = (piece[:, None] == piece) & ((owner == 0) | (owner[:, None] == owner))
    return {
        "ids": np.concatenate([each.ids for each in row], dtype=np.int64),
        "places": np.concatenate([each.places for each in row], dtype=np.int64),
        "mask": np.where(is_seen, np.float32(0), np.float32(HIDDEN)),
    }
