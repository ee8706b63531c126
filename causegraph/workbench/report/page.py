"""Put a report's data, style and scripts together as one HTML file."""

from pathlib import Path

from causegraph.cypher.connection import Row
from causegraph.records.bow_ties import FEW_CASES
from causegraph.workbench.pictures.diagram import INKS, LOOKS
from causegraph.workbench.templates import render

_SCRIPTS = "elements", "drawing", "reader", "document", "cases", "counts", "library", "routes"


def page(title: str, documents: list[Row], library: Row | None = None) -> str:
    """Users' text reaches the page as JSON alone, and the scripts only ever set it as text."""
    here, looks = Path(__file__).parent, {part: look._asdict() for part, look in LOOKS.items()}
    data = {"title": title, "looks": looks, "inks": INKS, "fewCases": FEW_CASES}
    return render(
        "report/page.html",
        title=title,
        data=data | {"documents": documents, "library": library},
        css=(here / "page.css").read_text("utf-8"),
        scripts=[(here / f"{name}.js").read_text("utf-8") for name in _SCRIPTS],
    )
