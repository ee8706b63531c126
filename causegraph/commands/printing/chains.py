"""Print chains and summaries for reading."""

from collections.abc import Sequence
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from causegraph.commands.printing.output import (
    console,
    heading,
    indented,
    inert,
    notice,
    print_rows,
    quote_text,
)
from causegraph.records.chains import OUTCOMES, Chain, Link
from causegraph.records.summaries import Factor, Summary

_OUTCOME_HEADINGS = {
    "ended": "What ended it",
    "prevented": "What prevented it",
    "hindered": "What hindered it",
    "failed": "What failed to stop it",
    "proposed": "What was only proposed",
}
_EVENTS_SHOWN, _QUOTES_SHOWN = 15, 2


def _chance(value: float | None) -> str:
    return "unknown" if value is None else f"{value:.2f}"


def _remarks(link: Link) -> str:
    return f" ({', '.join(link.remarks)})" if link.remarks else ""


def arrow(link: Link) -> Text:
    return Text.assemble(
        (link.relation, "blue" if link.relation == "ENABLES" else "yellow"),
        (_remarks(link), "dim"),
        " ",
        (inert(link.effect), "bold"),
    )


def quotes_of(links: Sequence[Link]) -> list[Text]:
    paged = {q: link.pages[at : at + 1] for link in links for at, q in enumerate(link.quotes)}
    return [quote_text(quote, pages) for quote, pages in paged.items()]


def print_story(links: Sequence[Link]) -> None:
    """A cause and its links, then their quotes."""
    indented(Text(inert(links[0].cause), "bold"))
    for link in links:
        if link.hop:
            indented(Text(inert(f'hop to "{link.cause}" in {link.document}'), "magenta"), 5)
        indented(arrow(link), 5)
    for quote in quotes_of(links):
        indented(quote)
    console().print()


def _flat(chain: Chain) -> dict[str, Any]:
    steps = (
        f"{f'[hop to {link.document}] ' * link.hop}{link.relation}{_remarks(link)} {link.effect}"
        for link in chain.links
    )
    return {
        "sign": chain.sign,
        "confidence": chain.confidence,
        "chain": " ".join([chain.nodes[0], *steps]),
        "quotes": " | ".join(chain.quotes),
        **chain.model_dump(include={"document", "title", "matched", "match", "exact", "outcome"}),
        "pages": " ".join(str(page) for link in chain.links for page in link.pages),
    }


def print_chains(chains: Sequence[Chain], format: str) -> None:
    if format != "table":
        print_rows([c.model_dump() if format == "json" else _flat(c) for c in chains], format)
        return
    for number, chain in enumerate(chains, 1):
        net = "enables" if chain.sign > 0 else "blocks"
        place = chain.links[0].document or chain.document
        near = "" if chain.exact else " (about a near event, not the one asked about)"
        heading(f"{number}. net {net}, confidence {_chance(chain.confidence)}, in {place}{near}")
        print_story(chain.links)


def print_causes(chains: Sequence[Chain], format: str) -> None:
    if format != "table":
        print_chains(chains, format)
        return
    print_chains([chain for chain in chains if chain.sign > 0], format)
    if against := [chain for chain in chains if chain.sign < 0]:
        console().print(Text("What worked against it", "bold underline"))
        print_chains(against, format)


def print_stops(chains: Sequence[Chain], format: str) -> None:
    if format != "table":
        print_chains(chains, format)
        return
    for outcome in OUTCOMES:
        if own := [chain for chain in chains if chain.outcome == outcome]:
            console().print(Text(_OUTCOME_HEADINGS[outcome], "bold underline"))
            print_chains(own, format)


def _factor_table(factors: Sequence[Factor], title: str, question: str) -> Table:
    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False, show_lines=True)
    for header, ratio in (title, 2), ("documents", 0), ("belief", 0), ("best quotes", 5):
        table.add_column(
            header, ratio=ratio or None, overflow="fold", justify="left" if ratio else "right"
        )
    table.expand = True
    for factor in factors:
        notes = [inert("; ".join(factor.wordings))] * (len(factor.wordings) > 1)
        notes += ["an omission"] * factor.omission
        notes += [f"a root cause in {factor.root}"] * (question == "why" and factor.root > 0)
        notes += ["made less likely" if question == "effects" else "worked against it"] * (
            factor.sign < 0 and not factor.outcome
        )
        name = Text("\n").join([Text(inert(factor.name), "bold"), *(Text(n, "dim") for n in notes)])
        quotes = (
            Text.assemble(
                quote_text(" ".join(each.quotes) or each.name, each.pages[:1]),
                f" {inert(each.document)}",
            )
            for each in factor.evidence[:_QUOTES_SHOWN]
        )
        table.add_row(name, str(factor.documents), _chance(factor.belief), Text("\n").join(quotes))
    return table


def print_summary(summary: Summary, question: str, format: str) -> None:
    """Every row of JSON or CSV carries the denominator. In a table it comes first."""
    lack = {"why": "no cause", "effects": "no effect", "stops": "no blocker"}[question]
    events = [f"{name} ({count})" for name, count in summary.events.items()]
    more = f", and {len(events) - _EVENTS_SHOWN} more" * (len(events) > _EVENTS_SHOWN)
    tell = heading if format == "table" else notice
    if summary.matched:
        copies = f" {summary.copies} more are copies, and count once." * (summary.copies > 0)
        tell(
            f"{summary.matched} documents matched, {summary.unanswered} with {lack} found.{copies}"
        )
        taken = "Taken as the question" if summary.exact else "Only near to the question"
        tell(f"{taken}: {', '.join(events[:_EVENTS_SHOWN])}{more}.")
        if summary.near:
            tell(f"Near it, but not counted unless you add --also: {', '.join(summary.near)}.")
    if format == "table":
        for outcome in (None, *OUTCOMES):
            if own := [factor for factor in summary.factors if factor.outcome == outcome]:
                title = (
                    _OUTCOME_HEADINGS[outcome]
                    if outcome
                    else "cause"
                    if question == "why"
                    else "effect"
                )
                console().print("", _factor_table(own, title, question))
        return
    rows = []
    for factor in summary.factors:
        quotes = list(dict.fromkeys(q for each in factor.evidence[:3] for q in each.quotes))
        row = factor.model_dump() | summary.model_dump(
            include={"matched", "unanswered", "copies", "exact"}
        )
        sources = " | ".join(each.document for each in factor.evidence)
        flat = {"quotes": " | ".join(quotes), "evidence": sources}
        flat["wordings"] = " | ".join(factor.wordings)
        rows.append(
            row | (flat if format == "csv" else {"quotes": quotes, "events": summary.events})
        )
    print_rows(rows, format)
