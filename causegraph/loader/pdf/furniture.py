"""What is on a page but is no part of its text: running heads, line numbers, contents and menus."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from causegraph.loader.pdf.lines import ENDED, Line, Page, Row, close_gaps

_EDGE_ROWS = 4
_PAGE_NUMBER = re.compile(r"\W*(page )?(\d{1,3}|[ivx]{1,6})( ?(of|/) ?\d+)?[^\w.%]*", re.IGNORECASE)
_PAGE_OF = re.compile(r"\bpage \d+( of \d+)?$|^page \d+ of \d+", re.IGNORECASE)
_PRINTED = re.compile(r"(https?|file)://\S+|\d+[-/.]\d+[-/.]\d+,? \d+:\d\d.{0,6}")
_ENTRY = re.compile(r"(?:(?:[.·_…] ?){4}|\t)\s*(\d{1,4}|[ivx]{1,6})$")
_CONTENTS = re.compile(
    r"((table|list|index) of )?(contents|figures|tables|illustrations|appendices)\W*(page)?",
    re.IGNORECASE,
)


def _text(row: Row) -> str:
    return "\t".join(line.text for line in row)


def _drop(row: Row) -> None:
    for line in row:
        line.text = ""


def _drop_overprints(page: Page, body: float) -> None:
    """A huge word across the text is a watermark, and a huge letter beside it starts a word."""
    lines = [line for row in page.rows for line in row]
    for big in [line for line in lines if line.size > 2.2 * body][:10]:
        near = [e for e in lines if e.size < big.size / 2 and -1 < big.y - e.y < 0.75 * big.size]
        beside = [each for each in near if -2 < each.left - big.right < body]
        if len(big.text) == 1 and beside:
            beside[0].text, beside[0].left, big.text = big.text + beside[0].text, big.left, ""
        elif len(big.text) < 30 and sum(big.overlaps(each) for each in near) > 1:
            big.text = ""


def _drop_line_numbers(pages: list[Page]) -> None:
    """They count up evenly in a margin, and unlike a list's, they also fall inside sentences."""
    for end, inner in (0, 1), (-1, -2):
        rows = [r for page in pages for r in page.rows if re.fullmatch(r"\d{1,5}", r[end].text)]
        margin = median([row[end].right for row in rows] or [0])
        rows = [row for row in rows if abs(row[end].right - margin) < 1.5 * row[end].size]
        steps = Counter(int(b[end].text) - int(a[end].text) for a, b in pairwise(rows))
        inside = sum(len(r) > 1 and r[inner].starts_low and len(r[inner].text) > 25 for r in rows)
        is_even = max(steps[1], steps[5], steps[10]) >= max(2, 0.6 * len(rows))
        if is_even and inside >= max(1, 0.2 * sum(len(row) > 1 for row in rows)):
            for row in rows:
                row[end].text = ""


def _keys(row: Row) -> Iterator[tuple[str, int]]:
    """Its text, and that again with each number in turn taken as the page's."""
    text = " ".join(line.text for line in row)[:300]
    yield text, 0
    for number in re.finditer(r"(?<![\d:])\d{1,6}(?![\d:])", text):
        yield f"{text[: number.start()]}#{text[number.end() :]}", int(number[0]) - row[0].page
    yield re.sub(r"\b[ivx]+\b", "#", text), 0


def _edges(page: Page) -> Iterator[list[tuple[Row, bool]]]:
    """From the top and from the foot: the outer rows, and whether a gap sets each apart."""
    for rows in page.rows, page.rows[::-1]:
        some = rows[: _EDGE_ROWS + 1]
        gaps = [abs(a[0].y - b[0].y) > 1.8 * min(a[0].size, b[0].size) for a, b in pairwise(some)]
        gaps.append(len(rows) <= _EDGE_ROWS)
        yield [(row, any(gaps[n : n + 2])) for n, row in enumerate(some[:_EDGE_ROWS])]


def _running_heads(pages: list[Page], body: float) -> list[Row]:
    """The rows at the pages' edges that recur at one height, or that only number the page."""
    inside = Counter(_text(row) for page in pages for row in page.rows[_EDGE_ROWS:-_EDGE_ROWS])
    places = Counter(
        place
        for page in pages
        for place in {(k, row[0].y // 6) for e in _edges(page) for row, _ in e for k in _keys(row)}
    )
    filled = sum(bool(page.rows) for page in pages)
    titles: dict[str, int] = {}

    def is_running(row: Row, is_outermost: bool, is_apart: bool) -> bool:
        text, line, height = _text(row), row[0], max(1, pages[row[0].page].height)
        margin = min(line.y, height - line.y) / height
        is_apart &= margin < 0.13
        if any(each.is_field for each in row):
            return False
        if is_outermost and _PAGE_NUMBER.fullmatch(text) and (margin < 0.1 or "age" in text):
            return is_apart or not text.isalpha()
        if is_apart and any(_PAGE_OF.search(each.text[-40:]) for each in row) and len(text) < 150:
            return True
        if is_outermost and 0 <= margin < 0.045 and _is_browsers(row):
            return True
        is_title = line.size > 1.15 * body or (line.is_bold and margin > 0.08 and line.size >= body)
        if is_title and titles.setdefault(text, line.page) == line.page:
            return False
        is_long = not is_apart and text.count(" ") > 6
        is_prose = line.size > 0.95 * body and (ENDED.search(text) or line.starts_low or is_long)
        count = max(sum(places[key, line.y // 6 + n] for n in (-1, 0, 1)) for key in _keys(row))
        needed = max(2, min(3 if is_apart else filled, 0.4 * filled), inside[text] + 1)
        return count >= needed and (not is_prose or (is_apart and margin < 0.08))

    found = {}
    edges = [edge for page in pages for edge in _edges(page) if edge]
    for edge in edges:
        for row, is_apart in edge:
            if not is_running(row, row is edge[0][0], is_apart):
                break
            found[id(row)] = row
    # A head that names the section is known by sitting where the other pages have theirs.
    slots = Counter((round(row[0].y), row[0].size) for row in found.values())
    for (row, is_apart), *_ in edges:
        is_usual = slots[round(row[0].y), row[0].size] >= max(3, 0.5 * filled)
        if is_usual and is_apart and row[0].size <= body and not ENDED.search(_text(row)):
            found[id(row)] = row
    is_all = len(found) == sum(len(page.rows) for page in pages)  # The pages are copies.
    return [row for row in found.values() if not is_all or _text(row).count(" ") < 4]


def _is_browsers(row: Row) -> bool:
    return len(row) > 1 and any(_PRINTED.fullmatch(line.text) for line in row)


def _without_contents(rows: list[Row], goes_on: bool, page_count: int) -> list[Row]:
    """Entries end in rising page numbers. They have leaders, or a heading that names them."""
    runs: list[list[tuple[int, int]]] = []
    for n, row in enumerate(rows):
        if entry := _ENTRY.search(_text(row)[-30:]):
            if not runs or n - runs[-1][-1][0] > 3 or _CONTENTS.fullmatch(_text(rows[n - 1])):
                runs.append([])
            runs[-1].append((n, int(entry[1]) if entry[1].isdecimal() else 0))
    dropped: set[int] = set()
    for run in runs:
        first, last = run[0][0], run[-1][0]
        titles = [n for n in range(max(0, first - 3), first) if _CONTENTS.fullmatch(_text(rows[n]))]
        led = sum(bool(re.search(r"(\. ?){4}|[·_…]{3}", _text(rows[n]))) for n, _ in run)
        rises = sum(a[1] <= b[1] for a, b in pairwise(run)) >= 0.8 * (len(run) - 1)
        is_rest = goes_on and first < 3 and (led or len(run) > 2)
        if rises and (titles or is_rest or (led >= 3 and run[-1][1] <= page_count)):
            span = range(min([first, *titles]), last + 1)
            dropped.update(n for n in span if not re.search(r"[a-z]\.$", _text(rows[n])))
    return [row for n, row in enumerate(rows) if n not in dropped]


def is_menu(lines: list[Line], needs_links: bool) -> bool:
    """Several short names, with no numbers and no sentences."""
    names = [name for line in lines for name in re.split(r" [|·•>»/\u203a] ", line.text)]
    if any(line.is_field or re.search(r"://|[.,:]$", line.text) for line in lines):
        return False
    if any(re.search(r"\d", name) or name[:1].islower() for name in names):
        return False
    links, lengths = sum(line.links for line in lines), [len(name.split()) for name in names]
    if sum(line.links > 0 for line in lines) >= 0.6 * len(lines):
        return 2 < links <= sum(lengths) <= 4 * links
    return len(names) > 2 and max(lengths) <= 3 and not needs_links


def _drop_menus(pages: list[Page], is_printed: bool) -> None:
    """They open or close a web page. A row with another like it is a table's, not a menu."""
    for rows in pages[0].rows[:4], pages[-1].rows[-4:]:
        shapes = Counter(map(len, rows))
        for row in rows:
            if is_menu(row, not is_printed or (len(row) > 1 and shapes[len(row)] > 1)):
                _drop(row)


def _sweep(pages: list[Page]) -> None:
    for page in pages:
        page.rows = [kept for row in page.rows if (kept := [line for line in row if line.text])]


def remove_furniture(pages: list[Page], body: float) -> None:
    for page in pages:
        _drop_overprints(page, body)
    _sweep(pages)
    _drop_line_numbers(pages)
    _sweep(pages)
    heads = _running_heads(pages, body)
    is_printed = any(map(_is_browsers, heads))
    for row in heads:
        _drop(row)
    _sweep(pages)
    _drop_menus(pages, is_printed)
    _sweep(pages)
    in_contents = False
    for page in pages:
        rows = _without_contents(page.rows, in_contents, len(pages))
        in_contents = bool(page.rows) and not (rows and rows[-1] is page.rows[-1])
        page.rows = close_gaps(close_gaps(rows))  # Each line made whole shows others to be so.
