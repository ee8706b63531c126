"""Print one document: its story by roles, or its graph as chains."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rich.table import Table
from rich.text import Text

from causegraph.commands.printing.chains import arrow, quotes_of
from causegraph.commands.printing.output import (
    console,
    heading,
    indented,
    inert,
    print_rows,
    quote_text,
)
from causegraph.records.chains import Link
from causegraph.records.explanation import Explanation, Finding
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Node

# Each part of a story: its heading, and how many of its rows fit on one screen.
_PARTS = {
    "outcome": ("Outcome", 1),
    "cause": ("Causes", 4),
    "step": ("Steps", 3),
    "aftermath": ("Aftermath", 2),
    "fix": ("Fix", 2),
    "failed safeguard": ("Did not work", 2),
    "proposal": ("Proposals", 2),
    "ruled out": ("Ruled out", 2),
}
_QUOTE_CHARACTERS = 190


def _named(title: str | None, id: str) -> str:
    return f"{title} ({id})" if title else id


def _clipped(finding: Finding) -> str:
    """A long quote is cut to the stretch that has the most of the finding's name."""
    words, name = " ".join(finding.quotes).split(), set(finding.name.casefold().split())
    if len(quote := " ".join(words)) <= _QUOTE_CHARACTERS:
        return quote
    size = max(len(words) * _QUOTE_CHARACTERS // len(quote), 1)
    hits = [len(word) * (word.casefold().strip(".,;:()") in name) for word in words]
    # Words in the middle of a stretch count for more, so that the name has its context.
    start = max(
        range(len(words) - size + 1),
        key=lambda at: sum(hits[at : at + size]) + sum(hits[at + 3 : at + size - 3]) / 100,
    )
    kept = " ".join(words[start : start + size])
    return f"{'… ' * (start > 0)}{kept}{' …' * (start + size < len(words))}"


def _story_table(findings: Sequence[Finding], in_full: bool) -> Table:
    table = Table(box=None, show_header=False, pad_edge=False, expand=True)
    table.add_column(style="cyan", no_wrap=True)
    table.add_column(ratio=1, overflow="fold")
    table.add_column(ratio=2, overflow="fold")
    parts: dict[str, list[Finding]] = defaultdict(list)
    for each in findings:
        parts[each.part].append(each)
    for part, (title, most) in _PARTS.items():
        shown = parts[part] if in_full else parts[part][:most]
        if part == "step":  # From the cause down to the outcome.
            shown = sorted(shown, key=lambda each: -(each.steps or 0))
        for at, each in enumerate(shown):
            notes = ["stated"] * each.stated + [each.remark] * (each.remark not in (None, part))
            name = Text.assemble((inert(each.name), "bold"), *((f" ({n})", "dim") for n in notes))
            quote = " ".join(each.quotes) if in_full else _clipped(each)
            table.add_row("" if at else title, name, quote and quote_text(quote, each.pages))
        if more := len(parts[part]) - len(shown):
            table.add_row("", Text(f"and {more} more", "dim"))
    return table


def print_explanations(explanations: Iterable[Explanation], format: str, in_full: bool) -> None:
    if format != "table":
        rows = [finding.model_dump() for each in explanations for finding in each.findings]
        for row in rows if format == "csv" else []:
            row |= {"quotes": " | ".join(row["quotes"]), "pages": " ".join(map(str, row["pages"]))}
        print_rows(rows, format)
        return
    for number, each in enumerate(explanations):
        console().print(end="\n" * bool(number))
        heading(_named(each.title, each.document))
        if each.findings:
            console().print("", _story_table(each.findings, in_full))
        else:
            indented("No causal story was found in it.")


def _chains(graph: Graph) -> Iterator[list[int]]:
    """The places of the graph's edges, cut into runs in which each starts where the last ended.

    The main chain comes first. A run starts at a first cause, or where one above it branched.
    """
    onward: dict[str, list[int]] = defaultdict(list)
    for at, edge in sorted(enumerate(graph.edges), key=lambda pair: not pair[1].salient):
        onward[edge.source].append(at)
    effects = {edge.target for edge in graph.edges}
    main = {edge.source for edge in graph.edges if edge.salient}
    main -= {edge.target for edge in graph.edges if edge.salient}
    for first in sorted(graph.nodes, key=lambda node: (node.id not in main, node.id in effects)):
        starts = [first.id]
        for start in starts:
            while onward[start]:
                run, node = [], start
                while onward[node]:
                    run.append(onward[node].pop(0))
                    starts.append(node := graph.edges[run[-1]].target)
                yield run


def _tag(id: str, node: Node) -> Text:
    return Text(f" [{inert(id)}]{f' {node.role}' if node.role else ''}", "dim")


def print_graph(graph: Graph, format: str) -> None:
    """A row for each link; for reading, chains from cause to effect. A quote is given once."""
    links = Link.all_of(graph)
    if format != "table":
        both = zip(graph.edges, links, strict=True)
        print_rows(
            [link.model_dump(exclude={"hop"}) | {"salient": e.salient} for e, link in both], format
        )
        return
    heading(f"{_named(graph.title, graph.id)}: {len(links)} link{'s' * (len(links) != 1)}")
    nodes, said = {node.id: node for node in graph.nodes}, set()

    def begin(node: Node) -> None:
        console().print("", Text(inert(node.label), "bold") + _tag(node.id, node), sep="\n")

    for run in _chains(graph):
        begin(nodes[graph.edges[run[0]].source])
        for at in run:
            indented(arrow(links[at]) + _tag(graph.edges[at].id, nodes[graph.edges[at].target]), 2)
            for quote in quotes_of([links[at]]):
                if quote.plain not in said:
                    said.add(quote.plain)
                    indented(quote, 4)
    linked = {end for edge in graph.edges for end in (edge.source, edge.target)}
    if alone := [node for node in graph.nodes if node.role and node.id not in linked]:
        console().print("", Text("With no link", "underline"), sep="\n")
        for node in alone:
            indented(Text(inert(node.label), "bold") + _tag(node.id, node), 2)
