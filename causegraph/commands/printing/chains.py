"""Print chains for reading."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from causegraph.commands.printing.output import (
    console,
    heading,
    indented,
    inert,
    print_rows,
    quote_text,
)
from causegraph.records.chains import OUTCOMES, Chain, Link

OUTCOME_HEADINGS = {
    "ended": "What ended it",
    "prevented": "What prevented it",
    "hindered": "What hindered it",
    "failed": "What failed to stop it",
    "proposed": "What was only proposed",
}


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
            console().print(Text(OUTCOME_HEADINGS[outcome], "bold underline"))
            print_chains(own, format)
