"""Print a document's nodes and their mentions, and what corrections did to them."""

from collections.abc import Iterable, Sequence

from causegraph.commands.printing.output import counted, notice, print_rows
from causegraph.records.corrections import Correction
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import ROLES, Mention, Node
from causegraph.review.quoting import sentences_around
from causegraph.review.targets import numbered_mentions

_MAKE_NODES = "add-node", "split"
_MOST_NAMED = 5


def _sentence(graph: Graph, mention: Mention) -> str:
    return " ".join(span.of(graph.text) for span in sentences_around(graph.text, [mention]))


def _links(graph: Graph, node: Node, mention: Mention | None = None) -> list[str]:
    own = (edge for edge in graph.edges if node.id in (edge.source, edge.target))
    return [edge.id for edge in own if not mention or any(map(mention.overlap, edge.evidence))]


def print_nodes(graph: Graph, nodes: Iterable[Node], format: str) -> None:
    """In the order of the roles, and likeliest first within each."""
    ranked = sorted(nodes, key=lambda n: ((*ROLES, None).index(n.role), -(n.role_confidence or 0)))
    rows = [
        {
            "id": node.id,
            "name": node.label,
            "role": node.role,
            "mentions": len(node.mentions),
            "links": len(_links(graph, node)),
            "quote": _sentence(graph, node.naming_mention(graph.text)) if node.mentions else None,
        }
        for node in ranked
    ]
    print_rows(rows, format)


def print_mentions(graph: Graph, node: Node, format: str) -> None:
    rows = [
        {
            "mention": f"{node.id}@{number}",
            "words": (mention.phrase or mention).of(graph.text),
            "links": " ".join(_links(graph, node, mention)),
            "quote": _sentence(graph, mention),
        }
        for number, mention in enumerate(numbered_mentions(node), 1)
    ]
    if not rows:
        notice(f"{node.id} has no mention in the text.")
    print_rows(rows, format)


def _tell_new_roles(before: Graph, after: Graph, made: Sequence[Correction]) -> None:
    """Those that were not asked for."""
    had = {node.id: node.role for node in before.nodes}
    asked = {id for each in made if each.role for id in each.nodes}
    changed = [n for n in after.nodes if n.id not in asked and had.get(n.id, n.role) != n.role]
    for node in changed[:_MOST_NAMED]:
        notice(f'The role of {node.id} ("{node.label}") is now {node.role}.')
    if more := len(changed[_MOST_NAMED:]):
        notice(f"{counted(more, 'other node')} got a new role too. --nodes lists them all.")


def print_saved(
    before: Graph, after: Graph, made: Sequence[Correction], format: str | None
) -> None:
    """Each correction, any role that followed from one, and with a `format`, the new nodes."""
    known = {each.id for each in before.corrections}
    for each in made:
        ids = f" [{', '.join(each.nodes)}]" * (each.action in _MAKE_NODES)
        notice(f"{'Already saved as' if each.id in known else 'Saved'} {each.id}: {each}{ids}")
        known.add(each.id)
    _tell_new_roles(before, after, made)
    new = {id for each in made if each.action in _MAKE_NODES for id in each.nodes}
    if new and format:
        print_nodes(after, [node for node in after.nodes if node.id in new], format)


def print_undone(before: Graph, after: Graph, id: str) -> None:
    """A node that the correction made stays for as long as a later one needs it."""
    gone = next(each for each in before.corrections if each.id == id)
    notice(f"Undone: {gone}")
    made = {"add-node": gone.anchors, "split": gone.anchors[1:]}.get(gone.action, [])
    for node in (anchor.node for anchor in made):
        if needs := [e.id for e in after.corrections if e.change and node.id in e.change.new_nodes]:
            notice(f'{node.id} ("{node.label}") stays until you undo {needs[0]}, which needs it.')
