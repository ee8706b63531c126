"""The one walk over causal links, and its rules. Chains and summaries both use it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar, get_args

from causegraph.errors import InputError
from causegraph.records.chains import Link
from causegraph.records.story import StoryLink

USUAL_DEPTH, DEEPEST = 4, 12

Question = Literal["why", "effects", "stops"]
L = TypeVar("L", bound=Link | StoryLink)


@dataclass(slots=True)
class TrailStep(Generic[L]):
    """A link, and the `node` at its far end. It is a hop if it starts in another document.

    It is an aside if either end is one, and `is_stated` if the authors name that node as a cause.
    """

    node: str
    link: L
    is_participant: bool = False
    is_hop: bool = False
    concept: str | None = None
    is_aside: bool = False
    is_stated: bool = False


class Trail(Generic[L]):
    """From an event that was asked about, outwards.

    `known_confidence` is the product over the links that have one.
    """

    __slots__ = "confidence", "known_confidence", "nodes", "sign", "start", "steps"

    def __init__(self, start: str, steps: tuple[TrailStep[L], ...] = ()) -> None:
        self.start, self.nodes = start, [start]
        self.steps: tuple[TrailStep[L], ...] = steps
        self.sign, self.known_confidence, is_known = 1, 1.0, True
        for step in steps:
            self.nodes.append(step.node)
            self.sign *= 1 if step.link.relation == "ENABLES" else -1
            if step.link.confidence is None:
                is_known = False
            else:
                self.known_confidence *= step.link.confidence
        self.confidence = round(self.known_confidence, 4) if is_known else None

    def doubt(self, weight: float = 1.0) -> tuple[bool, float]:
        """For sorting, surest first. An unknown confidence comes after every known one."""
        return self.confidence is None, -self.known_confidence * weight


@dataclass(frozen=True)
class WalkRules:
    """Which links a question follows. "chains" walks back, from its last event to its first."""

    question: Question | Literal["chains"]
    depth: int = USUAL_DEPTH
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

    def follows(self, link: Link | StoryLink) -> bool:
        if link.modality == "dismissed" or (link.confidence or 0) < self.min_confidence:
            return False
        if self.question == "stops":
            return link.relation == "BLOCKS"
        is_wanted = self.hypothetical or link.modality != "hypothetical"
        return is_wanted and link.subrelation != "WITHOUT_EFFECT"

    def extends(self, trail: Trail[L], step: TrailStep[L]) -> bool:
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

    def standing(self, trail: Trail[L]) -> tuple[bool, bool, bool]:
        """For sorting. The main story comes before asides, and for why, a stated cause leads."""
        is_why = self.question == "why"
        return (
            is_why and trail.sign < 0,
            any(step.is_aside for step in trail.steps),
            not (is_why and any(step.is_stated for step in trail.steps)),
        )

    def answers(self, trail: Trail[L]) -> bool:
        """What worked against an event is no cause of it. A proposal answers if it is asked for."""
        is_proposal = any(step.link.modality == "hypothetical" for step in trail.steps)
        return self.question != "why" or trail.sign > 0 or is_proposal


def walk(
    starts: Iterable[str],
    steps_from: Callable[[set[str]], Mapping[str, Sequence[TrailStep[L]]]],
    rules: WalkRules,
    keep: Callable[[list[Trail[L]]], list[Trail[L]]],
) -> list[Trail[L]]:
    """The trails of every length. At each, `keep` chooses those that count and go on."""
    front: list[Trail[L]] = [Trail(start) for start in starts]
    found = []
    for _ in range(1 if rules.question == "stops" else rules.depth):
        steps = steps_from({trail.nodes[-1] for trail in front})
        longer = [
            Trail(trail.start, (*trail.steps, step))
            for trail in front
            for step in steps.get(trail.nodes[-1], ())
            if rules.extends(trail, step)
        ]
        if not (front := keep(longer)):
            break
        found += front
    return found
