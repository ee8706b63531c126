"""Commands that ask why, what followed, and what stopped it."""

import sys
from pathlib import Path
from typing import Any

import click

from causegraph.commands.options import (
    EXISTING_FILE,
    Decorator,
    filter_options,
    picture_option,
    showing_cypher,
    together,
    top_option,
)
from causegraph.commands.printing.chains import (
    print_causes,
    print_chains,
    print_stops,
)
from causegraph.commands.printing.output import (
    format_option,
    heading,
    indented,
    notice,
    print_rows,
    quote_text,
)
from causegraph.commands.printing.summaries import print_cases, print_summary
from causegraph.errors import EMPTY
from causegraph.library import Library
from causegraph.questions.trails import DEEPEST, Question
from causegraph.records.filter import Filter
from causegraph.records.summaries import Summary

_SOURCES_SHOWN = 2

_common_options = together(
    click.option(
        "--min-confidence", type=click.FloatRange(0, 1), default=0, help="Follow no weaker link."
    ),
    format_option,
    click.pass_obj,
    filter_options,
    showing_cypher,
)
_also_option = click.option(
    "--also", multiple=True, help="Other words for the event; may be repeated."
)
_summary_options = together(
    click.argument("text", required=False),
    _also_option,
    click.option(
        "--summary/--no-summary",
        default=None,
        help="Count by kind over all the cases, or with no TEXT, over each document's outcome. "
        "[default: in a table, if many match]",
    ),
    click.option("--by", metavar="year|month|COLUMN", help="Summarise each group of cases."),
    click.option("--long", is_flag=True, help="Summarise in a row for each case and kind."),
    click.option("--codebook", type=EXISTING_FILE, help="Summarise by this TOML file's kinds."),
    click.option(
        "--top",
        type=click.IntRange(1),
        help="The most answers. [default: 10, or all with --long or --codebook]",
    ),
    picture_option("the summary as a bow-tie"),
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
    )


def _answer(
    library: Library,
    question: Question,
    summary: bool | None,
    long: bool,
    top: int | None,
    format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """JSON and CSV keep one form, however many documents match."""
    counts = [options.get(name) for name in ("by", "codebook", "omissions", "roots")]
    if long or output or any(counts) or (options["text"] is None and not options["also"]):
        if summary is False:
            raise click.UsageError("--no-summary needs TEXT, and takes no option of a summary.")
        summary = True
    options["top"] = top or (sys.maxsize if long or options["codebook"] else 10)
    answer = library.ask(
        question, summary=summary if format == "table" else bool(summary), **options
    )
    if isinstance(answer, Summary):
        if not summary:
            notice("Many documents match, so this is a summary. --no-summary shows chains.")
        print_summary(answer, question, format, "omission" * options.get("omissions", 0), long)
    else:
        {"why": print_causes, "stops": print_stops}.get(question, print_chains)(answer, format)
    if output:
        del options["by"]  # A picture has its trend over time, whatever the table is split by.
        library.summary_picture(question=question, **options).save(output)
        notice(f"Wrote {output}")


@click.command()
@click.argument("text")
@_also_option
@click.option("--mentions", is_flag=True, help="Show the documents that only have the words.")
@format_option
@click.pass_obj
@filter_options
@showing_cypher
def cases(library: Library, mentions: bool, format: str, **options: Any) -> None:
    """List every document that tells of an event, in whatever words.

    \b
      causegraph cases electrocutions --since 2020
      causegraph cases "fire or explosion" --format csv > fires.csv
    """
    print_cases(library.cases(**options), mentions, format)


@click.command()
@_summary_options
@click.option("--omissions", is_flag=True, help="Summarise the safeguards that were missing.")
@click.option("--roots", is_flag=True, help="Summarise the root causes alone.")
@_walk_options(depth=4)
@_common_options
def why(library: Library, **options: Any) -> None:
    """Show the causal chains that end at an event, or its recurring causes.

    \b
      causegraph why "the town flooded"
      causegraph why "a worker fell" --summary --exclude forklift
      causegraph why --summary --omissions
      causegraph why "the town flooded" --output floods.svg
    """
    _answer(library, "why", **options)


@click.command()
@_summary_options
@_walk_options(depth=4)
@_common_options
def effects(library: Library, **options: Any) -> None:
    """Show the causal chains that start at an event, or its recurring effects.

    \b
      causegraph effects "the certificate expired"
    """
    _answer(library, "effects", **options)


@click.command()
@_summary_options
@_common_options
def stops(library: Library, **options: Any) -> None:
    """Show what ended or prevented an event, failed to, or was proposed.

    \b
      causegraph stops "the fire"
    """
    _answer(library, "stops", **options)


@click.command()
@click.argument("source", metavar="FROM")
@click.argument("target", metavar="TO")
@click.option("--across", is_flag=True, help="Let a chain hop between documents.")
@top_option(10)
@_walk_options(depth=6)
@_common_options
def chains(library: Library, source: str, target: str, format: str, **options: Any) -> None:
    """Show the causal chains from one event to another.

    \b
      causegraph chains "rain" "the town flooded"
    """
    print_chains(library.chains(source, target, **options), format)


@click.command()
@_common_options
def conflicts(library: Library, format: str, **options: Any) -> None:
    """Show the pairs that one document joins by ENABLES and another by BLOCKS.

    \b
      causegraph conflicts
    """
    if not (rows := library.conflicts(**options)):
        kept = "" if options["only"] == Filter() else " that the filters keep"
        notice(EMPTY if library.is_empty() else f"No two documents{kept} disagree on a link.")
    if format != "table":
        print_rows(rows, format)
        return
    for number, row in enumerate(rows, 1):
        heading(f"{number}. {row['cause']} -> {row['effect']}")
        for each in row["enables"][:_SOURCES_SHOWN] + row["blocks"][:_SOURCES_SHOWN]:
            indented(f"{each['relation']}, in {each['document']}")
            indented(quote_text(" ".join(each["quotes"]), each["pages"] or []), 5)


COMMANDS = [cases, why, effects, chains, stops, conflicts]
