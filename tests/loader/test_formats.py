"""Files as people have them give the documents that a clean file gives."""

import json
import textwrap
import zipfile
from datetime import datetime

import docx
import pytest
from fpdf import FPDF
from helpers import documents, read
from openpyxl import Workbook

from causegraph.errors import InputError
from causegraph.loader import packed, text
from causegraph.loader.files import read_documents

KILN = (
    "The café's kiln cracked because the thermostat stuck at its highest setting overnight. "
    "Nobody had inspected the thermostat since the autumn, and the alarm was switched off."
)
TANK = "The tank overflowed because the valve jammed, and the yard was closed for the whole day."
ROWS = [["A1", "Kiln", "2024-03-31", KILN, "north"], ["A2", "Tank", "2024-04-01", TANK, "south"]]
HEADER = ["id", "title", "date", "narrative", "site"]


def as_csv(rows, delimiter=","):
    return "".join(delimiter.join(f'"{cell}"' for cell in row) + "\n" for row in rows)


def gist(found):
    return [[d.id, d.title, d.date, d.text, *d.metadata.values()] for d in found]


@pytest.mark.parametrize(
    "content",
    [
        KILN.encode("utf-16"),
        KILN.encode("utf-8-sig"),
        KILN.encode("cp1252"),
        "\x1b[31m" + KILN.replace(" ", "\xa0") + "\x1b[0m\0",
        textwrap.fill(KILN, 50).replace("\n", "\r\n"),
        KILN.replace("thermostat stuck", "thermo-\nstat stuck"),
    ],
)
def test_a_text_file_in_any_usual_form(tmp_path, content):
    assert documents(tmp_path / "Rapport é 1.TXT", content)[0].text == KILN


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", as_csv([HEADER, *ROWS])),
        ("a.CSV", as_csv([HEADER, *ROWS], ";").replace("\n", "\r\n").encode("cp1252")),
        ("a.tsv", as_csv([HEADER, *ROWS], "\t").encode("utf-16")),
        ("a.csv", "sep=;\n" + as_csv([HEADER, *ROWS], ";")),
        ("a.csv", "Incidents of 2024\n\n" + as_csv([HEADER, ROWS[0], [""] * 5, ROWS[1]])),
        ("a.csv", as_csv([["Case", "Case", "Time", "Report", "Place"], HEADER, *ROWS])),
        ("a.csv", as_csv([[f" {name.upper()} " for name in HEADER], *ROWS])),
        ("a.json", json.dumps({"results": [dict(zip(HEADER, r, strict=True)) for r in ROWS]})),
    ],
)
def test_a_table_in_any_usual_form(tmp_path, name, content):
    assert gist(documents(tmp_path / name, content)) == ROWS


def test_json_lines_in_utf16_with_another_text_key(tmp_path):
    lines = "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS)
    assert gist(documents(tmp_path / "a.jsonl", lines.encode("utf-16"), text=["Narrative"])) == ROWS


def test_every_sheet_of_a_workbook_that_has_text(tmp_path):
    book = Workbook()
    book.active.append(HEADER)
    book.active.append([7, "Kiln", datetime(2024, 3, 31), KILN, "north"])
    book.create_sheet("Notes").append(["Exported on Monday"])
    more = book.create_sheet("More")
    more.append(["text"])
    more.append([TANK])
    book.save(path := tmp_path / "a.xlsx")
    assert gist(documents(path)) == [["7", *ROWS[0][1:]], [f"{path}#More!1", None, None, TANK]]


def test_a_bad_row_is_an_error_and_not_a_reason_to_pass_over_its_sheet(tmp_path):
    book = Workbook()
    foreign = "El horno se agrietó porque el termostato se quedó atascado durante toda la noche."
    for sheet, texts in (book.active, [foreign, KILN]), (book.create_sheet("More"), [TANK]):
        for cell in "text", *texts:
            sheet.append([cell])
    book.save(path := tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="row 2: not English"):
        documents(path)
    found, [failure] = read(read_documents, path)
    assert [each.text for each in found] == [KILN, TANK]
    assert failure.startswith(f"{path}, row 2: not English")


@pytest.mark.slow
def test_the_text_column_is_named_or_asked_for(tmp_path, cli):
    path = tmp_path / "a.csv"
    path.write_text(as_csv([["story", "answer"], [TANK, TANK[::-1]]]))
    assert "--text-column one of: story, answer" in cli("extract", path).stderr
    assert "one of: story, answer" in cli("extract", path, "--text-column", "x").stderr
    assert json.loads(cli("extract", path, "--text-column", "STORY").stdout)["text"] == TANK
    path.write_text(as_csv([HEADER, *ROWS]))
    assert 'the column "narrative"' in cli("extract", path).stderr


def test_rows_with_one_id_and_other_text_are_not_merged(library, extractor, tmp_path):
    (path := tmp_path / "a.csv").write_text(as_csv([["id", "text"], [1, KILN], [1, TANK]]))
    report = library.ingest(path, extractor=extractor)
    assert report.added == 1 and "already used" in report.failures[0]


def test_an_ambiguous_date_is_not_guessed(tmp_path, caplog, monkeypatch):
    def dates(*cells, **columns):
        content = as_csv([["date", "text"], *([cell, TANK] for cell in cells)])
        return [each.date for each in documents(tmp_path / "a.csv", content, **columns)]

    assert dates("01/02/2024") == [None] and "`Columns.date_order`" in caplog.text
    assert dates("01/02/2024", date_order="mdy") == ["2024-01-02"]
    assert dates("01.02.2024", "31.01.2024") == ["2024-02-01", "2024-01-31"]
    assert dates("45382") == ["2024-03-31"]
    assert dates("201903", "4 May 2020", "May 2020") == ["2019-03", "2020-05-04", "2020-05"]


def pdf(path, *pages):
    book = FPDF()
    book.set_font("helvetica")
    for number, lines in enumerate(pages, 1):
        book.add_page()
        for line in ["Works Safety Bulletin", *lines, f"Page {number} of 3"] if lines else []:
            book.cell(text=line, new_x="LMARGIN", new_y="NEXT")
    book.output(path)
    return path


@pytest.mark.slow
def test_a_pdf_loses_its_heads_and_breaks_and_its_quotes_have_pages(library, cli, tmp_path):
    lines = textwrap.wrap(KILN, 50)
    tank = ["The tank overflowed because the valve jam-", "med, and the yard was closed for the"]
    path = pdf(tmp_path / "a.pdf", lines[:3], lines[3:], [*tank, "whole day."])
    [document] = documents(path)
    assert document.text.split() == f"{KILN} {TANK}".split() and KILN in document.text
    library.ingest(path)
    assert library.why("the tank overflowed")[0].links[-1].pages == [3]
    assert "(p. 1)" in cli("why", "the kiln cracked").stdout


def test_docx_html_and_markdown_give_their_prose(tmp_path):
    report = docx.Document()
    report.add_heading("Kiln")
    report.add_paragraph(KILN)
    report.add_table(1, 1).cell(0, 0).text = TANK
    report.save(tmp_path / "a.docx")
    (tmp_path / "b.html").write_text(
        f"""<html><body><nav><a href="/">Home</a></nav><article><h1>Kiln</h1>
        <p>{KILN}<sup><a href="#n1">[1]</a></sup></p><p>{TANK}</p></article>
        <script>track()</script><footer>Cookies</footer></body></html>"""
    )
    log = "2024-03-31 02:00:01 ERROR probe timed out"
    (tmp_path / "c.md").write_text(f"---\ntags: x\n---\n# Kiln\n\n{KILN}\n\n{log}\n\n{TANK}")
    expected = "Kiln", f"Kiln\n\n{KILN}\n\n{TANK}"
    assert [(each.title, each.text) for each in documents(tmp_path)] == [expected] * 3


def test_what_cannot_be_read_is_named_for_what_it_is(tmp_path):
    german = "Der Ofen ist gerissen, weil der Thermostat über Nacht auf der höchsten Stufe klemmte."
    pdf(tmp_path / "no text.pdf", [])
    contents = {
        "English.txt": german.encode(),
        "binary.csv": bytes(range(256)),
        "damaged.docx": b"PK",
        "damaged.pdf": b"%PDF-1.4",
        "empty.xlsx": b"",
        "nested.json": b"[" * 99 + b"]" * 99,
        "quotation.csv": b'text\n"The kiln cracked.\nThe tank overflowed.\n',
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    found, failures = read(read_documents, tmp_path)
    assert not found and len(failures) == 8
    for path, failure in zip(sorted(tmp_path.iterdir()), failures, strict=True):
        assert path.stem in failure.removeprefix(str(path))


def test_a_file_past_a_limit_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(packed, "UNPACKED_BYTES", 1000)
    monkeypatch.setattr(text, "DOCUMENT_CHARACTERS", 100)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sheet.xml", " " * 2000)
    (tmp_path / "b.txt").write_text(KILN)
    _, (large, long) = read(read_documents, tmp_path)
    assert "unpacks to 2,000 bytes" in large and "may have 100; split it" in long
