"""Which event of a story plays which step of a schema. They must be of one kind."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from causegraph.records.arrows import relation_of
from causegraph.records.schema import Instance
from causegraph.records.schema_results import NamedLink, Pairing, Resemblance
from causegraph.records.signed_graph import Array, signed_paths
from causegraph.schemas.plots import Event, Plot, Side
from causegraph.schemas.templates import Slot, Template

_SAME_SENSE = 0.65  # The least cosine of an event with a step's wording, if either has no kind.
_SAME_EVENT = 0.8  # Likewise, where they were read as of different kinds.
_BROADER = 0.7  # What is left of a score if the event has only the kind above the step's.
_WORDING = 0.5  # How much the cosine counts in choosing between steps.
_OPPOSITE: dict[Side, Side] = {"before": "after", "after": "before"}


def with_outcome(plot: Plot, templates: Iterable[Template], vectors: Array) -> Iterator[Template]:
    """A quick sieve, which keeps every schema whose outcome an event of the story could play."""
    told = [event.row for event in plot.events.values() if event.is_told]
    kinds, rows = plot.told.keys() | plot.mentioned.keys(), vectors[told].T
    for each in templates:
        wordings = each.outcome_wordings if told else ()
        if not kinds.isdisjoint(each.kin) or any((w @ rows).max() >= _SAME_SENSE for w in wordings):
            yield each


class Casting:
    def __init__(self, plot: Plot, template: Template, vectors: Array) -> None:
        """`vectors` are the plot's own, which are worked out once for all the schemas."""
        self.plot, self.template, self._vectors = plot, template, vectors
        self._lineages = plot.parts.tree.lineages

    @cached_property
    def _cosines(self) -> dict[str, list[float]]:
        return self.template.cosines(self._vectors)

    def _cosine(self, event: Event, slot: Slot) -> float:
        return self._cosines[slot.step.id][event.row]

    def kinship(self, kind: str, slot: Slot) -> float:
        if kind not in slot.kinships:
            is_within = not slot.kinds.isdisjoint(self._lineages[kind])
            is_above = any(self._lineages[own][1:2] == [kind] for own in slot.kinds)
            slot.kinships[kind] = 1 if is_within else _BROADER * (is_above and not slot.is_exact)
        return slot.kinships[kind]

    def _fit(self, event: Event, slot: Slot) -> float:
        fit = 0.0
        for id, score in event.kinds.items():
            if kinship := self.kinship(id, slot):
                fit = max(fit, score * kinship)
        if fit or slot.is_exact:
            return fit
        least = _SAME_EVENT if event.kinds and slot.kinds else _SAME_SENSE
        return cosine if (cosine := self._cosine(event, slot)) >= least else 0

    @cached_property
    def centre(self) -> dict[str, tuple[Slot, float]]:
        """The nodes that play an outcome, each with its fit."""
        fits = (
            (key, slot, self._fit(event, slot))
            for key, event in self.plot.events.items()
            for slot in (self.template.outcomes if event.is_told else ())
        )
        return {key: (slot, fit) for key, slot, fit in sorted(fits, key=lambda f: f[2]) if fit}

    def _by_kind(self, event: Event, side: Side) -> Iterator[tuple[Slot, float]]:
        """Of the steps that name their kinds, each of the event's takes only the narrowest."""
        for id, score in event.sure_kinds.items():
            above = (s for each in self._lineages[id] for s in self.template.by_kind.get(each, ()))
            if slot := next((s for s in above if s.is_exact and s.side == side), None):
                yield slot, score

    def _by_words(self, event: Event, side: Side) -> Iterator[tuple[Slot, float]]:
        """The side of a step that was written in words is often a guess, so it counts for less."""
        closed = "outcome", _OPPOSITE.get(side)
        for slot in self.template.slots:
            is_open = not slot.is_exact and slot.side not in closed
            if is_open and (fit := self._fit(event, slot)):
                yield slot, fit

    def _steps_of(self, event: Event, side: Side) -> list[tuple[Slot, float]]:
        """An event may name its own hazard or harm, as "fell from a ladder" and "drowned" do."""
        parts, is_outcome = self.plot.parts, side == "outcome"
        named = list(self._by_kind(event, "before" if is_outcome else side))
        main = self.centre.get(event.node.key) or max(
            [*named, *self._by_words(event, side)],
            key=lambda pair: pair[1] + _WORDING * self._cosine(event, pair[0]),
            default=None,
        )
        if not main:
            return []
        named += self._by_kind(event, "after") if is_outcome else ()
        usual = {"before": parts.hazards, "after": parts.losses}
        further = {s.step.id: (s, fit) for s, fit in named if s.kinds <= usual.get(s.side, set())}
        return [main, *(pair for id, pair in further.items() if id != main[0].step.id)]

    @cached_property
    def cast(self) -> dict[str, list[tuple[Slot, float]]]:
        """The steps that each node plays, with their fits. Its main one is first."""
        sides = self.plot.sides(self.centre.keys() or self.plot.centre())
        told = ((key, event) for key, event in self.plot.events.items() if event.is_told)
        return {key: own for key, event in told if (own := self._steps_of(event, sides[key]))}

    @cached_property
    def played(self) -> dict[str, str]:
        """For each step that is played, the name of the event that fits it best."""
        fits = ((f, slot.step.id, key) for key, own in self.cast.items() for slot, f in own)
        return {step: self.plot.events[key].node.name for _, step, key in sorted(fits)}

    @property
    def has_required_steps(self) -> bool:
        return all(s.step.id in self.played for s in self.template.slots if s.step.required)

    def instance(self, score: float, founder: bool = False) -> Instance:
        steps = {key: [slot.step.id for slot, _ in own] for key, own in self.cast.items()}
        return Instance.of(self.plot.story.id, round(score, 3), steps, founder)

    def _joined_steps(self, links: int) -> set[tuple[str, str, str]]:
        """The steps whose events the story joins by so many links or fewer, with the net sign."""
        direct = {
            (e.source, e.target, 1 if e.relation == "ENABLES" else -1): 1.0 for e in self.plot.links
        }
        return {
            (cause.step.id, effect.step.id, relation_of(sign))
            for source, target, sign in signed_paths(direct, links)
            for cause, _ in self.cast.get(source, ())
            for effect, _ in self.cast.get(target, ())
        }

    def explained(self, score: float) -> Resemblance:
        schema = self.template.schema
        found = Resemblance(id=schema.id, name=schema.name, score=round(score, 3))
        for slot in self.template.slots:
            found.alignment += [
                Pairing(
                    event=self.plot.events[key].node.name,
                    role=slot.step.label,
                    likeness=round(fit, 2),
                    event_id=key,
                    role_id=slot.step.id,
                )
                for key, own in self.cast.items()
                for played, fit in own
                if played is slot
            ]
        names = {step.id: step.label for step in schema.nodes}
        joined, direct = self._joined_steps(3), self._joined_steps(1)
        for link in schema.edges:
            a, b, relation = link.source, link.target, link.relation
            rivals = {(b, a, relation), (a, b, "BLOCKS" if relation == "ENABLES" else "ENABLES")}
            verdict = found.contrary if rivals & direct else found.missing
            verdict = found.agree if (a, b, relation) in joined else verdict
            verdict.append(NamedLink(cause=names[a], relation=relation, effect=names[b]))
        return found
