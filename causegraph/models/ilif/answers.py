"""What the network says of a text, keyed by its words."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from causegraph.models.text.passage import Passage

WORTH_LISTING = 0.2  # A less likely trigger is not listed as a mention.
LINK, REVERSE, PATH, SAME = range(4)  # The first of the network's answers for a pair.


@dataclass
class Trigger:
    """A word that may head a node. `first` and `last` are the words that bound its phrase.

    The fields from `window` on are given only by a model that reads whole documents. `roles` has
    the probability of each role, and then that of a stated cause. `meaning` is the word's vector,
    and `wording` is that of its phrase without any context.
    """

    word: int
    likely: float
    participant: float
    negated: float
    first: int
    last: int
    window: int = 0
    name: str = ""
    names_node: float = 1.0
    agent: str | None = None
    patient: str | None = None
    roles: list[float] = field(default_factory=list)
    meaning: NDArray[np.float16] | None = None
    wording: NDArray[np.float16] | None = None


@dataclass(eq=False)
class TriggerGroup:
    """The triggers of one node, likeliest first. The document's pass sets the other fields.

    `real` is the chance that it is a node at all. It `leads` if it is the likeliest outcome.
    """

    triggers: list[Trigger]
    real: float = 0.0
    roles: list[float] = field(default_factory=list)
    leads: bool = False

    def __post_init__(self) -> None:
        self.triggers = sorted(self.triggers, key=lambda each: (-each.likely, each.word))

    @property
    def likely(self) -> float:
        return self.triggers[0].likely

    @property
    def mentions(self) -> list[Trigger]:
        """In text order, without the weaker words of a phrase that is already listed."""
        kept = self.triggers[:1]
        for trigger in self.triggers[1:]:
            repeats = any(other.first <= trigger.word <= other.last for other in kept)
            if trigger.likely >= WORTH_LISTING and not repeats:
                kept.append(trigger)
        return sorted(kept, key=lambda trigger: trigger.word)


@dataclass
class Pair:
    """Probabilities for one word as the cause and another as the effect."""

    cause: int
    effect: int
    link: float
    reverse: float
    path: float
    same: float
    blocks: float
    without_effect: float
    dismissed: float
    modality: list[float]
    subrelation: list[float]

    @classmethod
    def of(cls, cause: int, effect: int, answers: list[float]) -> Self:
        link, reverse, path, same, blocks, without_effect, dismissed, *choices = answers
        kind = blocks, without_effect, dismissed, choices[:3], choices[3:]
        return cls(cause, effect, link, reverse, path, same, *kind)


@dataclass
class Story:
    """What the pass over the whole document made of its windows' answers.

    A pair's words are the first triggers of two groups.
    """

    groups: list[TriggerGroup]
    pairs: list[Pair]


@dataclass
class Reading:
    """The network's answers for a passage. Faint pairs are left out.

    `sections` has the vector of each sentence that heads a section.
    """

    passage: Passage
    triggers: dict[int, Trigger] = field(default_factory=dict)
    pairs: list[Pair] = field(default_factory=list)
    types: dict[int, str] = field(default_factory=dict)
    sections: dict[int, NDArray[np.float16]] = field(default_factory=dict)
    story: Story | None = None

    def types_by_offset(self) -> dict[int, str]:
        return {self.passage.words[word][0]: name for word, name in self.types.items()}
