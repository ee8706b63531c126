"""Time the whole `ingest` of a 30-page PDF and of a 300-page one, made from the examples."""

import textwrap
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from fpdf import FPDF

from benchmarks.harness import EXAMPLES, Figure, causegraph, new_library

_LINES = 25  # To a page: about 330 words.


def write_pdf(path: Path, pages: int) -> None:
    examples = sorted(EXAMPLES.glob("*.txt"))
    lines = cycle(textwrap.wrap(" ".join(each.read_text("utf-8") for each in examples), 85))
    book = FPDF()
    book.set_font("helvetica", size=11)
    for number in range(1, pages + 1):
        book.add_page()
        for line in ["Annual review of incidents", *islice(lines, _LINES), f"Page {number}"]:
            book.cell(text=line.encode("latin-1", "replace").decode("latin-1"))
            book.ln(8)
    book.output(str(path))


def measure(folder: Path) -> Iterator[Figure]:
    with new_library(folder / "long") as library:
        for pages in 30, 300:
            write_pdf(path := folder / f"{pages}.pdf", pages)
            seconds, memory, _ = causegraph(library.server.home, "ingest", path)
            graph = library.show(str(path))
            last = max(page for edge in graph.edges for page in graph.pages(edge.evidence))
            yield Figure(f"{pages} pages, in {memory:.1f} GB, last link on page {last}", seconds)
