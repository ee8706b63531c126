"""Measure similarity by structure on stories that are told twice."""

from typing import Any

from causegraph.errors import InputError
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.records.arrows import parse_chain, relation_of
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Edge, Node
from causegraph.schemas.ranking import rank_stories

Row = dict[str, Any]


def _told(id: str, telling: str) -> Graph:
    chains = [parse_chain(line) for line in telling.splitlines() if line.strip()]
    names = dict.fromkeys(term for terms, _ in chains for term in terms)
    return Graph(
        id=id,
        nodes=[Node(id=name, kind="event", label=name) for name in names],
        edges=[
            Edge(source=terms[cause], target=terms[effect], relation=relation_of(sign))
            for terms, arrows in chains
            for cause, effect, sign in arrows
        ],
    )


def retelling_library(text: str) -> list[Graph]:
    """Each story `N`, `N retold`, and its own words as `N reversed` and `N flipped`."""
    graphs = []
    cases = [case for case in text.split("\n\n") if case.strip() and not case.startswith("#")]
    for number, case in enumerate(cases, 1):
        first, parted, second = case.partition("\n=\n")
        if not parted:
            raise InputError(f'Story {number} is told once. Put "=" and a retelling under it.')
        story = _told(str(number), first)
        changes: dict[str, list[Row]] = {
            "reversed": [{"source": e.target, "target": e.source} for e in story.edges],
            "flipped": [{"relation": relation_of(-e.sign)} for e in story.edges],
        }
        graphs += [story, _told(f"{number} retold", second)]
        for name, each in changes.items():
            edges = [e.model_copy(update=c) for e, c in zip(story.edges, each, strict=True)]
            graphs.append(story.model_copy(update={"id": f"{number} {name}", "edges": edges}))
    if not graphs:
        raise InputError("The file holds no story. Write some as chains of arrows.")
    return graphs


def score_retellings(text: str) -> list[Row]:
    signed_graphs, rows = GraphEmbedder()(retelling_library(text)), []
    stories = [signed for signed in signed_graphs if signed.id.isdigit()]
    for by in "structure", "gat", "text":
        firsts = sum(
            rank_stories(story, (s for s in signed_graphs if s is not story), by)[0].id
            == f"{story.id} retold"
            for story in stories
        )
        rows.append({"method": by, "stories": len(stories), "retelling first": firsts})
    return rows
