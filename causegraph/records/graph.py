"""A document, and its causal graph, which is one line of a graph file."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from pydantic import Field, field_serializer, model_validator

from causegraph.records.base import Id, Record, Text
from causegraph.records.corrections import Correction, is_correction
from causegraph.records.graph_parts import Edge, Heading, Node, Span


class Document(Record):
    """A text as it was read. All offsets count in `text`.

    `date_source` says where its date was found: "column NAME", "front matter", "mail header", "page
    header", "file name" or "text".
    `origin` is the file or stream that it came from, which is a graph file if it was imported.
    `text_file` is the file from which its text was first read.
    """

    id: Id
    title: Text | None = None
    text: Text = ""
    source: Text | None = None
    date: Text | None = None
    date_source: Text | None = None
    headings: list[Heading] = []
    metadata: dict[str, Any] = {}
    origin: Text | None = Field(default=None, exclude=True, repr=False)
    text_file: Text | None = Field(default=None, exclude=True, repr=False)

    @model_validator(mode="after")
    def _check_headings(self) -> Self:
        if not all(each.start <= each.end <= len(self.text) for each in self.headings):
            raise ValueError("a heading is not within the text; count offsets in its code points")
        return self

    def own_date(self) -> str | None:
        """Its date, unless that only repeats what its text or its metadata says."""
        source = self.date_source or ""
        is_repeated = source == "text" or source.removeprefix("column ") in self.metadata
        return None if is_repeated else self.date

    def row_number(self) -> tuple[str, int] | None:
        """Its id's two parts, if it is a row that had no id, as in PATH#3 or PATH#sheet!3."""
        start, file, rest = self.id.partition(f"{self.text_file}#")
        found = self.text_file and re.fullmatch(r"(.+!)?([0-9]{1,18})", rest)
        return (start + file + (found[1] or ""), int(found[2])) if found else None

    def evident_file(self) -> str | None:
        """The file that its id or source names. Only another `text_file` is written out."""
        row = re.fullmatch(r"(.+?)#(?:.+!)?[0-9]+", self.id)
        paths = row and row[1], self.source
        return next((path for path in paths if path and Path(path).is_absolute()), None)

    def pages(self, spans: Iterable[Span]) -> list[int]:
        """The page on which each span starts. There are none without `page_starts` in metadata."""
        starts = self.metadata.get("page_starts")
        if not (isinstance(starts, list) and starts and all(type(at) is int for at in starts)):
            return []
        return [bisect_right(starts, span.start) for span in spans]


class Graph(Document):
    """A document with its causal graph. `provenance` says what made the graph."""

    nodes: list[Node] = []
    edges: list[Edge] = []
    provenance: dict[str, Any] = {}
    corrections: list[Correction] = []

    @model_validator(mode="before")
    @classmethod
    def _set_other_corrections_aside(cls, fields: Any) -> Any:
        """A graph file may list records of its author's own there. They are kept as metadata."""
        listed = fields.get("corrections") if isinstance(fields, dict) else None
        if not isinstance(listed, list) or not isinstance(fields.get("metadata") or {}, dict):
            return fields
        if not (others := [each for each in listed if not is_correction(each)]):
            return fields
        metadata = {"other_corrections": others} | (fields.get("metadata") or {})
        return fields | {"corrections": list(filter(is_correction, listed)), "metadata": metadata}

    @field_serializer("corrections")
    def _briefly(self, corrections: list[Correction]) -> list[dict[str, Any]]:
        return [each.model_dump(exclude_defaults=True) for each in corrections]

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        ids = {node.id for node in self.nodes}
        if len(ids) < len(self.nodes):
            raise ValueError("two nodes have the same id; give each its own")
        for edge in self.edges:
            for end in {edge.source, edge.target} - ids:
                raise ValueError(f"an edge ends at {end!r}, which is not in nodes; add that node")
        mentions = [mention for node in self.nodes for mention in node.mentions]
        spans = [*mentions, *(mention.phrase for mention in mentions if mention.phrase)]
        for span in spans + [span for edge in self.edges for span in edge.evidence]:
            if not span.start <= span.end <= len(self.text):
                raise ValueError(
                    f"offsets {span.start} to {span.end} are not within the text's "
                    f"{len(self.text)} characters; count them in code points of text"
                )
        return self

    def causal_nodes(self) -> list[Node]:
        """All but the typed triggers that have no link, which would swamp the graph."""
        linked = {end for edge in self.edges for end in (edge.source, edge.target)}
        return [node for node in self.nodes if not node.trigger_only or node.id in linked]

    def happenings(self) -> dict[str, bool]:
        """Whether each node happened, or was only proposed, feared or averted, where links tell."""
        told = {node.id: True for node in self.nodes if node.role not in (None, "aside")}
        for edge in self.edges:
            is_averted = edge.sign < 0 and edge.is_fact and edge.subrelation == "PREVENTS_ACTION"
            if is_averted:
                told[edge.target] = False
            elif edge.modality == "hypothetical":
                told.setdefault(edge.target, False)
        for edge in self.edges:
            if edge.is_fact:
                told |= dict.fromkeys([edge.source, edge.target][: 2 if edge.sign > 0 else 1], True)
        return told | {node.id: False for node in self.nodes if node.role == "proposal"}

    def prose(self) -> str:
        """Its title and text. A graph with no text is told by the names of its nodes."""
        text = self.text.strip() or ". ".join(node.label for node in self.nodes)
        return f"{self.title}. {text}" if self.title else text

    def to_json(self) -> str:
        """This graph as one line of a graph file."""
        unset = {name for name, value in self if not value} - {"text", "nodes", "edges"}
        record = self.model_dump(exclude=unset | {"nodes", "edges"})
        record["nodes"] = [
            node.model_dump(exclude_none=True) | {"type": node.type} for node in self.nodes
        ]
        record["edges"] = [edge.model_dump(exclude_none=True) for edge in self.edges]
        if self.text_file not in (None, self.evident_file()):
            record["text_file"] = self.text_file
        return json.dumps(record)
