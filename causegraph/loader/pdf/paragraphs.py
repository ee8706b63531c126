"""Rows as paragraphs and tables' rows, and those made whole where a page or a column ends."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from causegraph.loader.pdf.lines import BULLET, CAPTION, ENDED, NUMBERING, RAISED, Line, Row

_TIME = re.compile(r"\[?(\d\d?:\d\d|\d{4}-\d\d-\d\d)")
_LABEL = re.compile(r"[A-Z][\w ]{1,25}: ")
_NOTE = re.compile(rf"[{RAISED}]+ ?")
_DANGLES = re.compile(
    r"(,|\w[-\xad]|\b(the|an?|of|to|and|or|in|on|at|by|for|from|with|that|because|when|was|were))$"
)
_FARTHEST = 40  # How many footnotes, captions and rows may lie between the halves of a sentence.


@dataclass
class Paragraph:
    """Each cell is a list of lines, and only a table's row has several. `edge` is its margin."""

    cells: list[list[Line]]
    edge: float
    is_aside: bool = False

    @property
    def first(self) -> Line:
        return self.cells[0][0]

    @property
    def is_item(self) -> bool:
        return bool(BULLET.match(self.first.text) or NUMBERING.match(self.first.text))


def _same_size(a: Line, b: Line) -> bool:
    return abs(a.size - b.size) < 0.06 * a.size


def _first_word(line: Line) -> float:
    """About how wide it is."""
    return line.width * (len(line.text.partition(" ")[0]) + 1) / len(line.text)


def _is_full(cell: list[Line], line: Line, edge: float) -> bool:
    """The next line's first word would not have fitted, or nearly so."""
    last = cell[-1]
    if len(cell) > 1:
        edge = max(each.right for each in cell[-5:])
    slack = 0 if ENDED.search(last.text) else 0.15 * last.width
    return last.right + _first_word(line) + slack > edge and len(last.text) > 20


def _starts_anew(cell: list[Line], line: Line, edge: float) -> bool:
    """It has a bullet, a number or a time, which is not just the next word of a sentence."""
    last = cell[-1]
    if line.is_field or last.is_field or _NOTE.match(line.text):
        return True
    marker = next((each for each in (BULLET, NUMBERING, _TIME) if each.match(line.text)), None)
    if marker is None or (marker is BULLET and line.text[0] not in "-\u2013\u2014"):
        return marker is not None
    if _DANGLES.search(last.text) and (marker is _TIME or not marker.match(cell[0].text)):
        return not _is_full(cell, line, edge) and last.text.endswith((",", "and", "or"))
    is_mid_sentence = _is_full(cell, line, edge) and not ENDED.search(last.text)
    return bool(marker.match(cell[0].text)) or not is_mid_sentence


def _wraps(
    cell: list[Line], line: Line, edge: float, pitches: dict[float, float], in_table: bool
) -> bool:
    """Whether a line carries on the lines above it."""
    last = cell[-1]
    pitch = max(pitches.get(each.size, 1.35 * each.size) for each in (last, line))
    drop, is_open = line.y - last.y, not ENDED.search(last.text)
    is_full, is_close = _is_full(cell, line, edge), drop < 1.18 * pitch
    if _starts_anew(cell, line, edge) or drop > max(2.7 * last.size, 1.18 * pitch):
        return False
    is_alike = _same_size(last, line) and last.is_bold == line.is_bold
    if is_open and (line.starts_low or _DANGLES.search(last.text)):
        if is_close and (is_alike or is_full or last.width > 0.7 * line.width > 10 * line.size):
            return True
        return is_alike and is_full and not in_table
    if not (is_alike and is_close):
        return False
    if in_table:
        return (is_open or is_full) and last.width + _first_word(line) > 0.8 * line.width
    is_indented = 0.8 < (line.left - last.left) / line.size < 6
    hangs = len(cell) == 1 and (last.text[0].isdigit() or Paragraph([cell], 0).is_item)
    if is_indented and not (is_open or hangs):
        return False
    if _LABEL.match(line.text) and _LABEL.match(cell[0].text):
        return False
    return is_full or line.starts_low


def _is_long_title(last: Line, line: Line, body: float) -> bool:
    """A title's lines are broken for looks, so they need not be full."""
    is_large = line.size > 1.15 * body and _same_size(last, line) and last.is_bold == line.is_bold
    is_open = len(last.text) > 15 and not ENDED.search(last.text)
    is_marked = NUMBERING.match(line.text) or BULLET.match(line.text)
    return is_large and is_open and line.y - last.y < 1.5 * line.size and not is_marked


def _is_same_row(cells: list[Row], pairs: list[tuple[Row, Line]], row: Row, spacing: float) -> bool:
    """In a table, text in the first column starts a new row, unless it has clearly wrapped."""
    if not pairs:
        return row[0].y - max(cell[-1].y for cell in cells) < 0.9 * row[0].size
    cell, line = pairs[0]
    if cell is not cells[0] or (line.starts_low and not cell[0].starts_low):
        return True
    is_tight = len(cells) > 1 and line.y - cell[-1].y < 0.85 * spacing
    goes_on = len(row) > 1 and all(each.starts_low and not c[0].starts_low for c, each in pairs[1:])
    return (len(pairs) > 1 and goes_on) or (is_tight and len(row) < len(cells))


def _pitches(rows: list[Row]) -> dict[float, float]:
    """For each size of type, how far apart the lines of one sentence are."""
    sure, likely = defaultdict(list), defaultdict(list)
    for n, (line, *others) in enumerate(rows):
        above = [e for row in rows[max(n - 3, 0) : n] for e in row if e.overlaps(line)]
        if above and not others and not ENDED.search(above[-1].text):
            drop = line.y - above[-1].y
            if line.starts_low:
                sure[line.size].append(drop)
            elif len(above[-1].text) > 45 and drop < 2.7 * line.size:
                likely[line.size].append(drop)
    drops = {size: some for size, some in likely.items() if len(some) > 1} | sure
    return {size: min(max(median_low(some), size), 3 * size) for size, some in drops.items()}


def split(rows: list[Row], body: float, is_aside: bool) -> list[Paragraph]:
    """A region's paragraphs. A row joins the one above if each of its lines carries on a cell."""
    pitches = _pitches(rows)
    spacings = sorted(b[0].y - a[0].y for a, b in pairwise(rows) if len(b) > 1) or [0]
    spacing = spacings[len(spacings) * 2 // 3]
    edge = sorted(row[-1].right for row in rows)[len(rows) * 9 // 10]
    found: list[Paragraph] = []
    for row in rows:
        cells = found[-1].cells if found and len(row) * len(found[-1].cells) < 900 else []
        pairs = [(cell, line) for line in row for cell in cells if cell[-1].overlaps(line)]
        paired = {id(line) for _, line in pairs}
        in_table = len(cells) > 1 or len(row) > 1
        joins = len({id(cell) for cell, _ in pairs}) == len(paired) == len(pairs) and all(
            _wraps(cell, line, edge, pitches, in_table)
            or (not in_table and _is_long_title(cell[-1], line, body))
            for cell, line in pairs
        )
        if (
            cells
            and joins
            and ((pairs and not in_table) or _is_same_row(cells, pairs, row, spacing))
        ):
            for cell, line in pairs:
                cell.append(line)
            cells += [[line] for line in row if id(line) not in paired]
            cells.sort(key=lambda cell: cell[0].left)
        else:
            is_note = bool(_NOTE.match(row[0].text))
            found.append(Paragraph([[line] for line in row], edge, is_aside or is_note))
    return found


def mark_footnotes(rows: list[Row], body: float) -> None:
    """Raise the number of a footnote in small print, if the page has that number as a mark."""
    marks = {m for row in rows for line in row for m in re.findall(f"[{RAISED}]+", line.text)}
    for row in reversed(rows):
        for line in row:
            if line.size < 0.95 * body and (number := re.match(r"(\d{1,3})[.)]? ", line.text)):
                mark = "".join(RAISED[int(digit)] for digit in number[1])
                if mark in marks:
                    line.text = mark + line.text[number.end() :]
                    marks.remove(mark)


def _runs_on(before: Paragraph, after: Paragraph, is_next: bool) -> bool:
    """Whether the two are halves of one sentence. Scraps, such as a figure's labels, are not."""
    cell, line = before.cells[-1], after.first
    last = cell[-1]
    if len(after.cells) > 1 or last.is_bold != line.is_bold or line.page > last.page + 3:
        return False
    if _starts_anew(cell, line, before.edge) or sum(e.text.count(" ") + 1 for e in cell[-9:]) < 4:
        return False
    is_broken = line.page > last.page or line.y < last.y
    is_full = _is_full(cell, line, before.edge)
    if ENDED.search(last.text):  # It may end in an abbreviation.
        return is_broken and is_full and line.starts_low
    if line.starts_low or _DANGLES.search(last.text):
        is_parted = len(before.cells) == 1 and is_full and (line.starts_low or not is_next)
        return (is_broken and (is_full or is_next or len(last.text) > 30)) or is_parted
    is_prose = len(after.cells[0]) > 1 or bool(ENDED.search(line.text))
    return is_broken and is_full and is_prose and not CAPTION.match(line.text)


def _first_half(whole: list[Paragraph], after: Paragraph, body: float) -> Paragraph | None:
    """The search goes back past footnotes, captions and small print, but not past a heading."""
    line = after.first
    for n, before in enumerate(reversed(whole[-_FARTHEST:])):
        last = before.cells[-1][-1]
        is_alike = abs(last.size - line.size) < 0.08 * line.size
        is_note = before.is_aside and line.size < 0.95 * body and line.starts_low
        if before.is_aside != after.is_aside and not is_note:
            continue
        if CAPTION.match(before.first.text) and len(before.cells[0]) < 4:
            continue
        is_large = line.size > (1.12 if n and len(before.cells[-1]) < 3 else 1.5) * body
        if is_alike and not is_large and _runs_on(before, after, n == 0):
            return before
        is_scrap = len(before.cells) > 1 or (last is before.first and len(last.text) < 25)
        if is_alike and not (is_scrap and line.starts_low):
            return None
        is_between = before.first.starts_low and len(before.first.text) > 40 and not before.is_aside
        if (
            not is_alike
            and not is_note
            and (last.size > line.size or (is_between and last.page == line.page))
        ):
            return None
    return None


def rejoin(paragraphs: list[Paragraph], body: float) -> list[Paragraph]:
    """Join the halves of each broken sentence. What lay between them comes after."""
    whole: list[Paragraph] = []
    for paragraph in paragraphs:
        if before := _first_half(whole, paragraph, body):
            before.cells[-1] += paragraph.cells[0]
            before.edge = paragraph.edge
        else:
            whole.append(paragraph)
    return whole
