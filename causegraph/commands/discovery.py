"""Commands that find what recurs across the library, and that manage its schemas."""

from pathlib import Path
from typing import Any

import click

from causegraph.commands.options import (
    about_option,
    filter_options,
    level_option,
    method_option,
    picture_option,
    seed_option,
    top_option,
)
from causegraph.commands.printing.bow_ties import print_schema, print_schema_set
from causegraph.commands.printing.output import (
    counted,
    counting,
    format_option,
    notice,
    print_graph_file,
    print_rows,
)
from causegraph.commands.printing.schemas import print_motifs, print_records
from causegraph.library import Library
from causegraph.loader.schema_file import schemas_text
from causegraph.records.filter import Filter
from causegraph.records.schema_results import MIN_SUPPORT, MOTIF_LABELS, SHAPES, STEPS


@click.command()
@click.option("--k", "-k", type=click.IntRange(1), help="How many. [default: by silhouette]")
@method_option
@seed_option
@about_option
@filter_options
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
    type=click.Choice(MOTIF_LABELS),
    help="Events count as the same if they have one kind, one type, or the same words. "
    "[default: kind, or type with --level]",
)
@level_option
@click.option(
    "--shape",
    "shapes",
    type=click.Choice(SHAPES),
    multiple=True,
    help="May be repeated. [default: all, the larger ones first]",
)
@click.option("--aftermath", is_flag=True, help="Take in what follows the harm, and fixes.")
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
@about_option
@filter_options
@format_option
@click.pass_obj
def motifs(library: Library, /, format: str, **options: Any) -> None:
    """Show the small causal patterns that recur, or search for one of your own.

    A term of PATTERN is a kind, an event type, an event in your own words, or * for any event.

    \b
      causegraph motifs --about "a worker fell"
      causegraph motifs 'heavy rain -ENABLES-> * -ENABLES-> *'
    """
    print_motifs(library.motifs(**options), format)


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--cluster", help="Take this cluster's documents.")
@about_option
@click.option("--name", help="The schema's name. [default: that of its outcome]")
@click.option(
    "--min-support",
    type=click.FloatRange(0, 1),
    default=MIN_SUPPORT,
    show_default=True,
    help="The share of the documents that must have a step.",
)
@click.option(
    "--steps", type=click.IntRange(2), default=STEPS, show_default=True, help="The most steps."
)
@filter_options
@format_option
@click.pass_obj
def induce(library: Library, /, format: str, min_support: float, steps: int, **chosen: Any) -> None:
    """Make and store the schema of some documents, or a schema for every family of stories.

    With no documents, event or filter, it makes the library's own set, and matches every document.

    \b
      causegraph induce
      causegraph induce --about "a worker fell"
      causegraph induce levee-breach-flood.txt barriers-hold-back-flood.md --name "River flood"
    """
    if chosen["ids"] or chosen["cluster"] or chosen["about"] or chosen["only"] != Filter():
        schema = library.induce(min_support=min_support, steps=steps, **chosen)
        print_schema(schema, format)
        notice(f"Stored. `causegraph schemas show {schema.id} --quotes` shows the evidence.")
        return
    if chosen["name"]:
        raise click.UsageError("--name is for one schema. Give its documents, or --about.")
    with counting("Matched") as progress:
        found = library.induce_all(min_support=min_support, steps=steps, progress=progress)
    print_schema_set(found.schemas, format)
    fit = f"{len(found.unmatched):,} of {counted(found.documents, 'document')} fit none"
    if found.schemas:
        notice(f"Stored {counted(len(found.schemas), 'schema')}; {fit}.")
        notice(f"`causegraph schemas show {found.schemas[0].id} --quotes` shows the first in full.")
    else:
        notice(f"No three stories share an outcome, so {fit}. Add documents, or name some.")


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
    rows = [
        {k: v for k, v in row.items() if k not in ("abstraction", "family")}
        for row in library.schemas()
    ]
    print_rows(rows, format)


@schemas.command()
@click.argument("id")
@click.option("--quotes", is_flag=True, help="Show the sentences behind each step and link.")
@picture_option("it as a bow-tie")
@format_option
@click.pass_obj
def show(library: Library, id: str, quotes: bool, output: Path | None, format: str) -> None:
    """Show a schema's steps and links, each with the number of documents that have it.

    \b
      causegraph schemas show flood --quotes
    """
    print_schema(library.schema(id), format, library.schema_quotes(id) if quotes else None)
    if output:
        library.schema_picture(id).save(output)
        notice(f"Wrote {output}")


@schemas.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option(
    "--format",
    type=click.Choice(["jsonl", "toml"]),
    default="jsonl",
    show_default=True,
    help="A graph file, or TOML for editing.",
)
@click.pass_obj
def export(library: Library, ids: list[str], format: str) -> None:
    """Write schemas without their documents, to edit or for another library. `import` reads them.

    \b
      causegraph schemas export flood strike > schemas.jsonl
      causegraph schemas export flood --format toml > flood.toml
    """
    found = [library.schema(id).model_copy(update={"instances": []}) for id in ids]
    if format == "toml":
        click.echo(schemas_text(found).encode(), nl=False)
    else:
        print_graph_file(found)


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
