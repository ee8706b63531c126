"""What PDFium finds on a page: its text, the values of its form fields, and its pictures."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pypdfium2.raw as pdfium

from causegraph.loader.pdf.lines import Line, Page, Row, body_size, guess_sizes, rows_of
from causegraph.loader.text import unwrap

_BOLD = re.compile(rb"bold|black|heavy|demi|-medi$|cmbx|sfbx", re.IGNORECASE)
_UNREADABLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ufffd\uffff\u200b-\u200d\ufeff]|\xad(?!$)")
_PLAIN = str.maketrans(
    {"\ufb00": "ff", "\ufb01": "fi", "\ufb02": "fl", "\ufb03": "ffi", "\ufb04": "ffl"}
    | {"\ufb05": "st", "\ufb06": "st", "\x02": "-", "\ufffe": "-", "\u2010": "-", "\u2011": "-"}
)
_INVISIBLE = pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
_Box = tuple[float, float, float, float]


def _upright(box: Sequence[float], turns: int) -> _Box:
    """Its left, top, right and bottom, for a reader of text that is turned by quarters."""
    left, bottom, right, top = box
    for _ in range(turns):
        left, bottom, right, top = bottom, -right, top, -left
    return left, -top, right, -bottom


def _plain(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _UNREADABLE.sub("", text.translate(_PLAIN)).strip()


def _style(text: Any, at: int) -> tuple[int | None, float, float, bool]:
    """A character's quarter turns, baseline, size and weight. A diagonal one has no turns."""
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    font = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(text, at, matrix)
    pdfium.FPDFText_GetCharOrigin(text, at, x, y)
    pdfium.FPDFText_GetFontInfo(text, at, font, len(font), None)
    size = pdfium.FPDFText_GetFontSize(text, at)
    angle = math.atan2(matrix.b * size, matrix.a * size) / (math.pi / 2)
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    if not math.isfinite(angle + scale * size + x.value + y.value) or 0.1 < angle % 1 < 0.9:
        return None, 0, 1, False
    turns = round(angle) % 4
    baseline = _upright((x.value, y.value) * 2, turns)[1]
    return turns, baseline, round(abs(size) * scale, 1), bool(_BOLD.search(font.value))


def _pieces(text: Any, number: int) -> list[list[Line]]:
    """For each of the four directions, the runs of characters in one style, as they were drawn."""
    pieces: list[list[Line]] = [[], [], [], []]
    rect, last, space, piece, piece_turns = pdfium.FS_RECTF(), None, 0, None, None
    for at in range(pdfium.FPDFText_CountChars(text)):
        character = chr(min(pdfium.FPDFText_GetUnicode(text, at), 0x10FFFF))
        if character.isspace():
            space += character not in "\r\n"
            continue
        pdfium.FPDFText_GetLooseCharBox(text, at, rect)
        box = rect.left, rect.bottom, rect.right, rect.top
        if space or last != box[1::2]:  # Asking for a style is slow, so it is done once a word.
            last, (turns, y, size, is_bold) = box[1::2], _style(text, at)
        if turns is None or not math.isfinite(sum(box)):
            continue
        left, top, right, bottom = _upright(box, turns)
        size = size if size > 1 else max(1.0, round(bottom - top))  # Type 3 fonts may state none.
        if (
            piece
            and (piece_turns, piece.size, piece.is_bold) == (turns, size, is_bold)
            and abs(y - piece.y) < 0.2 * size
            and -size < left - piece.right < (0.5 if len(piece.text) < 5 else 0.8) * size
            and len(piece.text) < 2000
        ):
            piece.text += " " + character if space else character
            piece.right = right
        else:
            if piece and space and piece_turns == turns and -size < left - piece.right < size / 5:
                piece.right = left - max(size, piece.size) / 5  # The space is not to be lost.
            piece, piece_turns = Line(character, left, right, y, size, number, is_bold), turns
            pieces[turns].append(piece)
        space = 0
    return pieces


def _string(getter: Any, *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(ctypes.c_ushort)), len(buffer))
    return buffer.raw.decode("utf-16-le", "ignore").rstrip("\0")


def _value(form: Any, note: Any) -> str:
    """What was typed or ticked. It is not read as drawn, since a long value is clipped."""
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, note) if form else -1
    if pdfium.FPDFAnnot_GetFlags(note) & pdfium.FPDF_ANNOT_FLAG_HIDDEN:
        return ""
    if kind in (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON):
        return "[x]" if pdfium.FPDFAnnot_IsChecked(form, note) else "[ ]"
    if kind > 0:
        return _string(pdfium.FPDFAnnot_GetFormFieldValue, form, note)
    is_typed = pdfium.FPDFAnnot_GetSubtype(note) == pdfium.FPDF_ANNOT_FREETEXT
    return _string(pdfium.FPDFAnnot_GetStringValue, note, b"Contents" if is_typed else b"V")


def _annotations(page: Any, turns: int) -> Iterator[tuple[_Box, bool, str]]:
    """Each one's box, whether it is a link, and its value."""
    for at in range(pdfium.FPDFPage_GetAnnotCount(page)):
        if note := pdfium.FPDFPage_GetAnnot(page, at):
            rect = pdfium.FS_RECTF()
            pdfium.FPDFAnnot_GetRect(note, rect)
            is_link = pdfium.FPDFAnnot_GetSubtype(note) == pdfium.FPDF_ANNOT_LINK
            value = "" if is_link else _value(page.formenv, note)
            pdfium.FPDFPage_CloseAnnot(note)
            left, right = sorted((rect.left, rect.right))
            low, high = sorted((rect.bottom, rect.top))
            if math.isfinite(left + right + low + high):
                yield _upright((left, low, right, high), turns), is_link, value


def _is_garbled(text: Any, read: str) -> bool:
    """Its fonts do not say which letters they draw, and their codes make no words either."""
    count = pdfium.FPDFText_CountChars(text)
    unmapped = sum(pdfium.FPDFText_HasUnicodeMapError(text, at) > 0 for at in range(0, count, 10))
    strange = len(re.findall("[\ue000-\uf8ff\ufffd]", read))
    in_words = sum(map(len, re.findall(r"\b[A-Za-z]?[a-z]*[aeiou][a-z]*\b", read[:2000])))
    is_suspect = 20 * unmapped > count or 2 * strange > len(read)
    return count > 20 and is_suspect and in_words <= 0.3 * len(read[:2000])


def _add_drawn_bullets(page: Any, rows: list[Row], turns: int) -> None:
    """A browser draws a list's bullet as a small shape, not as a character."""
    dots, box = defaultdict(list), [ctypes.c_float() for _ in range(4)]
    for at in range(pdfium.FPDFPage_CountObjects(page)):
        shape = pdfium.FPDFPage_GetObject(page, at)
        if pdfium.FPDFPageObj_GetType(shape) == pdfium.FPDF_PAGEOBJ_PATH:
            pdfium.FPDFPageObj_GetBounds(shape, *box)
            left, top, right, bottom = _upright([side.value for side in box], turns)
            if 2 < right - left < 7 and abs(right - left - bottom + top) < 0.5:
                dots[round((top + bottom) / 2)].append(right)
    for line in (row[0] for row in rows if dots and row[0].size < 30):
        heights = range(round(line.y - line.size), round(line.y + 0.3 * line.size))
        near = [y for y in heights for x in dots.get(y, ()) if 0 < line.left - x < 2 * line.size]
        if len(near) == 1 and 0.15 < (line.y - near[0]) / line.size < 0.5:  # An icon has several.
            line.text = f"• {line.text}"


def _annotate(page: Any, number: int, pieces: list[Line], turns: int) -> None:
    """Add the fields' values to the pieces, and count each piece's links."""
    size = body_size(pieces)
    links = defaultdict(set)
    for (left, top, right, bottom), is_link, value in _annotations(page, turns):
        if is_link and bottom - top < 100:
            for height in range(int(top), int(bottom) + 2):
                links[height].add((round(left), round(right)))
        elif value := _plain(re.sub(r"\n+", "\n\n", unwrap(re.sub("\r\n?", "\n", value)))):
            y = top + 0.35 * size + min(size, (bottom - top) / 2)
            pieces.append(Line(value, left, right, y, size, number, is_field=True))
    for piece in pieces:
        widths = [min(b, piece.right) - max(a, piece.left) for a, b in links[int(piece.y)]]
        widths = [width for width in widths if width > 1]
        piece.links = len(widths) if sum(widths) > 0.6 * piece.width else 0


def read_page(page: Any, number: int) -> Page:
    text = page.get_textpage()
    turned = _pieces(text.raw, number)
    is_garbled = _is_garbled(text.raw, " ".join(each.text for some in turned for each in some))
    middle = pdfium.FPDFText_GetTextObject(text.raw, text.count_chars() // 2)
    is_ocr_layer = pdfium.FPDFTextObj_GetTextRenderMode(middle) == _INVISIBLE
    text.close()
    for pieces in turned:
        for piece in pieces:
            piece.text = _plain(piece.text)
        pieces[:] = [piece for piece in pieces if piece.text and not is_garbled]
    turns = max(range(4), key=lambda n: sum(len(piece.text) for piece in turned[n]))
    pieces = turned.pop(turns)
    _annotate(page, number, pieces, turns)
    rows = rows_of(pieces)
    _add_drawn_bullets(page.raw, rows, turns)
    _, top, _, bottom = _upright(page.get_bbox(), turns)
    lines = [line for row in rows for line in row]
    for line in lines:
        line.y -= top
    if is_ocr_layer:
        guess_sizes(lines)
    sideways = [row for some in map(rows_of, turned) if len(some) > 1 for row in some]
    return Page(bottom - top, rows, sideways, is_garbled)


def pictured_share(page: Any) -> float:
    """How much of it pictures cover. Many shapes count as half, as they may be drawn letters."""
    area, shapes = 0.0, 0
    for each in page.get_objects():
        if each.level == 0:
            outer = each  # What is inside a form has its bounds in the form's own space.
        shapes += each.type == pdfium.FPDF_PAGEOBJ_PATH
        if each.type == pdfium.FPDF_PAGEOBJ_IMAGE and outer:
            left, bottom, right, top = outer.get_bounds()
            area, outer = area + (right - left) * (top - bottom), None
    return max(area / max(1, math.prod(page.get_size())), 0.5 * (shapes > 200))
