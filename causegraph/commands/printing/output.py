"""Print rows as a table, JSON or CSV. Users' text stays text in each."""

import csv
import json
import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from causegraph.commands.flags import with_flags
from causegraph.records.graph import Graph
from causegraph.records.schema import Schema

format_option = click.option(
    "--format",
    type=click.Choice(["table", "json", "csv"]),
    default="table",
    show_default=True,
    help="How to print the result.",
)

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PIPED_WIDTH = 200
_errors = Console(stderr=True)


def _escaped(text: str) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def inert(text: str) -> str:
    """One line with nothing in it that a terminal would obey."""
    return _escaped(" ".join(text.split()))


def error_console() -> Console:
    return _errors


def console() -> Console:
    return Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)


def notice(message: str) -> None:
    _errors.print(Text(inert(with_flags(message))), soft_wrap=True)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())


def show_notices() -> None:
    log = logging.getLogger("causegraph")
    log.handlers, log.propagate = [_Notices()], False
    log.setLevel(logging.INFO)
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # Its faults are raised too.


@contextmanager
def counting(verb: str) -> Iterator[Callable[[int, int], None]]:
    """Show how far a long job is, to whoever is watching."""
    with _errors.status("Reading") as status:
        yield lambda done, of: status.update(f"{verb} {done} of {of}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def heading(text: str) -> None:
    console().print(Text(inert(text), "cyan"), soft_wrap=True)


def indented(text: Text | str, depth: int = 3) -> None:
    console().print(Padding.indent(Text(inert(text)) if isinstance(text, str) else text, depth))


def quote_text(quote: str, pages: Sequence[int] = ()) -> Text:
    where = f" (p. {', '.join(map(str, dict.fromkeys(pages)))})" if pages else ""
    return Text(f'"{inert(quote)}"{where}', "italic dim")


def _cell(value: Any) -> str:
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def _spreadsheet_cell(value: Any) -> str:
    text = _escaped(_cell(value))
    is_formula = isinstance(value, str) and text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text


def print_csv(rows: Iterable[dict[str, Any]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for number, row in enumerate(rows):
        if not number:
            writer.writerow(map(_spreadsheet_cell, row))
        writer.writerow(map(_spreadsheet_cell, row.values()))


def print_rows(rows: Sequence[dict[str, Any]], format: str) -> None:
    if format == "json":
        click.echo(json.dumps(rows, indent=1))
    elif format == "csv":
        print_csv(rows)
    elif rows:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for name in rows[0]:
            table.add_column(Text(inert(name)), overflow="fold")
        for row in rows:
            table.add_row(*(Text(inert(_cell(value))) for value in row.values()))
        console().print(table)


def print_for_spreadsheet(rows: Sequence[dict[str, Any]], format: str) -> None:
    """Excel reads CSV as UTF-8 only after a byte-order mark. Plain ASCII needs none."""
    if format == "csv" and not all(_cell(c).isascii() for row in rows for c in row.values()):
        sys.stdout.write("\ufeff")
    print_rows(rows, format)


def print_graph_file(graphs: Iterable[Graph | Schema]) -> None:
    for graph in graphs:
        click.echo(graph.to_json())
