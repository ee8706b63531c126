"""Commands that look at what the library holds."""

import json
from typing import Any

import click

from causegraph.commands.options import level_option, showing_cypher
from causegraph.commands.printing.bow_ties import print_schema
from causegraph.commands.printing.output import format_option, notice, print_rows
from causegraph.commands.printing.stories import print_graph
from causegraph.cypher.recipes import cookbook as recipes
from causegraph.errors import EMPTY
from causegraph.library import Library


@click.command()
@click.argument("id")
@click.option("--schema", is_flag=True, help="Show it as its schema graph, of event types.")
@level_option
@format_option
@click.pass_obj
@showing_cypher
def show(library: Library, id: str, schema: bool, level: int | None, format: str) -> None:
    """Show one document's links as chains. A file's path or name, or a title, serves as its ID.

    \b
      causegraph show levee-breach-flood.txt
      causegraph show levee-breach-flood.txt --schema --level 2
    """
    if not (schema or level):
        print_graph(library.show(id), format)
    elif found := library.show_schema(id, level=level):
        print_schema(found, format)
    else:
        notice(f"{id} has no link, so it has no schema graph.")
        print_rows([], format)


@click.command("list")
@format_option
@click.pass_obj
@showing_cypher
def list_(library: Library, format: str) -> None:
    """List the documents.

    \b
      causegraph list --format csv
    """
    rows = library.list()
    if not rows:
        notice(EMPTY)
    if format == "table":  # The source is mostly the id again, and as wide.
        rows = [{key: value for key, value in row.items() if key != "source"} for row in rows]
    print_rows(rows, format)


@click.command()
@format_option
@click.pass_obj
@showing_cypher
def stats(library: Library, format: str) -> None:
    """Count the documents, nodes and links.

    \b
      causegraph stats
    """
    if not (counts := library.stats())["documents"]:
        notice(EMPTY)
    print_rows([counts], format)


def _parameter(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise ValueError(f"{text!r} is not NAME=VALUE")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


def _words(text: str) -> tuple[str, str]:
    """As typed, so that 1.10 and null stay words. A JSON string loses its quotes."""
    name, value = _parameter(text)
    return name, value if isinstance(value, str) else text.partition("=")[2]


_parameters_option = click.option(
    "--param",
    "-p",
    "parameters",
    metavar="NAME=VALUE",
    type=_parameter,
    multiple=True,
    help="The value of $NAME: JSON, or else a string.",
)


@click.command()
@click.argument("cypher")
@_parameters_option
@click.option("--write", is_flag=True, help="Let the query change the database.")
@click.option(
    "--timeout", type=click.FloatRange(0), default=60, show_default=True, help="Seconds; 0 is none."
)
@format_option
@click.pass_obj
def query(
    library: Library, /, cypher: str, parameters: list[tuple[str, Any]], format: str, **options: Any
) -> None:
    """Show the rows of a Cypher query.

    \b
      causegraph query 'MATCH (e:Event) RETURN e.name LIMIT $n' --param n=5
    """
    print_rows(library.query(cypher, dict(parameters), **options), format)


@click.command()
@click.argument("name", required=False, type=click.Choice(list(recipes())), metavar="[NAME]")
@click.option(
    "--param",
    "-p",
    "parameters",
    metavar="NAME=VALUE",
    type=_words,
    multiple=True,
    help="The words to look for. With none, the query chooses from the library.",
)
@click.option(
    "--show-cypher", is_flag=True, help="Print the query, ready to paste, and run nothing."
)
@format_option
@click.pass_obj
def cookbook(
    library: Library,
    name: str | None,
    parameters: list[tuple[str, Any]],
    show_cypher: bool,
    format: str,
) -> None:
    """List the ready-made Cypher questions, or run one.

    \b
      causegraph cookbook root-causes --param text=flood
    """
    if not name:
        rows = [
            {"name": r.name, "question": r.question, "parameters": " ".join(r.parameters)}
            for r in recipes().values()
        ]
        print_rows(rows, format)
        return
    recipe = recipes()[name]
    if show_cypher:
        click.echo(recipe.pasteable(dict(parameters)))
        return
    if not (rows := library.cookbook(name, dict(parameters))):
        notice(f"Nothing found. {recipe.lack(dict(parameters))}")
    print_rows(rows, format)


COMMANDS = [show, list_, stats, query, cookbook]
