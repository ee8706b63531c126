"""The order in which a page is read: column by column, but a table row by row."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise
from statistics import median

from causegraph.loader.pdf.furniture import is_menu
from causegraph.loader.pdf.lines import BULLET, ENDED, Line, Row, group_rows

Region = tuple[list[Row], bool]  # Rows that are read from the top, and whether they are an aside.

_DEEPEST = 6


def _is_prose(lines: list[Line]) -> bool:
    inside = sum(b.starts_low and a.text.count(" ") > 1 for a, b in pairwise(lines))
    return inside >= max(1, 0.25 * len(lines)) and max(len(line.text) for line in lines) > 20


def _stacks(lines: list[Line]) -> list[list[Line]]:
    """Roughly, the paragraphs or cells on one side of a gutter."""
    edge = max(line.right for line in lines)
    pitch = min((b.y - a.y for a, b in pairwise(lines) if b.starts_low), default=0)
    stacks = [[lines[0]]]
    for a, b in pairwise(lines):
        is_full = len(a.text) > 20 and edge - a.right < 0.25 * a.width
        if b.y - a.y < max(1.2 * pitch, 1.5 * a.size) and (b.starts_low or is_full):
            stacks[-1].append(b)
        else:
            stacks.append([b])
    return stacks


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    """In a table, what starts on one side is level with a start or a middle on the other."""
    if sum(line.text[0].isdigit() and len(line.text) < 25 for line in left) > 0.5 * len(left):
        return False
    if any(line.is_field for line in left + right):
        return False
    if all(sum(bool(BULLET.match(line.text)) for line in side) > 1 for side in (left, right)):
        return True
    minor, major = sorted((left, right), key=lambda side: (_is_prose(side), len(side)))
    few, many = _stacks(minor), _stacks(major)
    is_prose = _is_prose(minor)
    starts = [stack[0].y for stack in many] + [e.y for e in major if not (is_prose or e.starts_low)]
    starts, middles = sorted(starts), [(stack[0].y + stack[-1].y) / 2 for stack in many]

    def is_level(y: float, others: list[float]) -> bool:
        at = bisect_left(others, y - 0.3 * minor[0].size)
        return at < len(others) and others[at] < y + 0.3 * minor[0].size

    level = sum(is_level(s[0].y, starts) or is_level((s[0].y + s[-1].y) / 2, middles) for s in few)
    if not is_prose:
        is_tail = minor is right and len(few) == 1 and right[0].starts_low and len(left) > 3
        if is_tail and _is_prose(left) and not ENDED.search(left[-1].text):
            return True
        return len(minor) > 2 and level < 0.5 * len(few) and (len(major) > 5 or _is_prose(major))
    widths = sorted(max(line.width for line in side) for side in (left, right))
    are_twins = all(len(a) == len(b) for a, b in zip(few[:-1], many, strict=False))
    flows = right[0].starts_low and not left[0].starts_low
    return level < 0.75 * len(few) or flows or (are_twins and widths[0] > 0.7 * widths[1])


def _end(rows: list[Row], left: list[Line], right: list[Line], is_followed: bool) -> int:
    """How many of the rows are the columns'. A short line below them may start what follows."""
    pitch = median([b.y - a.y for a, b in pairwise(left)] or [0])
    for n, (above, row) in enumerate(pairwise(rows), 1):
        if row[0].y > right[-1].y + 1 and row[0].y - above[0].y > 1.4 * pitch:
            is_balanced = above[0].y - right[-1].y < 1.5 * pitch
            goes_on = right[0].starts_low and not ENDED.search(rows[-1][0].text) and not is_followed
            if (is_balanced and not goes_on) or (is_followed and len(rows) - n < 3):
                return n
    return len(rows)


def _crosses(x: float, row: Row) -> bool:
    return any(line.left < x < line.right for line in row)


def regions(rows: list[Row], depth: int = 0) -> Iterator[Region]:
    """Cut the rows at each gutter that has columns on its two sides."""
    margin = min((row[0].left for row in rows), default=0)
    starts = Counter(round(e.left) for row in rows for e in row if e.left > margin + 4 * e.size)
    for x in sorted(x - 3 for x, _ in starts.most_common(8 if depth < _DEEPEST else 0)):
        done = seen = 0
        for is_crossed, group in groupby(rows, partial(_crosses, x)):
            band = list(group)
            start, seen = seen, seen + len(band)
            left = [some[-1] for row in band if (some := [e for e in row if e.left < x])]
            right = [e for row in band for e in row if x <= e.left < x + 3 * e.size]
            if is_crossed or not (left and right):
                continue
            beside = [e for e in left if right[0].y - 3 * e.size < e.y < right[-1].y + 3 * e.size]
            if not beside or not _are_columns(left if _is_prose(left) else beside, right):
                continue
            if _is_prose(right) and _is_prose(left):
                band = band[: _end(band, left, right, seen < len(rows))]
            if not _is_prose(right):  # What is above a side bar, such as a title, stays above it.
                above = sum(row[0].y < right[0].y - 2 * right[0].size for row in band)
                start, band = start + above, band[above:]
            lines = [line for row in band for line in row]
            sides = [e for e in lines if e.left < x], [e for e in lines if e.left >= x]
            yield from regions(rows[done:start], depth + 1)
            yield from _sides(*sides, depth + 1)
            done = start + len(band)
        if done:
            yield from regions(rows[done:], depth + 1)
            return
    if rows:
        yield rows, False


def _sides(left: list[Line], right: list[Line], depth: int) -> Iterator[Region]:
    """A side bar comes first, as an aside. If it is a menu, it is left out."""
    bar, main = sorted((left, right), key=lambda side: sum(len(line.text) for line in side))
    widths = [max(line.width for line in side) for side in (bar, main)]
    if not _is_prose(bar) and not bar[0].starts_low and widths[0] < 0.8 * widths[1]:
        if not is_menu(bar, needs_links=not _is_prose(main)):
            yield group_rows(bar), True
        yield from regions(group_rows(main), depth)
    else:
        for side in left, right:
            yield from regions(group_rows(side), depth)
