"""Commands that list the library's kinds, and change them."""

from pathlib import Path

import click

from causegraph.commands.options import EXISTING_FILE, top_option
from causegraph.commands.printing.output import (
    counted,
    format_option,
    heading,
    notice,
    print_for_spreadsheet,
    print_rows,
)
from causegraph.library import Library
from causegraph.records.kinds import KindEdit


def _saved(edit: KindEdit) -> None:
    notice(f"Saved {edit.id}: {edit.description}")


@click.group(invoke_without_command=True)
@format_option
@click.pass_context
def kinds(context: click.Context, format: str) -> None:
    """List the kinds of event in the library, or show or change them.

    A KIND is an id or a name.

    \b
      causegraph kinds
    """
    if not context.invoked_subcommand:
        context.invoke(list_kinds, format=format)


@kinds.command("list")
@click.option("--all", "every", is_flag=True, help="Those that no document has, too.")
@format_option
@click.pass_obj
def list_kinds(library: Library, every: bool, format: str) -> None:
    """List the kinds, each with the number of documents in which it happened.

    \b
      causegraph kinds list --all
    """
    if not (rows := library.kinds.list(every)):
        notice("No document has an event of any kind. --all lists the catalogue.")
    if format == "table":
        rows = [
            {"name": "\u00b7 " * row["level"] + row["name"]}
            | {name: row[name] for name in ("id", "documents", "source")}
            for row in rows
        ]
    print_for_spreadsheet(rows, format)


@kinds.command()
@click.argument("kind")
@top_option(20)
@format_option
@click.pass_obj
def show(library: Library, kind: str, top: int, format: str) -> None:
    """Show a kind's events, surest first.

    \b
      causegraph kinds show flood
    """
    own, rows = library.kinds.get(kind), library.kinds.members(kind)
    documents = counted(len({row["document"] for row in rows}), "document")
    tell = heading if format == "table" else notice
    tell(f"{own.name} [{own.id}]: {counted(len(rows), 'event')} in {documents}. {own.description}")
    print_for_spreadsheet(rows[:top], format)
    if len(rows) > top:
        notice(f"{len(rows) - top:,} more are left out. Raise --top to see them.")


@kinds.command()
@click.argument("kind")
@click.argument("name")
@click.pass_obj
def rename(library: Library, kind: str, name: str) -> None:
    """Give a kind another name.

    \b
      causegraph kinds rename no-fall-protection "not tied off"
    """
    _saved(library.kinds.rename(kind, name))


@kinds.command()
@click.argument("kind")
@click.argument("into")
@click.pass_obj
def merge(library: Library, kind: str, into: str) -> None:
    """Make KIND a part of the kind INTO, which keeps its name.

    \b
      causegraph kinds merge trip slip
    """
    _saved(library.kinds.merge(kind, into))


@kinds.command()
@click.argument("document", metavar="ID")
@click.argument("node")
@click.argument("kind")
@click.pass_obj
def move(library: Library, document: str, node: str, kind: str) -> None:
    """Move a document's node to another kind. Events like it go with it, now and later.

    \b
      causegraph kinds move scaffold-fall.txt n2 no-inspection
    """
    _saved(library.kinds.move(document, node, kind))


@kinds.command("import")
@click.argument("file", type=EXISTING_FILE)
@click.pass_obj
def import_kinds(library: Library, file: Path) -> None:
    """Add the kinds of a codebook. One with the id of a kind that is there changes that kind.

    \b
      causegraph kinds import ours.toml
    """
    if edit := library.kinds.import_file(file):
        _saved(edit)
    else:
        notice("The library has those kinds already.")


@kinds.command()
@click.pass_obj
def export(library: Library) -> None:
    """Write the kinds as a codebook, to edit or to import elsewhere.

    \b
      causegraph kinds export > kinds.toml
    """
    click.echo(library.kinds.export(), nl=False)


@kinds.command()
@format_option
@click.pass_obj
def edits(library: Library, format: str) -> None:
    """List the changes that you have made, oldest first.

    \b
      causegraph kinds edits
    """
    fields = {"id", "description", "document"}
    if not (rows := [edit.model_dump(include=fields) for edit in library.kinds.edits()]):
        notice("The kinds have not been changed.")
    print_rows(rows, format)


@kinds.command()
@click.argument("edit", default="last")
@click.pass_obj
def undo(library: Library, edit: str) -> None:
    """Take back the last change, or the one with the id EDIT.

    \b
      causegraph kinds undo
    """
    notice(f"Undone: {library.kinds.undo(edit).description}")


COMMANDS = [kinds]
