"""Print cases and summaries."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich import box
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from causegraph.commands.printing.chains import OUTCOME_HEADINGS
from causegraph.commands.printing.output import (
    console,
    counted,
    heading,
    inert,
    notice,
    print_for_spreadsheet,
    quote_text,
)
from causegraph.records.chains import OUTCOMES
from causegraph.records.summaries import Case, Cases, Factor, Share, Summary

_EVENTS_SHOWN, _WORDINGS_SHOWN, _GROUPS_ACROSS = 4, 3, 7
_QUOTE_CHARACTERS = 220
_NOUNS = {"why": "cause", "effects": "effect", "stops": "blocker"}
Row = dict[str, Any]


def _table(*headers: str, lines: bool = True) -> Table:
    frame = box.HORIZONTALS if lines else box.SIMPLE_HEAD
    table = Table(box=frame, show_edge=False, pad_edge=False, show_lines=lines)
    for header in headers:
        table.add_column(Text(inert(header)), overflow="fold")
    return table


def _around(quote: str, name: str) -> str:
    """A long quote is cut down to the stretch that has most of a name's words."""
    if len(quote) <= _QUOTE_CHARACTERS:
        return quote
    words, wanted = quote.split(), set(name.casefold().split())
    size = max(len(words) * _QUOTE_CHARACTERS // len(quote), 1)
    hits = [len(word) * (word.casefold().strip(".,;:") in wanted) for word in words]
    starts = range(len(words) - size + 1)
    most = max(sum(hits[at : at + size]) for at in starts)
    best = [at for at in starts if sum(hits[at : at + size]) == most]
    start = best[len(best) // 2]
    stretch = " ".join(words[start : start + size])
    return f"{'… ' * (start > 0)}{stretch}{' …' * (start + size < len(words))}"


def print_cases(found: Cases, mentions: bool, format: str) -> None:
    shown: Sequence[Case] = found.mentions if mentions else found.cases
    tell = heading if format == "table" else notice
    if found.cases or found.mentions:
        taken = "; or ".join(found.readings)
        tell(f"{counted(len(found.cases), 'case')}. Taken as the question: {taken}.")
    if format != "table":
        rows = [case.model_dump() for case in shown]
        print_for_spreadsheet([_flat(row) for row in rows] if format == "csv" else rows, format)
    elif shown:
        table = _table("document", "score", "words", "quote")
        table.columns[0].max_width = table.columns[2].max_width = 36
        for case in shown:
            about = [Text(inert(each), "dim") for each in (case.title, case.date) if each]
            table.add_row(
                Text("\n").join([Text(inert(case.id)), *about]),
                "" if case.score is None else f"{case.score:.2f}",
                Text(inert(case.words), "bold"),
                quote_text(_around(case.quote, case.words), case.pages),
            )
        console().print("", table, "")
    if found.mentions:
        more = counted(len(found.mentions), "more document")
        verb = "mentions" if len(found.mentions) == 1 else "mention"
        tell(f"{more} only {verb} the words.{' --mentions shows them.' * (not mentions)}")


def _name(factor: Factor, notes: Sequence[str] = ()) -> Padding:
    name = Text(inert(factor.name), "" if factor.level else "bold")
    lines = Text("\n").join([name, *(Text(inert(note), "dim") for note in notes)])
    return Padding(lines, (0, 0, 0, 2 * factor.level))


def _factor_table(factors: Sequence[Factor], title: str, question: str) -> Table:
    table = _table(title, "cases", "share", "for example")
    table.expand, table.columns[0].ratio, table.columns[3].ratio = True, 2, 3
    table.columns[1].justify = table.columns[2].justify = "right"
    quoted: set[tuple[str, str]] = set()
    rows = []
    for factor in reversed(factors):  # The narrower rows have the first choice of a quote.
        notes = ["; ".join(factor.wordings[:_WORDINGS_SHOWN])] * bool(
            factor.kind and factor.wordings
        )
        facts = ["an omission"] * factor.omission
        facts += [f"a root cause in {factor.root:,}"] * (question == "why" and factor.root > 0)
        if factor.sign < 0 and not factor.outcome:
            facts.append("made less likely" if question == "effects" else "worked against it")
        best = min(factor.evidence[:20], key=lambda each: (each.document, each.name) in quoted)
        quoted.add((best.document, best.name))
        quote = quote_text(_around(" ".join(best.quotes) or best.name, best.name), best.pages[:1])
        name = _name(factor, notes + [", ".join(facts)] * bool(facts))
        example = Text.assemble(quote, f" {inert(best.document)}")
        rows.append((name, f"{factor.documents:,}", f"{factor.share:.0%}", example))
    for row in reversed(rows):
        table.add_row(*row)
    return table


def _cell(share: Share) -> Text:
    interval = f"{share.low * 100:.0f}-{share.high:.0%}"
    return Text.assemble(f"{share.documents:,} ({share.share:.0%})\n", (interval, "dim"))


def _cross_tabs(factors: Sequence[Factor], title: str) -> Iterator[Table]:
    for start in range(0, len(factors[0].by), _GROUPS_ACROSS):
        some = slice(start, start + _GROUPS_ACROSS)
        table = _table(title)
        for share in factors[0].by[some]:
            header = Text(f"{inert(share.group)}\n{counted(share.cases, 'case')}")
            table.add_column(header, justify="right", overflow="fold")
        for factor in factors:
            table.add_row(_name(factor), *map(_cell, factor.by[some]))
        yield table


def _opening(summary: Summary, noun: str) -> Iterator[str]:
    if summary.matched or summary.averted:
        copies = f" {summary.copies:,} more are copies, and count once." * (summary.copies > 0)
        averted = f" In {summary.averted:,} more it was averted or feared." * (summary.averted > 0)
        matched = f"{summary.matched:,} document{'s' * (summary.matched != 1)} matched"
        yield f"{matched}, {summary.unanswered:,} with no {noun} found.{copies}{averted}"
    if events := [f"{name} ({count:,})" for name, count in summary.events.items()]:
        more = f", and {len(events) - _EVENTS_SHOWN:,} more" * (len(events) > _EVENTS_SHOWN)
        taken = "; or ".join(summary.readings)
        yield f"Taken as the question: {taken}. As in: {', '.join(events[:_EVENTS_SHOWN])}{more}."
    if summary.near:
        yield f"Near it, but not counted unless you add --also: {', '.join(summary.near)}."


def _flat(row: Row) -> Row:
    return {
        name: " | ".join(map(str, value)) if isinstance(value, list) else value
        for name, value in row.items()
    }


def _factor_rows(summary: Summary, format: str) -> Iterator[Row]:
    """Every row carries the denominator."""
    totals = summary.model_dump(include={"matched", "unanswered", "copies"})
    totals["uncovered"] = len(summary.uncovered)
    for factor in summary.factors:
        ids = [each.document for each in factor.evidence]
        quotes = list(dict.fromkeys(q for each in factor.evidence[:3] for q in each.quotes))
        if format == "json":
            more = {"quotes": quotes, "ids": ids, "events": summary.events}
            yield factor.model_dump() | totals | more
        elif factor.by:
            row = factor.model_dump(include={"kind", "name", "sign", "outcome", "parent", "level"})
            yield from (row | share.model_dump() for share in factor.by)
        else:
            row = factor.model_dump(exclude={"evidence", "by"})
            yield _flat(row | {"evidence": ids} | totals | {"quotes": quotes})


def _long_rows(summary: Summary, format: str) -> Iterator[Row]:
    for factor in summary.factors:
        own = {"kind", "name", "parent", "level", "omission", "sign", "outcome"}
        about = factor.model_dump(include=own)
        for each in factor.evidence:
            row = about | {"document": each.document, "title": each.title, "date": each.date}
            row |= {"group": each.group} if summary.groups else {}
            row |= {"words": each.name, "node": each.node, "confidence": each.confidence}
            row |= {"quotes": each.quotes, "pages": each.pages}
            yield row if format == "json" else _flat(row)


def print_summary(
    summary: Summary, question: str, format: str, noun: str = "", long: bool = False
) -> None:
    """`noun` is what a row is. If `long`, there is a row for each case of each."""
    noun, tell = noun or _NOUNS[question], heading if format == "table" else notice
    for line in _opening(summary, noun):
        tell(line)
    if long:
        rows = list(_long_rows(summary, format))
        if format == "table":
            shown = "name", "document", "date", "group", "words"
            rows = [{name: row[name] for name in shown if name in row} for row in rows]
        print_for_spreadsheet(rows, format)
    elif format != "table":
        print_for_spreadsheet(list(_factor_rows(summary, format)), format)
    else:
        for outcome in (None, *OUTCOMES):
            if own := [factor for factor in summary.factors if factor.outcome == outcome]:
                title = OUTCOME_HEADINGS[outcome] if outcome else noun
                tables = (
                    _cross_tabs(own, title) if own[0].by else [_factor_table(own, title, question)]
                )
                for table in tables:
                    console().print("", table)
        console().print()
    if summary.groups and summary.factors and format == "table" and not long:
        tell("Under each share is its 95% interval. Where two overlap, the gap may be chance.")
    if summary.matched:
        others = max(len(summary.uncovered) - summary.unanswered, 0)
        why = f": {summary.unanswered:,} with no {noun} found, {others:,} with only other {noun}s"
        why *= bool(summary.uncovered)
        tell(f"In no row: {len(summary.uncovered):,} of {counted(summary.matched, 'case')}{why}.")
