"""One answer from many documents: the causes, effects or blockers that recur."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from causegraph.models.text.polarity import polarity
from causegraph.models.text.words import impersonal, lemmas, stumbler
from causegraph.questions.copies import Outline, find_copies
from causegraph.questions.trails import Trail, TrailStep, WalkRules, walk
from causegraph.records.chains import OUTCOMES, Link, Outcome
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Node
from causegraph.records.signed_graph import NamedNode
from causegraph.records.summaries import Evidence, Factor, Summary
from causegraph.schemas.groups import Embed, Names

_ALIKE = 0.6
_LEAST_SHARED = 0.4
_WORDINGS = 4


@dataclass
class _Reached:
    node: NamedNode
    trail: Trail
    outcome: Outcome | None
    is_root: bool
    evidence: Evidence


def _surest_trails(graph: Graph, asked: Collection[str], rules: WalkRules) -> list[Trail]:
    """The surest way to each node within reach, for each sign."""
    kinds, steps = {node.id: node.kind for node in graph.nodes}, defaultdict(list)
    for edge, link in zip(graph.edges, Link.all_of(graph), strict=True):
        near, far = (edge.source, edge.target)[:: 1 if rules.is_forward else -1]
        if far not in asked:
            steps[near].append(TrailStep(far, link, kinds[far] == "participant"))
    best: dict[tuple[str, int], Trail] = {}

    def surer(trails: list[Trail]) -> list[Trail]:
        kept = {}
        for trail in trails:
            end = trail.nodes[-1], trail.sign
            if end not in best or trail.doubt() < best[end].doubt():
                best[end] = kept[end] = trail
        return list(kept.values())

    walk(sorted(asked), lambda _: steps, rules, surer)
    return list(best.values())


def _named(graph: Graph, node: Node) -> NamedNode:
    return NamedNode.of(node, graph.text)._replace(name=" ".join(impersonal(node.label).split()))


def _reached(graph: Graph, trails: Sequence[Trail], rules: WalkRules) -> Iterator[_Reached]:
    nodes = {node.id: node for node in graph.nodes}
    passed = {key for trail in filter(rules.answers, trails) for key in trail.nodes[:-1]}
    for trail in trails:
        key, link = trail.nodes[-1], trail.steps[-1].link
        node = _named(graph, nodes[key])
        # A slip is how, not why. It counts only where the text goes no deeper.
        if rules.question == "why" and key in passed and stumbler(node.name) > 0:
            continue
        evidence = Evidence(
            document=graph.id,
            name=nodes[key].label,
            confidence=trail.confidence,
            chain=[nodes[each].label for each in trail.nodes][:: 1 if rules.is_forward else -1],
            quotes=link.quotes,
            pages=link.pages,
            link=link.id or "",
        )
        outcome = link.outcome if rules.question == "stops" else None
        yield _Reached(node, trail, outcome, key not in passed, evidence)


def _belief(reached: Sequence[_Reached]) -> float | None:
    doubts = [1 - each.trail.confidence for each in reached if each.trail.confidence is not None]
    return round(1 - math.prod(doubts), 3) if doubts else None


def _heading(typical: NamedNode, names: list[str]) -> str:
    """Names that share little but their verb are not all "the rope broke", but "… broke"."""
    before, verb, after = typical.name.partition(typical.trigger or typical.name)
    rest = set(lemmas(f"{before} {after}")) - {"not", "no"}
    sharing = sum(bool(rest & set(lemmas(name))) for name in names)
    if (
        not (rest and verb)
        or typical.negated
        or len(names) < 4
        or sharing >= _LEAST_SHARED * len(names)
    ):
        return typical.name
    return f"{'… ' * bool(lemmas(before))}{verb}{' …' * bool(lemmas(after))}"


def _factors(reached: list[_Reached], embed: Embed) -> list[Factor]:
    names = Names()
    for each, vector in zip(reached, embed([f.node.name for f in reached]), strict=True):
        names.add([each.node], [vector])
    groups = names.grouped(embed, _ALIKE)
    alike: dict[tuple[int, int, Outcome | None], dict[str, _Reached]] = defaultdict(dict)
    for each in sorted(reached, key=lambda each: each.trail.doubt()):
        key = groups.of(each.node), each.trail.sign, each.outcome
        alike[key].setdefault(each.evidence.document, each)
    factors = []
    for (group, sign, outcome), by_document in alike.items():
        own = list(by_document.values())
        order = {wording[0]: at for at, wording in enumerate(groups.members[group])}
        typical = min(own, key=lambda each: order[each.node.name.casefold()]).node
        wordings = Counter(each.node.name.casefold() for each in own)
        own.sort(key=lambda each: each.node.name.casefold() != typical.name.casefold())
        factors.append(
            Factor(
                name=_heading(typical, [each.node.name for each in own]),
                documents=len(own),
                belief=_belief(own),
                sign=sign,
                root=sum(each.is_root for each in own),
                omission=polarity(typical.name, typical.negated)[0] < 0,
                outcome=outcome,
                wordings=[name for name, _ in wordings.most_common(_WORDINGS)],
                evidence=[each.evidence for each in own],
            )
        )
    return sorted(
        factors, key=lambda f: (-f.documents, -f.omission, -f.root, -(f.belief or 0), f.name)
    )


def summarise(
    stories: Iterable[tuple[Graph, Collection[str]]],
    rules: WalkRules,
    embed: Embed,
    roots_only: bool = False,
) -> Summary:
    """Each story comes with the ids of its nodes that are the event asked about.

    For "stops", `top` applies to each outcome. If nothing caused the event, "why" has its blockers.
    """
    outlines, names, reached = [], {}, []
    for graph, asked in stories:
        trails = _surest_trails(graph, asked, rules)
        outlines.append(Outline.of(graph, (q for t in trails for q in t.steps[-1].link.quotes)))
        names[graph.id] = {_named(graph, n).name.casefold() for n in graph.nodes if n.id in asked}
        found = _reached(graph, trails, rules)
        reached += [each for each in found if each.is_root or each.node.negated or not roots_only]
    copies = find_copies(outlines)
    events = Counter(name for id, own in names.items() if id not in copies for name in own)
    reached = [each for each in reached if each.evidence.document not in copies]
    answers = [each for each in reached if rules.answers(each.trail)]
    factors = _factors(answers or reached, embed)
    if rules.question == "why":
        factors.sort(key=lambda factor: -factor.sign)
    matched = len(outlines) - len(copies)
    return Summary(
        matched=matched,
        unanswered=matched - len({each.evidence.document for each in answers}),
        copies=len(copies),
        events=dict(sorted(events.items(), key=lambda pair: (-pair[1], pair[0]))),
        factors=[
            factor
            for outcome in (None, *OUTCOMES)
            for factor in [each for each in factors if each.outcome == outcome][: rules.top]
        ],
    )


def commonest_causes(graphs: Iterable[Graph], embed: Embed, top: int) -> Summary:
    """The root causes and omissions behind whatever each story's main chain ends in."""

    def stories() -> Iterator[tuple[Graph, set[str]]]:
        for graph in graphs:
            facts = [edge for edge in graph.edges if edge.is_fact and edge.sign > 0]
            facts = [edge for edge in facts if edge.salient] or facts
            yield graph, {edge.target for edge in facts} - {edge.source for edge in facts}

    summary = summarise(stories(), WalkRules("why", depth=8, top=top), embed, roots_only=True)
    return summary.model_copy(update={"events": {}})
