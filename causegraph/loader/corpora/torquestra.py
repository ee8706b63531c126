"""Torquestra's causal graphs, whose nodes are named freely and not placed in the text."""

from collections.abc import Iterator
from typing import Any

from causegraph.records.graph import Graph
from causegraph.records.graph_parts import SUBRELATIONS, Edge, Node, Relation, Subrelation

_PARTICIPANT = "Entity::"
_QUESTIONS = {"torque": "temporal_questions", "ester": "event_questions"}
_SPELLINGS = {"ADDS_TO": "ADDS", "ALLOWS": "ALLOWS_ACTION"}


def torquestra_graphs(records: list[dict[str, Any]]) -> Iterator[Graph]:
    for record in records:
        links = record["causal_graph"]
        names = dict.fromkeys(link[end] for link in links for end in ("head", "tail"))
        ids = {name: f"n{number}" for number, name in enumerate(names, 1)}
        yield Graph(
            id=f"{record['source']}-{record['torque_id']}",
            text=record["text"],
            source="Torquestra",
            metadata=_metadata(record),
            nodes=[_node(id, name, record.get("event_types")) for name, id in ids.items()],
            edges=[
                Edge(
                    source=ids[link["head"]],
                    target=ids[link["tail"]],
                    relation=link["rel"],
                    subrelation=_subrelation(link["rel"], link.get("rel_full", "")),
                    salient=link.get("saliency"),
                )
                for link in links
            ],
        )


def _metadata(record: dict[str, Any]) -> dict[str, Any]:
    asked = zip(record.get("questions", []), record.get("answers", []), strict=False)
    metadata = {
        "style": "torquestra",
        "document": "torquestra-" + record["torque_id"].partition("_sentid")[0],
        _QUESTIONS.get(record["source"], "event_questions"): [
            {"question": question, "answers": _listed(answers)} for question, answers in asked
        ],
    }
    if isinstance(record.get("event_types"), str):
        metadata["topics"] = _listed(record["event_types"])
    return metadata


def _listed(values: str | list[str]) -> list[str]:
    parts = values.split(";") if isinstance(values, str) else values
    return [part.strip() for part in parts if part.strip()]


def _node(id: str, name: str, types: object) -> Node:
    """A type is given as its path down the hierarchy, and ends in the type itself."""
    label = name.removeprefix(_PARTICIPANT).strip()
    path = _listed(types.get(label, "")) if isinstance(types, dict) else []
    if name.startswith(_PARTICIPANT) or path[:1] == ["Entity"]:
        return Node(id=id, kind="participant", label=label)
    return Node(id=id, kind="event", label=label, type=path[-1] if path else None)


def _subrelation(relation: Relation, full: str) -> Subrelation | None:
    if not full:
        return None
    name = full.partition("::")[2].removeprefix("LETS/").replace(" ", "_").replace("-", "_")
    fitting: tuple[Subrelation, ...] = (*SUBRELATIONS.get(relation, ()), "WITHOUT_EFFECT")
    return next((each for each in fitting if each == _SPELLINGS.get(name, name)), "UNKNOWN")
