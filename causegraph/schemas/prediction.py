"""The steps of a matched schema that a story has not reported."""

from typing import Literal

import networkx as nx

from causegraph.records.schema import Schema
from causegraph.records.schema_results import NamedLink, Prediction, Resemblance

Position = Literal["cause", "between", "next", "blocker", "other"]
_ORDER: tuple[Position, ...] = ("cause", "between", "next", "blocker", "other")


def _kind(step: str, schema: Schema, told: set[str]) -> Position:
    """A fix follows from the trouble that it blocks, so only ENABLES says what comes first."""
    enables: nx.DiGraph[str] = nx.empty_graph([each.id for each in schema.nodes], nx.DiGraph)
    enables.add_edges_from((e.source, e.target) for e in schema.edges if e.relation == "ENABLES")
    before, after = nx.descendants(enables, step) & told, nx.ancestors(enables, step) & told
    if before or after:
        return "between" if before and after else "cause" if before else "next"
    return (
        "blocker" if any(e.source == step and e.target in told for e in schema.edges) else "other"
    )


def predict(schema: Schema, match: Resemblance) -> list[Prediction]:
    """Causes first, and within a kind the best supported, then those next to a reported step."""
    events = {pair.role_id: pair.event for pair in match.alignment}
    names = {step.id: step.label for step in schema.nodes} | events
    ranked = []
    for step in schema.nodes:
        if step.id in events or step.kind == "participant":
            continue
        own = [edge for edge in schema.edges if step.id in (edge.source, edge.target)]
        adjacent = [edge for edge in own if edge.source in events or edge.target in events]
        found = Prediction(
            step=step.label,
            kind=_kind(step.id, schema, set(events)),
            links=[
                NamedLink(cause=names[e.source], relation=e.relation, effect=names[e.target])
                for e in adjacent or own
            ],
            support=step.support or 0,
            documents=len(schema.instances),
            schema_id=schema.id,
            score=match.score,
        )
        ranked.append(((_ORDER.index(found.kind), -found.support, not adjacent), found))
    return [found for _, found in sorted(ranked, key=lambda pair: pair[0])]
