"""A document as diagrams: its story in a dozen boxes, and all its links a section at a time."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from causegraph.records.batching import chunks
from causegraph.records.explanation import Explanation, Finding
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Edge
from causegraph.workbench.pictures.diagram import LOOKS, Arrow, Box, Diagram, Drawing
from causegraph.workbench.pictures.layers import MOST_LAYERS, in_layers

BOXES = 12
_SECTION_LINKS = 16
# The rows of `explain` in the order in which they get a box. Each takes its part's next best.
_TURNS = (
    "outcome", "cause", "fix", "step", "cause", "aftermath", "step", "cause", "proposal", "failed",
    "step", "cause", "ruled out", "fix", "aftermath", "proposal", "failed", "ruled out",
)  # fmt: skip


def _part(finding: Finding) -> str:
    return "failed" if finding.part == "failed safeguard" else finding.part


def boxes_of(graph: Graph, explanation: Explanation) -> dict[str, Box]:
    """One for each node that has a link or a part in the story."""
    ends = {end for edge in graph.edges for end in (edge.source, edge.target)}
    boxes = {node.id: Box(node.id, node.label, "other") for node in graph.nodes if node.id in ends}
    for each in explanation.findings:
        notes = ["stated"] * each.stated + [each.remark] * (each.remark not in (None, each.part))
        boxes[each.id] = Box(each.id, each.name, _part(each), ", ".join(map(str, notes)))
    return boxes


def _by_turns(findings: Sequence[Finding]) -> list[str]:
    waiting = defaultdict(list)
    for each in findings:
        waiting[_part(each)].append(each.id)
    first = [waiting[part].pop(0) for part in _TURNS if waiting[part]]
    return first + [id for own in waiting.values() for id in own]


def _arrow(graph: Graph, chain: Sequence[int]) -> Arrow:
    edges = [graph.edges[at] for at in chain]
    sign, is_real = math.prod(edge.sign for edge in edges), all(edge.is_fact for edge in edges)
    return Arrow(edges[0].source, edges[-1].target, sign, "real" if is_real else "unreal", chain)


def _detours(graph: Graph, shown: Collection[str]) -> Iterator[list[int]]:
    """The shortest chains from one box to another that pass only through nodes without one."""
    onward = defaultdict(list)
    for at, edge in enumerate(graph.edges):
        if edge.is_fact:
            onward[edge.source].append(at)
    for start in shown:
        seen, chains = {start}, [[at] for at in onward[start]]
        for chain in chains:
            last = graph.edges[chain[-1]]
            if last.target in seen:
                continue
            seen.add(last.target)
            if last.target in shown:
                yield from [chain] * (len(chain) > 1)
            else:
                chains += [[*chain, at] for at in onward[last.target]]


def _reach(start: str, steps: Iterable[Sequence[object]]) -> set[object]:
    reached: set[object] = {start}
    steps = list(steps)
    while more := {step[1] for step in steps if step[0] in reached} - reached:
        reached |= more
    return reached


def _ties(boxes: Sequence[Box], arrows: Sequence[Arrow]) -> Iterator[Arrow]:
    """Join to the outcome what has its role by the text's word, but no chain to show for it."""
    outcome = next((box.key for box in boxes if box.part == "outcome"), None)
    sides = {box.key: LOOKS[box.part].side or 0 for box in boxes}
    # As they are drawn: from left to right, whichever way the arrow points.
    drawn = [a[1::-1] if sides[a.source] > sides[a.target] else a[:2] for a in arrows]
    for side in (-1, 1) if outcome else ():
        inward = [ends[::-side] for ends in drawn]
        own = [key for key in sides if sides[key] == side]
        for key in sorted(own, key=lambda key: len(_reach(key, inward))):
            reached = _reach(key, inward)
            if outcome and outcome not in reached and (side < 0 or reached <= {*own}):
                inward.append((key, outcome))
                source, target = (key, outcome) if side < 0 else (outcome, key)
                yield Arrow(source, target, line="tie")


def _story(graph: Graph, boxes: Sequence[Box]) -> Diagram:
    shown = {box.key: box for box in boxes}
    arrows = [
        _arrow(graph, [at])
        for at, edge in enumerate(graph.edges)
        if edge.source in shown and edge.target in shown
    ]
    for chain in sorted(_detours(graph, shown), key=len):
        arrow = _arrow(graph, chain)
        first, last = (LOOKS[shown[end].part].side or 0 for end in (arrow.source, arrow.target))
        # Trouble that brings on its own fix would seem to block itself.
        is_onward = first <= last or shown[arrow.source].part == "fix"
        if is_onward and arrow.target not in _reach(arrow.source, arrows):
            arrows.append(arrow)
    return Diagram(list(boxes), [*arrows, *_ties(boxes, arrows)])


def story_drawing(graph: Graph, explanation: Explanation) -> Drawing:
    """The leading rows of `explain`, as many as fit. With no story, it has the first links."""
    boxes = boxes_of(graph, explanation)
    chosen = [boxes[id] for id in _by_turns(explanation.findings) or boxes][:BOXES]
    while (drawing := in_layers(_story(graph, chosen))).layers > MOST_LAYERS:
        chosen.pop()
    return drawing


def _place(edge: Edge) -> int:
    """Where its last quote starts. The first of a far link is often only the title."""
    return max((span.start for span in edge.evidence), default=0)


def _runs(graph: Graph) -> Iterator[tuple[str, list[int]]]:
    """The places of the links under each heading. A long section gives several runs."""
    headings = sorted(graph.headings, key=lambda heading: heading.start)
    titles = ["", *(heading.of(graph.text).strip("# ") for heading in headings)]
    order = sorted(range(len(graph.edges)), key=lambda at: _place(graph.edges[at]))

    def section(at: int) -> int:
        return bisect_right(headings, _place(graph.edges[at]), key=lambda heading: heading.start)

    for number, links in groupby(order, section):
        parts = math.ceil(len(own := list(links)) / _SECTION_LINKS)
        for at, some in enumerate(chunks(own, math.ceil(len(own) / parts))):
            yield titles[number] + ", continued" * bool(at and titles[number]), list(some)


def sections(graph: Graph, boxes: Mapping[str, Box]) -> Iterator[tuple[str, Drawing]]:
    """Every link once, in the order of the text. Short sections share a drawing."""
    groups: list[tuple[list[str], list[int]]] = []
    for title, links in _runs(graph):
        if not groups or len(groups[-1][1]) + len(links) > _SECTION_LINKS:
            groups.append(([], []))
        groups[-1][0].extend(filter(None, [title]))
        groups[-1][1].extend(links)
    for titles, links in groups:
        arrows = [_arrow(graph, [at]) for at in links]
        ends = dict.fromkeys(end for arrow in arrows for end in arrow[:2])
        name = " … ".join(dict.fromkeys(titles[:1] + titles[-1:]))
        yield name, in_layers(Diagram([boxes[end] for end in ends], arrows))
