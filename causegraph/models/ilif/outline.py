"""Describe a document's merged events, and what its windows said of them, as arrays."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from causegraph.models.drafts.draft import logit
from causegraph.models.ilif.answers import Pair, Reading, TriggerGroup
from causegraph.models.ilif.inputs import Arrays, stem
from causegraph.models.ilif.nodes import group_triggers, name_of, namer_of
from causegraph.models.text.passage import split_words
from causegraph.records.graph_parts import ROLES
from causegraph.records.signed_graph import Array, unit

OUTCOME = ROLES.index("outcome")
EVENT_FACTS, PAIR_FACTS = 30, 27
WINDOW_FACTS = 20  # The first of a pair's facts are its windows' answers.
_LEAST_LIKELY = 0.08
_BLOCK, _STRIDE, _ANCHORS = 72, 56, 28
_MENTIONS = 4


class Outliner:
    """`groups` are the reading's likely events, in the order of the text."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._headings = reading, sorted(reading.sections)
        of_word = group_triggers(reading, is_final=False)
        likely = {group for group in of_word.values() if group.likely > _LEAST_LIKELY}
        self.groups = sorted(likely, key=lambda group: group.mentions[0].word)
        place = {group: at for at, group in enumerate(self.groups)}
        self._pairs: dict[int, dict[int, list[Pair]]] = defaultdict(lambda: defaultdict(list))
        for pair in reading.pairs:
            cause, effect = of_word[pair.cause], of_word[pair.effect]
            if cause is not effect and cause in place and effect in place:
                self._pairs[place[cause]][place[effect]].append(pair)

    def blocks(self) -> Iterator[list[int]]:
        """The events that are read together: all of them, if they are few.

        Otherwise each run of events is read with the likeliest outcomes and stated causes of the
        whole document, so that the cost stays linear.
        """
        count = len(self.groups)
        if count <= _BLOCK + _ANCHORS:
            yield from [list(range(count))] * bool(count)
            return
        weights = [
            max(each.likely * (each.roles[OUTCOME] + each.roles[-1]) for each in group.triggers)
            for group in self.groups
        ]
        anchors = sorted(range(count), key=lambda at: -weights[at])[:_ANCHORS]
        for start in range(0, count - _BLOCK + _STRIDE, _STRIDE):
            yield sorted({*anchors, *range(start, min(start + _BLOCK, count))})

    def outline(self, block: Sequence[int]) -> Arrays:
        """`pair_facts` and `distances` are of pairs of the block's events, and the rest of each."""
        groups = [self.groups[at] for at in block]
        meaning = np.stack([_mean(group, "meaning") for group in groups])
        sections = [self._section(namer_of(group).word) for group in groups]
        headings = [
            self._reading.sections[self._headings[at]] if at >= 0 else meaning[0] * 0
            for at in sections
        ]
        windows = [group.triggers[0].window for group in groups]
        alike = np.stack([_cosines(meaning), _gaps(sections) == 0, *self._likeness(groups)], -1)
        return {
            "meaning": meaning.astype(np.float16),
            "heading": np.array(headings, np.float16),
            "facts": np.array([self._facts(group) for group in groups], np.float32),
            "pair_facts": np.concatenate([self._said(block), alike], -1, dtype=np.float32),
            "distances": np.stack(
                [self._nearest_sentences(groups), _gaps(block), _gaps(windows)], -1
            ),
            "mask": np.ones(len(block), bool),
        }

    def _section(self, word: int) -> int:
        return bisect_right(self._headings, self._reading.passage.sentence_of[word]) - 1

    def _facts(self, group: TriggerGroup) -> list[float]:
        """How sure the windows were of an event and of its role, and where it lies."""
        passage, mentions, namer = self._reading.passage, group.mentions, namer_of(group)
        roles = list(zip(*(each.roles for each in mentions), strict=True))
        first, last, size = mentions[0].word, mentions[-1].word, len(passage.words)
        return [
            *(logit(max(each)) / 3 for each in roles),
            *(sum(each) / len(each) for each in roles),
            *(logit(group.likely) / 3, namer.participant, namer.negated, namer.names_node),
            *(math.log(len(mentions)), math.log1p(sum(each.likely for each in group.triggers))),
            *(first / size, last / size, math.log1p(first) / 4, math.log1p(size - last) / 4),
            min(math.log1p(size), 8) / 4,
            passage.sentence_of[first] in self._reading.sections,
            passage.sentence_of[first] == 0,
            self._section(first) >= 0,
        ]

    def _said(self, block: Sequence[int]) -> Array:
        """The windows' answers for the surest pair of mentions. Far pairs have none."""
        said = np.zeros((len(block), len(block), WINDOW_FACTS), np.float32)
        place = {at: number for number, at in enumerate(block)}
        for cause in block:
            for effect, pairs in self._pairs[cause].items():
                if effect in place:
                    said[place[cause], place[effect]] = _pair_facts(pairs)
        return said

    def _nearest_sentences(self, groups: Sequence[TriggerGroup]) -> NDArray[np.int64]:
        """The fewest sentences from a mention of each event to one of each other."""
        sentence_of = self._reading.passage.sentence_of
        places = np.array(
            [([sentence_of[m.word] for m in g.mentions] * _MENTIONS)[:_MENTIONS] for g in groups]
        )
        gaps = (places[None, :, None, :] - places[:, None, :, None]).reshape(*[len(groups)] * 2, -1)
        return np.take_along_axis(gaps, abs(gaps).argmin(2)[..., None], 2)[..., 0]

    def _likeness(self, groups: Sequence[TriggerGroup]) -> list[NDArray[np.floating]]:
        """How far two events share their words. A word that many of them have counts for little."""
        passage = self._reading.passage
        names = [
            {stem(word) for each in group.mentions for word in split_words(name_of(passage, each))}
            for group in groups
        ]
        words = _has(names)
        rare = words * np.log1p((len(groups) + 10) / words.sum(0))
        shared, own = _products(rare, words), rare.sum(1)
        heads = _has([{stem(passage.word(m.word)) for m in group.mentions} for group in groups])
        wording = np.stack([_mean(group, "wording") for group in groups])
        return [
            *(2 * shared / own[:, None], 2 * shared / own, np.log1p(shared) / 2),
            _products(heads, heads).clip(max=1),
            2 * _cosines(wording) - 1,
        ]


def _pair_facts(pairs: list[Pair]) -> list[float]:
    best = max(pairs, key=lambda pair: pair.link + pair.path)
    sure = best.link, best.reverse, best.path, max(pair.same for pair in pairs)
    kind = best.blocks, best.without_effect, best.dismissed, *best.modality[1:]
    return [
        *((logit(p) - logit(0)) / 3 for p in sure),
        *(logit(p) / 3 for p in kind),
        *(1.0, best.path, math.log(len(pairs)) / 2),
        *best.subrelation,
    ]


def _mean(group: TriggerGroup, vector: str) -> Array:
    vectors = np.array([getattr(each, vector) for each in group.triggers], np.float32)
    weights = np.array([each.likely**2 for each in group.triggers], np.float32)
    return (weights[:, None] * vectors).sum(0) / weights.sum()


def _products(rows: Array, others: Array) -> Array:
    """Without BLAS, whose threads would spin on the cores that read windows."""
    return np.einsum("id,jd->ij", rows, others)


def _cosines(vectors: Array) -> Array:
    return _products(*[unit(vectors)] * 2)


def _has(sets: Sequence[set[str]]) -> Array:
    """A row for each set, and a column for each word that any of them has."""
    words = sorted(set().union(*sets))
    return np.array([[word in own for word in words] for own in sets], np.float32)


def _gaps(values: Sequence[int]) -> NDArray[np.int64]:
    return np.array(values) - np.array(values)[:, None]
