"""The notation in which a generator writes, and the constraint that holds it to that notation.

    slipped ( The ladder slipped causes fell ( He fell | fell causes broke ( broke his wrist |

An edge is a cause, a relation, an effect and a closing mark. A node is first written as its trigger
word, a sign of its kind, and its phrase; after that the trigger is enough. Triggers and phrases can
only be copied from the text. No edge can be repeated or join a node to itself, and one can be
reversed only with the other relation, as when a failure prompts the fix that ends it. So whatever a
model writes is a graph of the text, and it cannot write for ever.
"""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from causegraph.models.text.grounding import LONGEST_PHRASE, Place
from causegraph.models.text.passage import Window
from causegraph.records.graph_parts import Relation

T = TypeVar("T")
Tokens = tuple[int, ...]
NameForm = Literal["event", "negated", "participant"]
Mark = Literal["asserted", "salient", "suspected", "hypothetical", "without effect"]
# Yields the tokens that may come next, and is sent the chosen one with its log probability.
Choosing = Generator[list[int], tuple[int, float], T]

_KINDS: dict[NameForm, str] = {"event": " (", "negated": " [", "participant": " @"}
_RELATIONS: dict[Relation, str] = {"ENABLES": " causes", "BLOCKS": " stops"}
_MARKS: dict[Mark, str] = {
    "asserted": " |",
    "salient": " *",
    "suspected": " =",
    "hypothetical": " >",
    "without effect": " #",
}


class Notation:
    """The notation's signs, as one tokenizer's tokens."""

    def __init__(self, encode: Callable[[str], Iterable[int]], end: int) -> None:
        self.kinds = {kind: tuple(encode(sign)) for kind, sign in _KINDS.items()}
        self.relations = {name: tuple(encode(sign)) for name, sign in _RELATIONS.items()}
        self.marks = {mark: tuple(encode(sign)) for mark, sign in _MARKS.items()}
        self.end = end


@dataclass(frozen=True)
class Name:
    """A node as it is written. `places` are wherever the window has these very words."""

    trigger: Tokens
    phrase: Tokens
    kind: NameForm = field(compare=False)
    places: tuple[Place, ...] = field(compare=False)


@dataclass
class WrittenEdge:
    """A written edge. `scores` has the log probability of each choice that was made for it."""

    cause: Name
    effect: Name
    relation: Relation
    mark: Mark
    scores: dict[str, float] = field(default_factory=dict)


def name_at(window: Window, place: Place, kind: NameForm) -> Name:
    tokens = window.passage.tokens
    phrase = tuple(token for word in tokens[place.first : place.last + 1] for token in word)
    return Name(tokens[place.word], phrase, kind, (place,))


class Writer:
    """One window's graph as it is written: which tokens may come next, and the edges so far.

    `allowed` is empty when the graph is finished. `steps` only ever holds complete edges.
    """

    def __init__(self, window: Window, notation: Notation) -> None:
        self.window, self.notation = window, notation
        self.steps: list[WrittenEdge] = []
        self._known: list[Name] = []
        self._words: dict[Tokens, list[int]] = defaultdict(list)
        for word in range(window.start, window.end):
            if window.passage.word(word)[0].isalnum():
                self._words[window.passage.tokens[word]].append(word)
        self._choices = self._graph()
        self.allowed = next(self._choices, [])

    def write(self, token: int, score: float = 0.0) -> None:
        try:
            self.allowed = self._choices.send((token, score))
        except StopIteration:
            self.allowed = []

    def spell(self, step: WrittenEdge) -> list[int]:
        """The tokens that would write `step` next."""

        def node(name: Name, known: list[Name]) -> Tokens:
            if {each.trigger: each for each in known}.get(name.trigger) == name:
                return name.trigger
            return name.trigger + self.notation.kinds[name.kind] + name.phrase

        return [
            *node(step.cause, self._known),
            *self.notation.relations[step.relation],
            *node(step.effect, list(dict.fromkeys([*self._known, step.cause]))),
            *self.notation.marks[step.mark],
        ]

    def _graph(self) -> Choosing[None]:
        while opening := (yield from self._node(self.notation.relations, set())):
            cause, relation, cause_score, relation_score = opening
            barred = {cause}
            barred |= {s.effect for s in self.steps if s.cause == cause}
            barred |= {s.cause for s in self.steps if (s.effect, s.relation) == (cause, relation)}
            closing = yield from self._node(self.notation.marks, barred)
            if not closing:
                return
            effect, mark, effect_score, mark_score = closing
            scores = {
                "cause": cause_score,
                "relation": relation_score,
                "effect": effect_score,
                "mark": mark_score,
            }
            self.steps.append(WrittenEdge(cause, effect, relation, mark, scores))

    def _node(
        self, closers: dict[T, Tokens], barred: set[Name]
    ) -> Choosing[tuple[Name, T, float, float] | None]:
        """A node and the sign after it, with the scores of its trigger and of that sign.

        Nothing is `barred` at the start of an edge, where the graph may end instead.
        """
        spent = {place.word for name in barred for place in name.places}
        options: dict[Tokens, Any] = {
            trigger + sign: (trigger, kind)
            for trigger, words in self._words.items()
            if not spent.issuperset(words)
            for kind, sign in self.notation.kinds.items()
        }
        for name in {name.trigger: name for name in self._known}.values():
            if name not in barred:
                options |= {name.trigger + sign: (name, key) for key, sign in closers.items()}
        if not barred:
            options[self.notation.end,] = None, None
        if not options:
            return None
        (head, key), scores = yield from _choose(options)
        if head is None:
            return None
        if isinstance(head, Name):
            return head, key, sum(scores[: len(head.trigger)]), scores[-1]
        names = [name for name in self._names(head, key) if name not in barred]
        if not names:
            return None
        (name, closer), later = yield from _choose(
            {name.phrase + sign: (name, key) for name in names for key, sign in closers.items()}
        )
        if name not in self._known:
            self._known.append(name)
        return name, closer, sum(scores[: len(head)]), later[-1]

    def _names(self, trigger: Tokens, kind: NameForm) -> list[Name]:
        """Each phrase around this word. Where it already heads a node, that is its only one."""
        known = [name for name in self._known if name.trigger == trigger]
        taken = {place.word for name in known if len(name.places) == 1 for place in name.places}
        places: dict[Tokens, list[Place]] = defaultdict(list)
        window, passage = self.window, self.window.passage
        for word in (word for word in self._words[trigger] if word not in taken):
            near = range(
                max(window.start, word - LONGEST_PHRASE + 1), min(window.end, word + LONGEST_PHRASE)
            )
            words = [at for at in near if passage.sentence_of[at] == passage.sentence_of[word]]
            for first in range(words[0], word + 1):
                phrase = sum(passage.tokens[first:word], Tokens())
                for last in range(word, min(words[-1] + 1, first + LONGEST_PHRASE)):
                    phrase += passage.tokens[last]
                    places[phrase].append(Place(word, first, last))
        for name in known:
            places.pop(name.phrase, None)
        return [*known, *(Name(trigger, each, kind, tuple(at)) for each, at in places.items())]


def _choose(options: dict[Tokens, T]) -> Choosing[tuple[T, list[float]]]:
    """Follow tokens until they spell an option."""
    left, spelt, scores = list(options), Tokens(), []
    while spelt not in options:
        token, score = yield sorted({option[len(spelt)] for option in left})
        left = [option for option in left if option[len(spelt)] == token]
        spelt += (token,)
        scores.append(score)
    return options[spelt], scores
