"""One document as the page's scripts take it. Nodes and links are named by their places."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from causegraph.cypher.connection import Row
from causegraph.questions.explaining import explain
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Edge, Span
from causegraph.schemas.following import Following
from causegraph.workbench.pictures.diagram import Drawing
from causegraph.workbench.pictures.stories import boxes_of, sections, story_drawing


def drawing_data(drawing: Drawing, places: Mapping[str, int]) -> Row:
    """`places` says which of the things that the page lists beside it each box stands for."""
    boxes, arrows = drawing.diagram.boxes, drawing.diagram.arrows
    return {
        "size": [drawing.width, drawing.height],
        "boxes": [[places[box.key], *f] for box, f in zip(boxes, drawing.frames, strict=True)],
        "arrows": [
            [places[a.source], places[a.target], a.sign, a.line, a.width, a.links, sum(path, ())]
            for a, path in zip(arrows, drawing.paths, strict=True)
        ],
    }


def _bounds(spans: Iterable[Span]) -> list[tuple[int, int]]:
    return [(span.start, span.end) for span in spans]


def _remarks(edge: Edge) -> Iterator[str]:
    yield from [] if edge.confidence is None else [f"{edge.confidence:.2f}"]
    yield from [edge.modality] * (edge.modality != "asserted")
    yield from ["without effect"] * (edge.subrelation == "WITHOUT_EFFECT")


def _schemas(graph: Graph, followings: Iterable[Following]) -> Iterator[Row]:
    names = {node.id: node.label for node in graph.nodes}
    for each in followings:
        if instance := each.instances.get(graph.id):
            cast = [(step, key) for key, steps in instance.steps().items() for step in steps]
            steps = [
                [step.label, *(names[key] for id, key in cast if id == step.id and key in names)]
                for step in each.schema.nodes
            ]
            yield {"name": each.schema.name, "score": instance.score, "steps": steps}


def document_data(graph: Graph, followings: Sequence[Following]) -> Row:
    explanation = explain(graph, quiet=True)
    boxes, nodes = boxes_of(graph, explanation), {node.id: node for node in graph.nodes}
    places = {key: at for at, key in enumerate(boxes)}
    story = story_drawing(graph, explanation)
    drawn = [arrow for arrow in story.diagram.arrows if len(arrow.links) == 1]
    rest = sections(graph, boxes) if len(drawn) < len(graph.edges) else ()

    def mentions(key: str) -> Iterator[Span]:
        """The one that it is named after comes first."""
        own = nodes[key].mentions
        first = nodes[key].naming_mention(graph.text) if len(own) > 1 else None
        return (each.phrase or each for each in sorted(own, key=lambda each: each is not first))

    return {
        "text": graph.text,
        "hasRoles": any(node.role for node in graph.nodes),
        "pages": graph.metadata["page_starts"] if graph.pages([Span(start=0, end=0)]) else [],
        "nodes": [[*box[:4], _bounds(mentions(box.key))] for box in boxes.values()],
        "links": [
            [places[e.source], places[e.target], e.sign, [*_remarks(e)], _bounds(e.evidence)]
            for e in graph.edges
        ],
        "story": drawing_data(story, places),
        "sections": [[title, drawing_data(drawing, places)] for title, drawing in rest],
        "schemas": sorted(_schemas(graph, followings), key=lambda each: -each["score"]),
    }
