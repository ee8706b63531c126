"""Commands that put documents in and take them out."""

import time
from collections.abc import Callable, Iterable
from itertools import chain, pairwise
from typing import Any

import click

from causegraph.commands.options import column_options, extractor_options, paths_argument, together
from causegraph.commands.output import error_console, format_option, notice, print_csv, print_rows
from causegraph.conversion import graphml_lines, link_rows
from causegraph.distributed.cluster import ADDRESS
from causegraph.errors import InputError
from causegraph.graph import Graph
from causegraph.ingestion import Report
from causegraph.library import Library
from causegraph.loader.files import read_documents
from causegraph.loader.tables import Columns
from causegraph.models.extractor import Extractor
from causegraph.schema import Schema

_SECONDS_BETWEEN_LINES = 10

_graph_format = click.option(
    "--format",
    type=click.Choice(["jsonl"]),
    default="jsonl",
    expose_value=False,
    help="Graph file.",
)
_id_options = together(
    click.option("--id-prefix", default="", help="Put this before each document's id."),
    click.option("--replace", is_flag=True, help="Take over ids that other sources hold."),
)


def _counts(report: Report) -> dict[str, int]:
    return {
        "added": report.added,
        "replaced": report.replaced,
        "unchanged": report.unchanged,
        "failed": len(report.failures),
    } | ({"schemas": report.schemas} if report.schemas else {})


def _summary(report: Report) -> str:
    return ", ".join(f"{count} {name}" for name, count in _counts(report).items())


def _load(load: Callable[[Callable[[Report], None]], Report], format: str) -> None:
    """Run an ingest or an import, showing its progress and each failure as it comes."""
    told, last_line, so_far = 0, time.monotonic(), Report()
    with error_console().status("Reading") as status:

        def progress(report: Report) -> None:
            nonlocal told, last_line, so_far
            so_far = report
            for failure in report.failures[told:]:
                notice(f"Error: {failure}")
            told = len(report.failures)
            status.update(_summary(report))
            quiet = time.monotonic() - last_line
            if not error_console().is_terminal and quiet > _SECONDS_BETWEEN_LINES:
                notice(f"So far: {_summary(report)}")
                last_line = time.monotonic()

        try:
            report = load(progress)
        except KeyboardInterrupt:
            notice(f"Interrupted after {_summary(so_far)}. Run the command again to go on.")
            raise click.exceptions.Exit(130) from None
    if format == "table":
        notice(f"Documents: {_summary(report)}")
    else:
        print_rows([_counts(report)], format)
    if report.failures:
        raise click.exceptions.Exit(1)


def print_graph_file(graphs: Iterable[Graph | Schema]) -> None:
    for graph in graphs:
        click.echo(graph.to_json())


class _Ingest(click.Command):
    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """In `--ray reports/`, the folder is no address."""
        for at, (word, after) in enumerate(pairwise(args)):
            if word == "--ray" and not ADDRESS.fullmatch(after):
                args[at] = "--ray="
        return super().parse_args(context, args)


@click.command(cls=_Ingest)
@paths_argument
@extractor_options
@_id_options
@click.option(
    "--ray",
    metavar="[ADDRESS]",
    is_flag=False,
    flag_value="",
    help="Run on Ray: at HOST:PORT, auto or RAY_ADDRESS, or else on this machine.",
)
@click.option(
    "--actors",
    type=click.IntRange(1),
    help="For --ray: replicas of the models. [default: one a GPU, or one for two cores]",
)
@format_option
@click.pass_obj
@column_options
def ingest(
    library: Library,
    /,
    paths: list[str],
    columns: Columns,
    id_prefix: str,
    replace: bool,
    ray: str | None,
    actors: int | None,
    format: str,
    **settings: Any,
) -> None:
    """Extract the causal graphs of documents and store them.

    PATH is a folder, - for standard input, or a file: text, Markdown, HTML, PDF or DOCX; or CSV,
    TSV, XLSX, JSON or JSON Lines, with a document in each row.

    \b
      causegraph ingest examples/
    """
    extractor = Extractor(**settings)
    _load(
        lambda progress: library.ingest(
            paths,
            extractor=extractor,
            columns=columns,
            id_prefix=id_prefix,
            replace=replace,
            progress=progress,
            ray=ray is not None and (ray or True),
            actors=actors,
        ),
        format,
    )


@click.command()
@paths_argument
@extractor_options
@_graph_format
@column_options
def extract(paths: list[str], columns: Columns, **settings: Any) -> None:
    """Write the causal graphs of documents as a graph file, with no database.

    \b
      echo "Rain broke the levee, and the town flooded." | causegraph extract -
    """
    failures = []

    def fail(error: InputError) -> None:
        failures.append(error)
        notice(f"Error: {error}")

    print_graph_file(Extractor(**settings).extract(read_documents(paths, fail, columns), fail))
    if failures:
        raise click.exceptions.Exit(1)


@click.command("import")
@paths_argument
@_id_options
@format_option
@click.pass_obj
def import_(library: Library, /, paths: list[str], format: str, **options: Any) -> None:
    """Store graph files as they are, schemas written in TOML, or Torquestra and RESIN-11.

    \b
      causegraph extract examples/ | causegraph import -
    """
    _load(lambda progress: library.import_graphs(paths, progress=progress, **options), format)


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option(
    "--format",
    type=click.Choice(["jsonl", "graphml", "csv"]),
    default="jsonl",
    help="The graph file, which loses nothing; one graph for Gephi or yEd; or a row for each link.",
)
@click.pass_obj
def export(library: Library, ids: list[str], format: str) -> None:
    """Write the library, or some of its documents, to standard output.

    \b
      causegraph export > library.jsonl
      causegraph export --format csv > links.csv
    """
    graphs = library.export(ids)
    if format == "csv":
        print_csv(row for graph in graphs for row in link_rows(graph))
    elif format == "graphml":
        click.echo("\n".join(graphml_lines(graphs)))
    else:
        print_graph_file(chain(graphs, () if ids else library.export_schemas()))


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.pass_obj
def delete(library: Library, ids: list[str]) -> None:
    """Remove documents and everything that came from them.

    \b
      causegraph delete examples/levee-breach-flood.txt
    """
    for id in library.delete(ids):
        notice(f"Deleted {id}")


COMMANDS = [ingest, extract, import_, export, delete]
