"""Commands that put documents in and take them out."""

import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from causegraph.commands.options import column_options, extractor_options, paths_argument, together
from causegraph.commands.printing.output import (
    error_console,
    format_option,
    notice,
    print_graph_file,
    print_rows,
)
from causegraph.errors import InputError, PassedOver, was_interrupted
from causegraph.ingest.on_ray import ADDRESS
from causegraph.ingest.report import Report
from causegraph.library import Library
from causegraph.loader.files import read_documents
from causegraph.loader.tables import Columns
from causegraph.models.extractor import Extractor

_SECONDS_BETWEEN_LINES = 10
_FILES_NAMED = 3
_RARE_COUNTS = "schemas", "moved", "missing", "pruned"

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
    } | {name: count for name in _RARE_COUNTS if (count := getattr(report, name))}


def _summary(report: Report) -> str:
    return ", ".join(f"{count} {name}" for name, count in _counts(report).items())


def _files(report: Report) -> str:
    """What was read and what was not, by name as far as one line allows."""

    def named(files: set[str]) -> str:
        names = sorted(Path(file).name for file in files)
        more = f" and {len(names) - _FILES_NAMED} more" if len(names) > _FILES_NAMED else ""
        return f" ({', '.join(names[:_FILES_NAMED])}{more})"

    read, faulty = report.files_read, report.files_with_faults
    parts = [f"{len(read - faulty)} read"]
    for files, end in (read & faulty, "read in part"), (faulty - read, "not read"):
        parts += [f"{len(files)} {end}{named(files)}"] if files else []
    if report.files_passed_over:
        parts.append(f"{report.files_passed_over} of other kinds passed over")
    return f". Files: {', '.join(parts)}" if read or faulty else ""


def _load(
    load: Callable[[Callable[[Report], None]], Report], format: str, is_ingest: bool = False
) -> None:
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
        except BaseException as error:
            if not was_interrupted(error):
                raise
            notice(f"Interrupted after {_summary(so_far)}. Run the command again to go on.")
            raise click.exceptions.Exit(130) from None
    if format == "table":
        notice(f"Documents: {_summary(report)}{_files(report) if is_ingest else ''}")
    else:
        print_rows([_counts(report)], format)
    if report.failures:
        raise click.exceptions.Exit(1)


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
@click.option("--prune", is_flag=True, help="Remove the rows that are no longer in their table.")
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
    prune: bool,
    ray: str | None,
    actors: int | None,
    format: str,
    **settings: Any,
) -> None:
    """Extract the causal graphs of documents and store them.

    PATH is a folder, - for standard input, or a file: text, Markdown, reStructuredText, HTML, PDF,
    DOCX, ODT, PPTX or EML; CSV, TSV, XLSX, XLS, JSON or JSON Lines, with a document in each row; or
    a zip file of these.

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
            prune=prune,
            progress=progress,
            ray=ray is not None and (ray or True),
            actors=actors,
        ),
        format,
        is_ingest=True,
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
        if isinstance(error, PassedOver):
            notice(str(error))
        else:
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
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.pass_obj
def delete(library: Library, ids: list[str]) -> None:
    """Remove documents and everything that came from them. A table stands for all its rows.

    \b
      causegraph delete examples/levee-breach-flood.txt
    """
    for id in library.delete(ids):
        notice(f"Deleted {id}")


COMMANDS = [ingest, extract, import_, delete]
