"""A schema made ready for matching: each step with its kinds, its vectors and its side."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import accumulate

import networkx as nx
import numpy as np

from causegraph.cypher.kinds import Scores
from causegraph.loader.schema_file import starter_schemas
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Node
from causegraph.records.schema import Schema, Step
from causegraph.records.signed_graph import Array
from causegraph.schemas.plots import Parts, PlotReader, Side

_starters = cache(starter_schemas)

_SURE = 0.7  # Below this score, the second kind of a step's wording is mostly a guess.
_SIDES: dict[str | None, Side] = {
    "outcome": "outcome",
    "cause": "before",
    "step": "before",
    "aftermath": "after",
    "fix": "fix",
    "proposal": "fix",
}


@dataclass
class Slot:
    """A step. It `is_exact` if it names its kinds; else they were read from its words.

    `vectors` has a row for each of its wordings. `kinships` keeps those that have been worked out.
    """

    step: Step
    kinds: set[str]
    is_exact: bool
    vectors: Array
    side: Side = "unknown"
    kinships: dict[str, float] = field(default_factory=dict)


@dataclass
class Template:
    """`topic` is the vector of the schema's description, or the mean of its documents'.

    `kin` has the kinds of its outcomes, with those under them and those just above.
    """

    schema: Schema
    slots: list[Slot]
    topic: Array
    kin: set[str]

    @cached_property
    def outcomes(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.side == "outcome"]

    @cached_property
    def outcome_wordings(self) -> list[Array]:
        return [slot.vectors for slot in self.outcomes if not slot.is_exact]

    @cached_property
    def _wordings(self) -> tuple[Array, list[int]]:
        starts = accumulate((len(slot.vectors) for slot in self.slots[:-1]), initial=0)
        return np.concatenate([slot.vectors for slot in self.slots]), list(starts)

    def cosines(self, vectors: Array) -> dict[str, list[float]]:
        """By each step's id, the cosine of each of the `vectors` with its nearest wording."""
        wordings, starts = self._wordings
        nearest = np.maximum.reduceat(wordings @ vectors.T, starts).tolist()
        return {slot.step.id: row for slot, row in zip(self.slots, nearest, strict=True)}

    @cached_property
    def is_named(self) -> bool:
        """Whether most of its steps name their kinds, as those of an exported schema do."""
        return 2 * sum(slot.is_exact for slot in self.slots) > len(self.slots)

    @cached_property
    def by_kind(self) -> dict[str, list[Slot]]:
        slots = defaultdict(list)
        for slot in self.slots:
            for kind in slot.kinds:
                slots[kind].append(slot)
        return dict(slots)


def enabling_graph(schema: Schema) -> "nx.DiGraph[str]":
    """A fix follows from the trouble that it blocks, so only ENABLES says what comes first."""
    graph: nx.DiGraph[str] = nx.empty_graph([step.id for step in schema.nodes], nx.DiGraph)
    graph.add_edges_from((e.source, e.target) for e in schema.edges if e.relation == "ENABLES")
    return graph


def _named_kinds(step: Step, reader: PlotReader) -> set[str]:
    named = (reader.scheme.tree.named(reader.scheme.holder(each)) for each in step.kinds)
    return {kind.id for kind in named if kind}


def _read_kinds(wordings: Sequence[Scores]) -> set[str]:
    return {
        id
        for own in wordings
        for id, score in own.items()
        if score >= min(_SURE, max(own.values()))
    }


def _slots(schema: Schema, reader: PlotReader) -> tuple[list[Slot], Array]:
    """With the vector of the schema's name. A kind that the library lacks is one more wording."""
    named = [_named_kinds(step, reader) for step in schema.nodes]
    wordings = [
        [step.label] if kinds else [step.label, *step.examples, *step.kinds]
        for step, kinds in zip(schema.nodes, named, strict=True)
    ]
    names = [schema.name, *(name.replace("_", " ") for own in wordings for name in own)]
    nodes = [Node(id=str(at), kind="event", label=name) for at, name in enumerate(names)]
    [plot] = reader.of_graphs([Graph(id=schema.id, nodes=nodes)])
    read = [event.kinds for event in plot.events.values()]
    vectors = plot.vectors()
    slots, start = [], 1
    for step, kinds, own in zip(schema.nodes, named, wordings, strict=True):
        rows = slice(start, start := start + len(own))
        slots.append(Slot(step, kinds or _read_kinds(read[rows]), bool(kinds), vectors[rows]))
    return slots, vectors[0]


def _likely_outcome(schema: Schema, slots: Sequence[Slot], name: Array, parts: Parts) -> Slot:
    """A step that is like the schema's name, is a harm, and that much leads to and from."""
    graph = enabling_graph(schema)

    def merit(slot: Slot) -> float:
        id = slot.step.id
        place = 0.1 * min(len(nx.ancestors(graph, id)), 2) + 0.05 * bool(graph[id])
        is_sequel = parts.sequels >= slot.kinds > set()
        part = 0.2 * bool(slot.kinds & parts.mishaps) - 0.2 * is_sequel
        return float((slot.vectors @ name).max()) + place + part - (slot.step.kind != "event")

    return max(slots, key=merit)


def _sides(schema: Schema, outcomes: Sequence[Slot]) -> Iterator[Side]:
    graph, ids = enabling_graph(schema), {slot.step.id for slot in outcomes}
    before = {each for id in ids for each in nx.ancestors(graph, id)}
    after = {each for id in ids for each in nx.descendants(graph, id)}
    blockers = {link.source for link in schema.edges if link.relation == "BLOCKS"}
    for step in schema.nodes:
        if step.id in ids or step.role in _SIDES:
            yield "outcome" if step.id in ids else _SIDES[step.role]
        elif step.id in blockers and step.id not in before:
            yield "fix"
        elif (step.id in before) == (step.id in after):
            yield "unknown"
        else:
            yield "before" if step.id in before else "after"


def _with_starter_roles(schema: Schema) -> Schema:
    """A starter that was stored before format 4 does not say which step is its outcome."""
    if schema.source != "starter" or any(step.role for step in schema.nodes):
        return schema
    present = {s.id: s for each in _starters() if each.id == schema.id for s in each.nodes}
    marks = {id: step.model_dump(include={"role", "kinds"}) for id, step in present.items()}
    nodes = [step.model_copy(update=marks.get(step.id)) for step in schema.nodes]
    return schema.model_copy(update={"nodes": nodes})


def template_of(schema: Schema, topic: Array, reader: PlotReader) -> Template:
    schema = _with_starter_roles(schema)
    (slots, name), parts = _slots(schema, reader), reader.parts
    outcomes = [slot for slot in slots if slot.step.role == "outcome"]
    outcomes = outcomes or [_likely_outcome(schema, slots, name, parts)]
    for slot, side in zip(slots, _sides(schema, outcomes), strict=True):
        slot.side = side
    for slot in outcomes:
        # "Electrocuted" is a death too, and "fell from the roof" a roof. Neither is the outcome.
        if not slot.is_exact:
            kinds = slot.kinds - parts.sequels or slot.kinds
            slot.kinds = (kinds - parts.hazards) if kinds & parts.mishaps else kinds
    own = {kind for slot in outcomes for kind in slot.kinds}
    above = {parent for kind in own for parent in parts.tree.lineages[kind][1:2]}
    return Template(schema, slots, topic, parts.tree.family(own) | above)
