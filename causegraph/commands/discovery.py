"""Commands that find what recurs across the library, and that manage its schemas."""

from typing import Any

import click

from causegraph.commands.options import level_option, method_option, seed_option, top_option
from causegraph.commands.printing.output import format_option, notice, print_rows
from causegraph.commands.printing.schemas import print_motifs, print_records, print_schema
from causegraph.library import Library
from causegraph.records.schema_results import SHAPES


@click.command()
@click.option("--k", "-k", type=click.IntRange(1), help="How many. [default: by silhouette]")
@method_option
@seed_option
@format_option
@click.pass_obj
def cluster(library: Library, /, format: str, **options: Any) -> None:
    """Split the library into named clusters of like stories, and store them.

    \b
      causegraph cluster --k 4
    """
    found = library.cluster(**options)
    if format == "table":
        print_rows([each.model_dump(exclude={"members"}) for each in found], format)
    else:
        print_records(found, format)


@click.command()
@click.argument("pattern", required=False)
@click.option(
    "--by",
    type=click.Choice(["type", "name"]),
    default="type",
    show_default=True,
    help="Events count as the same if they have one type, or like names.",
)
@level_option
@click.option(
    "--shape",
    "shapes",
    type=click.Choice(SHAPES),
    multiple=True,
    help="May be repeated. [default: all but link]",
)
@click.option(
    "--min-support",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    help="The fewest documents.",
)
@click.option("--sort", type=click.Choice(["support", "lift"]), default="support", help="Rank by.")
@top_option(20)
@seed_option
@format_option
@click.pass_obj
def motifs(library: Library, /, format: str, **options: Any) -> None:
    """Show the small causal patterns that recur, or search for one of your own.

    A term of PATTERN is an event type, some words, or * for any event.

    \b
      causegraph motifs --by name
      causegraph motifs 'rain -ENABLES-> * -ENABLES-> *'
    """
    print_motifs(library.motifs(**options), format)


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--cluster", help="Take this cluster's documents.")
@click.option("--name", help="The schema's name. [default: from its documents' words]")
@click.option(
    "--min-support",
    type=click.FloatRange(0, 1),
    default=0.03,
    show_default=True,
    help="The share of the documents that must have a link.",
)
@click.option(
    "--steps", type=click.IntRange(2), default=12, show_default=True, help="The most steps."
)
@format_option
@click.pass_obj
def induce(library: Library, /, format: str, **options: Any) -> None:
    """Make and store the consensus schema of a cluster, or of some documents.

    \b
      causegraph induce levee-breach-flood.txt barriers-hold-back-flood.md --name "River flood"
    """
    schema = library.induce(**options)
    print_schema(schema, format)
    notice(f"Stored. `causegraph schemas show {schema.id} --quotes` shows the evidence.")


@click.group(invoke_without_command=True)
@format_option
@click.pass_context
def schemas(context: click.Context, format: str) -> None:
    """List the schemas, or show, export or delete some. `import` adds your own.

    \b
      causegraph schemas
    """
    if not context.invoked_subcommand:
        context.invoke(list_, format=format)


@schemas.command("list")
@format_option
@click.pass_obj
def list_(library: Library, format: str) -> None:
    """List the schemas, those that most documents follow first.

    \b
      causegraph schemas list --format csv
    """
    rows = [{k: v for k, v in row.items() if k != "abstraction"} for row in library.schemas()]
    print_rows(rows, format)


@schemas.command()
@click.argument("id")
@click.option("--quotes", is_flag=True, help="Show the documents' own links behind each link.")
@format_option
@click.pass_obj
def show(library: Library, id: str, quotes: bool, format: str) -> None:
    """Show a schema's steps and links, each with the number of documents that have it.

    \b
      causegraph schemas show flood --quotes
    """
    print_schema(library.schema(id), format, library.schema_evidence(id) if quotes else ())


@schemas.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.pass_obj
def export(library: Library, ids: list[str]) -> None:
    """Write schemas as a graph file, without their documents, for another library.

    \b
      causegraph schemas export flood strike > schemas.jsonl
    """
    for schema in [library.schema(id) for id in ids]:
        click.echo(schema.model_copy(update={"instances": []}).to_json())


@schemas.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.pass_obj
def delete(library: Library, ids: list[str]) -> None:
    """Remove schemas, and the matches to them.

    \b
      causegraph schemas delete election
    """
    for id in library.delete_schemas(ids):
        notice(f"Deleted the schema {id}")


COMMANDS = [cluster, motifs, induce, schemas]
