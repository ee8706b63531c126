"""Join a story's causes and fixes to its outcome, by links too faint to stand on their own."""

from collections import defaultdict
from collections.abc import Sequence

from causegraph.records.graph_parts import Edge, Node, Role

_SURE_OF_ROLE = 0.4


def sure_role(node: Node) -> Role | None:
    return node.role if (node.role_confidence or 0) >= _SURE_OF_ROLE else None


def joining_links(nodes: Sequence[Node], kept: Sequence[Edge], faint: Sequence[Edge]) -> list[Edge]:
    """One link for each cause, step or fix that does not yet reach the outcome, surest first.

    That a node plays such a part says that it has some link there, so its best one is taken.
    """
    roles = {node.id: sure_role(node) for node in nodes}
    causes = defaultdict(list)
    for edge in kept:
        if edge.is_fact:
            causes[edge.target].append(edge.source)
    reached: set[str] = set()

    def reach(front: list[str]) -> None:
        while front:
            if (node := front.pop()) not in reached:
                reached.add(node)
                front += causes[node]

    def is_wanted(edge: Edge) -> bool:
        if edge.sign < 0:
            return roles.get(edge.source) == "fix" and edge.source not in fixes
        return roles.get(edge.source) in ("cause", "step") and edge.source not in reached

    reach([node.id for node in nodes if node.role == "outcome"])
    fixes = {e.source for e in kept if e.is_fact and e.sign < 0 and e.target in reached}
    waiting = sorted((e for e in faint if e.is_fact), key=lambda edge: -(edge.confidence or 0))
    added = []
    while waiting := list(filter(is_wanted, waiting)):
        if not (best := next((edge for edge in waiting if edge.target in reached), None)):
            break
        added.append(best)
        if best.sign < 0:
            fixes.add(best.source)
        else:
            reach([best.source])
    return added
