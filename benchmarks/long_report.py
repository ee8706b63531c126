"""Time the whole `ingest` of a 30-page PDF and of a 300-page one, made from the examples.

python benchmarks/long_report.py FOLDER
"""

import sys
import textwrap
from itertools import cycle, islice
from pathlib import Path

from discovery import measure
from fpdf import FPDF

from causegraph import Library

_LINES = 25  # To a page: about 330 words.


def write_pdf(path: Path, pages: int) -> None:
    examples = sorted((Path(__file__).parent.parent / "examples").glob("*.txt"))
    lines = cycle(textwrap.wrap(" ".join(each.read_text("utf-8") for each in examples), 85))
    book = FPDF()
    book.set_font("helvetica", size=11)
    for number in range(1, pages + 1):
        book.add_page()
        for line in ["Annual review of incidents", *islice(lines, _LINES), f"Page {number}"]:
            book.cell(text=line.encode("latin-1", "replace").decode("latin-1"))
            book.ln(8)
    book.output(str(path))


def main(home: str) -> None:
    with Library(home) as library:
        library.schemas()  # Starts and stocks it, which is not timed.
        for pages in 30, 300:
            write_pdf(path := Path(home, f"{pages}.pdf"), pages)
            seconds, memory = measure(home, ["ingest", str(path)])
            graph = library.show(str(path))
            last = max(page for edge in graph.edges for page in graph.pages(edge.evidence))
            print(f"{pages} pages: {seconds:.0f} s, {memory:.1f} GB, last link on page {last}")
        library.server.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
