"""The documents that follow a schema, counted step by step as a bow-tie."""

from collections.abc import Iterator

from causegraph.records.bow_ties import LEFT, RIGHT, BowTie, Count, Witness
from causegraph.records.schema import Instance
from causegraph.schemas.plots import Parts, Plot
from causegraph.schemas.templates import Slot, Template

_PARTS = {"outcome": "outcome", "before": "cause", "after": "aftermath", "fix": "fix"}


def _part(slot: Slot, parts: Parts) -> str:
    if slot.side == "before" and (slot.step.negated or parts.omissions >= slot.kinds > set()):
        return "omission"
    return _PARTS.get(slot.side, "other")


def _witness(plot: Plot, key: str | None) -> Witness:
    story = plot.story
    if key is None:
        return Witness(story.id, story.title, story.date, "", "")
    event = plot.events[key]
    pages = story.pages([int(story.events[event.row]["quote_start"])])
    told = event.node.name, plot.sentence(key), pages, key
    return Witness(story.id, story.title, story.date, *told)


class Following:
    """`parts` says of each step whether it is a cause, an omission, the outcome, and so on."""

    def __init__(self, template: Template, parts: Parts) -> None:
        self.schema = template.schema
        self.parts = {slot.step.id: _part(slot, parts) for slot in template.slots}
        self.instances: dict[str, Instance] = {}
        self._kinds = {slot.step.id: parts.tree.family(slot.kinds) for slot in template.slots}
        self._cases: list[Witness] = []
        self._steps: dict[str, list[Witness]] = {id: [] for id in self.parts}

    def add(self, plot: Plot, instance: Instance) -> None:
        def fit(played: tuple[str, str]) -> float:
            kinds = plot.events[played[1]].kinds
            return max((kinds[id] for id in self._kinds[played[0]] & kinds.keys()), default=0)

        cast = [(step, key) for key, steps in instance.steps().items() for step in steps]
        best = dict(
            sorted((c for c in cast if c[0] in self.parts and c[1] in plot.events), key=fit)
        )
        for step, key in best.items():
            self._steps[step].append(_witness(plot, key))
        outcome = next((key for step, key in best.items() if self.parts[step] == "outcome"), None)
        self._cases.append(_witness(plot, outcome))
        self.instances[instance.document] = instance

    def _surest_first(self, cases: list[Witness]) -> list[Witness]:
        return sorted(cases, key=lambda case: -self.instances[case.document].score)

    def _spokes(self) -> Iterator[Count]:
        signs = {
            e.target: e.relation for e in self.schema.edges if self.parts[e.source] == "outcome"
        }
        steps = sorted(self.schema.nodes, key=lambda step: -len(self._steps[step.id]))
        for part in (*LEFT, *RIGHT):
            for step in steps:
                if self.parts[step.id] == part and (cases := self._steps[step.id]):
                    sign = -1 if part == "fix" or signs.get(step.id) == "BLOCKS" else 1
                    yield Count(step.label, part, self._surest_first(cases), sign)

    def bow_tie(self) -> BowTie:
        spokes = list(self._spokes())
        causes = sorted((s for s in spokes if s.part in LEFT), key=lambda s: -len(s.cases))
        remark = "A number counts the documents that follow the schema and have that step."
        cases = self._surest_first(self._cases)
        return BowTie(self.schema.name, cases, spokes, causes, remarks=[remark])
