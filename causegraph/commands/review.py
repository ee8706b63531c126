"""The command that corrects a graph."""

from collections.abc import Sequence

import click

from causegraph.commands.options import together
from causegraph.commands.printing.chains import print_story
from causegraph.commands.printing.output import (
    format_option,
    heading,
    notice,
    print_graph_file,
    print_rows,
)
from causegraph.library import Library
from causegraph.records.chains import Link
from causegraph.records.corrections import REVIEW, Action
from causegraph.review.corrections import make_correction

_KEYS: dict[str, Action] = {"a": "accept", "r": "reject", "v": "reverse", "s": "resign"}
_PROMPT = "[a]ccept, [r]eject, re[v]erse, flip [s]ign, rename [c]ause or [e]ffect, [n]ext, [q]uit"


def _correct(
    library: Library, id: str, action: Action, target: str, name: str | None = None
) -> None:
    made = library.correct(id, action, target, name)
    notice(f"Saved {made.id}: {made}")


def _converse(library: Library, id: str) -> None:
    """The links that nobody has judged, least sure first. Each answer is saved at once."""
    graph = library.show(id)
    waiting = sorted(
        (edge for edge in graph.edges if REVIEW not in edge.extractors),
        key=lambda edge: edge.confidence or 0,
    )
    for number, edge in enumerate(waiting, 1):
        while link := next(
            (x for x in Link.all_of(library.show(graph.id)) if x.id == edge.id), None
        ):
            heading(f"Link {edge.id}, {number} of {len(waiting)}")
            print_story([link])
            key = click.prompt(
                _PROMPT, "n", type=click.Choice([*_KEYS, *"cenq"]), show_choices=False
            )
            if key == "q":
                return
            if key in "ce":
                end = edge.source if key == "c" else edge.target
                _correct(library, graph.id, "rename", end, click.prompt("New name"))
                continue
            if key in _KEYS:
                _correct(library, graph.id, _KEYS[key], edge.id)
            break
    notice("No link is left to review.")


@click.command()
@click.argument("id", required=False)
@together(
    *(
        click.option(f"--{action}", metavar="LINK", multiple=True, help=meaning)
        for action, meaning in {
            "accept": "Vouch for a link.",
            "reject": "Remove a link.",
            "reverse": "Swap a link's cause and effect.",
            "resign": "Turn ENABLES into BLOCKS, or back.",
        }.items()
    )
)
@click.option("--rename", metavar="NODE NAME", nargs=2, multiple=True, help="Rename a node.")
@click.option("--undo", metavar="CORRECTION", help="Take one back, by its id or as `last`.")
@click.option("--list", "list_", is_flag=True, help="List the corrections.")
@click.option("--export", is_flag=True, help="Write the corrected documents, as data for `train`.")
@format_option
@click.pass_obj
def review(
    library: Library,
    /,
    id: str | None,
    rename: Sequence[tuple[str, str]],
    undo: str | None,
    list_: bool,
    export: bool,
    format: str,
    **verdicts: Sequence[str],
) -> None:
    """Correct a document's links and names. With no option, it asks about each link in turn.

    `show` gives the ids: n1:n2 is the link from node n1 to node n2.

    \b
      causegraph review levee-breach-flood.txt --rename n1 "the flood"
      causegraph review levee-breach-flood.txt --undo last
      causegraph review --export > corrected.jsonl
    """
    wanted: list[tuple[Action, str, str | None]] = [("rename", *pair) for pair in rename]
    wanted += [(action, link, None) for action in _KEYS.values() for link in verdicts[action]]
    if not id and (wanted or not (undo or list_ or export)):
        raise click.UsageError("Give the ID of the document to review. `causegraph list` has them.")
    if undo:
        notice(f"Undone: {library.undo(undo, id)['correction']}")
    if id and wanted:
        graph = library.show(id)
        for each in wanted:  # If one is mistyped, none is made.
            make_correction(graph, *each)
        for each in wanted:
            _correct(library, graph.id, *each)
    elif id and not (undo or list_ or export):
        _converse(library, id)
    if export or list_:
        if not (rows := library.corrections(id)):
            notice("There is no correction yet. `causegraph review ID` makes some.")
        if export:
            print_graph_file(library.corrected_graphs(id))
        else:
            print_rows(rows, format)


COMMANDS = [review]
