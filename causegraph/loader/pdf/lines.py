"""Text with its place on a page, and how such pieces make up rows and lines."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
BULLETS = "•◦▪▫■□●○‣∙·►▸➢➤❖◆\u2043\ue000-\uf8ff"  # Symbol fonts' bullets are private characters.
BULLET = re.compile(rf"[{BULLETS}]\s*|[-*\u2013\u2014]\s+")
NUMBERING = re.compile(r"(\d{1,2}(\.\d{1,3})+\.?|\(?(\d{1,3}|[a-z]|[ivx]{2,4})[.)])(\s+|$)")
CAPTION = re.compile(r"(fig(ure)?s?|table|photo(graph)?|plate|exhibit)\.? ?[A-Z]?\d", re.IGNORECASE)
ENDED = re.compile(rf"[.!?:][\"'\u201d\u2019)\]{RAISED}]*$")

_RAISE = str.maketrans("0123456789-\u2212\u2013", RAISED + "⁻⁻⁻")
_MARKER = re.compile(rf"[-*o§\u2013{BULLETS}]|[{RAISED}]+")


@dataclass(slots=True)
class Line:
    """Text with no wide gap in it. `y` is its baseline, in points from the top of the page."""

    text: str
    left: float
    right: float
    y: float
    size: float
    page: int
    is_bold: bool = False
    links: int = 0  # How many there are, if they cover most of it.
    is_field: bool = False

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def starts_low(self) -> bool:
        """It starts as the middle of a sentence does, or may do so, being prose in capitals."""
        is_low = self.text.lstrip("(\"'\u201c\u2018")[:1].islower()
        is_capitals = self.text.isupper() and self.text[0].isalpha() and self.text.count(" ") > 4
        return (is_low or is_capitals) and not NUMBERING.match(self.text)

    def overlaps(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right


Row = list[Line]


@dataclass
class Page:
    """`sideways` has the text that is at a right angle to the rest."""

    height: float
    rows: list[Row]
    sideways: list[Row] = field(default_factory=list)
    is_garbled: bool = False


def body_size(lines: Iterable[Line]) -> float:
    """The size of running text, which the lines that start in mid-sentence show best."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text) * (10 if line.starts_low else 1)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def guess_sizes(lines: list[Line]) -> None:
    """OCR knows no fonts, so a size is judged by width, and a small difference is ignored."""
    for line in lines:
        ems = sum(0.28 if c in " fijlrtI.,;:'" else 0.7 if c in "mw" or c.isupper() else 0.53
                  for c in line.text)  # fmt: skip
        line.size = max(1.0, line.width / ems)
    sizes = sorted(line.size for line in lines for _ in line.text)
    for line in lines:
        usual = sizes[len(sizes) // 2]
        if (0.87 if len(line.text) > 30 else 0.6) < line.size / usual < 1.3:
            line.size = usual


def group_rows(lines: Iterable[Line]) -> list[Row]:
    """The lines that share a baseline, from top to bottom and from left to right."""
    rows: list[Row] = []
    for line in sorted(lines, key=lambda line: line.y):
        if rows and line.y - rows[-1][0].y < 0.4 * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def merge(pieces: list[Line]) -> Line:
    """One line from pieces that lie side by side, in the style of most of it."""
    if len(pieces) == 1:
        return pieces[0]
    text = pieces[0].text + "".join(
        " " * (b.left - a.right > 0.14 * max(a.size, b.size)) + b.text for a, b in pairwise(pieces)
    )
    return replace(
        max(pieces, key=lambda piece: len(piece.text)),
        text=text,
        left=pieces[0].left,
        right=max(piece.right for piece in pieces),
        is_bold=all(piece.is_bold for piece in pieces if any(map(str.isalpha, piece.text))),
        links=sum(piece.links for piece in pieces),
    )


def _merged(row: Row, joins: Iterable[bool]) -> Row:
    groups = [[row[0]]]
    for piece, is_joined in zip(row[1:], joins, strict=True):
        if is_joined:
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return list(map(merge, groups))


def rows_of(pieces: list[Line]) -> list[Row]:
    """Pieces come in the order drawn. A raised number goes down to its line, as raised digits."""
    for before, piece, after in zip([None, *pieces], pieces, [*pieces[1:], None], strict=False):
        for host, reach in (before, 0.6), (after, 3):
            if host and piece.size < 0.9 * host.size and len(piece.text) < 12:
                gap = max(piece.left - host.right, host.left - piece.right) / host.size
                if -0.5 < gap < reach and -0.4 < (rise := (host.y - piece.y) / host.size) < 0.7:
                    if rise > 0.15 and re.fullmatch(r"[-\u2212\u2013\d, ]+", piece.text):
                        piece.text = piece.text.translate(_RAISE)
                    elif rise > 0.15 and re.fullmatch(r"[a-np-z*†‡]|\[\d+\]", piece.text):
                        piece.text = "¹"
                    piece.y = host.y
                    break

    drawn = {id(piece): n for n, piece in enumerate(pieces)}

    def touch(a: Line, b: Line) -> bool:
        # A line's number may be close to its text, and a cell to one that was drawn earlier.
        reach = 0.4 if a.text.isdecimal() or drawn[id(b)] != drawn[id(a)] + 1 else 0.8
        small, large = sorted((a.size, b.size))
        is_apart = a.is_field or b.is_field or large > 2.5 * small
        return b.left - a.right < reach * large and not is_apart

    return [_merged(row, [touch(a, b) for a, b in pairwise(row)]) for row in group_rows(pieces)]


def _is_justified(row: Row, at: int, near: Row) -> bool:
    """The gap is as wide as its neighbour, or its row is stretched to a straight margin."""
    a, b = row[at : at + 2]
    if not any(line.starts_low for line in row[max(at - 1, 0) : at + 3]) or a.text.endswith(":"):
        return False
    is_spanned = any(each.left < a.left + 1 and each.right > b.right - 1 for each in near)
    is_flush = any(
        sum(abs(e.right - end.right) < 1 for e in near) > 1 for end in row[at + 1 : at + 6]
    )
    is_even = any(
        abs(d.left - c.right - b.left + a.right) < 0.2 and " " not in (a if d is a else b).text
        for c, d in pairwise(row[max(at - 1, 0) : at + 3])
        if c is not a
    )
    return is_spanned and (is_even or (is_flush and (a.text + b.text).count(" ") < 2))


def _is_space(row: Row, at: int, near: Row) -> bool:
    """Whether the gap after a piece is inside a line. The `near` lines show the columns."""
    a, b = row[at : at + 2]
    gap = (b.left - a.right) / b.size
    if a.is_field or b.is_field:
        return False
    is_number = NUMBERING.fullmatch(a.text) or (len(row) == 2 and re.fullmatch(r"\d\d?", a.text))
    if is_number and gap < 5 and (at == 0 or len(b.text) > 20) and len(row) < 5:
        return any(map(str.isalpha, b.text))
    if (_MARKER.fullmatch(a.text) and gap < (2 if at else 5)) or _is_justified(row, at, near):
        return True
    if any(a.right < each.left < b.left + 0.3 * b.size for each in near):
        return False
    is_spanned = any(each.left < a.right and each.right > b.left for each in near)
    return gap < 1.2 or (is_spanned and gap < (4 if b.starts_low else 2))


def close_gaps(rows: list[Row]) -> list[Row]:
    """Close the gaps that part no cells or columns, as after a bullet or in a justified line."""
    closed = []
    for n, row in enumerate(rows):
        around = rows[max(n - 6, 0) : n] + rows[n + 1 : n + 7] if row[1:] else []
        near = [e for other in around for e in other[:40] if abs(e.y - row[0].y) < 4.5 * e.size]
        spaces = [len(row) < 40 and _is_space(row, at, near) for at in range(len(row) - 1)]
        closed.append(_merged(row, spaces))
    return closed
