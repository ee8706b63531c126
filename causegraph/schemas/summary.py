"""One answer from many documents: the causes, effects or blockers that recur."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from causegraph.answers import OUTCOMES, Evidence, Factor, Link, Outcome, Summary
from causegraph.graph import Edge, Graph, Node
from causegraph.polarity import polarity
from causegraph.schemas.copies import Copies
from causegraph.schemas.groups import Embed, Names
from causegraph.shape import Role
from causegraph.words import impersonal, stems, stumbler

Question = Literal["why", "effects", "stops"]

_ALIKE = 0.6
_LEAST_SHARED = 0.4
_WORDINGS = 4


@dataclass(frozen=True)
class Reach:
    question: Question
    depth: int = 4
    least_confidence: float = 0
    hypothetical: bool = False
    roots_only: bool = False


@dataclass
class _Finding:
    role: Role
    sign: int
    outcome: Outcome | None
    is_root: bool
    evidence: Evidence


@dataclass
class _Trail:
    """From an event that was asked about, outwards."""

    keys: list[str]
    confidence: float = 1.0
    sign: int = 1
    last: Link | None = None


def _onward(graph: Graph, reach: Reach) -> dict[str, list[tuple[str, Edge, Link]]]:
    onward = defaultdict(list)
    for edge, link in zip(graph.edges, Link.all_of(graph), strict=True):
        is_real = edge.is_fact or (reach.hypothetical and edge.subrelation != "WITHOUT_EFFECT")
        wanted = edge.sign < 0 if reach.question == "stops" else is_real
        if wanted and (edge.confidence is None or edge.confidence >= reach.least_confidence):
            near, far = (edge.source, edge.target)[:: 1 if reach.question == "effects" else -1]
            onward[near].append((far, edge, link))
    return onward


def _trails(graph: Graph, asked: Collection[str], reach: Reach) -> dict[str, _Trail]:
    """The surest way to each node within reach. A fix is no answer to why the trouble happened."""
    onward, kinds = _onward(graph, reach), {node.id: node.kind for node in graph.nodes}
    best: dict[str, _Trail] = {}
    front = [_Trail([key]) for key in sorted(asked)]
    for _ in range(1 if reach.question == "stops" else reach.depth):
        longer = {}
        for trail in front:
            for far, edge, link in onward[trail.keys[-1]]:
                is_fix = reach.question == "why" and link.outcome == "ended" and trail.sign > 0
                sure = trail.confidence * (1 if edge.confidence is None else edge.confidence)
                is_better = far not in best or sure > best[far].confidence
                if is_better and not is_fix and far not in asked and far not in trail.keys:
                    best[far] = longer[far] = _Trail(
                        [*trail.keys, far], sure, trail.sign * edge.sign, link
                    )
        front = [trail for key, trail in longer.items() if kinds[key] == "event"]
    return best


def _role(graph: Graph, node: Node) -> Role:
    trigger = node.mentions[0].of(graph.text) if node.mentions else ""
    is_participant = node.kind == "participant"
    return Role(node.id, impersonal(node.label), node.type, node.negated, is_participant, trigger)


def _findings(graph: Graph, trails: Mapping[str, _Trail], question: Question) -> Iterator[_Finding]:
    nodes = {node.id: node for node in graph.nodes}
    passed = {key for trail in trails.values() for key in trail.keys[:-1]}
    for key, trail in trails.items():
        role, link = _role(graph, nodes[key]), trail.last
        # A slip is how, not why. It counts only where the text goes no deeper.
        if not link or (question == "why" and key in passed and stumbler(role.name) > 0):
            continue
        evidence = Evidence(
            document=graph.id,
            name=nodes[key].label,
            confidence=round(trail.confidence, 4),
            chain=[nodes[each].label for each in trail.keys][:: 1 if question == "effects" else -1],
            quotes=link.quotes,
            pages=link.pages,
            link=link.id or "",
        )
        outcome = link.outcome if question == "stops" else None
        yield _Finding(role, trail.sign, outcome, key not in passed, evidence)


def _heading(typical: Role, names: list[str]) -> str:
    """Names that share little but their verb are not all "the rope broke", but "… broke"."""
    before, verb, after = typical.name.partition(typical.trigger or typical.name)
    rest = set(stems(f"{before} {after}")) - {"not", "no"}
    sharing = sum(bool(rest & set(stems(name))) for name in names)
    if (
        not (rest and verb)
        or typical.negated
        or len(names) < 4
        or sharing >= _LEAST_SHARED * len(names)
    ):
        return typical.name
    return f"{'… ' * bool(stems(before))}{verb}{' …' * bool(stems(after))}"


def _factors(findings: list[_Finding], embed: Embed) -> list[Factor]:
    names = Names()
    for each, vector in zip(findings, embed([f.role.name for f in findings]), strict=True):
        names.add([each.role], [vector])
    groups = names.grouped(embed, _ALIKE)
    alike: dict[tuple[int, int, Outcome | None], dict[str, _Finding]] = defaultdict(dict)
    for each in sorted(findings, key=lambda each: -each.evidence.confidence):
        key = groups.of(each.role), each.sign, each.outcome
        alike[key].setdefault(each.evidence.document, each)
    factors = []
    for (group, sign, outcome), by_document in alike.items():
        own = list(by_document.values())
        order = {wording[0]: at for at, wording in enumerate(groups.members[group])}
        typical = min(own, key=lambda each: order[each.role.name.casefold()]).role
        wordings = Counter(each.role.name.casefold() for each in own)
        own.sort(key=lambda each: each.role.name.casefold() != typical.name.casefold())
        factors.append(
            Factor(
                name=_heading(typical, [each.role.name for each in own]),
                documents=len(own),
                belief=round(1 - math.prod(1 - each.evidence.confidence for each in own), 3),
                sign=sign,
                root=sum(each.is_root for each in own),
                omission=polarity(typical.name, typical.negated)[0] < 0,
                outcome=outcome,
                wordings=[name for name, _ in wordings.most_common(_WORDINGS)],
                evidence=[each.evidence for each in own],
            )
        )
    return sorted(factors, key=lambda f: (-f.documents, -f.omission, -f.root, -f.belief, f.name))


def summarise(
    stories: Iterable[tuple[Graph, Collection[str]]], reach: Reach, embed: Embed, top: int
) -> Summary:
    """Each story comes with the ids of its nodes that are the event asked about.

    For "stops", `top` applies to each outcome.
    """
    summary = Summary(matched=0, unanswered=0, copies=0, events={}, factors=[])
    copies, events, findings = Copies(), Counter[str](), []
    for graph, asked in stories:
        if copies.is_copy(graph.text):
            summary.copies += 1
            continue
        events.update({impersonal(n.label).casefold() for n in graph.nodes if n.id in asked})
        found = list(_findings(graph, _trails(graph, asked, reach), reach.question))
        found = [f for f in found if f.is_root or f.role.negated or not reach.roots_only]
        summary.matched += 1
        summary.unanswered += not found
        findings += found
    summary.events = dict(sorted(events.items(), key=lambda pair: (-pair[1], pair[0])))
    factors = _factors(findings, embed)
    for outcome in (None, *OUTCOMES):
        summary.factors += [factor for factor in factors if factor.outcome == outcome][:top]
    return summary


def commonest_causes(graphs: Iterable[Graph], embed: Embed, top: int) -> Summary:
    """The root causes and omissions behind whatever each story's main chain ends in."""

    def stories() -> Iterator[tuple[Graph, set[str]]]:
        for graph in graphs:
            facts = [edge for edge in graph.edges if edge.is_fact and edge.sign > 0]
            facts = [edge for edge in facts if edge.salient] or facts
            yield graph, {edge.target for edge in facts} - {edge.source for edge in facts}

    summary = summarise(stories(), Reach("why", depth=8, roots_only=True), embed, top)
    return summary.model_copy(update={"events": {}})
