"""The steps of a matched schema that a story has not reported, by how likely each is."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

import networkx as nx

from causegraph.records.schema import Schema
from causegraph.records.schema_results import NamedLink, Prediction
from causegraph.schemas.plots import Plot
from causegraph.schemas.scoring import Match, as_a_beginning
from causegraph.schemas.templates import Slot, enabling_graph

Position = Literal["cause", "between", "next", "blocker", "other"]

_ORDER: dict[Position, int] = {"cause": 0, "between": 0, "next": 1, "blocker": 2, "other": 3}
_BY_SIDE: dict[str, Position] = {
    "before": "cause",
    "outcome": "next",
    "after": "next",
    "fix": "blocker",
}
_WELL_KNOWN = 5  # Documents. A schema with fewer has little to say of what is likely.
_LIKENESS = 4.0  # A document weighs so many times more for each cause that the story has too.
_PRIOR = 3.0  # The share among all the documents weighs as much as this many of the most alike.


def best_guide(
    plot: Plot, matches: Sequence[Match], min_score: float, sizes: Mapping[str, int]
) -> Match | None:
    """The schema to predict by. `sizes` has each one's number of documents."""

    def rank(match: Match) -> tuple[bool, bool, float]:
        """One whose steps are kinds says more than one whose steps are loose words."""
        is_known = sizes.get(match.id, 0) >= _WELL_KNOWN
        return is_known, is_known and match.casting.template.is_named, match.score

    others = [each for each in matches if each.id != f"{plot.story.id}:schema"]
    beginnings = [] if plot.mishaps else map(as_a_beginning, others)
    return max(
        [each for each in others if each.score >= min_score]
        or [each for each in beginnings if each.score >= min_score],
        key=rank,
        default=None,
    )


def _position(slot: Slot, schema: Schema, told: set[str]) -> Position:
    graph, id = enabling_graph(schema), slot.step.id
    if slot.side == "before" and nx.ancestors(graph, id) & told:
        return "between" if nx.descendants(graph, id) & told else "next"
    if slot.side in _BY_SIDE:
        return _BY_SIDE[slot.side]
    return "cause" if nx.descendants(graph, id) & told else "other"


def _probabilities(schema: Schema, causes: Collection[str], story: str) -> Mapping[str, float]:
    """Of each step, among the other documents, given the steps before the outcome that are told."""
    others = [
        {step for own in instance.steps().values() for step in own}
        for instance in schema.instances
        if instance.document != story
    ]
    weights = [_LIKENESS ** len(steps.intersection(causes)) for steps in others]
    prior = _PRIOR * max(weights, default=0)

    def probability(id: str) -> float:
        has = [weight for weight, steps in zip(weights, others, strict=True) if id in steps]
        return round((sum(has) + prior * len(has) / len(others)) / (sum(weights) + prior), 3)

    return {step.id: probability(step.id) for step in schema.nodes} if others else {}


def predict(schema: Schema, match: Match) -> list[Prediction]:
    """What comes before the outcome is first. A step is reported even by words that are no node."""
    casting, plot = match.casting, match.casting.plot
    slots = {slot.step.id: slot for slot in casting.template.slots}
    told = casting.played.keys() | {
        id
        for id, slot in slots.items()
        for kind in (*plot.mentioned, *(plot.told if slot.is_exact else ()))
        if kind in slot.kinds
    }
    names = {step.id: step.label for step in schema.nodes} | casting.played
    causes = [id for id in told if slots[id].side == "before"]
    probabilities, ranked = _probabilities(schema, causes, plot.story.id), []
    for step in schema.nodes:
        if step.id in told or step.kind == "participant":
            continue
        own = [edge for edge in schema.edges if step.id in (edge.source, edge.target)]
        adjacent = [edge for edge in own if edge.source in told or edge.target in told]
        found = Prediction(
            step=step.label,
            kind=_position(slots[step.id], schema, told),
            links=[
                NamedLink(cause=names[e.source], relation=e.relation, effect=names[e.target])
                for e in adjacent or own
            ],
            support=step.support or 0,
            documents=len(schema.instances),
            schema_id=schema.id,
            score=round(match.score, 3),
            probability=probabilities.get(step.id),
            kinds=sorted(slots[step.id].kinds),
            omission=step.negated or plot.parts.omissions >= slots[step.id].kinds > set(),
        )
        ranked.append(((_ORDER[found.kind], -(found.probability or 0), not adjacent), found))
    return [found for _, found in sorted(ranked, key=lambda pair: pair[0])]
