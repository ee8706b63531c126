"""Each faulty PDF gives the text that its clean twin would, or a message that names the cause."""

import contextlib
import io
import socket
import textwrap

import pypdf
import pypdfium2
import pytest
from fpdf import FPDF
from fpdf.enums import AccessPermission, EncryptionMethod, TextMode
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pypdf.generic import DictionaryObject, NameObject, RectangleObject, TextStringObject

from causegraph.errors import InputError
from causegraph.loader import pdf
from causegraph.loader.prose import Prose, assemble

PUMP = (
    "The cooling pump at the dairy stopped on Monday night because a bearing had seized. The loss "
    "of cooling caused the milk in the second tank to spoil, and the whole batch was thrown away."
)
VAN = (
    "A delivery van skidded in the yard because ice had formed on the ramp. The skid broke a gas "
    "pipe beside the wall, and the leak forced the staff to leave the building for three hours."
)
KILN = (
    "The kiln cracked after the burner stuck open during the night shift. Hot gas then escaped "
    "into the hall, where it melted the cables that feed the fans, and so the line was stopped."
)


class Sheet(FPDF):
    """An A4 page, measured in points from its top left corner."""

    def __init__(self):
        super().__init__(unit="pt")
        self.core_fonts_encoding = "windows-1252"
        self.add_page()

    def put(self, x, y, *lines, size=11, style="", pitch=14):
        self.set_font("helvetica", style, size)
        for n, line in enumerate(lines):
            self.text(x, y + n * pitch, line)
        return x + self.get_string_width(lines[-1])

    def prose(self, y, text, x=60, width=85, **options):
        self.put(x, y, *textwrap.wrap(text, width), **options)
        return self

    def picture(self, image=None):
        self.image(image or Image.linear_gradient("L"), 0, 0, self.w, self.h)
        return self

    def data(self):
        return bytes(self.output())


def read(sheet):
    return pdf.read(sheet if isinstance(sheet, bytes) else sheet.data(), "a.pdf")


def texts(sheet):
    return [block.text for block in read(sheet).blocks if block.text]


def scan_of(sheet):
    return pypdfium2.PdfDocument(sheet.data())[0].render(scale=2).to_pil().convert("L")


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setattr(pdf.ocr, "engine", lambda: None)


@pytest.mark.parametrize("columns", [[PUMP, VAN], [PUMP, VAN, KILN]])
def test_columns_drawn_row_by_row_are_read_one_by_one(columns):
    sheet = Sheet()
    sheet.put(60, 70, "Three mishaps", size=20, style="B")
    sheet.prose(100, KILN)
    wrapped = [textwrap.wrap(text, 84 // len(columns)) for text in columns]
    for row in range(9):
        for n, lines in enumerate(wrapped):
            sheet.put(60 + n * 490 / len(columns), 160 + 14 * row, *lines[row : row + 1] or [""])
    sheet.put(60, 310, "Outcome", style="B")
    sheet.prose(326, PUMP)
    assert texts(sheet) == ["Three mishaps", KILN, *columns, "Outcome", PUMP]


def test_a_sentence_runs_on_into_the_next_column():
    sheet, lines = Sheet(), textwrap.wrap(f"{PUMP} {VAN}", 40)
    sheet.put(60, 100, *lines[:6])
    sheet.put(310, 100, *lines[6:])
    assert texts(sheet) == [f"{PUMP} {VAN}"]


@pytest.mark.parametrize("width", [110, 160, 300])
def test_justified_text_has_no_cells(width):
    sheet = Sheet()
    sheet.set_font("times", size=11)
    sheet.set_y(100)
    sheet.multi_cell(width, 14, f"{PUMP} {VAN} {KILN}", align="J")
    assert texts(sheet) == [f"{PUMP} {VAN} {KILN}"]


@pytest.mark.parametrize("v_align", ["TOP", "MIDDLE"])
@pytest.mark.parametrize("padding", [0, 4])
@pytest.mark.parametrize(
    "rows",
    [
        [("Time", "Event"), ("09:10", PUMP), ("09:40", VAN), ("11:05", "All was well")],
        [("Cause", PUMP), ("What happened next in the yard", VAN), ("Result", KILN)],
        [(PUMP, "Replace the bearing."), ("The van skidded.", VAN), (KILN, PUMP[:83])],
        [("Part", "Hours", "State"), ("Pump", "1200", "Worn"), ("Fan", "300", "Good")],
    ],
)
def test_a_table_is_read_row_by_row(rows, v_align, padding):
    sheet = Sheet()
    sheet.set_font("helvetica", size=10)
    sheet.set_y(120)
    widths = (1, 4) if len(rows[0][0]) < 9 and len(rows[0]) == 2 else None
    options = {"line_height": 13, "text_align": "LEFT", "padding": padding, "col_widths": widths}
    with sheet.table(rows, v_align=v_align, first_row_as_headings=False, **options):
        pass
    assert texts(sheet) == [" | ".join(row) for row in rows]


@pytest.mark.parametrize("is_raised", [True, False])
def test_a_footnote_follows_the_sentence_that_it_interrupted(is_raised):
    sheet = Sheet()
    end = sheet.put(60, 700, "The crew left on time with a full deck of lorries, but a lashing")
    sheet.put(end, 696, "3", size=7)
    sheet.put(60, 714, "parted in the swell, and a lorry then toppled over because the")
    end = sheet.put(60, 760 - 3 * is_raised, "3 ", size=5 if is_raised else 8)
    sheet.put(end, 760, "A lashing is a strap.", size=8)
    sheet.add_page()
    sheet.put(60, 80, "Bosun had not doubled it.")
    sheet.prose(110, VAN)
    text, _, starts = assemble(read(sheet).blocks)
    assert text == (
        "The crew left on time with a full deck of lorries, but a lashing parted in the swell, and "
        "a lorry then toppled over because the Bosun had not doubled it.\n\n"
        f"A lashing is a strap.\n\n{VAN}"
    )
    assert starts == [0, text.index("Bosun")]


def test_powers_ordinals_and_formulas_keep_their_small_characters():
    sheet, x = Sheet(), 60
    parts = ["On the 1", "st", " day, 5 m", "2", " leaked CO", "2", " at the pump.", "12"]
    for text, rise in zip(parts, [0, 4, 0, 4, 0, -2, 0, 4], strict=True):
        x = sheet.put(x, 200 - rise, text, size=7 if rise else 11)
    assert texts(sheet) == ["On the 1st day, 5 m² leaked CO2 at the pump."]


@pytest.mark.parametrize(("x", "step"), [(30, 1), (30, 5), (540, 1)])
def test_line_numbers_are_left_out(x, step):
    text = f"{PUMP} {VAN} {KILN}"
    sheet = Sheet().prose(100, text, width=36, pitch=24)
    for n in range(step, len(textwrap.wrap(text, 36)) + 1, step):
        sheet.put(x, 76 + 24 * n, str(n))
    assert texts(sheet) == [text]


def test_heads_feet_watermarks_and_contents_are_left_out():
    sheet = Sheet()
    for number, text in enumerate([None, PUMP, None, VAN], 1):
        sheet.put(60, 40, "Works Safety Bulletin", size=9)
        sheet.put(280, 810, f"- {number} -", size=9)
        with sheet.rotation(45, 150, 500):
            sheet.put(150, 500, "DRAFT COPY", size=60)
        if number == 1:
            sheet.put(60, 100, "Contents", size=16)
            sheet.put(60, 130, *(f"{name} {'.' * 60} {n}" for n, name in enumerate("ABC", 2)))
        if text:
            sheet.prose(100, text)
        if number < 4:
            sheet.add_page()
    assert assemble(read(sheet).blocks) == (f"{PUMP}\n\n{VAN}", [], [0, 0, *[len(PUMP) + 2] * 2])


def test_a_printed_web_page_loses_its_navigation():
    sheet = Sheet()
    for y, left, right in (20, "3/4/24, 9:15 AM", "News"), (825, "https://example.org/a", "1/1"):
        sheet.put(25, y, left, size=8)
        sheet.put(540, y, right, size=8)
    sheet.put(60, 60, "Home | News | About us | Contact")
    sheet.put(40, 124, "Products", "Our services", "Careers", "Press room", pitch=19)
    sheet.put(170, 100, "Pump failure", size=20)
    sheet.prose(130, f"{PUMP} {VAN}", x=170, width=70)
    assert texts(sheet) == ["Pump failure", f"{PUMP} {VAN}"]


def test_headings_have_levels_and_items_lose_their_bullets():
    sheet = Sheet()
    sheet.put(60, 80, "Dairy report", size=20)
    sheet.put(60, 110, "1 Events", style="B")
    sheet.prose(124, PUMP)
    sheet.put(60, 180, "1.1 Causes", style="B")
    sheet.put(60, 194, "There were three:", "• a worn seal", "- a late alarm")
    sheet.circle(63, 232, 1.5, "F")
    sheet.put(72, 236, "ice")
    prose = read(sheet)
    assert prose.title == "Dairy report"
    assert [(block.text, block.level, block.is_item) for block in prose.blocks] == [
        ("Dairy report", 1, False),
        ("1 Events", 2, False),
        (PUMP, 0, False),
        ("1.1 Causes", 3, False),
        ("There were three:", 0, False),
        *((text, 0, True) for text in ("a worn seal", "a late alarm", "ice")),
    ]


def test_hyphens_are_mended_across_lines_and_pages():
    sheet = Sheet()
    sheet.put(
        60, 700, "The tank overflowed as the high-level valve jam-", "med, and then the high-"
    )
    sheet.put(60, 728, "level alarm was missed by the only opera-")
    sheet.add_page()
    sheet.put(60, 80, "tor on duty.")
    sheet.add_page()
    text, _, starts = assemble(read(sheet).blocks)
    assert text == (
        "The tank overflowed as the high-level valve jammed, and then the high-level alarm was "
        "missed by the only operator on duty."
    )
    assert starts == [0, text.index("tor on"), len(text)]


@pytest.mark.parametrize("text", [PUMP, PUMP.upper()])
def test_double_spaced_text_is_one_paragraph(text):
    assert texts(Sheet().prose(100, text, width=60, pitch=26)) == [text]


def test_what_only_looks_like_furniture_is_kept():
    sheet = Sheet()
    lines = ["The log is in the folder of reports for the year, which began in", "2004."]
    sheet.put(60, 40, *lines)
    sheet.link(60, 30, 100, 14, "https://example.org/a")
    losses = ["Oil lost ........ 12", "Gas lost ........ 40", "Milk lost ........ 300"]
    sheet.put(60, 100, *losses)
    assert texts(sheet) == [" ".join(lines), *losses]


def test_a_caption_does_not_split_a_sentence():
    sheet, lines = Sheet(), textwrap.wrap(PUMP, 70)
    sheet.put(60, 700, *lines[:2])
    sheet.add_page()
    sheet.put(60, 300, "Figure 2: The bearing")
    sheet.put(60, 340, *lines[2:])
    assert texts(sheet) == [PUMP, "Figure 2: The bearing"]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_is_read(angle):
    sheet = Sheet()
    with sheet.rotation(angle, 300, 400):
        sheet.prose(300, PUMP).prose(370, VAN)
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(sheet.data()))
    writer.pages[0].rotate(angle)
    writer.write(file := io.BytesIO())
    assert texts(file.getvalue()) == [PUMP, VAN]


def test_a_form_keeps_each_value_after_its_label():
    sheet = Sheet()
    sheet.put(60, 100, "Site:")
    sheet.put(60, 140, "What happened:")
    sheet.put(60, 220, "Sign below.")
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(sheet.data()))
    fields = pypdf.generic.ArrayObject()
    for value, box in (VAN, (60, 660, 200, 695)), ("North yard", (100, 737, 300, 755)):
        names = {"/Subtype": "/Widget", "/FT": "/Tx"}
        field = {key: NameObject(name) for key, name in names.items()}
        field |= {"/T": TextStringObject(value[:5]), "/V": TextStringObject(value)}
        field |= {"/Rect": RectangleObject(box)}
        field = DictionaryObject({NameObject(key): each for key, each in field.items()})
        fields.append(writer.add_annotation(0, field).indirect_reference)
    writer.root_object[NameObject("/AcroForm")] = DictionaryObject({NameObject("/Fields"): fields})
    writer.write(file := io.BytesIO())
    assert texts(file.getvalue()) == ["Site: North yard", "What happened:", VAN, "Sign below."]


def test_restrictions_are_no_bar_but_a_password_is():
    def locked(**options):
        sheet = Sheet().prose(100, PUMP)
        sheet.set_encryption("owner", encryption_method=EncryptionMethod.RC4, **options)
        return sheet

    assert texts(locked(permissions=AccessPermission.none())) == [PUMP]
    with pytest.raises(InputError, match="with a password"):
        read(locked(user_password="secret"))


@pytest.mark.parametrize("data", [b"", b"%PDF-1.4", Sheet().prose(100, PUMP).data()[:300]])
def test_a_damaged_file_is_named_so(data):
    with pytest.raises(InputError, match="a damaged PDF"):
        read(data)


def test_a_blank_page_is_no_scan(no_ocr, caplog):
    for sheet in Sheet(), Sheet().picture(Image.new("L", (50, 50), 250)):
        with pytest.raises(InputError, match="holds no text"):
            read(sheet)
    sheet = Sheet()
    sheet.add_page()
    assert texts(sheet.prose(100, PUMP)) == [PUMP] and not caplog.text


def test_without_the_extra_a_scan_is_refused_even_if_stamped(no_ocr):
    sheet = Sheet().picture()
    sheet.put(60, 800, "Scanned with a phone")
    with pytest.raises(InputError, match=r"a scanned PDF.*pip install 'causegraph\[ocr\]'"):
        read(sheet)


def test_without_the_extra_some_scans_are_named(no_ocr, caplog):
    sheet = Sheet().prose(100, PUMP)
    for _ in range(2):
        sheet.add_page()
        sheet.picture()
    assert texts(sheet) == [PUMP]
    assert "a.pdf" in caplog.text and "pages 2-3" in caplog.text and "[ocr]" in caplog.text


def test_a_font_that_names_no_letters_is_like_a_scan(no_ocr):
    sheet = Sheet().prose(100, "".join(c if c == " " else chr(ord(c) % 26 + 33) for c in PUMP))
    glyphs = b"<< /Differences [32 %s] >>" % b" ".join(b"/x%dy" % n for n in range(95))
    with pytest.raises(InputError, match="scanned PDF"):
        read(sheet.data().replace(b"/WinAnsiEncoding", glyphs))


def test_a_scan_with_a_text_layer_is_read_as_text(no_ocr, caplog):
    sheet = Sheet().picture()
    sheet.text_mode = TextMode.INVISIBLE
    for n, line in enumerate(textwrap.wrap(f"{PUMP} {VAN}", 70)):
        sheet.put(60, 100 + 14 * n, line, size=10.5 + n % 2)
    assert texts(sheet) == [f"{PUMP} {VAN}"] and not caplog.text


@pytest.mark.slow
def test_scans_are_read_by_ocr_quietly_and_offline(monkeypatch, caplog, capfd):
    pytest.importorskip("rapidocr")
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It went online."))
    paper = Sheet().prose(140, PUMP, width=40).prose(140, VAN, x=320, width=40)
    paper.put(60, 100, "Two mishaps", size=20)
    sheet = Sheet().picture(scan_of(paper).rotate(1, Image.Resampling.BICUBIC, fillcolor=255))
    sheet.put(60, 800, "Scanned with a phone")
    sheet.add_page()
    sheet.picture()
    sheet.add_page()
    sheet.picture(scan_of(Sheet().prose(140, KILN)).rotate(180))
    assert texts(sheet) == ["Two mishaps", PUMP, VAN, KILN]
    assert caplog.messages == ["a.pdf: read pages 1, 3 by OCR, which may misread words."]
    assert capfd.readouterr() == ("", "")


@given(
    st.lists(st.integers(8, 90), min_size=1, max_size=25),
    st.integers(1, 3),
    st.sampled_from([12, 14, 24]),
    st.sampled_from("LJ"),
)
def test_no_word_of_the_body_is_lost_or_reordered(lengths, columns, pitch, align):
    words = f"{PUMP} {VAN} {KILN}".replace(".", "").split()
    paragraphs = [
        " ".join(words[(7 * n + at) % len(words)] for at in range(length)).capitalize() + "."
        for n, length in enumerate(lengths)
    ]
    sheet = Sheet()
    sheet.set_margins(60, 80)
    sheet.set_xy(60, 80)
    sheet.set_font("times", size=10)
    options = {"ncols": columns, "gutter": 20, "line_height": pitch / 10, "text_align": align}
    with sheet.text_columns(**options) as flow:
        for text in paragraphs:
            with flow.paragraph(bottom_margin=8) as paragraph:
                paragraph.write(text)
    text, _, starts = assemble(read(sheet).blocks)
    assert text.split() == " ".join(paragraphs).split()
    assert all(part.endswith(".") for part in text.split("\n\n"))
    assert len(starts) == sheet.pages_count and starts == sorted(starts)


@given(st.lists(st.tuples(st.integers(0, 10_000), st.sampled_from(b"09-. (/\0\xff")), max_size=12))
def test_changed_bytes_give_prose_or_a_message(changes):
    sheet = Sheet().prose(100, PUMP, width=40).prose(100, VAN, x=320, width=40)
    sheet.compress = False
    data = bytearray(sheet.data())
    for at, byte in changes:
        data[at % len(data)] = byte
    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(InputError):
        patch.setattr(pdf.ocr, "engine", lambda: None)
        assert isinstance(read(bytes(data)), Prose)
