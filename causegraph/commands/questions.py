"""Commands that ask the library something."""

import json
from typing import Any

import click

from causegraph.api.connected import EMPTY
from causegraph.commands.chains import print_chains, print_graph
from causegraph.commands.findings import print_schema
from causegraph.commands.options import Decorator, level_option, together, top_option
from causegraph.commands.output import format_option, notice, print_rows
from causegraph.cypher.walk import DEEPEST
from causegraph.library import Library
from causegraph.schema import abstract

_ranking_options = together(
    top_option(10),
    click.option(
        "--min-confidence", type=click.FloatRange(0, 1), default=0, help="Follow no weaker link."
    ),
    format_option,
    click.pass_obj,
)


def _walk_options(depth: int) -> Decorator:
    return together(
        click.option(
            "--depth",
            type=click.IntRange(1, DEEPEST),
            default=depth,
            show_default=True,
            help="The most links in a chain.",
        ),
        click.option("--hypothetical", is_flag=True, help="Follow proposals and aims too."),
        _ranking_options,
    )


@click.command()
@click.argument("text")
@_walk_options(depth=4)
def why(library: Library, text: str, format: str, **options: Any) -> None:
    """Show the causal chains that end at an event.

    \b
      causegraph why "the town flooded"
    """
    print_chains(library.why(text, **options), format)


@click.command()
@click.argument("text")
@_walk_options(depth=4)
def effects(library: Library, text: str, format: str, **options: Any) -> None:
    """Show the causal chains that start at an event.

    \b
      causegraph effects "the certificate expired"
    """
    print_chains(library.effects(text, **options), format)


@click.command()
@click.argument("source", metavar="FROM")
@click.argument("target", metavar="TO")
@_walk_options(depth=6)
def chains(library: Library, source: str, target: str, format: str, **options: Any) -> None:
    """Show the causal chains from one event to another.

    \b
      causegraph chains "rain" "the town flooded"
    """
    print_chains(library.chains(source, target, **options), format)


@click.command()
@click.argument("text")
@_ranking_options
def stops(library: Library, text: str, format: str, **options: Any) -> None:
    """Show what ended or prevented an event, failed to, or was proposed.

    \b
      causegraph stops "the fire"
    """
    print_chains(library.stops(text, **options), format)


@click.command()
@click.argument("id")
@click.option("--schema", is_flag=True, help="Show it as its schema graph, of event types.")
@level_option
@format_option
@click.pass_obj
def show(library: Library, id: str, schema: bool, level: int | None, format: str) -> None:
    """Show one document's links. A file's path or name, or a title, serves as its ID.

    \b
      causegraph show levee-breach-flood.txt
      causegraph show levee-breach-flood.txt --schema --level 2
    """
    graph = library.show(id)
    if not (schema or level):
        print_graph(graph, format)
    elif found := abstract(graph, level):
        print_schema(found, format)
    else:
        notice(f"{graph.id} has no link, so it has no schema graph.")
        print_rows([], format)


@click.command("list")
@format_option
@click.pass_obj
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
def stats(library: Library, format: str) -> None:
    """Count the documents, nodes and links.

    \b
      causegraph stats
    """
    print_rows([library.stats()], format)


def _parameter(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise ValueError(f"{text!r} is not NAME=VALUE")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


@click.command()
@click.argument("cypher")
@click.option(
    "--param",
    "-p",
    "parameters",
    metavar="NAME=VALUE",
    type=_parameter,
    multiple=True,
    help="The value of $NAME: JSON, or else a string.",
)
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


COMMANDS = [why, effects, chains, stops, show, list_, stats, query]
