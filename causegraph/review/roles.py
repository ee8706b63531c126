"""Set a node's role, and keep the other roles in step with the corrected links."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Node, Role

SET = 1.0  # The `role_confidence` of a role that an analyst set.
IMPLIED = 0.9  # And of one that follows from a correction.
_CANDIDATE_OUTCOMES = 200

Steps = Mapping[str, Sequence[str]]


def steps_of(graph: Graph) -> tuple[Steps, Steps]:
    """Each node's direct causes, and its direct effects, by the links that really enable."""
    causes, effects = defaultdict(list), defaultdict(list)
    for edge in graph.edges:
        if edge.is_fact and edge.sign > 0:
            causes[edge.target].append(edge.source)
            effects[edge.source].append(edge.target)
    return causes, effects


def reach(starts: Iterable[str], steps: Steps) -> set[str]:
    """The starts, and all that they lead to."""
    front = list(reached := set(starts))
    for node in front:
        front += (new := set(steps.get(node, ())) - reached)
        reached |= new
    return reached


def outcomes(graph: Graph) -> list[str]:
    """Likeliest first."""
    own = (node for node in graph.nodes if node.role == "outcome")
    return [node.id for node in sorted(own, key=lambda node: -(node.role_confidence or 0))]


def likely_outcome(graph: Graph) -> str | None:
    """The event that is mentioned most, and has most behind and after it."""
    causes, effects = steps_of(graph)

    def weight(node: Node) -> float:
        behind, after = (len(reach([node.id], steps)) for steps in (causes, effects))
        return float(max(len(node.mentions), 1) * (behind - 1) * after**0.5)

    caused = [node for node in graph.nodes if node.kind == "event" and node.id in causes]
    caused.sort(key=lambda node: -len(node.mentions))
    blocked = {edge.target for edge in graph.edges if edge.sign < 0}
    candidates = caused[:_CANDIDATE_OUTCOMES] or [n for n in graph.nodes if n.id in blocked]
    return max(candidates, key=weight).id if candidates else None


def roles_from_links(graph: Graph, ends: Sequence[str]) -> dict[str, Role]:
    """The role of each node that links join to the outcomes, which are `ends`."""
    causes, effects = steps_of(graph)
    behind = reach(ends, causes)
    roles: dict[str, Role] = dict.fromkeys(reach(ends, effects), "aftermath")
    roles |= {id: "step" if id in causes else "cause" for id in behind}
    for edge in graph.edges:
        if edge.sign < 0 and edge.target in behind and edge.source not in behind:
            if edge.is_fact:
                roles[edge.source] = "fix"
            elif edge.modality == "hypothetical":
                roles[edge.source] = "proposal"
    return roles | dict.fromkeys(ends, "outcome")


def give(node: Node, role: Role, confidence: float | None) -> None:
    node.role, node.role_confidence = role, confidence
    node.stated = node.stated if role == "cause" else None


@contextmanager
def following_links(graph: Graph) -> Iterator[None]:
    """Around a change. An aside, or a node with no role, that it joins to the outcome gets one."""
    before = roles_from_links(graph, outcomes(graph))
    yield
    after = roles_from_links(graph, outcomes(graph))
    for node in graph.nodes:
        is_free = not node.role or (node.role == "aside" and node.role_confidence != SET)
        if is_free and node.id in after and node.id not in before:
            give(node, after[node.id], IMPLIED)


def set_role(graph: Graph, node: Node, role: Role) -> None:
    """A new outcome replaces the old, which gets the role that links imply, or is a step."""
    if not any(each.role for each in graph.nodes):
        # Such a story was told by its links alone, and one role would hide the rest of it.
        outcome = node.id if role == "outcome" else likely_outcome(graph)
        implied = roles_from_links(graph, [outcome] if outcome else [])
        for each in graph.nodes:
            each.role = implied.get(each.id)
    with following_links(graph):
        if role == "outcome":
            implied = roles_from_links(graph, [node.id])
            for each in graph.nodes:
                if each.role == "outcome" and each is not node:
                    give(
                        each, implied.get(each.id, "step"), min(each.role_confidence or 0, IMPLIED)
                    )
        give(node, role, SET)
