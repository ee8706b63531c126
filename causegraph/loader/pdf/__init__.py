"""A PDF's prose, in reading order and without its furniture, and where each page starts in it.

`pages` and `ocr` find the lines, `furniture` thins them out, `order` sorts them, and `paragraphs`
and `blocks` join them.
"""

import logging
import re
from contextlib import closing
from difflib import get_close_matches
from itertools import groupby
from threading import Lock
from typing import Any

import pypdfium2

from causegraph.errors import InputError
from causegraph.loader.pdf import ocr
from causegraph.loader.pdf.blocks import prose_of
from causegraph.loader.pdf.furniture import remove_furniture
from causegraph.loader.pdf.lines import CAPTION, ENDED, Line, Page, body_size
from causegraph.loader.pdf.order import regions
from causegraph.loader.pdf.pages import pictured_share, read_page
from causegraph.loader.pdf.paragraphs import mark_footnotes, rejoin, split
from causegraph.loader.prose import Prose
from causegraph.loader.text import check_length

log = logging.getLogger(__name__)

_PDFIUM = Lock()  # It is not safe in two threads at once, even with different files.
_EXTRA = "pip install 'causegraph[ocr]'"
_QUOTES = str.maketrans("ëíìîñ", "\u2018\u2019\u201c\u201d\u2013")
_STAMP = 250  # Characters. A scan has no more text than this.


def _lines(*pages: Page) -> list[Line]:
    return [line for page in pages for row in page.rows for line in row]


def _named(numbers: list[int]) -> str:
    """As "pages 1-3, 7", from numbers that count from 0."""
    runs = [
        [n + 1 for _, n in run] for _, run in groupby(enumerate(numbers), lambda e: e[1] - e[0])
    ]
    spans = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"page{'s' * (len(numbers) > 1)} {spans}"


def _scans(document: Any, pages: list[Page]) -> tuple[list[int], bool]:
    """The pages that need OCR, and whether the others have any text."""
    scans, doubtful, has_text = [], [], False
    for number, page in enumerate(pages):
        texts = [line.text for line in _lines(page)]
        if sum(map(len, texts)) > _STAMP or any(map(CAPTION.match, texts)):
            has_text = True
            continue
        with closing(document[number]) as sheet:
            share = pictured_share(sheet)
            is_stamp = sum(map(len, texts)) < 100 and not any(map(ENDED.search, texts))
            if page.is_garbled:
                scans.append(number)
            elif share < 0.1 or (share < 0.7 and not is_stamp) or ocr.is_blank(sheet):
                has_text |= bool(texts)
            elif share >= (0.7 if texts else 0.3):
                scans.append(number)
            else:
                doubtful.append(number)
    return scans if has_text else sorted(scans + doubtful), has_text


def _read_scans(document: Any, pages: list[Page], name: str) -> None:
    scans, has_text = _scans(document, pages)
    if scans and not ocr.engine():
        is_garbled = all(pages[number].is_garbled for number in scans)
        if not has_text:
            kind = (
                "like a scanned PDF, as its fonts name no letters"
                if is_garbled
                else "a scanned PDF"
            )
            raise InputError(f"{kind}; to read it by OCR, run: {_EXTRA}")
        log.warning(f"{name}: no text could be read on {_named(scans)}. For scans, run: {_EXTRA}")
        return
    done = []
    for number in scans:
        with closing(document[number]) as sheet:
            page = ocr.read_scan(sheet, number)
        own = _lines(pages[number])
        stamps = [line.text for line in own if line.size < 14]
        rows = (
            [e for e in row if not get_close_matches(e.text, stamps, 1, 0.8)] for row in page.rows
        )
        page.rows = [row for row in rows if row]
        # A photograph has at most a few signs in it, and a cover has what was read already.
        new = [e.text for e in _lines(page) if not any(e.text in each.text for each in own)]
        words = [len(text.split()) for text in new]
        if words and (not has_text or max(words) >= 5 or sum(words) >= 40):
            pages[number] = page
            done.append(number)
    if done:
        log.warning(f"{name}: read {_named(done)} by OCR, which may misread words.")


def _characters(page: Any) -> int:
    with closing(page), closing(page.get_textpage()) as text:
        return text.count_chars()


def _pages(data: bytes, name: str) -> list[Page]:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            document.init_forms()
            check_length(sum(map(_characters, document)), slack=1.5)
            pages = []
            for number in range(len(document)):
                with closing(document[number]) as page:
                    pages.append(read_page(page, number))
            _read_scans(document, pages, name)
            return pages
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise InputError("a PDF with a password; save a copy without one") from error
        if error.err_code == pypdfium2.raw.FPDF_ERR_SECURITY:
            raise InputError("a PDF under rights management; save a copy without it") from error
        raise InputError("a damaged PDF; get a fresh copy") from error


def _mend_quotes(lines: list[Line]) -> None:
    """Old Distillers wrote Windows' quotes and dashes as if they were a Macintosh's letters."""
    if sum(bool(re.search(r"(^| )ì\w|\wî( |$)| ñ ", line.text)) for line in lines) > 2:
        for line in lines:
            line.text = line.text.translate(_QUOTES)


def read(data: bytes, name: str) -> Prose:
    """`name` is only for notices."""
    pages = _pages(data, name)
    _mend_quotes(_lines(*pages))
    body = body_size(_lines(*pages))
    remove_furniture(pages, body)
    paragraphs = []
    for page in pages:
        mark_footnotes(page.rows, body)
        for rows, is_aside in [*regions(page.rows), (page.sideways, True)]:
            paragraphs += split(rows, body, is_aside) if rows else []
    prose = prose_of(rejoin(paragraphs, body), body, len(pages))
    if not any(block.text for block in prose.blocks):
        raise InputError("holds no text; remove it or fill it in")
    return prose
