"""Commands that put documents in and take them out."""

import time
from collections.abc import Callable, Iterable
from typing import Any

import click

from causegraph.commands.options import extractor_options, paths_argument, together
from causegraph.commands.output import error_console, format_option, notice, print_rows
from causegraph.errors import InputError
from causegraph.graph import Graph
from causegraph.ingestion import Report
from causegraph.library import Library
from causegraph.loader.files import read_documents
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
    told, last_line = 0, time.monotonic()
    with error_console().status("Reading") as status:

        def progress(report: Report) -> None:
            nonlocal told, last_line
            for failure in report.failures[told:]:
                notice(f"Error: {failure}")
            told = len(report.failures)
            status.update(_summary(report))
            quiet = time.monotonic() - last_line
            if not error_console().is_terminal and quiet > _SECONDS_BETWEEN_LINES:
                notice(f"So far: {_summary(report)}")
                last_line = time.monotonic()

        report = load(progress)
    if format == "table":
        notice(f"Documents: {_summary(report)}")
    else:
        print_rows([_counts(report)], format)
    if report.failures:
        raise click.exceptions.Exit(1)


def print_graph_file(graphs: Iterable[Graph | Schema]) -> None:
    for graph in graphs:
        click.echo(graph.to_json())


@click.command()
@paths_argument
@extractor_options
@_id_options
@format_option
@click.pass_obj
def ingest(
    library: Library,
    /,
    paths: list[str],
    id_prefix: str,
    replace: bool,
    format: str,
    **settings: Any,
) -> None:
    """Extract the causal graphs of documents and store them.

    PATH is a .txt, .md or .jsonl file, a folder, or - for standard input.

    \b
      causegraph ingest examples/
    """
    extractor = Extractor(**settings)
    _load(
        lambda progress: library.ingest(
            paths, extractor=extractor, id_prefix=id_prefix, replace=replace, progress=progress
        ),
        format,
    )


@click.command()
@paths_argument
@extractor_options
@_graph_format
def extract(paths: list[str], **settings: Any) -> None:
    """Write the causal graphs of documents as a graph file, with no database.

    \b
      echo "Rain broke the levee, and the town flooded." | causegraph extract -
    """
    failures = []

    def fail(error: InputError) -> None:
        failures.append(error)
        notice(f"Error: {error}")

    print_graph_file(Extractor(**settings).extract(read_documents(paths, fail), fail))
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
@_graph_format
@click.pass_obj
def export(library: Library, ids: list[str]) -> None:
    """Write the library with its schemas, or some of its documents, as a graph file.

    \b
      causegraph export > library.jsonl
    """
    print_graph_file(library.export(ids))
    if not ids:
        print_graph_file(library.export_schemas())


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
