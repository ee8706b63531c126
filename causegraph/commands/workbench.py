"""The command that writes an HTML report."""

from collections.abc import Sequence
from pathlib import Path

import click

from causegraph.commands.options import NEW_FILE, filter_options, in_a_folder
from causegraph.commands.printing.output import notice
from causegraph.library import Library
from causegraph.records.filter import Filter


@click.command()
@click.argument("id", required=False)
@click.option(
    "--output",
    "-o",
    type=NEW_FILE,
    default="report.html",
    callback=in_a_folder,
    show_default=True,
    help="The page.",
)
@click.option(
    "--about",
    metavar="TEXT",
    multiple=True,
    help="Open with this event's bow-tie; repeat it for other words for the event.",
)
@click.pass_obj
@filter_options
def report(
    library: Library, id: str | None, output: Path, about: Sequence[str], only: Filter
) -> None:
    """Write one HTML page, which works offline, on a document or on the whole library.

    \b
      causegraph report levee-breach-flood.txt --output levee.html
      causegraph report --about "a flood" --output floods.html
    """
    if id and (about or only != Filter()):
        raise click.UsageError("--about and the filters are for the library's page: give no ID.")
    output.write_text(library.report(id, about=about, only=only), "utf-8")
    notice(f"Wrote {output}")


COMMANDS = [report]
