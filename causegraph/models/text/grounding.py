"""Find where in a text a freely worded node name comes from."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from causegraph.models.text.passage import ARTICLES, Passage
from causegraph.models.text.words import lemma
from causegraph.records.graph_parts import Mention

LONGEST_PHRASE = 12

_WORD = re.compile(r"\w+(?:['\u2019-]\w+)*")
_POSSESSIVE = re.compile(r"['\u2019]s$")
_PREPOSITIONS = {"of", "to", "in", "on", "at", "by", "for", "from", "with", "as"}
SLIGHT_WORDS = {
    *ARTICLES,
    *_PREPOSITIONS,
    *("is", "are", "was", "were", "be", "been", "being", "has", "have", "had"),
    *("and", "or", "it", "its", "his", "her", "their"),
}
_STRAY_WORD = 0.2  # What each word between the shared ones costs; each shared word earns 1.


class Place(NamedTuple):
    """A trigger word, and the words that bound its phrase."""

    word: int
    first: int
    last: int

    def mention(self, passage: Passage) -> Mention:
        trigger = passage.span(self.word, self.word)
        return Mention(**dict(trigger), phrase=passage.span(self.first, self.last))


def nearest(causes: Sequence[Place], effects: Sequence[Place]) -> tuple[Place, Place]:
    return min(product(causes, effects), key=lambda pair: abs(pair[0].word - pair[1].word))


def _lemma(word: str) -> str:
    return lemma(_POSSESSIVE.sub("", word.casefold()))


def ground(
    name: str, passage: Passage, words: range, heads: Container[int] = (), support: float = 0.5
) -> list[Place]:
    """The stretches of `words` that best match `name`, with a `support` share of its content words.

    The trigger is one of `heads` where the stretch has one.
    """
    written = _WORD.findall(name.lower())
    wanted = {_lemma(word) for word in written if word not in SLIGHT_WORDS}
    scored = list(_stretches(wanted, passage, words, support))
    best = max((score for score, *_ in scored), default=0.0)
    places = []
    for score, first, last in scored:
        if score == best:
            word = _head(passage, first, last, heads)
            while last - first + 1 < LONGEST_PHRASE and _extends(passage, first, words, written):
                first -= 1
            places.append(Place(word, first, last))
    return places


def _stretches(
    wanted: set[str], passage: Passage, words: range, support: float
) -> Iterator[tuple[float, int, int]]:
    lemmas = {at: found for at in words if (found := _lemma(passage.word(at))) in wanted}
    for first in lemmas:
        shared = set()
        for last in range(first, min(first + LONGEST_PHRASE, words.stop)):
            if passage.sentence_of[last] != passage.sentence_of[first]:
                break
            if last in lemmas:
                shared.add(lemmas[last])
                if len(shared) >= support * len(wanted):
                    yield len(shared) - _STRAY_WORD * (last + 1 - first - len(shared)), first, last


def _extends(passage: Passage, first: int, words: range, written: list[str]) -> bool:
    """Whether the word before a stretch is a slight one with which the name opens, too."""
    if first - 1 not in words or passage.sentence_of[first - 1] != passage.sentence_of[first]:
        return False
    before = passage.word(first - 1).lower()
    return before in SLIGHT_WORDS and before in written[:2]


def _head(passage: Passage, first: int, last: int, heads: Container[int]) -> int:
    """Failing a known head: a word like a past tense, else the last before any preposition."""
    words = [at for at in range(first, last + 1) if passage.word(at)[0].isalnum()]
    known = [at for at in words if at in heads]
    verbs = [at for at in words if passage.word(at).lower().endswith("ed")]
    nouns = [at for at in words if at == last or passage.word(at + 1).lower() in _PREPOSITIONS]
    return (known or verbs or nouns)[0]
