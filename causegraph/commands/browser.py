"""The command that opens Neo4j Browser."""

import webbrowser
from pathlib import Path

import click

from causegraph.commands.options import NEW_FOLDER
from causegraph.commands.printing.output import notice
from causegraph.library import Library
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
        notice(
            f"Drop {files / 'style.grass'} onto Neo4j Browser, and then "
            f"{files / 'favourites.zip'}. The guide is the page {files / 'guide.html'}"
        )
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


COMMANDS = [browser]
