"""Print resemblances and motifs for reading."""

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
from causegraph.records.base import Record
from causegraph.records.schema_results import Motif, NamedLink, Occurrence, Resemblance

_MOST_SHOWN = 6  # Of each list, in a table. JSON has them all.


def joined(value: Any) -> Any:
    return " | ".join(map(str, value)) if isinstance(value, list) else value


def print_records(records: Sequence[Record], format: str) -> None:
    """Nested in JSON; otherwise each list becomes one cell."""
    if format == "json":
        print_rows([each.model_dump() for each in records], format)
    else:
        print_rows([{name: joined(value) for name, value in each} for each in records], format)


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
        if each.shared:
            indented(each.shared)
        pairs = sorted(each.alignment, key=lambda pair: -pair.likeness)
        roles = [Text.assemble(inert(p.event), (" = ", "dim"), inert(p.role)) for p in pairs]
        _print_some("roles", roles)
        for verdict in "agree", "contrary", "missing":
            _print_some(verdict, [link_text(link) for link in getattr(each, verdict)])
        indented(Text())


def print_occurrence(each: Occurrence, depth: int = 5) -> None:
    indented(Text("; ").join(map(link_text, each.links)), depth)
    for quote in each.quotes:
        indented(quote_text(quote), depth + 2)
    indented(Text(f"in {inert(each.document)}", "dim"), depth + 2)


def print_motifs(motifs: Sequence[Motif], format: str) -> None:
    if format != "table":
        print_records(motifs, format)
        return
    for number, motif in enumerate(motifs, 1):
        heading(f"{number}. {motif.motif}")
        indented(
            Text(f"{motif.shape}, in {counted(motif.support, 'document')}, lift {motif.lift:g}")
        )
        for example in motif.examples[:1]:
            print_occurrence(example)
        indented(Text())
