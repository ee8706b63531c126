"""Read a user's words as kinds: a question, or a category of a codebook."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from causegraph.kinds.events import lemma_set
from causegraph.kinds.reading import Companion, Reading
from causegraph.models.kinds.model import KindModel
from causegraph.models.text.words import content, impersonal
from causegraph.records.kinds import KindTree
from causegraph.records.signed_graph import Array

# Cosines with a kind's prototype.
_ASKS_FOR_KIND = 0.46  # The least, for a wording.
_NEAR_BEST = 0.08  # How far below the nearest kind another may be, if it is asked for as well.
_IS_NAMED, _MAY_BE_MEANT = 0.55, 0.4  # For a second kind: by one word, and by the whole wording.

_HANDICAPS = {"cause": -0.07, "omission": -0.07, "harm": 0, None: 0, "response": 0.2}

_LIKE_A_NAME, _LIKE_AN_EXAMPLE = 0.5, 0.65
_MOST_WORDS = 12
_ALTERNATIVES = re.compile(r"\s+(?:and/)?or\s+|\s*[;|]\s*", re.IGNORECASE)
_LISTED = re.compile(r"\s*[,/&]\s*(?:and\s+)?|\s+and\s+", re.IGNORECASE)
_EXCEPTION = re.compile(
    r"\b(?:except|exclud\w+|but not|other than|does not include)\b[^.;]*", re.IGNORECASE
)


def _split(pattern: re.Pattern[str], text: str) -> list[str]:
    return [part for part in pattern.split(text) if re.search(r"\w", part)] or [text]


class QuestionReader:
    """`columns` has the kind that each of the model's prototypes stands for."""

    def __init__(self, model: KindModel, tree: KindTree, columns: Sequence[str]) -> None:
        self._model, self._tree, self._columns = model, tree, columns
        self._handicaps = np.zeros(len(columns))

    def of_causes(self) -> "QuestionReader":
        """For categories of cause. "Monitoring" is then a lapse in it, and not a plan for more."""
        reader = QuestionReader(self._model, self._tree, self._columns)
        reader._handicaps = np.array([_HANDICAPS[self._tree.part(id)] for id in self._columns])
        return reader

    def read(self, text: str) -> list[Reading]:
        """A reading for each thing that a wording asks for."""
        readings = []
        for whole in self._parts(_ALTERNATIVES, text):
            # "Slips, trips and falls" is a list, but "search and rescue dog" is not.
            items = self._parts(_LISTED, whole.text) if _LISTED.search(whole.text) else [whole]
            is_list = (all if whole.kinds else any)(item.kinds for item in items)
            readings += items if is_list else [whole]
        return readings

    def read_kind(self, name: str, description: str, examples: Sequence[str]) -> list[Reading]:
        """What finds the events of a kind that the user has written."""
        readings = self.read(name) if name else []
        # A user's category may cut across the catalogue's, so what is near its name counts too.
        readings += [
            Reading(each.text, each.vector, details=each.details, least=_LIKE_A_NAME)
            for each in readings
            if each.kinds and not (each.is_name or each.companions)
        ]
        for sentence in filter(str.strip, re.split(r"[.:]\s", _EXCEPTION.sub("", description))):
            own = self.read(sentence)
            readings += [each for each in own if each.kinds] or own
        senses = zip(examples, self._model.senses(examples), strict=True)
        return readings + [Reading(text, s.vector, least=_LIKE_AN_EXAMPLE) for text, s in senses]

    def _parts(self, pattern: re.Pattern[str], text: str) -> list[Reading]:
        """A lone word that names no event borrows its neighbour's: "oil or fuel leak"."""
        parts = [text] if self._tree.named(text) else _split(pattern, text)
        readings = list(self._readings(parts))
        for at, reading in enumerate(readings if len(parts) > 1 else ()):
            other = readings[at - 1 if at == len(parts) - 1 else -1]
            words = other.text.split()
            if (
                len(content(reading.text)) == 1
                and len(words) > 1
                and not self._has_harm(reading.kinds)
            ):
                is_last = at == len(parts) - 1
                whole = [*words[:-1], reading.text] if is_last else [reading.text, *words[1:]]
                [borrowed] = self._readings([" ".join(whole)])
                is_alike = not reading.kinds or not borrowed.family.isdisjoint(other.family)
                readings[at] = borrowed if borrowed.kinds and is_alike else reading
        return readings

    def _has_harm(self, kinds: Sequence[str]) -> bool:
        return any(self._tree.part(id) == "harm" for id in kinds)

    def _readings(self, texts: Sequence[str]) -> Iterator[Reading]:
        for text, (vector, details) in zip(texts, self._model.senses(texts), strict=True):
            if kind := self._tree.named(text):
                yield Reading(text, vector, [kind.id], self._family([kind.id]), is_name=True)
                continue
            # A kind that is only just too far is asked for if a word of its name is used.
            kinds = self._kinds_near(vector, _ASKS_FOR_KIND, _NEAR_BEST) or [
                id
                for id in self._kinds_near(vector, _MAY_BE_MEANT, 0)
                if lemma_set(text) & lemma_set(self._tree[id].name)
            ]
            # "The scaffold collapsed" is near to scaffolds too, but it asks for a collapse.
            if self._has_harm(kinds):
                kinds = [id for id in kinds if self._tree.part(id) != "cause"]
            companions = self._named_apart(text, vector) if kinds else []
            # "A fall from a ladder" asks for neither all falls nor all ladders.
            if len(companions) > 1:
                main, *companions = sorted(
                    companions, key=lambda c: self._tree.part(c.kind) != "harm"
                )
                kinds = [id for id in kinds if self._are_related(id, main.kind)] or [main.kind]
                details = [d for d in details if d.casefold() not in (c.word for c in companions)]
            else:
                companions = []
            # Who it happened to narrows nothing.
            details = [
                each for each in details if set(content(each)) & set(content(impersonal(text)))
            ]
            yield Reading(text, vector, kinds, self._family(kinds), details, companions)

    def _family(self, kinds: Sequence[str]) -> frozenset[str]:
        return frozenset(self._tree.family(kinds))

    def _are_related(self, one: str, other: str) -> bool:
        return one in self._tree.lineages[other] or other in self._tree.lineages[one]

    def _kinds_near(self, vector: Array, least: float, reach: float) -> list[str]:
        """Nearest first. Of a kind and one under it, only the nearer is taken."""
        cosines = self._model.prototypes @ vector - self._handicaps
        near = np.flatnonzero(cosines >= max(least, cosines.max() - reach))
        kinds: list[str] = []
        for id in (self._columns[at] for at in near[np.argsort(-cosines[near])]):
            if not any(self._are_related(id, other) for other in kinds):
                kinds.append(id)
        return kinds

    def _named_apart(self, text: str, vector: Array) -> list[Companion]:
        """The kinds that a wording may mean, and that one of its words names by itself."""
        meant = self._kinds_near(vector, _MAY_BE_MEANT, 1)
        words = content(text)[:_MOST_WORDS] if len(meant) > 1 else []
        named = {
            first: word
            for word, sense in zip(words, self._model.senses(words), strict=True)
            for first in self._kinds_near(sense.vector, _IS_NAMED, 0)
        }
        found = (
            (next((id for id in named if self._are_related(id, kind)), None)) for kind in meant
        )
        own = [Companion(id, self._family([id]), named[id]) for id in dict.fromkeys(found) if id]
        is_nearest_named = bool(own) and self._are_related(own[0].kind, meant[0])
        return own if is_nearest_named else []
