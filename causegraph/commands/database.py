"""Commands for the private Neo4j server, and for checking the installation."""

from pathlib import Path

import click

from causegraph.commands.options import EXISTING_FILE, NEW_FILE
from causegraph.commands.printing.output import format_option, notice, print_rows
from causegraph.library import Library


def _print_status(library: Library, format: str) -> None:
    facts = library.status()
    if format == "table":
        print_rows([{"fact": name, "value": value} for name, value in facts.items()], format)
    else:
        print_rows([facts], format)


@click.group()
def db() -> None:
    """Start, stop, inspect or back up the library's private Neo4j server."""


@db.command()
@format_option
@click.pass_obj
def start(library: Library, format: str) -> None:
    """Start the server. Any command that needs it does so too.

    \b
      causegraph db start
    """
    library.start()
    _print_status(library, format)


@db.command()
@click.pass_obj
def stop(library: Library) -> None:
    """Stop the private server. An outside server is never stopped.

    \b
      causegraph db stop
    """
    notice("Stopped Neo4j." if library.stop() else "Neo4j was not running.")


@db.command()
@click.argument("file", type=NEW_FILE)
@click.pass_obj
def backup(library: Library, file: Path) -> None:
    """Copy the whole private library to one file. The server is stopped meanwhile.

    \b
      causegraph db backup library.dump
    """
    library.backup(file)
    notice(f"Wrote {file}")


@db.command()
@click.argument("file", type=EXISTING_FILE)
@click.option("--replace", is_flag=True, help="Discard what the library holds now.")
@click.pass_obj
def restore(library: Library, file: Path, replace: bool) -> None:
    """Make the private library what it was at a backup.

    \b
      causegraph db restore library.dump --replace
    """
    library.restore(file, replace=replace)
    notice(f"Restored {library.stats()['documents']} documents.")


@db.command()
@format_option
@click.pass_obj
def status(library: Library, format: str) -> None:
    """Show whether the server runs, its addresses, and where its password is.

    \b
      causegraph db status
    """
    _print_status(library, format)


@click.command()
@format_option
@click.pass_obj
def doctor(library: Library, format: str) -> None:
    """Check Java, Neo4j, the models and the device. What is missing is downloaded.

    \b
      causegraph doctor
    """
    print_rows(rows := library.doctor(), format)
    if any(row["status"] != "ok" for row in rows):
        raise click.exceptions.Exit(1)


COMMANDS = [db, doctor]
