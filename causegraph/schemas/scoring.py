"""The chance that a story follows a schema."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from causegraph.records.schema_results import Resemblance
from causegraph.schemas.casting import Casting, with_outcome
from causegraph.schemas.plots import Plot
from causegraph.schemas.templates import Template

_USUAL_COHESION = 0.7  # For an induced schema that does not record its own.
_DISAGREEMENT = 0.1  # What is left of the score if the story lacks the outcome or a required step.
_MANY_CAUSES = 3


class Signals(NamedTuple):
    """How surely a story has a schema's outcome: `told` at all, as its `outcome`, and `again`.

    The story may have a `rival` mishap. `causes` is for the steps that it tells before the outcome.
    A schema `is_named` if its steps name their kinds. The story's text is compared with the
    schema's `description`, or if it `is_induced`, with its `documents`.
    """

    bias: float = 1
    told: float = 0
    outcome: float = 0
    again: float = 0
    rival: float = 0
    causes: float = 0
    is_named: float = 0
    description: float = 0
    named_description: float = 0
    is_induced: float = 0
    documents: float = 0


# As `causegraph evaluate matching` fits them.
WEIGHTS = Signals(
    bias=-7.5,
    told=3.36,
    outcome=0.27,
    again=0.41,
    rival=-1.13,
    causes=1.44,
    is_named=2.92,
    description=13.62,
    named_description=5.53,
    is_induced=2.34,
    documents=2.87,
)


class Match(NamedTuple):
    casting: Casting
    signals: Signals
    agrees: bool

    @property
    def id(self) -> str:
        return self.casting.template.schema.id

    @property
    def score(self) -> float:
        return chance(self.signals, self.agrees)

    def explained(self) -> Resemblance:
        return self.casting.explained(self.score)


def chance(signals: Signals, agrees: bool, weights: Iterable[float] = WEIGHTS) -> float:
    odds = sum(weight * signal for weight, signal in zip(weights, signals, strict=True))
    return (1 if agrees else _DISAGREEMENT) / (1 + math.exp(-odds))


def _topic(plot: Plot, template: Template) -> Signals:
    cosine = 0.0 if plot.topic is None else float(plot.topic @ template.topic)
    if template.schema.text_embedding:
        usual = template.schema.cohesion or _USUAL_COHESION
        return Signals(is_induced=1, documents=min(cosine / usual, 1.1))
    if template.is_named:
        return Signals(is_named=1, named_description=cosine)
    return Signals(description=cosine)


def _causes(casting: Casting) -> float:
    told = {s.step.id for own in casting.cast.values() for s, _ in own if s.side == "before"}
    return min(len(told) / _MANY_CAUSES, 1)


def _match(casting: Casting) -> Match:
    plot, template, parts = casting.plot, casting.template, casting.plot.parts

    def kinship(kind: str) -> float:
        return max(casting.kinship(kind, slot) for slot in template.outcomes)

    signals = _topic(plot, template)
    mentioned = max((score * kinship(id) for id, score in plot.mentioned.items()), default=0)
    if not (casting.centre or mentioned):
        return Match(casting, signals, False)
    kinds = {kind for slot in template.outcomes for kind in slot.kinds}
    # A schema of amputations, or of expired certificates, is not about the story's own outcome.
    is_anywhere = not template.schema.family and set() < kinds <= parts.sequels | parts.hazards
    own = plot.centre() | {event.node.key for event in plot.headline}
    fits = [(is_anywhere or key in own, fit) for key, (_, fit) in casting.centre.items()]
    outcome = max((fit for is_own, fit in fits if is_own), default=0)
    rivals = (score for id, score in plot.mishaps.items() if not (is_anywhere or kinship(id)))
    told, again, *_ = sorted([mentioned, 0, *(fit for _, fit in fits)], reverse=True)
    signals = signals._replace(
        told=told,
        outcome=outcome,
        again=again,
        rival=max(rivals, default=0),
        causes=_causes(casting),
    )
    # The family of deaths is for stories that tell of no more than that.
    is_outranked = bool(signals.rival) and set() < kinds <= parts.sequels
    return Match(casting, signals, casting.has_required_steps and not is_outranked)


def matches(plot: Plot, templates: Iterable[Template], least: float = 0) -> list[Match]:
    """The likeliest first. Each score stands alone, as a story may follow several schemas.

    Those whose outcome the story lacks are left out, if they could not score as much as `least`.
    """
    vectors = plot.vectors()
    hopeful = with_outcome(plot, templates, vectors) if least > _DISAGREEMENT else templates
    found = (_match(Casting(plot, template, vectors)) for template in hopeful)
    return sorted(found, key=lambda each: (-each.score, each.id))


def as_a_beginning(match: Match) -> Match:
    """For a story that stops before any harm, the causes that it tells stand for the outcome."""
    casting, parts = match.casting, match.casting.plot.parts
    hazards = [
        any(slot.side == "before" for slot, _ in casting.cast.get(key, ()))
        for key, event in casting.plot.events.items()
        if event.is_told and not parts.hazards.isdisjoint(event.kinds)
    ]
    share = sum(hazards) / max(len(hazards), 1)
    signals = match.signals._replace(
        told=share, outcome=share, again=share, causes=_causes(casting)
    )
    return Match(casting, signals, share > 0 and casting.has_required_steps)
