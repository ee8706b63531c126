"""Commands that compare a story with other stories and with schemas."""

from pathlib import Path
from typing import Any

import click

from causegraph.commands.options import method_option, showing_cypher, together, top_option
from causegraph.commands.printing.output import counting, format_option, notice, print_rows
from causegraph.commands.printing.schemas import print_records, print_resemblances
from causegraph.errors import NotFoundError
from causegraph.library import Library
from causegraph.loader.files import read_documents
from causegraph.records.graph import Document
from causegraph.records.schema_results import FITS, MATCHES, Prediction

_story_options = together(
    click.argument("id", required=False),
    click.option("--text", help="Use this text, which need not be in the library."),
    click.option(
        "--min-score",
        type=click.FloatRange(0, 1),
        default=FITS,
        show_default=True,
        help="Below this, a schema does not fit.",
    ),
    format_option,
    click.pass_obj,
    showing_cypher,
)


def _story(library: Library, id: str | None, text: str | None) -> str | Document:
    """A document of the library by its id; else the text of an option, a file or standard input."""
    if (id is None) == (text is None):
        raise click.UsageError("Give a document's ID, a file, or --text.")
    if id is None:
        return Document(id="text", text=(text or "").encode(errors="replace").decode())
    try:
        return library.show(id).id
    except NotFoundError as error:
        if id != "-" and not (len(id) < 255 and Path(id).is_file()):
            raise NotFoundError(f"{error} To give a text itself, use --text.") from error
    first, *others = read_documents([id])
    if others:
        raise click.UsageError(f"{id} holds several documents. Ingest it, then use match --all.")
    return first


@click.command()
@click.argument("id")
@top_option(10)
@method_option
@format_option
@click.pass_obj
@showing_cypher
def similar(library: Library, id: str, format: str, **options: Any) -> None:
    """Show the documents most like one, and how they line up with it.

    \b
      causegraph similar levee-breach-flood.txt --top 3
      causegraph similar levee-breach-flood.txt --by structure
    """
    print_resemblances(library.similar(id, **options), format)


@click.command()
@top_option(MATCHES)
@click.option("--all", "every", is_flag=True, help="Match every document of the library.")
@_story_options
def match(
    library: Library, id: str | None, text: str | None, every: bool, format: str, **options: Any
) -> None:
    """Show the schemas that fit a story, and which event plays which role.

    ID is a document of the library, whose matches are stored, or any file, or - for standard input.

    \b
      causegraph match levee-breach-flood.txt
      causegraph match --text "Rumours spread, so savers withdrew their money and the bank failed."
      causegraph match --all
    """
    if not every:
        print_resemblances(library.match(_story(library, id, text), **options), format)
        return
    if id or text:
        raise click.UsageError("Give --all or one story, not both.")
    with counting("Matched") as progress:
        found = library.match_all(progress=progress, **options)
    notice(f"A schema fits {sum(map(bool, found.values()))} of {len(found)} documents.")
    rows = [
        {"document": document, "id": schema, "score": score}
        for document, fitting in found.items()
        for schema, score in fitting
    ]
    print_rows(rows, format)


def _prediction_row(each: Prediction) -> dict[str, str]:
    is_safeguard = each.omission and each.kind in ("cause", "between")
    row = {"kind": "missing safeguard" if is_safeguard else each.kind, "step": each.step}
    if each.probability is not None:
        row |= {
            "chance": f"{each.probability:.0%}",
            "support": f"{each.support} of {each.documents}",
        }
    return row | {"links": "; ".join(map(str, each.links))}


@click.command()
@_story_options
def predict(
    library: Library, id: str | None, text: str | None, format: str, **options: Any
) -> None:
    """Show the steps of a story's schema that it does not report: likely causes and next events.

    \b
      causegraph predict --text "Nine days of rain burst the levee, and the town flooded."
    """
    steps = library.predict(_story(library, id, text), **options)
    if steps and format == "table":
        first = steps[0]
        notice(f"By the schema {first.schema_id}, which fits with a score of {first.score:.2f}.")
        if not first.documents:
            notice("No document is matched to it yet. `causegraph induce` learns from yours.")
        print_rows(list(map(_prediction_row, steps)), format)
    else:
        print_records(steps, format)


@click.command()
@click.pass_obj
def reembed(library: Library) -> None:
    """Replace the library's vectors after a change of model. Repeat the command to resume it.

    \b
      causegraph reembed
    """
    with counting("Embedded") as progress:
        notice(f"Embedded {library.reembed(progress)} graphs and schemas. All are up to date.")


COMMANDS = [similar, match, predict, reembed]
