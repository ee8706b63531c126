"""A text as words, sentences and encoder tokens, and the windows that the encoder reads."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

import sentencex

from causegraph.records.graph_parts import Span
from causegraph.records.quotes import bounded

Offsets = tuple[int, int]

WINDOW_TOKENS = 256
OVERLAP_TOKENS = 64
ARTICLES = {"a", "an", "the", "this", "that", "these", "those"}
_TOKENS_PER_WORD = 6  # Hashes and host names say no more after this many.
_WORD = re.compile(r"\w+(?:['\u2019-]\w+)*|([^\w\s])\1*")
_LINE = re.compile(r"[^\n]+")
_SOFT_BREAK = re.compile(r"(?<=\S)[ \t\r]*\n[ \t]*(?=\S)(?![-*\u2022] |\d+[.)] |\d\d?:\d\d)")
_PLAIN_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def split_words(text: str) -> list[str]:
    """The words and marks of a text, as a passage would hold them."""
    return [word[0] for word in _WORD.finditer(text)]


def split_sentences(text: str) -> list[Offsets]:
    """Each sentence's offsets. A blank line or a list item ends one; a wrapped line does not."""
    unwrapped = _SOFT_BREAK.sub(lambda gap: " " * len(gap[0]), text)
    found = []
    for line in _LINE.finditer(unwrapped):
        for boundary in sentencex.get_sentence_boundaries("en", line[0]):
            start = line.start() + boundary["start_index"]
            sentence = text[start : line.start() + boundary["end_index"]]
            if sentence.strip():
                found.append(
                    (start + len(sentence) - len(sentence.lstrip()), start + len(sentence.rstrip()))
                )
    return found


@dataclass
class Passage:
    """A text with, for each word, its offsets, the number of its sentence and its token ids."""

    text: str
    sentences: list[Offsets]
    words: list[Offsets]
    sentence_of: list[int]
    tokens: list[tuple[int, ...]]

    def word(self, index: int) -> str:
        return self.text[slice(*self.words[index])]

    def span(self, first: int, last: int) -> Span:
        return Span(start=self.words[first][0], end=self.words[last][1])

    def phrase(self, first: int, last: int) -> str:
        """A run of words, on one line."""
        return " ".join(self.span(first, last).of(self.text).split())

    def quotes(self, *words: int) -> list[Span]:
        """The sentences that hold these words. Of one that runs on, only the words around them."""
        quotes = []
        for number in sorted({self.sentence_of[word] for word in words}):
            start, end = self.sentences[number]
            places = [self.words[word][0] for word in words if self.sentence_of[word] == number]
            quotes += bounded(self.text, Span(start=start, end=end), places)
        return quotes

    def bare_name(self, first: int, last: int) -> tuple[str, ...]:
        """A phrase without its case and articles, as two mentions of one event may share it."""
        words = (self.word(at).lower() for at in range(first, last + 1))
        return tuple(word for word in words if word not in ARTICLES)

    def words_in(self, span: Span) -> range:
        """The words that overlap a span."""
        return range(
            bisect_right(self.words, span.start, key=lambda word: word[1]),
            bisect_left(self.words, span.end, key=lambda word: word[0]),
        )

    def windows(self, size: int = WINDOW_TOKENS, overlap: int = OVERLAP_TOKENS) -> list["Window"]:
        """Runs of whole sentences that cover the text, each repeating the end of the last."""
        before = [0, *accumulate(map(len, self.tokens))]
        cuts = list(self._cuts(before, size // 2))
        depth = [before[cut] for cut in cuts]
        runs, first = [], 0
        while first < len(cuts) - 1:
            last = bisect_right(depth, depth[first] + size) - 1
            runs.append((cuts[first], cuts[last]))
            if last == len(cuts) - 1:
                break
            wanted = bisect_right(depth, depth[last] - overlap) - 1
            first = max(wanted, bisect_left(depth, depth[last + 1] - size), first + 1)
        seams = [0, *((end + start) // 2 for (_, end), (start, _) in pairwise(runs)), cuts[-1]]
        return [
            Window(self, *run, range(*core))
            for run, core in zip(runs, pairwise(seams), strict=False)
        ]

    def sentence_windows(self) -> list["Window"]:
        """A window for each sentence, or for each part of an overlong one."""
        cuts = self._cuts([0, *accumulate(map(len, self.tokens))], WINDOW_TOKENS // 2)
        return [Window(self, start, end, range(start, end)) for start, end in pairwise(cuts)]

    def _cuts(self, before: list[int], longest: int) -> Iterator[int]:
        """Where a window may start or end: between sentences, and inside an overlong one."""
        previous = 0
        for index, sentence in enumerate(self.sentence_of):
            starts_sentence = index == 0 or sentence != self.sentence_of[index - 1]
            if starts_sentence or before[index + 1] - before[previous] > longest:
                previous = index
                yield index
        yield len(self.words)


@dataclass
class Window:
    """Words `start` to `end` of a passage.

    The `core`s of a passage's windows partition its words. A window answers for each word in its
    core, and for each pair whose midpoint is there.
    """

    passage: Passage
    start: int
    end: int
    core: range

    @property
    def tokens(self) -> list[tuple[int, ...]]:
        return self.passage.tokens[self.start : self.end]

    @property
    def size(self) -> int:
        return sum(map(len, self.tokens))


class Segmenter:
    """Makes passages for one encoder's tokenizer."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self._ids = lru_cache(maxsize=200_000)(self._tokenise)

    def _tokenise(self, piece: str) -> tuple[int, ...]:
        plain = piece[:60].translate(_PLAIN_QUOTES)
        ids = self.tokenizer.encode(plain, add_special_tokens=False)
        if len(ids) > 1 and piece[0] != " " and not self.tokenizer.decode(ids[:1]).strip():
            ids = ids[1:]  # SentencePiece opens every text with a space.
        return tuple(ids[:_TOKENS_PER_WORD]) or (self.tokenizer.unk_token_id,)

    def __call__(self, text: str) -> Passage:
        sentences = split_sentences(text)
        words = [word.span() for bounds in sentences for word in _WORD.finditer(text, *bounds)]
        return self.given(text, sentences, words)

    def given(self, text: str, sentences: list[Offsets], words: list[Offsets]) -> Passage:
        """A passage whose sentences and words are already known."""
        starts = [start for start, _ in sentences]
        shouted = [_is_shouted(text[start:end]) for start, end in sentences]
        passage = Passage(text, sentences, words, [], [])
        for start, end in words:
            sentence = bisect_right(starts, start) - 1
            piece = text[start:end].lower() if shouted[sentence] else text[start:end]
            spaced = start == starts[sentence] or text[start - 1].isspace()
            ids = self._ids(" " + piece if spaced else piece)
            if end == sentences[sentence][1] and piece[-1].isalnum():
                ids += self._ids(".")  # The encoder cannot otherwise see a heading or item end.
            passage.sentence_of.append(sentence)
            passage.tokens.append(ids)
        return passage


def _is_shouted(sentence: str) -> bool:
    return sum(map(str.isupper, sentence)) > 2 * sum(map(str.islower, sentence))
