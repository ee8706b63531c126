"""Commands that show the library in a web browser."""

import webbrowser
from collections.abc import Sequence
from pathlib import Path

import click

from causegraph.commands.options import NEW_FILE, NEW_FOLDER, filter_options
from causegraph.commands.printing.output import inert, notice
from causegraph.library import Library
from causegraph.records.filter import Filter
from causegraph.workbench import browser as assets


@click.command()
@click.option(
    "--open/--no-open", "launch", default=True, help="Open it, or only print the address."
)
@click.option(
    "--files", type=NEW_FOLDER, help="Write the style, guide and favourites here instead."
)
@click.pass_obj
def browser(library: Library, launch: bool, files: Path | None) -> None:
    """Open Neo4j Browser on the library, with a style, a guide and favourites.

    \b
      causegraph browser --no-open
    """
    if files:
        assets.write_files(files)
        notice(f"Drop {files / 'style.grass'} and the .cypher files onto Neo4j Browser.")
        return
    if not (address := library.browser()):
        notice(
            f"Open that server's Browser, connect to {library.status()['uri']}, and "
            "log in with NEO4J_USERNAME and NEO4J_PASSWORD. For the style and the favourites, run "
            "`causegraph browser --files FOLDER`."
        )
        return
    click.echo(address)
    notice(f"Log in as neo4j. The password is in the file {library.server.password_file}")
    if launch:
        webbrowser.open(address)


@click.command()
@click.argument("id", required=False)
@click.option(
    "--output", "-o", type=NEW_FILE, default="report.html", show_default=True, help="The page."
)
@click.option(
    "--about",
    metavar="TEXT",
    multiple=True,
    help="Open with this event's causes and blockers; repeat it for other words for the event.",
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
    if not output.resolve().parent.is_dir():
        raise click.UsageError(f"There is no folder {inert(str(output.parent))}. Make it first.")
    output.write_text(library.report(id, about=about, only=only), "utf-8")
    notice(f"Wrote {output}")


COMMANDS = [browser, report]
