"""Paragraphs as blocks: their text, which are headings, and where each page starts."""

import re
from collections import Counter
from collections.abc import Iterator

from causegraph.loader.pdf.lines import BULLET, CAPTION, ENDED, RAISED, Line
from causegraph.loader.pdf.paragraphs import Paragraph
from causegraph.loader.prose import Block, Prose
from causegraph.loader.text import count_words, unwrap

_POWER = rf"(?<![A-Za-z])([kcmµ]?m|ft|in|yd|mi|[srxR])[²³]|((?<![\d.,:])10|\w⁻)[{RAISED}]+"
_MARK = re.compile(rf"({_POWER})| ?[{RAISED}]+([,⁻] ?[{RAISED}]+)*|[\ue000-\uf8ff]")
_SECTION = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? +[A-Z]")
_Style = tuple[float, bool, int]


def _joined(before: str, line: str, words: Counter[str]) -> tuple[int, str]:
    """How many characters the line above loses at its end, and what comes between the two."""
    last, first = before.rsplit(" ", 1)[-1], line.split(" ", 1)[0]
    if last.endswith("\xad"):
        return 1, ""
    if "://" in last:
        is_cut = last[-1] in "/-_=?&#%" and (last.endswith(("//", "-")) or not first.isalpha())
        return 0, "" if is_cut or first[0] in "/#?" else " "
    if re.search(r"\w-$", last) and first not in ("and", "or"):
        return int(unwrap(f"{last}\n{first}", words=words) == last[:-1] + first), ""
    return 0, "" if re.search(r"\w[/\u2013\u2014]$", last) else " "


def _pieces(paragraph: Paragraph, words: Counter[str]) -> Iterator[tuple[Line, int, str, str]]:
    """Each line, what the text so far loses, what is put before the line, and its text."""
    before = ""
    for cell in paragraph.cells:
        for line in cell:
            bullet = line is paragraph.first and BULLET.match(line.text)
            text = line.text[bullet.end() if bullet else 0 :]
            if text := _MARK.sub(lambda mark: mark[1] or "", text).strip():
                if not before:
                    yield line, 0, "", text
                elif line is cell[0]:
                    yield line, 0, " " if before[-1] == ":" != cell[-1].text[-1] else " | ", text
                else:
                    yield line, *_joined(before, text, words), text
                before = text


def _leads(text: str, after: Paragraph | None) -> bool:
    """A heading in plain type is in capitals or has a section's number, and prose follows it."""
    if not after or after.is_item or len(after.cells) > 1 or ENDED.search(text) or ": " in text:
        return False
    section = _SECTION.match(text)
    is_numbered = section and ("." in section[1] or len(after.cells[0]) > 1)
    return bool(ENDED.search(after.cells[0][-1].text) and (is_numbered or text.isupper()))


def _styles(paragraphs: list[Paragraph], body: float) -> Iterator[_Style | None]:
    """Each heading's rank, the least being the highest. Anything else has none."""
    of_prose = {(p.first.size, p.first.is_bold) for p in paragraphs if _is_passage(p)}
    before = ""
    for paragraph, after in zip(paragraphs, [*paragraphs[1:], None], strict=False):
        line, lines = paragraph.first, paragraph.cells[0]
        text = " ".join(each.text for each in lines)
        is_caption = CAPTION.match(text) or (CAPTION.match(before) and len(before) < 12)
        is_other = len(paragraph.cells) > 1 or paragraph.is_aside or line.is_field or is_caption
        is_words = len(text) < 200 and re.search(r"[^\W\d]{2}", text) and not BULLET.match(text)
        is_sentence = text.endswith((".", ",", ";", ":")) and text.count(" ") > 4
        is_large = line.size > (1.4 if is_sentence else 1.12) * body
        is_large &= (line.size, line.is_bold) not in of_prose
        is_short = (
            len(text) < 100 and line.size > 0.9 * body and not (is_sentence or line.starts_low)
        )
        is_bold = all(each.is_bold for each in lines) and not text.endswith(".")
        is_marked = is_short and (is_bold or (len(text) < 60 and _leads(text, after)))
        if is_words and not is_other and (is_large or is_marked):
            section = _SECTION.match(text)
            yield -round(line.size), not line.is_bold, section[1].count(".") if section else 0
        else:
            yield None
        before = text if len(paragraph.cells) == 1 else ""


def _is_passage(paragraph: Paragraph) -> bool:
    return len(paragraph.cells[0]) > 2 and paragraph.cells[0][-1].text.endswith(".")


def _lists_whole(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """An aside waits until a list has ended."""
    held: list[Paragraph] = []
    for paragraph in paragraphs:
        if paragraph.is_aside:
            held.append(paragraph)
            continue
        if not paragraph.is_item or _SECTION.match(paragraph.first.text):
            yield from held
            held = []
        yield paragraph
    yield from held


def prose_of(paragraphs: list[Paragraph], body: float, page_count: int) -> Prose:
    paragraphs = list(_lists_whole(paragraphs))
    words = count_words(" ".join(e.text for p in paragraphs for cell in p.cells for e in cell))
    styles = list(_styles(paragraphs, body))
    levels = {style: n for n, style in enumerate(sorted({each for each in styles if each}), 1)}
    blocks, begun = [], 0
    for paragraph, style in zip(paragraphs, styles, strict=True):
        block = Block("", min(levels[style], 6) if style else 0)
        block.is_item = (
            not style and paragraph.is_item and not re.match(r"\d+\.\d", paragraph.first.text)
        )
        parts, size = [""], 0
        for line, lost, gap, text in _pieces(paragraph, words):
            parts[-1] = parts[-1][: len(parts[-1]) - lost]
            size += len(gap) - lost
            block.page_starts += [size] * (line.page + 1 - begun)
            parts += [gap, text.replace("\xad", "-")]
            size, begun = size + len(text), max(begun, line.page + 1)
        block.text = "".join(parts)
        if block.text:
            blocks.append(block)
    if begun < page_count:
        blocks.append(Block("", page_starts=[0] * (page_count - begun)))
    return Prose(blocks, _title(paragraphs, styles, words))


def _title(
    paragraphs: list[Paragraph], styles: list[_Style | None], words: Counter[str]
) -> str | None:
    """It is the first page's highest heading, comes early, and has no equal on that page."""
    headings = [
        (style[:2], n)
        for n, (paragraph, style) in enumerate(zip(paragraphs, styles, strict=True))
        if style and paragraph.first.page == 0
    ]
    if not headings:
        return None
    best, at = min(headings)
    equals = [n for style, n in headings if style == best]
    if at > 8 or equals[-1] - at >= len(equals) or _SECTION.match(paragraphs[at].first.text):
        return None
    pieces = [piece for n in equals for piece in _pieces(paragraphs[n], words)]
    return " ".join(text for *_, text in pieces)
