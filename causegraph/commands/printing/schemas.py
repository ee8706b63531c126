"""Print resemblances, motifs and schemas for reading."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from causegraph.commands.printing.output import heading, indented, inert, print_rows, quote_text
from causegraph.records.base import Record
from causegraph.records.schema import Schema
from causegraph.records.schema_results import Motif, NamedLink, Occurrence, Resemblance

_MOST_SHOWN = 6  # Of each list, in a table. JSON has them all.
_QUOTES_PER_LINK = 2


def _joined(value: Any) -> Any:
    return " | ".join(map(str, value)) if isinstance(value, list) else value


def print_records(records: Sequence[Record], format: str) -> None:
    """Nested in JSON; otherwise each list becomes one cell."""
    if format == "json":
        print_rows([each.model_dump() for each in records], format)
    else:
        print_rows([{name: _joined(value) for name, value in each} for each in records], format)


def link_text(link: NamedLink) -> Text:
    arrow = f" -{link.relation}-> ", "blue" if link.relation == "ENABLES" else "yellow"
    return Text.assemble(inert(link.cause), arrow, inert(link.effect))


def _print_some(label: str, lines: Sequence[Text]) -> None:
    shown = [*lines[:_MOST_SHOWN]]
    if len(lines) > _MOST_SHOWN:
        shown.append(Text(f"and {len(lines) - _MOST_SHOWN} more", "dim"))
    for at, line in enumerate(shown):
        indented(Text.assemble((f"{'' if at else label:<9}", "dim"), line))


def print_resemblances(found: Sequence[Resemblance], format: str) -> None:
    if format != "table":
        print_records(found, format)
        return
    for number, each in enumerate(found, 1):
        name = f"{each.name} ({each.id})" if each.name not in (None, each.id) else each.id
        heading(f"{number}. score {each.score:.2f}, {name}")
        pairs = sorted(each.alignment, key=lambda pair: -pair.likeness)
        roles = [Text.assemble(inert(p.event), (" = ", "dim"), inert(p.role)) for p in pairs]
        _print_some("roles", roles)
        for verdict in "agree", "contrary", "missing":
            _print_some(verdict, [link_text(link) for link in getattr(each, verdict)])
        indented(Text())


def _print_occurrence(each: Occurrence) -> None:
    indented(Text("; ").join(map(link_text, each.links)), 5)
    for quote in each.quotes:
        indented(quote_text(quote), 7)
    indented(Text(f"in {inert(each.document)}", "dim"), 7)


def print_motifs(motifs: Sequence[Motif], format: str) -> None:
    if format != "table":
        print_records(motifs, format)
        return
    for number, motif in enumerate(motifs, 1):
        heading(f"{number}. {motif.motif}")
        indented(Text(f"{motif.shape}, in {motif.support} documents, lift {motif.lift:g}"))
        for example in motif.examples[:1]:
            _print_occurrence(example)
        indented(Text())


def print_schema(schema: Schema, format: str, evidence: Sequence[list[Occurrence]] = ()) -> None:
    """In JSON, the schema as a graph file has it. `evidence` has a list for each link."""
    steps = {step.id: step for step in schema.nodes}
    links = [
        NamedLink(cause=steps[e.source].label, relation=e.relation, effect=steps[e.target].label)
        for e in schema.edges
    ]
    evidence = evidence or [[] for _ in links]
    rows = list(zip(schema.edges, links, evidence, strict=True))
    if format == "json":
        record = schema.model_dump(exclude={"text_embedding"})
        for edge, (_, _, found) in zip(record["edges"], rows, strict=True):
            edge |= {"evidence": [each.model_dump() for each in found]} if found else {}
        print_rows([record], format)
    elif format == "csv":
        flat = [
            link.model_dump() | {"support": edge.support, "evidence": _joined(found)}
            for edge, link, found in rows
        ]
        print_rows(flat, format)
    else:
        count = len(schema.instances)
        heading(f"{schema.name} ({schema.id}): {count} document{'s' * (count != 1)}")
        if schema.description:
            indented(Text(inert(schema.description), "italic"))
        if (schema.edges and schema.edges[0].support is not None) or not schema.edges:
            told = (f"{inert(step.label)} ({step.support or 0})" for step in schema.nodes)
            indented(Text.assemble(("steps: ", "dim"), "; ".join(told)))
        for edge, link, found in rows:
            support = "" if edge.support is None else f" ({edge.support})"
            indented(Text.assemble(link_text(link), (support, "dim")))
            for each in found[:_QUOTES_PER_LINK]:
                _print_occurrence(each)
