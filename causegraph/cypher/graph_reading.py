"""The properties that Neo4j stores, as graphs again."""

import json

from causegraph.cypher.connection import Row
from causegraph.cypher.rows import NO_PHRASE
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import STORY_FIELDS, Mention, Node, Span


def trigger_of(node: Row) -> str:
    """From a node's first `phrase`, and the `offsets` of that phrase and of its mention."""
    phrase, (phrase_start, start, end) = node["phrase"] or "", node["offsets"]
    is_inside = phrase and 0 <= phrase_start <= start
    return phrase[start - phrase_start : end - phrase_start] if is_inside else phrase


def to_graph(row: Row) -> Graph:
    """From a row of graphs.cypher."""
    document = row["document"]
    nodes = [_node(node) for node in row["nodes"]]
    for position, trigger in json.loads(row["graph"]["triggers"]):
        nodes.insert(position, Node(**trigger))
    headings = (document.get(f"heading_{part}", []) for part in ("starts", "ends", "levels"))
    return Graph.model_validate(
        document
        | {
            "headings": [
                {"start": start, "end": end, "level": level}
                for start, end, level in zip(*headings, strict=False)
            ],
            "metadata": json.loads(document["metadata"]),
            "corrections": json.loads(document.get("corrections", "[]")),
            "provenance": json.loads(row["graph"]["provenance"]),
            "nodes": nodes,
            "edges": [link | {"evidence": _spans(link, "evidence")} for link in row["links"]],
        }
    )


def _spans(properties: Row, name: str) -> list[Span | None]:
    return [
        None if start == NO_PHRASE else Span(start=start, end=end)
        for start, end in zip(
            properties.get(f"{name}_starts", []), properties.get(f"{name}_ends", []), strict=True
        )
    ]


def _node(properties: Row) -> Node:
    mentions = zip(_spans(properties, "mention"), _spans(properties, "phrase"), strict=True)
    return Node(
        id=properties["key"],
        kind="event" if properties["is_event"] else "participant",
        label=properties["name"],
        type=properties.get("type"),
        negated=properties["negated"],
        **{name: properties.get(name) for name in STORY_FIELDS},
        mentions=[
            Mention(**dict(trigger), phrase=phrase) for trigger, phrase in mentions if trigger
        ],
    )
