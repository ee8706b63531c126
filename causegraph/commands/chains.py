"""Print chains and graphs for reading."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from causegraph.answers import Chain, Link
from causegraph.commands.output import console, heading, indented, inert, print_quotes, print_rows
from causegraph.graph import Graph


def _remarks(link: Link) -> str:
    remarks = [] if link.confidence is None else [f"{link.confidence:.2f}"]
    remarks += [link.modality] * (link.modality != "asserted")
    remarks += ["without effect"] * (link.subrelation == "WITHOUT_EFFECT")
    return f" ({', '.join(remarks)})" if remarks else ""


def _arrow(link: Link) -> Text:
    return Text.assemble(
        (link.relation, "blue" if link.relation == "ENABLES" else "yellow"),
        (_remarks(link), "dim"),
        " ",
        (inert(link.effect), "bold"),
    )


def _print_story(links: Sequence[Link]) -> None:
    """A cause and its links, then their quotes."""
    indented(Text(inert(links[0].cause), "bold"))
    for link in links:
        indented(_arrow(link), 5)
    print_quotes(quote for link in links for quote in link.quotes)
    console().print()


def _flat(chain: Chain) -> dict[str, Any]:
    steps = (f"{link.relation}{_remarks(link)} {link.effect}" for link in chain.links)
    return {
        "sign": chain.sign,
        "confidence": chain.confidence,
        "chain": " ".join([chain.nodes[0], *steps]),
        "quotes": " | ".join(chain.quotes),
    } | chain.model_dump(include={"document", "title", "matched", "match"})


def print_chains(chains: Sequence[Chain], format: str) -> None:
    if format != "table":
        print_rows([c.model_dump() if format == "json" else _flat(c) for c in chains], format)
        return
    for number, chain in enumerate(chains, 1):
        net = "enables" if chain.sign > 0 else "blocks"
        heading(f"{number}. net {net}, confidence {chain.confidence:.2f}, in {chain.document}")
        _print_story(chain.links)


def print_graph(graph: Graph, format: str) -> None:
    """A row for each link; for reading, the links are grouped by cause."""
    names = {node.id: node.label for node in graph.nodes}
    links = [
        Link(
            **edge.model_dump(),
            cause=names[edge.source],
            effect=names[edge.target],
            quotes=[span.of(graph.text) for span in edge.evidence],
        )
        for edge in graph.edges
    ]
    both = list(zip(graph.edges, links, strict=True))
    if format != "table":
        print_rows([link.model_dump() | {"salient": e.salient} for e, link in both], format)
        return
    name = f"{graph.title} ({graph.id})" if graph.title else graph.id
    heading(f"{name}: {len(links)} links")
    console().print()
    for node in graph.nodes:
        if own := [link for edge, link in both if edge.source == node.id]:
            _print_story(own)
