"""Tell one document's story: its outcome, its causes, and what was done about it."""

import logging
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from causegraph.models.text.passage import Offsets, split_sentences
from causegraph.records.explanation import Explanation, Finding, Remark
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import ROLES, Edge, Node, Role, Span
from causegraph.records.quotes import bounded
from causegraph.review.roles import Steps, likely_outcome, roles_from_links, steps_of

log = logging.getLogger(__name__)

_UNLINKED = 0.7  # What a cause's confidence counts for if no chain joins it to the outcome.


def explain(graph: Graph, quiet: bool = False) -> Explanation:
    """Asides are left out, except for a safeguard that failed and a cause that was ruled out."""
    nodes, links_of = graph.causal_nodes(), defaultdict(list)
    for edge in graph.edges:
        links_of[edge.source].append(edge)
    causes, _ = steps_of(graph)
    roles: Mapping[str, Role] = {node.id: node.role for node in nodes if node.role}
    # A graph that was imported, or made by a model that gives no roles, is told by its links.
    if not roles and (outcome := likely_outcome(graph)):
        roles = roles_from_links(graph, [outcome])
        if not quiet:
            log.info(f"{graph.id} has no stored roles, so they are worked out from its links.")
    distances = _distances([id for id, role in roles.items() if role == "outcome"], causes)
    sentences, findings = split_sentences(graph.text), []
    for node in nodes:
        role = roles.get(node.id, "aside")
        remark = _remark(role, links_of[node.id])
        role = "aside" if remark == "ruled out" else role
        if role == "aside" and remark in (None, "suspected"):
            continue
        trigger = node.naming_mention(graph.text) if node.mentions else None
        quotes = _sentence(graph.text, sentences, trigger) if trigger else _evidence(graph, node)
        findings.append(
            Finding(
                **node.model_dump(include={"id", "stated", "agent", "patient"}),
                **(trigger.model_dump(include={"start", "end"}) if trigger else {}),
                document=graph.id,
                role=role,
                name=node.label,
                quotes=[span.of(graph.text) for span in quotes],
                pages=graph.pages(quotes),
                remark=remark,
                confidence=node.role_confidence,
                steps=distances.get(node.id),
            )
        )
    distinct: dict[tuple[str, ...], Finding] = {}
    for each in sorted(findings, key=_rank):
        distinct.setdefault((each.role, each.name, *each.quotes), each)
    return Explanation(document=graph.id, title=graph.title, findings=list(distinct.values()))


def _rank(finding: Finding) -> tuple[int, bool, float, int]:
    weight = finding.confidence or 0.0
    if finding.role in ("cause", "step") and finding.steps is None:
        weight *= _UNLINKED
    return ROLES.index(finding.role), not finding.stated, -weight, -(finding.steps or 0)


def _remark(role: Role, links: Sequence[Edge]) -> Remark | None:
    """What a reader must know of a node, from the links that start at it."""
    if role == "outcome" or not links:
        return None
    if all(link.modality == "dismissed" for link in links):
        return "ruled out"
    blockers = [link for link in links if link.sign < 0 and link.modality != "hypothetical"]
    if blockers and all(link.subrelation == "WITHOUT_EFFECT" for link in blockers):
        return "failed safeguard"
    return "suspected" if all(link.modality == "suspected" for link in links) else None


def _sentence(text: str, sentences: Sequence[Offsets], trigger: Span) -> list[Span]:
    at = bisect_right(sentences, trigger.start, key=lambda sentence: sentence[0]) - 1
    if at < 0:
        return []
    return bounded(text, Span(start=sentences[at][0], end=sentences[at][1]), [trigger.start])


def _evidence(graph: Graph, node: Node) -> list[Span]:
    own = (edge.evidence for edge in graph.edges if node.id in (edge.source, edge.target))
    return next(filter(None, own), [])


def _distances(starts: Iterable[str], steps: Steps) -> dict[str, int]:
    distances = dict.fromkeys(starts, 0)
    front = list(distances)
    for node in front:
        for other in steps.get(node, ()):
            if other not in distances:
                distances[other] = distances[node] + 1
                front.append(other)
    return distances
