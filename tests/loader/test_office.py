"""Office files, mails and zip files."""

import io
import zipfile
from datetime import date
from email.message import EmailMessage

import docx
import pptx
import pytest
import xlwt
from docx.oxml import parse_xml
from helpers import documents, read

from causegraph.loader import packed
from causegraph.loader.files import read_documents

KILN = "The kiln cracked because the thermostat stuck."
TANK = "The tank overflowed because the valve jammed."
WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def word_paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def test_docx_has_its_controls_and_each_text_box_once_and_nothing_struck(tmp_path):
    report = docx.Document()
    report.add_heading("Root cause", 2)
    paragraph = report.add_paragraph()
    paragraph.add_run("Rats did it. ").font.strike = True
    paragraph.add_run("It was ")
    box = f"<w:txbxContent>{word_paragraph(TANK)}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    paragraph._p.append(
        parse_xml(f"<w:r {WORD}><mc:AlternateContent>{both}</mc:AlternateContent></w:r>")
    )
    paragraph.add_run("a hot night.")
    for text, properties in ("Click to type.", "<w:showingPlcHdr/>"), (KILN, ""):
        content = f"<w:sdtContent>{word_paragraph(text)}</w:sdtContent>"
        paragraph._p.addnext(
            parse_xml(f"<w:sdt {WORD}><w:sdtPr>{properties}</w:sdtPr>{content}</w:sdt>")
        )
    report.save(path := tmp_path / "a.docx")
    with zipfile.ZipFile(path, "a") as archive:
        note = f"<w:footnote>{word_paragraph('Twice.')}</w:footnote>"
        archive.writestr("word/footnotes.xml", f"<w:footnotes {WORD}>{note}</w:footnotes>")
    [found] = documents(path)
    assert found.text == f"Root cause\n\nIt was a hot night.\n\n{TANK}\n\n{KILN}\n\nTwice."
    assert [(each.of(found.text), each.level) for each in found.headings] == [("Root cause", 2)]


def test_odt(tmp_path):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "text", "style", "table"))
    content = f"""<office:document-content {spaces}><office:automatic-styles>
        <style:style style:name="T1"><style:text-properties style:text-line-through-style="solid"/>
        </style:style></office:automatic-styles><office:body><office:text>
        <text:h text:outline-level="1">Kiln</text:h>
        <text:p><text:span text:style-name="T1">Rats.</text:span>It was<text:s/>hot<text:note
        ><text:note-citation>1</text:note-citation><text:note-body><text:p>Very.</text:p
        ></text:note-body></text:note> inside.</text:p>
        <table:table><table:table-row><table:table-cell><text:p>Why</text:p></table:table-cell>
        <table:table-cell><text:p>{KILN}</text:p></table:table-cell></table:table-row></table:table>
        </office:text></office:body></office:document-content>"""
    [found] = documents(tmp_path / "a.odt", zipped({"content.xml": content}))
    assert found.text == f"Kiln\n\nIt was hot inside.\n\nVery.\n\nWhy | {KILN}"
    assert found.title == "Kiln"


def test_each_slide_is_a_page_with_its_notes(tmp_path):
    deck = pptx.Presentation()
    for title, text in ("Kiln", KILN), ("Tank", TANK):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
    struck = slide.placeholders[1].text_frame.add_paragraph().add_run()
    struck.text = "Rats did it."
    struck.font._element.set("strike", "sngStrike")
    slide.notes_slide.notes_text_frame.text = "It had rusted."
    deck.save(path := tmp_path / "a.pptx")
    [found] = documents(path)
    assert found.text == f"Kiln\n\n{KILN}\n\nTank\n\n{TANK}\n\nIt had rusted."
    assert found.pages(found.headings) == [1, 2]


def test_xls(tmp_path):
    sheet = (book := xlwt.Workbook()).add_sheet("All")
    for row, cells in enumerate([["id", "date", "text"], [7, date(2024, 3, 31), KILN]]):
        for column, cell in enumerate(cells):
            is_date = isinstance(cell, date)
            sheet.write(row, column, cell, xlwt.easyxf(num_format_str="D-M-YY" if is_date else "0"))
    book.save(path := tmp_path / "a.xls")
    assert [(d.id, d.date, d.text) for d in documents(path)] == [("7", "2024-03-31", KILN)]


@pytest.mark.parametrize("has_html", [False, True])
def test_a_mail_gives_its_body_and_its_attachments(tmp_path, has_html):
    mail = EmailMessage()
    mail["Subject"], mail["Date"] = "The café's kiln", "Sun, 31 Mar 2024 23:30:00 -0800"
    mail.set_content(f"Café: {KILN}", charset="latin-1", cte="quoted-printable")
    if has_html:
        mail.add_alternative(f"<p>Caf&eacute;: <s>Rats.</s>{KILN}</p>", subtype="html")
    mail.add_attachment(TANK.encode(), "application", "octet-stream", filename="tank.txt")
    body, attached = documents(path := tmp_path / "a.eml", bytes(mail))
    assert (body.title, body.text) == ("The café's kiln", f"Café: {KILN}")
    assert (body.date, body.date_source) == ("2024-03-31", "mail header")
    assert (attached.id, attached.text) == (f"{path}/tank.txt", TANK)


def test_characters_that_a_reader_cannot_see_are_dropped(tmp_path):
    typed = "The\xa0kiln cra\u200bcked because the thermo\xadstat stuck."
    (word := docx.Document()).add_paragraph(typed)
    word.save(tmp_path / "a.docx")
    (tmp_path / "a.eml").write_text(f"Subject: Kiln\n\n\x1b[32m{typed}\0", "utf-8")
    (tmp_path / "a.html").write_bytes(f"<p>{typed}</p>".encode("ascii", "xmlcharrefreplace"))
    (tmp_path / "a.txt").write_text(typed.replace("\xad", "\xad\n"), "utf-8")
    assert [each.text for each in documents(tmp_path)] == [KILN] * 4


def test_a_zip_file_is_read_as_a_folder(tmp_path):
    files = {
        "2024-03-31 kiln.txt": KILN,
        "bad.docx": "no",
        "more/rows.csv": f"text\n{TANK}\n",
        "inner.zip": zipped({"a.txt": KILN}),
        "__MACOSX/._kiln.txt": "\0",
    }
    (path := tmp_path / "all.zip").write_bytes(zipped(files))
    (kiln, tank), (passed, failure) = read(read_documents, path)
    assert (kiln.id, kiln.date) == (f"{path}/2024-03-31 kiln.txt", "2024-03-31")
    assert (tank.id, tank.text) == (f"{path}/more/rows.csv#1", TANK)
    assert "1 other files (.zip)" in passed and "all.zip/bad.docx: not a DOCX" in failure
    assert list(tmp_path.iterdir()) == [path]


def test_a_zip_file_past_a_limit_is_refused_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(packed, "PACKED_FILES", 1)
    (path := tmp_path / "all.zip").write_bytes(zipped({"a.txt": KILN, "b.txt": TANK}))
    found, [failure] = read(read_documents, path)
    assert not found and "holds 2 files" in failure


def test_two_zip_files_stay_apart_and_each_can_move_or_go(library, extractor, tmp_path):
    first, second = tmp_path / "a.zip", tmp_path / "b.zip"
    for path in first, second:
        path.write_bytes(zipped({"kiln.txt": KILN, "tank.txt": TANK}))
        assert library.ingest(path, extractor=extractor).added == 2
    assert library.ingest(first.rename(tmp_path / "c.zip"), extractor=extractor).moved == 2
    assert library.delete(str(second)) == [f"{second}/kiln.txt", f"{second}/tank.txt"]
    assert len(library.list()) == 2
