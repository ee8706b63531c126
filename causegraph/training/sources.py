"""The public texts that the project's offset labels point into.

Each reader takes the data folder and returns ``{document id: text}``. Labels count offsets in these
texts with white space collapsed, so a reader's output must never change.
"""

import csv
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from pypdf import PdfReader

from causegraph.loader.corpora.eventstoryline import read_eventstoryline
from causegraph.loader.corpora.tokens import join_tokens

Texts = dict[str, str]


def _rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def _json_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _untokenised(text: str) -> str:
    return join_tokens(text.split())[0]


def _osha(data: Path) -> Texts:
    header, *rows = load_workbook(data / "documents/osha/tagged1000.xlsx").worksheets[0].values
    id_column, text_column = header.index("id"), header.index("Summary2")
    return {str(row[id_column]): str(row[text_column]) for row in rows}


def _asrs(data: Path) -> Texts:
    _, header, *rows = _rows(data / "documents/asrs/ASRS_DBOnline_Report.csv")
    prose = [at for at, name in enumerate(header) if name in ("Narrative", "Callback", "Synopsis")]
    return {row[0]: " ".join(row[at] for at in prose) for row in rows if any(row)}


def _wikinews(data: Path) -> Texts:
    _, *rows = _rows(data / "documents/wikinews/wikinews_2019.csv")
    return {f"2019-{number}": row[3] for number, row in enumerate(rows)}


def _ntsb(data: Path) -> Texts:
    return {
        path.stem: " ".join(page.extract_text() for page in PdfReader(path).pages)
        for path in sorted((data / "documents/ntsb").glob("*.pdf"))
    }


def _maven(data: Path) -> Texts:
    articles = _json_lines(data / "maven-ere/train.jsonl")
    return {article["id"][:8]: _untokenised(" ".join(article["sentences"])) for article in articles}


def _meci(data: Path) -> Texts:
    return {
        path.name.removesuffix(".ann.tsvx"): _untokenised(
            path.read_text("utf-8").split("\n")[0].removeprefix("Text")
        )
        for path in sorted((data / "meci/train").glob("*.tsvx"))
    }


def _fcr(data: Path) -> Texts:
    records = json.loads((data / "fcr/event_dataset_dev.json").read_text("utf-8"))
    return {str(record["tid"]): record["info"] for record in records}


def _faro(data: Path) -> Texts:
    _, *rows = _rows(data / "faro/causalsense_original_all.csv")
    return {str(number): row[0] for number, row in enumerate(rows)}


def _because(data: Path) -> Texts:
    return {path.stem: path.read_text("utf-8") for path in sorted(data.glob("because/*/*.txt"))}


def _torquestra(data: Path) -> Texts:
    records = json.loads((data / "torquestra/torquestra-train.json").read_text("utf-8"))
    return {str(number): record["text"] for number, record in enumerate(records)}


def _eventstoryline(data: Path) -> Texts:
    return {article.id: article.text for article in read_eventstoryline(data / "eventstoryline")}


READERS: dict[str, Callable[[Path], Texts]] = {
    "osha": _osha,
    "asrs": _asrs,
    "wikinews": _wikinews,
    "ntsb": _ntsb,
    "maven": _maven,
    "meci": _meci,
    "fcr": _fcr,
    "faro": _faro,
    "because": _because,
    "torquestra": _torquestra,
    "eventstoryline": _eventstoryline,
}


def read_source(name: str, data: Path) -> Texts:
    """The documents of one source, as the labels count them."""
    return {key: " ".join(text.split()) for key, text in READERS[name](data).items()}
