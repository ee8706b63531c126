"""The command that tells one document's story."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import click

from causegraph.commands.options import model_option, picture_option, showing_cypher
from causegraph.commands.printing.output import notice
from causegraph.commands.printing.stories import print_explanations
from causegraph.errors import NotFoundError
from causegraph.library import Library
from causegraph.loader.files import read_documents
from causegraph.models.extractor import Extractor
from causegraph.records.graph import Document, Graph

_LONGEST_PATH = 255


def _story(library: Library, id: str, extractor: Extractor | None) -> Iterator[Graph]:
    """A stored document is told as it was corrected. Any other file is read, and not stored."""
    is_path = len(id) < _LONGEST_PATH and Path(id).exists()
    if id == "-" or (is_path and (extractor or not library.database.exists)):
        return library.extract(read_documents([id]), extractor=extractor)
    if extractor:
        raise click.UsageError(f"--model is for reading a file or --text, and {id} is no file.")
    try:  # By its whole path, a file is not taken for a namesake in another folder.
        stored = library.export(str(Path(id).resolve()) if is_path else id)
        return chain([next(stored)], stored)
    except NotFoundError as error:
        if not is_path:
            raise NotFoundError(f"{error} To give a text itself, use --text.") from error
        return library.extract(read_documents([id]))


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--text", help="Explain this text, which need not be in the library.")
@click.option("--full", is_flag=True, help="In a table, show every row and whole quotes.")
@model_option
@picture_option("the story")
@click.option(
    "--format",
    type=click.Choice(["table", "json", "csv", "mermaid"]),
    default="table",
    show_default=True,
    help="How to print the result. mermaid is a diagram to paste into Markdown.",
)
@click.pass_obj
@showing_cypher
def explain(
    library: Library,
    ids: list[str],
    text: str | None,
    full: bool,
    model: list[str],
    output: Path | None,
    format: str,
) -> None:
    """Tell a document's story: its outcome, causes, steps, fix and proposals, each with its quote.

    ID is a document of the library, by its id, path, file name or title. A file that is not in the
    library, or - for standard input, is read and not stored. With --model, any file is read anew.

    \b
      causegraph explain checkout-certificate-outage.md
      causegraph explain checkout-certificate-outage.md --output outage.png
      causegraph explain --text "The pump failed because its seal was worn."
    """
    if bool(ids) == (text is not None):
        raise click.UsageError("Give a document's ID, a file, or --text.")
    extractor = Extractor(model) if model else None
    if text is None:
        told = [_story(library, id, extractor) for id in ids]
    else:
        document = Document(id="text", text=text.encode(errors="replace").decode())
        told = [library.extract(document, extractor=extractor)]
    graphs: Iterable[Graph] = chain.from_iterable(told)
    if output and len(graphs := list(islice(graphs, 2))) != 1:
        raise click.UsageError("--output draws one document. Give one ID; a table's row is PATH#N.")
    if format == "mermaid":
        for number, graph in enumerate(graphs):
            click.echo("\n" * bool(number) + library.story_picture(graph).mermaid())
    else:
        print_explanations((each for g in graphs for each in library.explain(g)), format, full)
    if output:
        library.story_picture(*graphs).save(output)
        notice(f"Wrote {output}")


COMMANDS = [explain]
