"""The command that tells one document's story."""

from collections.abc import Iterator
from pathlib import Path

import click

from causegraph.commands.options import model_option, showing_cypher
from causegraph.commands.printing.output import format_option
from causegraph.commands.printing.stories import print_explanations
from causegraph.errors import NotFoundError
from causegraph.library import Library
from causegraph.loader.files import read_documents
from causegraph.models.extractor import Extractor
from causegraph.records.explanation import Explanation
from causegraph.records.graph import Document

_LONGEST_PATH = 255


def _story(library: Library, id: str, extractor: Extractor | None) -> Iterator[Explanation]:
    """A stored document is told as it was corrected. Any other file is read, and not stored."""
    is_path = len(id) < _LONGEST_PATH and Path(id).exists()
    if id == "-" or (is_path and (extractor or not library.database.exists)):
        return library.explain(read_documents([id]), extractor=extractor)
    if extractor:
        raise click.UsageError(f"--model is for reading a file or --text, and {id} is no file.")
    try:  # By its whole path, a file is not taken for a namesake in another folder.
        return library.explain(str(Path(id).resolve()) if is_path else id)
    except NotFoundError as error:
        if not is_path:
            raise NotFoundError(f"{error} To give a text itself, use --text.") from error
        return library.explain(read_documents([id]))


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--text", help="Explain this text, which need not be in the library.")
@click.option("--full", is_flag=True, help="In a table, show every row and whole quotes.")
@model_option
@format_option
@click.pass_obj
@showing_cypher
def explain(
    library: Library, ids: list[str], text: str | None, full: bool, model: list[str], format: str
) -> None:
    """Tell a document's story: its outcome, causes, steps, fix and proposals, each with its quote.

    ID is a document of the library, by its id, path, file name or title. A file that is not in the
    library, or - for standard input, is read and not stored. With --model, any file is read anew.

    \b
      causegraph explain checkout-certificate-outage.md
      causegraph explain --text "The pump failed because its seal was worn."
    """
    if bool(ids) == (text is not None):
        raise click.UsageError("Give a document's ID, a file, or --text.")
    extractor = Extractor(model) if model else None
    if text is None:
        told = [_story(library, id, extractor) for id in ids]
    else:
        document = Document(id="text", text=text.encode(errors="replace").decode())
        told = [library.explain(document, extractor=extractor)]
    print_explanations((each for own in told for each in own), format, full)


COMMANDS = [explain]
