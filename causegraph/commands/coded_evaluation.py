"""Commands that measure cases and summaries against documents that people have coded."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from causegraph.commands.options import EXISTING_FILE, half_option
from causegraph.commands.printing.output import format_option, print_rows
from causegraph.library import Library
from causegraph.loader.codebook import read_codebook
from causegraph.records.graph import Document


@contextmanager
def _temporary_library(documents: Sequence[Document]) -> Iterator[Library]:
    with TemporaryDirectory(prefix="causegraph-") as home, Library(home) as library:
        try:
            library.ingest(documents)
            yield library
        finally:
            library.stop()


@click.command()
@click.argument("coded", type=EXISTING_FILE)
@click.argument("questions", type=EXISTING_FILE)
@half_option
@format_option
def cases(coded: Path, questions: Path, half: str, format: str) -> None:
    """Score `cases`, beside a regex, on JSON lines with an id, a text and a list of codes.

    QUESTIONS is TOML, with a table for each code: its `wordings` and its `regex`.

    \b
      causegraph evaluate cases osha.jsonl labels/osha-questions.toml --half test
    """
    from causegraph.evaluation.coded import read_coded, read_questions, score_cases

    (documents, carriers), asked = read_coded(coded, half), read_questions(questions)
    with _temporary_library(documents) as library:
        rows = score_cases(
            documents, carriers, asked, lambda text: [c.id for c in library.cases(text).cases]
        )
    print_rows(rows, format)


@click.command()
@click.argument("coded", type=EXISTING_FILE)
@click.option("--codebook", type=EXISTING_FILE, help="Score its kinds, whose ids are the codes.")
@half_option
@format_option
def causes(coded: Path, codebook: Path | None, half: str, format: str) -> None:
    """Score the library's top 40 causes, beside NMF's topics, against coded documents.

    \b
      causegraph evaluate causes ntsb-airline.jsonl
    """
    from causegraph.evaluation.coded import ROWS, read_coded, score_causes, score_codebook

    documents, carriers = read_coded(coded, half)
    codes = [kind.id for kind in read_codebook(codebook)] if codebook else []
    with _temporary_library(documents) as library:
        summary = library.summary(top=sys.maxsize if codebook else ROWS, codebook=codebook)
    if codebook:
        print_rows(score_codebook(carriers, codes, summary), format)
    else:
        print_rows(score_causes(documents, carriers, summary), format)


CODED_EVALUATIONS = [cases, causes]
