"""Print a schema from its causes to its aftermath, and a set of schemas in brief."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from causegraph.commands.printing.output import (
    counted,
    heading,
    indented,
    inert,
    print_rows,
    quote_text,
)
from causegraph.commands.printing.schemas import joined, link_text, print_occurrence
from causegraph.records.base import Record
from causegraph.records.schema import Schema, SchemaLink, Step
from causegraph.records.schema_results import NamedLink, SchemaEvidence

_QUOTES = 2  # For each step and link, in a table. JSON has them all.
_CAUSES = 3
_SECTIONS = {
    "cause": "Causes",
    "omission": "Missing safeguards",
    "step": "Steps",
    "other": "Steps",
    "outcome": "Outcome",
    "fix": "Fixes and safeguards",
    "aftermath": "Aftermath",
}


def _section(step: Step) -> str:
    is_omission = step.negated and step.role in ("cause", "step")
    return _SECTIONS.get("omission" if is_omission else step.role or "", _SECTIONS["other"])


def _count(part: Step | SchemaLink) -> Text:
    return Text("" if part.share is None else f"{part.support:>5,} {part.share:>4.0%}  ", "dim")


def _named_links(schema: Schema) -> list[NamedLink]:
    names = {step.id: step.label for step in schema.nodes}
    return [
        NamedLink(cause=names[e.source], relation=e.relation, effect=names[e.target])
        for e in schema.edges
    ]


def _record(schema: Schema, evidence: SchemaEvidence | None) -> dict[str, Any]:
    record = schema.model_dump(exclude={"text_embedding"})
    every: list[Sequence[Record]] = [*evidence.steps, *evidence.links] if evidence else []
    for part, found in zip(record["nodes"] + record["edges"], every, strict=False):
        part |= {"evidence": [each.model_dump() for each in found]} if found else {}
    return record


def _print_steps(schema: Schema, evidence: SchemaEvidence | None) -> None:
    order = sorted(range(len(schema.nodes)), key=lambda at: -(schema.nodes[at].support or 0))
    for section in dict.fromkeys(_SECTIONS.values()):
        if own := [at for at in order if _section(schema.nodes[at]) == section]:
            indented(Text(section, "bold"), 0)
        for at in own:
            step = schema.nodes[at]
            examples = "" if evidence else "; ".join(step.examples[:2])
            words = f" ({inert(examples)})" if examples else ""
            indented(Text.assemble(_count(step), inert(step.label), (words, "dim")), 1)
            for each in evidence.steps[at][:_QUOTES] if evidence else ():
                source = f" {inert(each.document)}", "dim"
                indented(Text.assemble(quote_text(each.quote or each.event), source), 15)


def print_schema(schema: Schema, format: str, evidence: SchemaEvidence | None = None) -> None:
    """In JSON, the schema as a graph file has it. In CSV, its links."""
    found = evidence.links if evidence else [[] for _ in schema.edges]
    links = list(zip(schema.edges, _named_links(schema), found, strict=True))
    if format == "json":
        print_rows([_record(schema, evidence)], format)
    elif format == "csv":
        rows = [
            link.model_dump() | {"support": e.support, "evidence": joined(own), "share": e.share}
            for e, link, own in links
        ]
        print_rows(rows, format)
    else:
        heading(f"{schema.name} ({schema.id}): {counted(len(schema.instances), 'document')}")
        if schema.description:
            indented(Text(inert(schema.description), "italic"), 0)
        _print_steps(schema, evidence)
        if links:
            indented(
                Text("Links that the documents state", "bold")
                if schema.instances
                else Text("Links", "bold"),
                0,
            )
        for edge, link, own in sorted(links, key=lambda each: -(each[0].support or 0)):
            indented(Text.assemble(_count(edge), link_text(link)), 1)
            for each in own[:_QUOTES]:
                print_occurrence(each, 15)


def print_schema_set(schemas: Sequence[Schema], format: str) -> None:
    if format == "json":
        print_rows([_record(schema, None) for schema in schemas], format)
        return

    def causes(schema: Schema) -> str:
        own = [s for s in schema.nodes if s.role in ("cause", "step") and not s.required]
        own.sort(key=lambda step: -(step.support or 0))
        return "; ".join(f"{step.label} ({step.support})" for step in own[:_CAUSES])

    rows = [
        {"id": s.id, "name": s.name, "documents": len(s.instances), "commonest causes": causes(s)}
        for s in schemas
    ]
    print_rows(rows, format)
