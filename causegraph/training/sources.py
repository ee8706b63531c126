"""The public texts that the project's offset labels point into.

Each reader takes the data folder and returns ``{document id: text}``. Labels count offsets in these
texts, so a reader's output must never change.
"""

import csv
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from pypdf import PdfReader

from causegraph.loader.corpora.eventstoryline import read_eventstoryline
from causegraph.loader.corpora.tokens import join_tokens

Texts = dict[str, str]

POSTMORTEMS = "documents/postmortems-2"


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


def _pdfs(folder: str, data: Path) -> Texts:
    return {
        path.stem: " ".join(page.extract_text() for page in PdfReader(path).pages)
        for path in sorted((data / "documents" / folder).glob("*.pdf"))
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


def _postmortems(name: str, data: Path) -> Texts:
    return {each["id"]: each["text"] for each in _json_lines(data / POSTMORTEMS / f"{name}.jsonl")}


def _markdown(data: Path) -> Texts:
    folder = data / POSTMORTEMS
    return {
        path.relative_to(folder).as_posix(): path.read_text("utf-8")
        for path in sorted(folder.rglob("*.md"))
    }


def _column(file: str, key: str, text: str, data: Path) -> Texts:
    header, *rows = _rows(data / "documents" / file)
    return {row[header.index(key)]: row[header.index(text)] for row in rows}


def _msha(data: Path) -> Texts:
    workbook = load_workbook(data / "documents/msha/msha.xlsx", read_only=True)
    header, *rows = workbook.worksheets[0].values
    return {str(number): str(row[header.index("NARRATIVE")]) for number, row in enumerate(rows)}


_AS_WRITTEN: dict[str, Callable[[Path], Texts]] = {
    **{name: partial(_postmortems, name) for name in ("wikimedia", "github", "cloud")},
    "markdown": _markdown,
    "safecom": partial(_column, "safecom/SAFECOM_UAS_fire_data.csv", "Tracking #", "Narrative"),
    "faa": partial(_column, "faa/Maintenance_Text_data_nona.csv", "c5", "c119"),
    "msha": _msha,
}
_WITH_SPACE_COLLAPSED: dict[str, Callable[[Path], Texts]] = {
    "osha": _osha,
    "asrs": _asrs,
    "wikinews": _wikinews,
    "ntsb": partial(_pdfs, "ntsb"),
    "investigations": partial(_pdfs, "investigations"),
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
    if name in _AS_WRITTEN:
        return _AS_WRITTEN[name](data)
    return {key: " ".join(text.split()) for key, text in _WITH_SPACE_COLLAPSED[name](data).items()}
