"""What an extractor proposes, and the steps that make any such draft a finished graph."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from causegraph.models.drafts import tidy
from causegraph.models.drafts.joining import joining_links, sure_role
from causegraph.records.graph_parts import Edge, Node

_LEADING = "outcome", "cause", "fix", "proposal"


@dataclass
class Candidate:
    """A possible link, with the `signals` from which its confidence is calibrated.

    `direct` is how surely it is one step, and not a summary of several. Its confidence is never
    less than `floor`.
    """

    edge: Edge
    direct: float
    signals: dict[str, float] = field(default_factory=dict)
    floor: float = 0.0


def logit(p: float) -> float:
    p = min(max(p, 0.005), 0.995)
    return math.log(p / (1 - p))


@dataclass
class Draft:
    nodes: list[Node]
    candidates: list[Candidate]

    def weighed(self, calibration: Mapping[str, float]) -> "Draft":
        """Set each confidence, by a logistic model of the signals."""
        for each in self.candidates:
            odds = sum(weight * each.signals[name] for name, weight in calibration.items())
            each.edge.confidence = max(round(0.5 + math.tanh(odds / 2) / 2, 3), each.floor)
        return self

    def finish(
        self, threshold: float, acyclic: bool = False, joining: float | None = None
    ) -> tuple[list[Node], list[Edge]]:
        """The links that are sure enough and agree with each other, and the nodes they join.

        A node that surely has a leading part in the story is kept even without a link. A link that
        joins such a node to the outcome need only reach the confidence `joining`, if that is given.
        """
        edges = [each.edge for each in self.candidates]
        edges = [edge for edge in edges if edge.confidence is None or edge.confidence >= threshold]
        if joining is not None:
            faint = [c.edge for c in self.candidates if joining <= (c.edge.confidence or 0)]
            edges += joining_links(self.nodes, edges, faint)
        kept = set(map(id, edges))
        sure = [(c.edge.model_copy(), c.direct) for c in self.candidates if id(c.edge) in kept]
        edges = tidy.without_shortcuts(tidy.without_conflicts(sure))
        if acyclic:
            edges = tidy.without_cycles(edges)
        tidy.mark_main_chain(edges)
        linked = {end for edge in edges for end in (edge.source, edge.target)}
        nodes = tidy.with_fitting_roles(self.nodes, edges)
        nodes = [node for node in nodes if node.id in linked or sure_role(node) in _LEADING]
        nodes.sort(key=lambda node: node.mentions[0].start)
        ids = {node.id: f"n{number}" for number, node in enumerate(nodes, 1)}
        for edge in edges:
            edge.source, edge.target = ids[edge.source], ids[edge.target]
        return [node.model_copy(update={"id": ids[node.id]}) for node in nodes], edges
