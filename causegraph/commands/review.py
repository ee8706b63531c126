"""The command that corrects a graph."""

from collections.abc import Sequence
from typing import Any

import click

from causegraph.commands.options import together
from causegraph.commands.printing.corrections import (
    print_mentions,
    print_nodes,
    print_saved,
    print_undone,
)
from causegraph.commands.printing.output import format_option, notice, print_graph_file, print_rows
from causegraph.commands.review_dialogue import converse
from causegraph.library import Library
from causegraph.records.corrections import Action, Request
from causegraph.records.graph_parts import MODALITIES, ROLES, Modality
from causegraph.review.targets import node_named

_ACTIONS: dict[Action, tuple[str, str]] = {
    "accept": ("LINK", "Vouch for a link."),
    "reject": ("LINK", "Remove a link."),
    "reverse": ("LINK", "Swap a link's cause and effect."),
    "resign": ("LINK", "Turn ENABLES into BLOCKS, or back."),
    "add": ("SOURCE:TARGET", "Add a link between two nodes."),
    "add-node": ("QUOTE", "Make a node of words in the text."),
    "rename": ("NODE NAME", "Rename a node."),
    "role": ("NODE ROLE", f"Set a node's role: {', '.join(ROLES)}."),
    "merge": ("NODE NODE", "Make two nodes one, with the first's name."),
    "split": ("NODE[@N,...]", "Make a node of each sentence's mentions, or of those numbered."),
}
_TYPED = "causegraph.review.typed"


class _InOrder(click.Command):
    """Notes the order of its options, since a correction may build on the one before it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_TYPED] = [each.name for each in self.make_parser(ctx).parse_args([*args])[2]]
        return super().parse_args(ctx, args)


def _requests(
    given: dict[str, Sequence[Any]], blocks: bool, modality: Modality | None, occurrence: int | None
) -> list[Request]:
    if (blocks or modality) and not given["add"]:
        raise click.UsageError("--blocks and --modality describe a new link. Give --add with them.")
    if occurrence and len(given["add_node"]) != 1:
        raise click.UsageError(
            "--occurrence chooses where a quote is. Give one --add-node with it."
        )
    details: dict[str, dict[str, Any]] = {
        "add": {"blocks": blocks, "modality": modality},
        "add-node": {"occurrence": occurrence},
    }
    actions = {action.replace("-", "_"): action for action in _ACTIONS}
    values, requests = {name: iter(each) for name, each in given.items()}, []
    for name in click.get_current_context().meta[_TYPED]:
        if action := actions.get(name):
            value = next(values[name])
            words = [value] if isinstance(value, str) else value
            requests.append(Request(action, *words, **details.get(action, {})))
    return requests


def _undo(library: Library, correction: str, id: str | None) -> None:
    rows = library.corrections(id)
    owner = id or next((row["document"] for row in rows if row["id"] == correction), None)
    before = library.show(owner) if owner else None
    row = library.undo(correction, id)
    assert before
    print_undone(before, library.show(before.id), row["id"])


@click.command(cls=_InOrder)
@click.argument("id", required=False)
@together(
    *(
        click.option(
            f"--{action}", metavar=words, nargs=len(words.split()), multiple=True, help=meaning
        )
        for action, (words, meaning) in _ACTIONS.items()
    )
)
@click.option("--blocks", is_flag=True, help="Each link of --add is BLOCKS, and not ENABLES.")
@click.option(
    "--modality",
    type=click.Choice(MODALITIES),
    help="Of each link of --add. It is asserted, or from a proposal, hypothetical.",
)
@click.option(
    "--occurrence",
    type=click.IntRange(1),
    metavar="N",
    help="Which is meant, if the text repeats the quote of --add-node.",
)
@click.option("--nodes", is_flag=True, help="List the nodes, with their ids and roles.")
@click.option("--mentions", metavar="NODE", help="List a node's mentions, numbered for --split.")
@click.option("--undo", metavar="CORRECTION", help="Take one back, by its id or as `last`.")
@click.option("--list", "list_", is_flag=True, help="List the corrections.")
@click.option("--export", is_flag=True, help="Write the corrected documents, as data for `train`.")
@format_option
@click.pass_obj
def review(
    library: Library,
    /,
    id: str | None,
    *,
    blocks: bool,
    modality: Modality | None,
    occurrence: int | None,
    nodes: bool,
    mentions: str | None,
    undo: str | None,
    list_: bool,
    export: bool,
    format: str,
    **given: Sequence[Any],
) -> None:
    """Correct a document's links and names. With no option, it asks about each link in turn.

    The main chain's links come first. `show` and --nodes give the ids: n1:n2 is the link from node
    n1 to node n2. Corrections are made in the order given, and if one is wrong, none is made.

    \b
      causegraph review levee-breach-flood.txt --nodes
      causegraph review levee-breach-flood.txt --rename n1 "the flood"
      causegraph review levee-breach-flood.txt --undo last
      causegraph review --export > corrected.jsonl
    """
    requests = _requests(given, blocks, modality, occurrence)
    needs_document, has_own_job = requests or nodes or mentions is not None, undo or list_ or export
    if not id and (needs_document or not has_own_job):
        raise click.UsageError("Give the ID of the document to review. `causegraph list` has them.")
    if undo:
        _undo(library, undo, id)
    if id and requests:
        before = library.show(id)
        made = library.correct_all(before.id, requests)
        is_listing = nodes or mentions or list_ or export
        print_saved(before, library.show(before.id), made, None if is_listing else format)
    if id and nodes:
        print_nodes(graph := library.show(id), graph.causal_nodes(), format)
    if id and mentions is not None:
        print_mentions(graph := library.show(id), node_named(graph, mentions), format)
    if id and not (needs_document or has_own_job):
        converse(library, id)
    if export or list_:
        if not (rows := library.corrections(id)):
            notice("There is no correction yet. `causegraph review ID` makes some.")
        if export:
            print_graph_file(library.corrected_graphs(id))
        else:
            print_rows(rows, format)


COMMANDS = [review]
