"""The one walk over causal links, and its rules. Chains and summaries both use it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from causegraph.errors import InputError
from causegraph.records.chains import Link, net_sign

DEEPEST = 12

Question = Literal["why", "effects", "stops"]


@dataclass(frozen=True)
class TrailStep:
    """A link, and the `node` at its far end. It is a hop if it starts in another document.

    It is an aside if either end is one, and `is_stated` if the authors name that node as a cause.
    """

    node: str
    link: Link
    is_participant: bool = False
    is_hop: bool = False
    concept: str | None = None
    is_aside: bool = False
    is_stated: bool = False


@dataclass(frozen=True)
class Trail:
    """From an event that was asked about, outwards."""

    start: str
    steps: tuple[TrailStep, ...] = ()

    @cached_property
    def nodes(self) -> list[str]:
        return [self.start, *(step.node for step in self.steps)]

    @cached_property
    def sign(self) -> int:
        return net_sign(step.link for step in self.steps)

    @cached_property
    def known_confidence(self) -> float:
        """The product over the links that have one."""
        return math.prod(s.link.confidence for s in self.steps if s.link.confidence is not None)

    @cached_property
    def confidence(self) -> float | None:
        is_known = all(step.link.confidence is not None for step in self.steps)
        return round(self.known_confidence, 4) if is_known else None

    def doubt(self, weight: float = 1.0) -> tuple[bool, float]:
        """For sorting, surest first. An unknown confidence comes after every known one."""
        return self.confidence is None, -self.known_confidence * weight


@dataclass(frozen=True)
class WalkRules:
    """Which links a question follows. "chains" walks back, from its last event to its first."""

    question: Question | Literal["chains"]
    depth: int = 4
    top: int = 10
    min_confidence: float = 0
    hypothetical: bool = False
    across: bool = False

    def __post_init__(self) -> None:
        if self.question not in (*get_args(Question), "chains"):
            raise InputError(f"There is no question {self.question}. Ask why, effects or stops.")
        if not (1 <= self.depth <= DEEPEST and self.top >= 1 and 0 <= self.min_confidence <= 1):
            raise InputError(
                f"Give a depth from 1 to {DEEPEST}, a top of 1 or more, "
                "and a confidence from 0 to 1."
            )

    @property
    def is_forward(self) -> bool:
        return self.question == "effects"

    def follows(self, link: Link) -> bool:
        if link.modality == "dismissed" or (link.confidence or 0) < self.min_confidence:
            return False
        if self.question == "stops":
            return link.relation == "BLOCKS"
        is_wanted = self.hypothetical or link.modality != "hypothetical"
        return is_wanted and link.subrelation != "WITHOUT_EFFECT"

    def extends(self, trail: Trail, step: TrailStep) -> bool:
        """A participant ends a trail. A fix came after the trouble, so it is no answer to why."""
        if step.node in trail.nodes or (trail.steps and trail.steps[-1].is_participant):
            return False
        if self.question == "why" and step.link.outcome == "ended" and trail.sign > 0:
            return False
        if self.across:  # No concept comes twice, and the first link needs no hop.
            repeats = step.concept and any(step.concept == each.concept for each in trail.steps)
            if repeats or (step.is_hop and not trail.steps):
                return False
        return self.follows(step.link)

    def standing(self, trail: Trail) -> tuple[bool, bool, bool]:
        """For sorting. The main story comes before asides, and for why, a stated cause leads."""
        is_why = self.question == "why"
        return (
            is_why and trail.sign < 0,
            any(step.is_aside for step in trail.steps),
            not (is_why and any(step.is_stated for step in trail.steps)),
        )

    def answers(self, trail: Trail) -> bool:
        """What worked against an event is no cause of it. A proposal answers if it is asked for."""
        is_proposal = any(step.link.modality == "hypothetical" for step in trail.steps)
        return self.question != "why" or trail.sign > 0 or is_proposal


def walk(
    starts: Iterable[str],
    steps_from: Callable[[set[str]], Mapping[str, Sequence[TrailStep]]],
    rules: WalkRules,
    keep: Callable[[list[Trail]], list[Trail]],
) -> list[Trail]:
    """The trails of every length. At each, `keep` chooses those that count and go on."""
    front, found = [Trail(start) for start in starts], []
    for _ in range(1 if rules.question == "stops" else rules.depth):
        steps = steps_from({trail.nodes[-1] for trail in front})
        front = keep(
            [
                Trail(trail.start, (*trail.steps, step))
                for trail in front
                for step in steps.get(trail.nodes[-1], ())
                if rules.extends(trail, step)
            ]
        )
        found += front
    return found
