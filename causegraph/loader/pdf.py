"""A PDF's text, without running heads and line breaks, and where each page starts in it."""

import logging
import re
from collections import Counter
from itertools import accumulate
from pathlib import Path

from causegraph.errors import InputError
from causegraph.loader.text import count_words, unwrap

log = logging.getLogger(__name__)

_MARGIN_LINES = 3
_PAGE_MARK = "\ue000"  # Carries each page's start through unwrapping.
_PAGE_NUMBER = re.compile(r"(page )?[-\u2013 ]*#[-\u2013 ]*((of|/) ?#)?", re.IGNORECASE)
_PLAIN = str.maketrans(
    {"\ufb00": "ff", "\ufb01": "fi", "\ufb02": "fl", "\ufb03": "ffi", "\ufb04": "ffl"}
    | {"\xad": "-", "\u2010": "-", "\0": "", _PAGE_MARK: ""}
)


def _pattern(line: str) -> str:
    return re.sub(r"\d+", "#", " ".join(line.split()))


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """They are the lines at a page's edges that, numbers apart, many other pages have there too."""
    edges = Counter(
        pattern
        for lines in pages
        for pattern in set(map(_pattern, lines[:_MARGIN_LINES] + lines[-_MARGIN_LINES:]))
    )
    inside = Counter(
        _pattern(line) for lines in pages for line in lines[_MARGIN_LINES:-_MARGIN_LINES]
    )

    def is_running(line: str) -> bool:
        pattern = _pattern(line)
        recurs = edges[pattern] >= max(2, 0.4 * len(pages)) and edges[pattern] > inside[pattern]
        return not pattern or recurs or bool(_PAGE_NUMBER.fullmatch(pattern))

    kept = []
    for lines in map(list, pages):
        for end in 0, -1:
            for _ in range(_MARGIN_LINES):
                if len(lines) > 1 and is_running(lines[end]):
                    lines.pop(end)
        kept.append(lines)
    return kept


def _page_texts(path: Path) -> list[str]:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    with path.open("rb") as file:
        try:
            return [page.extract_text() for page in PdfReader(file).pages]
        except FileNotDecryptedError as error:
            raise InputError("a PDF with a password; save a copy without one") from error
        except Exception as error:  # A damaged file can make pypdf raise anything.
            raise InputError(f"a damaged PDF ({error}); get a fresh copy") from error


def pdf_text(path: Path) -> tuple[str, list[int]]:
    texts = [text.encode(errors="replace").decode() for text in _page_texts(path)]
    blank = [number for number, text in enumerate(texts, 1) if not text.strip()]
    if len(blank) == len(texts):
        raise InputError("a scanned PDF, with no text in it; run OCR on it first, as OCRmyPDF does")
    if blank:
        log.warning(
            f"{path}: {len(blank)} pages, from page {blank[0]}, have no text. Scans need OCR."
        )
    pages = _without_running_heads([text.translate(_PLAIN).strip().splitlines() for text in texts])
    marked, owed = [], ""
    for lines in pages:
        owed += _PAGE_MARK
        if body := "\n".join(lines).strip():
            # Inside the first word, the mark hides neither the line's start nor the last one's end.
            at = len(re.split(r"\s", body, maxsplit=1)[0].rstrip("-"))
            marked.append(body[:at] + owed + body[at:])
            owed = ""
    words = count_words("\n".join(marked).replace(_PAGE_MARK, ""))
    pieces = (unwrap("\n".join(marked), "\n\n", words) + owed).split(_PAGE_MARK)
    text = "".join(pieces)
    ends = accumulate(map(len, pieces[:-1]))
    return text, [max(text.rfind(" ", 0, at), text.rfind("\n", 0, at)) + 1 for at in ends]
