"""Find kinds among the events that fit none: what several documents say in the same few words.

Such a kind takes the events whose names have one of its phrases, so its name is true of them.
Only counts decide, so the order of ingestion cannot matter.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from causegraph.models.kinds.model import KindModel
from causegraph.models.text.polarity import are_opposed, is_denied, polarity
from causegraph.models.text.words import content, impersonal
from causegraph.records.kinds import Kind, kind_id

_LEAST_DOCUMENTS = 3
_MOST_PHRASES = 500
_LONGEST = 4  # Words in a phrase.
_SYNONYM = 0.88  # The least cosine of two phrases of one kind.
_VAGUE = frozenset(  # Function words, numbers, and verbs that say little alone.
    """about above across after against along among around as at before behind below beneath beside
    between beyond by down during for from in into near of off on onto out over per since through
    throughout to toward towards under until up upon via with within without and because but if nor
    or so than then though unless when where whether while he she it we you they me him us them your
    himself herself itself themselves who whom whose which what how why there here can cannot could
    may might must should will would no not never none nothing all another any anything both each
    either enough every few first last least less many more most much neither next other others own
    same several some someone something such again almost already also always back even just now
    often once only still together too very well yet one two three four five six seven eight nine
    ten twelve twenty hundred became become call done found get give go keep made move put see
    seem seemed show take top bottom front side part full""".split()  # noqa: SIM905
)


class Stray(NamedTuple):
    """An event of no kind."""

    document: str
    name: str
    trigger: str
    negated: bool


def _key(phrase: str) -> frozenset[str]:
    """Its words as they stand, since a dictionary of lemmas would slow every summary down."""
    return frozenset(content(phrase.removeprefix("not: ")))


class Phrases:
    """The phrases of some kinds. An event takes the longest that it has."""

    def __init__(self, kinds: Iterable[Kind]) -> None:
        self._by_word = defaultdict(list)
        for kind in kinds:
            for phrase in kind.phrases:
                if words := _key(phrase):
                    self._by_word[min(words)].append((words, is_denied(phrase), kind.id))

    def __bool__(self) -> bool:
        return bool(self._by_word)

    def kind_of(self, name: str, negated: bool) -> str | None:
        own = _key(name)
        found = [
            (len(words), id)
            for word in own & self._by_word.keys()
            for words, is_denial, id in self._by_word[word]
            if words <= own and is_denial == is_denied(name, negated)
        ]
        return max(found)[1] if found else None


def _phrases(stray: Stray) -> Iterator[str]:
    """The runs of its name's words that hold its trigger."""
    words, trigger = content(impersonal(stray.name)), _key(stray.trigger)
    is_denial = is_denied(stray.name, stray.negated)
    for start in range(len(words)):
        for end in range(start + 2, min(start + _LONGEST, len(words)) + 1):
            run = words[start:end]
            if all(map(str.isalpha, run)) and not (trigger and trigger.isdisjoint(run)):
                phrase = " ".join(run)
                yield f"not: {phrase}" if is_denial and not is_denied(phrase) else phrase


def _is_telling(phrase: str) -> bool:
    """It must say what happened to what. "Stepped on" does not, nor does "began to pull"."""
    words = phrase.removeprefix("not: ").split()
    telling = [word not in _VAGUE and len(word) > 1 for word in words]
    is_whole = telling[-1] and (telling[0] or is_denied(words[0])) and words[1:-1] != ["to"]
    return sum(telling) >= 2 and is_whole


def discover(strays: Iterable[Stray], model: KindModel) -> list[Kind]:
    documents, spellings = defaultdict(set), defaultdict[object, Counter[str]](Counter)
    for stray in strays:
        for phrase in _phrases(stray):
            documents[key := (_key(phrase), is_denied(phrase))].add(stray.document)
            spellings[key][phrase] += 1
    counts = {
        min(spellings[key].items(), key=lambda pair: (-pair[1], pair[0]))[0]: len(own)
        for key, own in documents.items()
        if len(own) >= _LEAST_DOCUMENTS
    }
    common = sorted(filter(_is_telling, counts), key=lambda p: (-counts[p], -len(p), p))
    return [
        Kind(id=f"found-{kind_id(own[0])}", name=own[0], phrases=own, source="discovered")
        for own in _synonyms(common[:_MOST_PHRASES], model)
    ]


def _synonyms(phrases: Sequence[str], model: KindModel) -> list[list[str]]:
    """Each phrase joins the first commoner one that says the same, or that is a part of it."""
    if not phrases:
        return []
    vectors = np.array([sense.vector for sense in model.senses(phrases)])
    groups: dict[int, list[str]] = {}
    for at, (phrase, cosines) in enumerate(zip(phrases, vectors @ vectors.T, strict=True)):
        same = (
            first
            for first in groups
            if (cosines[first] >= _SYNONYM or _key(phrases[first]) <= _key(phrase))
            and not are_opposed(polarity(phrases[first]), polarity(phrase))
        )
        groups.setdefault(next(same, at), []).append(phrase)
    return list(groups.values())
