"""Commands for the private Neo4j server."""

import click

from causegraph.commands.output import format_option, notice, print_rows
from causegraph.library import Library


def _print_status(library: Library, format: str) -> None:
    facts: dict[str, str | int]
    if library.uri:
        library.stats()  # Fails with the cause if the server cannot be used.
        facts = {"status": "running", "server": "outside", "uri": library.uri.rpartition("@")[2]}
    else:
        server = library.server
        running = server.status()
        facts = {"status": "running" if running else "stopped", "server": "private"}
        facts["home"] = str(server.home)
        if running:
            facts |= {"uri": running.uri, "browser": running.browser, "pid": running.pid}
            facts |= {"username": "neo4j", "password_file": str(server.password_file)}
    if format == "table":
        print_rows([{"fact": name, "value": value} for name, value in facts.items()], format)
    else:
        print_rows([facts], format)


@click.group()
def db() -> None:
    """Start, stop or inspect the library's private Neo4j server."""


@db.command()
@format_option
@click.pass_obj
def start(library: Library, format: str) -> None:
    """Start the server. Any command that needs it does so too.

    \b
      causegraph db start
    """
    library.stats()  # Starts the server and sets up the library.
    _print_status(library, format)


@db.command()
@click.pass_obj
def stop(library: Library) -> None:
    """Stop the private server. An outside server is never stopped.

    \b
      causegraph db stop
    """
    if library.uri:
        raise click.ClickException(
            "NEO4J_URI names an outside server, which causegraph does not stop. "
            "Unset it to stop the private server."
        )
    notice("Stopped Neo4j." if library.server.stop() else "Neo4j was not running.")


@db.command()
@format_option
@click.pass_obj
def status(library: Library, format: str) -> None:
    """Show whether the server runs, its addresses, and where its password is.

    \b
      causegraph db status
    """
    _print_status(library, format)


COMMANDS = [db]
